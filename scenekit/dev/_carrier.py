"""Making the objects of one version of a game again, from the classes of the next."""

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
from collections.abc import Iterable, Mapping
from typing import Any

from scenekit._app.coordinator import SceneCoordinator
from scenekit._audio.volumes import Volumes
from scenekit._base.origin import is_games_class
from scenekit._saves.codec import kinds
from scenekit._stack.scene import Scene
from scenekit.dev._homes import Homes, Root, Slot, Step, is_service

_ARGUMENTS = "_scenekit_arguments"
_COLLECTIONS = (list, set, collections.deque)


class Lost(Exception):
    """There is nothing like it in the new version."""


class Changed(Lost):
    """That is because of an edit, which may be only half done."""


def note_loss(name: str, why: Exception) -> None:
    print(f"scenekit.dev: {name} is left out: {why}.", file=sys.stderr)


def note_arguments() -> None:
    """From now on, each scene remembers what it was made with."""

    def new(cls: type[Scene], *args: object, **kwargs: object) -> Scene:
        scene = object.__new__(cls)
        vars(scene)[_ARGUMENTS] = args, kwargs
        return scene

    Scene.__new__ = staticmethod(new)  # type: ignore[assignment,method-assign]


class Carrier:
    def __init__(
        self, app: SceneCoordinator, homes: Homes, fields: Mapping[int, dict[str, object]]
    ) -> None:
        """`fields` are those of the restorable scenes, from before they exited."""
        self._app, self._homes, self._fields = app, homes, fields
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

    async def fill_in_variables(self) -> None:
        """An open slot is the player's choice. Anything else only fills a gap."""
        for home in self._homes.variables:
            name, is_slot = home.steps[-1].key, id(home.value) in self._homes.progress
            try:
                owner = await self._find(home.root, home.steps[:-1])
                if is_slot or getattr(owner, name, None) is None:
                    setattr(owner, name, await self.carry(home.value))
            except (Lost, AttributeError) as lost:
                note_loss(name, lost)

    async def _make(self, old: Any) -> Any:
        cls = type(old)
        if home := self._homes.of(old):
            with contextlib.suppress(Lost, AttributeError, LookupError, TypeError):
                if type(new := await self._find(home.root, home.steps)).__name__ == cls.__name__:
                    return new
        if isinstance(old, SceneCoordinator):
            return self._app
        if isinstance(old, type | types.FunctionType):
            return _newest(old)
        if isinstance(old, types.MethodType):
            return _part(await self.carry(old.__self__), old.__name__)
        if isinstance(old, enum.Enum) and is_games_class(cls):
            is_flag = isinstance(old, enum.Flag)
            return _newest(cls)(old.value) if is_flag else _part(_newest(cls), old.name)
        if isinstance(old, tuple | frozenset):
            items = [await self.carry(item) for item in old]
            return _call(_newest(cls), *items) if hasattr(old, "_fields") else cls(items)
        if isinstance(old, (dict, *_COLLECTIONS)):
            return await self._refill(old)
        if isinstance(old, Scene) and not old.restorable:
            args, kwargs = await self.carry(vars(old)[_ARGUMENTS])
            return _call(_newest(cls), *args, **kwargs)
        if is_games_class(cls):
            return await (self._remake(old) if kinds.has_fields(cls) else self._copy(old))
        is_live = hasattr(old, "delete") or hasattr(old, "draw") or is_service(old)
        if (is_live and not isinstance(old, Volumes)) or isinstance(old, functools.partial):
            raise Lost(f"a {cls.__name__} cannot be carried over")
        return old

    async def _find(self, root: Root, steps: Iterable[Step]) -> Any:
        if isinstance(root, Slot):
            owner = await self._app.saves.open(root.name, _newest(root.kind))
        elif isinstance(root, Scene):
            if id(root) in self._under_way or id(root) not in self.made:
                raise Lost(f"{root.name} is not there yet")
            owner = self.made[id(root)]
        else:
            owner = _module(root) if isinstance(root, str) else self._app
        for step in steps:
            owner = step.take(owner)
        return owner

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
        fields = kinds.record_of(cls).fields if kinds.has_fields(cls) else {}
        values = self._fields.get(id(old)) or fields_of(old)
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


def fields_of(value: object) -> dict[str, object]:
    names = kinds.record_of(type(value)).fields if kinds.has_fields(type(value)) else ()
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def _module(name: str) -> object:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise Changed(f"the module {name} has gone") from None


def _newest(old: Any) -> Any:
    """The class or function of the same name."""
    if "<" in old.__qualname__:
        raise Lost(f"{old.__qualname__} is not at the top level of its module")
    return functools.reduce(_part, old.__qualname__.split("."), _module(old.__module__))


def _part(owner: object, name: str) -> Any:
    if not hasattr(owner, name):
        raise Changed(f"{name} has gone")
    return getattr(owner, name)


def _call(cls: Any, /, *args: object, **kwargs: object) -> Any:
    """An error inside the constructor is the game's own, and is shown."""
    try:
        return cls(*args, **kwargs)
    except TypeError as error:
        if len(inspect.trace()) > 1:
            raise
        raise Changed(str(error)) from None
