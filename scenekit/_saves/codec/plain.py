"""A file's JSON as plain Python data, which is what migrations see. No game's class is made."""

from __future__ import annotations

import collections
import copy
import reprlib
from collections.abc import Iterator
from typing import Any

import attrs

from scenekit._base.pacing import give_way
from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.leaves import LEAVES

_CONTAINERS = {tag: cls for cls, tag in kinds.TAGS.items()}
_LOADERS = {leaf.tag: leaf.load for leaf in LEAVES.values()}
_TAGS = frozenset((*_CONTAINERS, *_LOADERS, "$type", "$id", "$ref", "$as"))
_FORMAT_1_TAGS = ("$tuple", "$set", "$frozenset", "$dict", "$float")
_NESTED = (list, dict)


class TypeKey(str):
    """The key `"$type"` where it names a class. A game's own dict may have that key too."""


TYPE = TypeKey("$type")


class Object(dict[str, Any]):
    """An object with the name of its class. It can be a key, as the real one could."""

    __hash__ = object.__hash__  # type: ignore[assignment]


@attrs.frozen
class AsItWas:
    """A value that differs in class from its annotation, such as 8.0 for an int."""

    plain: Any


@attrs.frozen
class Copies:
    """The factory of a defaultdict whose own was a function."""

    sample: Any = attrs.field(hash=False)

    def __call__(self) -> Any:
        return copy.deepcopy(self.sample)


@attrs.frozen
class Instances:
    """The factory of a defaultdict whose own was one of the game's classes."""

    name: str

    def __call__(self) -> Object:
        return Object({TYPE: self.name})


def upgrade(data: Any) -> Any:
    """Format 1 as format 2. It had five tags, so anything else like one is the game's own data."""
    give_way()
    if type(data) is list:
        return [upgrade(item) if type(item) in _NESTED else item for item in data]
    if type(data) is not dict:
        return data
    data = {key: upgrade(item) if type(item) in _NESTED else item for key, item in data.items()}
    if _TAGS.isdisjoint(data) or (len(data) == 1 and next(iter(data)) in _FORMAT_1_TAGS):
        return data
    return {"$dict": [list(pair) for pair in data.items()]}


class Plain:
    """With `is_final`, no migration will see it, and `AsItWas` is kept for the reader."""

    def __init__(self, data: Any, *, is_final: bool = False) -> None:
        self._all, self._is_final = data, is_final
        self._made: dict[int, Any] = {}
        self._count = 0
        self._definitions: dict[object, Any] | None = None
        self.data = self._untag(data)

    @property
    def shared(self) -> set[int]:
        """The identities of the objects that the file refers to more than once."""
        return set(map(id, self._made.values()))

    def _untag(self, data: Any, number: int | None = None) -> Any:
        """An object is noted under its `number` while still empty, as it may contain itself."""
        if type(data) not in _NESTED:
            return data
        if type(data) is list or _TAGS.isdisjoint(data):
            return self._fill(data.copy(), data, number)
        if "$type" in data:
            return self._fill(Object({TYPE: None} | data), data, number)
        tag = next(key for key in data if key in _TAGS)
        try:
            return self._tagged(tag, data, number)
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
            raise Misfit(f"is {reprlib.repr(data)}, which is no valid {tag} ({error})") from error

    def _fill(self, made: Any, data: Any, number: int | None) -> Any:
        if number is not None:
            self._made[number] = made
        self._count += 1
        if not self._count % 64:
            give_way()
        for key, item in data.items() if type(data) is dict else enumerate(data):
            if type(item) in _NESTED:
                try:
                    made[key] = self._untag(item)
                except Misfit as misfit:
                    raise misfit.under(key) from misfit.__cause__
        return made

    def _tagged(self, tag: str, data: dict[str, Any], number: int | None) -> Any:
        content = data[tag]
        if tag in ("$id", "$ref"):
            if content in self._made:
                return self._made[content]
            # An editor that sorts keys may have moved the definition behind a use.
            return self._untag((data if tag == "$id" else self._find(content))["$value"], content)
        if tag == "$as":
            plain = self._untag(content, number)
            return AsItWas(plain) if self._is_final else plain
        cls = _CONTAINERS.get(tag, object)
        if cls is object:
            made = _LOADERS[tag](content)
        elif type(content) is not list and cls not in kinds.MAPPINGS:
            raise TypeError("it needs a list")
        elif cls not in kinds.MUTABLE:
            items = self._untag(content)
            return cls(items) if cls in kinds.ITEMS else cls(*items)
        else:
            made = cls(maxlen=data.get("$maxlen")) if cls is collections.deque else cls()
        if number is not None and type(made) in kinds.MUTABLE:
            self._made[number] = made
        if cls in kinds.MAPPINGS:
            for key, item in dict(self._untag(content)).items():
                made[key] = item
        elif cls is not object:
            (made.update if cls is set else made.extend)(self._untag(content))
        if cls is collections.defaultdict and "$default" in data:
            made.default_factory = Copies(self._untag(data["$default"]))
        elif cls is collections.defaultdict and (name := data.get("$factory")) is not None:
            made.default_factory = kinds.FACTORIES.get(name) or Instances(str(name))
        return made

    def _find(self, number: object) -> Any:
        if self._definitions is None:
            self._definitions = {each["$id"]: each for each in _dicts(self._all) if "$id" in each}
        if number not in self._definitions:
            raise ValueError("nothing has that $id")
        return self._definitions[number]


def _dicts(data: Any) -> Iterator[dict[str, Any]]:
    found = [data]
    for each in found:
        if type(each) is dict:
            yield each
        found += [x for x in (each.values() if type(each) is dict else each) if type(x) in _NESTED]
