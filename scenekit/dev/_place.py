"""Making the scenes of one version of a game again, from the classes of the next."""

from __future__ import annotations

import collections
import contextlib
import copy
import enum
import functools
import importlib
import inspect
import sys
import types
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._base.origin import is_games_class, is_games_module
from scenekit._saves.codec import kinds
from scenekit._stack.scene import Scene

_ARGUMENTS = "_scenekit_arguments"
_COLLECTIONS = (list, set, collections.deque)


class Lost(Exception):
    """There is nothing like it in the new version."""


def note_arguments() -> None:
    """From now on, each scene remembers what it was made with."""

    def new(cls: type[Scene], *args: object, **kwargs: object) -> Scene:
        scene = object.__new__(cls)
        vars(scene)[_ARGUMENTS] = args, kwargs
        return scene

    Scene.__new__ = staticmethod(new)  # type: ignore[assignment,method-assign]


class _Home(NamedTuple):
    """Where the new version keeps its own of an object: in a slot, or else in a module."""

    value: object
    slot: tuple[str, type] | None
    module: str
    name: str | None


class Place:
    """It keeps the old objects until the new ones have been made."""

    def __init__(self, app: SceneCoordinator, scenes: Sequence[Scene]) -> None:
        self.scenes = scenes
        self.fields = {id(scene): _fields_of(scene) for scene in scenes if scene.restorable}
        homes = [
            _Home(value, None, module.__name__, name)
            for module in filter(is_games_module, list(sys.modules.values()))
            for name, value in vars(module).items()
        ]
        clerk = core_of(app).saving.clerk
        for slot, value in clerk.open_values().items() if clerk else ():
            parts = [(None, value), *_fields_of(value).items()]
            homes += (_Home(part, (slot, type(value)), "", name) for name, part in parts)
        self.homes = {id(home.value): home for home in homes if _has_identity(home.value)}

    def begins_with(self, scene: Scene) -> bool:
        return kinds.name_of(type(self.scenes[0])) == kinds.name_of(type(scene))

    async def rebuild(self, app: SceneCoordinator, first: Scene | None) -> list[Scene]:
        """`first` is the script's own new first scene, if this place begins with its like."""
        carrier, scenes, has_gap = _Carrier(self, app), [], False
        if first and not first.restorable:
            carrier.made[id(self.scenes[0])] = first
        for old in self.scenes:
            try:
                if old.restorable or not has_gap:  # A menu makes no sense without what it covered.
                    scenes.append(await carrier.carry(old))
            except Lost as lost:
                has_gap = True
                print(f"scenekit.dev: {old.name} is left out, as {lost}.", file=sys.stderr)
        return scenes


class _Carrier:
    def __init__(self, place: Place, app: SceneCoordinator) -> None:
        self._place, self._app = place, app
        self.made: dict[int, Any] = {}
        self._under_way: set[int] = set()

    async def carry(self, old: Any) -> Any:
        if (key := id(old)) not in self.made:
            if key in self._under_way:
                raise Lost(f"its {type(old).__name__} is needed to make itself")
            self._under_way.add(key)
            try:
                self.made[key] = await self._make(old)
            finally:
                self._under_way.remove(key)
        return self.made[key]

    async def _make(self, old: Any) -> Any:
        cls = type(old)
        if home := self._place.homes.get(id(old)):
            return await self._fetch(home)
        if isinstance(old, SceneCoordinator):
            return self._app
        if isinstance(old, type | types.FunctionType):
            return _newest(old)
        if isinstance(old, types.MethodType):
            return _part(await self.carry(old.__self__), old.__name__)
        if isinstance(old, enum.Enum):
            return _part(_newest(cls), old.name) if is_games_class(cls) and old.name else old
        if isinstance(old, tuple | frozenset):
            items = [await self.carry(item) for item in old]
            return _call(_newest(cls), *items) if hasattr(old, "_fields") else cls(items)
        if isinstance(old, (dict, *_COLLECTIONS)):
            return await self._refill(old)
        if isinstance(old, Scene) and not old.restorable:
            args, kwargs = await self.carry(vars(old)[_ARGUMENTS])
            return _call(_newest(cls), *args, **kwargs)
        if is_games_class(cls):
            return await (self._remake(old) if _is_record(cls) else self._copy(old))
        if hasattr(old, "delete") or hasattr(old, "draw") or isinstance(old, functools.partial):
            raise Lost(f"a {cls.__name__} cannot be carried over")
        return old

    async def _fetch(self, home: _Home) -> Any:
        if home.slot is None:
            owner = _module(home.module)
        else:
            owner = await self._app.saves.open(home.slot[0], _newest(home.slot[1]))
        return owner if home.name is None else _part(owner, home.name)

    async def _refill(self, old: Any) -> Any:
        new = self.made[id(old)] = copy.copy(old)
        new.clear()
        for item in old:
            if isinstance(old, dict):
                new[await self.carry(item)] = await self.carry(old[item])
            else:
                (new.add if isinstance(old, set) else new.append)(await self.carry(item))
        return new

    async def _remake(self, old: Any) -> Any:
        """A new field takes its default, and one that is gone is dropped, as in a save."""
        cls = _newest(type(old))
        fields = kinds.record_of(cls).fields if _is_record(cls) else {}
        values = self._place.fields.get(id(old)) or _fields_of(old)
        kept = {name: fields[name] for name in values if name in fields}
        given = {f.parameter: await self.carry(values[n]) for n, f in kept.items() if f.parameter}
        new = self.made[id(old)] = _call(cls, **given)
        for name in kept:
            with contextlib.suppress(Lost):
                object.__setattr__(new, name, await self.carry(values[name]))
        return new

    async def _copy(self, old: Any) -> Any:
        if not hasattr(old, "__dict__") or hasattr(old, "delete"):
            raise Lost(f"a {type(old).__name__} cannot be carried over")
        cls = _newest(type(old))
        new = self.made[id(old)] = cls.__new__(cls)
        vars(new).update({name: await self.carry(part) for name, part in vars(old).items()})
        return new


def _is_record(cls: type) -> bool:
    return attrs.has(cls) or hasattr(cls, "__dataclass_fields__")


def _fields_of(value: object) -> dict[str, object]:
    names = kinds.record_of(type(value)).fields if _is_record(type(value)) else ()
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def _has_identity(value: object) -> bool:
    is_own = is_games_class(type(value)) and not isinstance(value, Scene | enum.Enum | type)
    return is_own or isinstance(value, (dict, *_COLLECTIONS))


def _module(name: str) -> object:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise Lost(f"the module {name} has gone") from None


def _newest(old: Any) -> Any:
    """The class or function of the same name."""
    if "<" in old.__qualname__:
        raise Lost(f"{old.__qualname__} is not at the top level of its module")
    return functools.reduce(_part, old.__qualname__.split("."), _module(old.__module__))


def _part(owner: object, name: str) -> Any:
    if not hasattr(owner, name):
        raise Lost(f"{name} has gone")
    return getattr(owner, name)


def _call(cls: Any, /, *args: object, **kwargs: object) -> Any:
    """An error inside the constructor is the game's own, and is shown."""
    try:
        return cls(*args, **kwargs)
    except TypeError as error:
        if len(inspect.trace()) > 1:
            raise
        raise Lost(str(error)) from None
