"""A copy of the game's objects at one moment, which another thread may take its time over.

pickle makes it, since nothing else walks a value as fast. The pickle never leaves this process's
memory, and the copy holds none of the game's classes, so rebuilding it runs none of its code.
"""

from __future__ import annotations

import collections
import enum
import functools
import hashlib
import inspect
import math
import operator
import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from scenekit._base.classes import for_each_class
from scenekit._base.pacing import give_way, no_collections
from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import MAX_BYTES, TooLarge
from scenekit._saves.codec.leaves import LEAVES
from scenekit._saves.codec.plain import Copies

Take: TypeAlias = Callable[[Any], Iterable[Any]]
Head: TypeAlias = tuple[tuple[int]]  # The arguments that make a `Copy` with a class's number.
Key: TypeAlias = tuple[bytes, tuple[type, ...]]

_REFUSED: Head = ((0,),)


class Copy(list[Any]):
    """Stands for any object but Python's literals: its class's number, and then its parts.

    | Style of class | Parts |
    | --- | --- |
    | record | its fields, then a dict of any other attributes |
    | enum | name, value |
    | deque | list, maxlen |
    | defaultdict | dict, and `None`, a `ClassOf` or a tuple of one default value |
    | `Refused` | the reason, and whether the class itself is at fault |
    | any other | one list, dict or dumped value |
    """

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


class Refused:
    """The class of a copy whose original cannot be stored. The writer adds the path."""


class Unset:
    """In place of a field that has no value."""


class ClassOf:
    """In place of a defaultdict's factory that is a class. Its one part is that class's number."""

    def __init__(self, cls: type) -> None:
        self.cls = cls


class Snapshot:
    def __init__(self, values: Sequence[object], registered: kinds.Registered) -> None:
        self.registered = registered
        self._tape = tape = _Tape()
        pickler = _Pickler(tape, registered)
        self.classes = pickler.classes
        self.keys: list[Key] = []
        """For each value. Two with one key are the same."""
        for value in values:
            with no_collections():
                pickler.dump(value)
            self.keys.append((tape.digest.digest(), tuple(self.classes)))
            tape.digest = hashlib.sha256()

    def copies(self) -> list[Any]:
        unpickler = pickle.Unpickler(_Playback(self._tape.chunks))
        return [unpickler.load() for _ in self.keys]

    def class_of(self, copy: object) -> type:
        return self.classes[copy[0]] if type(copy) is Copy else type(copy)


class _Tape:
    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.size, self.digest = 0, hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        if self.size > MAX_BYTES:
            raise TooLarge
        self.chunks.append(bytes(chunk))  # It may be the game's own bytearray.
        self.digest.update(chunk)
        give_way()


class _Playback:
    """pickle reads 64 kB at a time, so the game's thread can have its turn in between."""

    def __init__(self, chunks: list[bytes]) -> None:
        self._left = memoryview(b"".join(chunks))

    def read(self, size: int) -> bytes:
        give_way()
        piece, self._left = self._left[:size], self._left[size:]
        return bytes(piece)

    def readline(self) -> bytes:
        raise NotImplementedError  # pickle demands it, and only its text protocols call it.


class _Pickler(pickle.Pickler):
    def __init__(self, tape: _Tape, registered: kinds.Registered) -> None:
        super().__init__(tape, 5)
        self.classes: list[type] = [Refused]
        self._registered = registered
        self._takers: dict[type, tuple[Head, Take]] = {}

    def reducer_override(self, obj: object) -> Any:
        if obj is Copy:
            return NotImplemented
        try:
            head, take = self._takers[type(obj)]
        except KeyError:
            head, take = self._takers[type(obj)] = self._taker(type(obj))
        try:
            return Copy, head, None, iter(take(obj))
        except RecursionError:
            raise
        except Exception as error:
            return Copy, _REFUSED, None, iter((f"cannot be stored: {error}", False))

    def _taker(self, cls: type) -> tuple[Head, Take]:
        classes = self.classes
        if cls is ClassOf:
            return ((_number(cls, classes),),), lambda factory: (_number(factory.cls, classes),)
        if take := _take(cls, self._registered):
            return ((_number(cls, classes),),), take
        return _REFUSED, lambda _: (kinds.why_foreign(cls), True)


def _number(cls: type, classes: list[type]) -> int:
    if cls not in classes:
        classes.append(cls)
    return classes.index(cls)


def _take(cls: type, registered: kinds.Registered) -> Take | None:
    match kinds.style_of(cls, registered):
        case "record":
            return _take_record(cls)
        case "registered":
            converter = kinds.converter_for(cls, registered)
            assert converter is not None
            return lambda obj: (converter.dump(obj),)
        case "leaf":
            return lambda obj: (LEAVES[cls].dump(obj),)
        case "enum":
            return lambda member: (kinds.name_of_member(member), member.value)
        case "tuple":
            return lambda items: (list(items),)
        case "items":
            return lambda deque: (list(deque), deque.maxlen)
        case "mapping" if cls is collections.defaultdict:
            default_of = functools.cache(functools.partial(_default_of, registered=registered))
            return lambda mapping: (dict(mapping), default_of(mapping.default_factory))
        case "mapping":
            return lambda mapping: (dict(mapping),)
    return (lambda _: ()) if cls is Unset else None


@for_each_class
def _take_record(cls: type) -> Take:
    record = kinds.record_of(cls)
    names = record.fields.keys()
    get_all = operator.attrgetter(*names) if len(names) > 1 else None
    has_dict = bool(cls.__dictoffset__) and not record.is_scene
    members = inspect.getmembers_static(cls, inspect.ismemberdescriptor)
    slots = [] if record.is_scene else [n for n, _ in members if n not in names and n[0] != "_"]
    is_attribute: dict[str, bool] = {}

    def get_each(obj: object) -> list[object]:
        return [getattr(obj, name, Unset()) for name in names]

    def take(obj: object) -> Iterable[object]:
        try:
            values = (get_all or get_each)(obj)
        except AttributeError:
            values = get_each(obj)
        if not slots and (not has_dict or obj.__dict__.keys() <= names):
            return values
        others = [name for name in getattr(obj, "__dict__", ()) if name not in names] + slots
        for name in others:
            if name not in is_attribute:
                is_attribute[name] = kinds.is_attribute(type(obj), name)
        return *values, {n: getattr(obj, n) for n in others if is_attribute[n] and hasattr(obj, n)}

    return take


def _default_of(factory: Any, registered: kinds.Registered) -> object:
    if factory is None:
        return None
    if isinstance(factory, type) and (
        factory in kinds.FACTORIES.values() or kinds.style_of(factory, registered) == "record"
    ):
        return ClassOf(factory)
    if not _is_constant(factory) or (sample := factory()) != factory():
        raise ValueError(
            "its default_factory may give something else each time. "
            "Use a class, or a function of constants such as `lambda: 0`"
        )
    return (sample,)


def _is_constant(used: object) -> bool:
    """Whether a factory, or a thing that it refers to, is free of the game's state."""
    if isinstance(used, functools.partial):
        return all(map(_is_constant, (used.func, *used.args, *used.keywords.values())))
    if inspect.isfunction(used):
        outer = inspect.getclosurevars(used)
        things = (*outer.nonlocals.values(), *outer.globals.values(), *outer.builtins.values())
        things += used.__defaults__ or ()
        return not any(map(inspect.isfunction, things)) and all(map(_is_constant, things))
    constants = (type, Copies, enum.Enum, tuple, frozenset, *kinds.SCALARS)
    return isinstance(used, constants) or used is collections or used is math
