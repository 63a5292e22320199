"""Looking into a game's own objects, to tell whether anything has happened to them."""

from __future__ import annotations

import collections
import contextlib
import dis
import enum
import inspect
import itertools
import types
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scenekit._app.parts import objects_of, parts_of
from scenekit._base.classes import for_each_class
from scenekit._base.origin import is_games_class
from scenekit.testing._rig import Rig

MAX_VALUES = 2000  # The nearest are taken first.
MAX_ITEMS = 32  # Of one collection.
_SCALARS = (bool, int, float, str, types.NoneType, enum.Enum)
_COLLECTIONS = (list, tuple, set, frozenset, collections.deque)
_LOOKS = ("x", "y", "visible", "opacity", "text")  # Of pyglet's sprites, shapes and labels.

State = dict[str, object]


def state_of(rig: Rig) -> State:
    """The plain values that the scenes can reach, by paths such as `Level.hero.lives`."""
    on_app = [(f"app.{name}", value) for name, value in vars(rig.app).items() if name[0] != "_"]
    queue = collections.deque(on_app)
    for entry in rig.entries():
        for obj in objects_of(entry):
            queue += [(entry.name, obj), *_shared_by(type(obj))]
    state: State = {}
    seen: set[int] = set()
    while queue and len(state) < MAX_VALUES:
        path, value = queue.popleft()
        if isinstance(value, _SCALARS):
            state[path + "'" * (path in state and state[path] != value)] = value
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, (dict, *_COLLECTIONS)):
                state[f"len({path})"] = len(value)
            queue += _parts_of(path, value)
    return state


def outline_of(rig: Rig) -> State:
    """With the scenes' tasks and timers, and without what moves smoothly.

    A countdown still shows when it runs out.
    """
    state = {path: v > 0 if type(v) is float else v for path, v in state_of(rig).items()}
    for entry in rig.entries():
        clock = parts_of(entry).clock
        state[f"{entry.name}'s tasks"] = len(entry.tasks), entry.task_steps
        state[f"{entry.name}'s timers"] = clock.pending if clock else 0
    return state


def changes(old: State, new: State) -> list[str]:
    return [path for path in {**old, **new} if old.get(path) != new.get(path)]


def _parts_of(path: str, value: Any) -> Iterable[tuple[str, object]]:
    if isinstance(value, dict | list | tuple | collections.deque):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return [
            (f"{path}[{key if isinstance(key, _SCALARS) else n!r}]", item)
            for n, (key, item) in enumerate(itertools.islice(pairs, MAX_ITEMS))
        ]
    code = _code_of(type(value))
    if code.is_the_games or isinstance(value, types.SimpleNamespace):
        return [(f"{path}.{name}", part) for name, part in _with_defaults(value).items()]
    looks = []
    if hasattr(type(value), "batch"):
        for name in _LOOKS:
            with contextlib.suppress(Exception):  # It may lack that, or have been deleted.
                looks.append((f"{path}.{name}", getattr(value, name)))
    return looks


def attributes(obj: object) -> dict[str, object]:
    slots = {name: getattr(obj, name, None) for name in _code_of(type(obj)).slots}
    found = {**getattr(obj, "__dict__", {}), **slots}
    found.pop("_scenekit", None)
    return found


def _with_defaults(obj: object) -> dict[str, object]:
    cls = type(obj)
    return {**{name: getattr(cls, name) for name in _code_of(cls).defaults}, **attributes(obj)}


def mentions(obj: object) -> Iterator[object]:
    """The capitalised names, the text and the numbers that its class's code has or refers to."""
    code = _code_of(type(obj))
    yield from code.words
    for _, value in (*_shared_by(type(obj)), *_with_defaults(obj).items()):
        if isinstance(value, (dict, *_COLLECTIONS)) and len(value) <= MAX_ITEMS:
            yield from (item for item in value if type(item) is int and item > 0x60)


def _shared_by(cls: type) -> Iterator[tuple[str, object]]:
    """The globals, and the variables of enclosing functions, that its methods use."""
    code = _code_of(cls)
    for home, name in code.globals:
        yield name, home.get(name)
    for name, cell in code.cells:
        with contextlib.suppress(ValueError):  # It has no value yet.
            yield name, cell.cell_contents


class _Code(NamedTuple):
    is_the_games: bool
    slots: list[str]
    defaults: list[str]  # Its class attributes that are data.
    globals: list[tuple[dict[str, Any], str]]
    cells: list[tuple[str, types.CellType]]
    words: list[object]


@for_each_class
def _code_of(cls: type) -> _Code:
    slots = [name for name, _ in inspect.getmembers_static(cls, inspect.ismemberdescriptor)]
    code = _Code(is_games_class(cls), slots, [], [], [], [])
    for base in filter(is_games_class, cls.__mro__):
        for name, member in vars(base).items():
            if isinstance(member, types.FunctionType):
                _read(member, code)
            elif not (name.startswith("_") or hasattr(member, "__get__") or name == "bindings"):
                code.defaults.append(name)
    return code


def _read(function: types.FunctionType, into: _Code) -> None:
    home = function.__globals__
    into.cells.extend(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    kinds = (str, int) if function.__name__.startswith("on_key") else (str,)
    for step in _instructions(function.__code__):
        word = step.argval
        if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL") and not callable(home.get(word, len)):
            into.globals.append((home, word))
        if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT") or str(word).isupper():
            words = word if isinstance(word, tuple | frozenset) else [word]
            into.words.extend(sorted((each for each in words if type(each) in kinds), key=str))


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)
