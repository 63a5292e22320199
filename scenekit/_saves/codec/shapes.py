"""What an annotation allows. It is all that the writer and the reader know of types."""

from __future__ import annotations

import enum
import functools
import itertools
import math
import reprlib
import typing
from collections.abc import Iterable, Iterator
from types import NoneType
from typing import Any

import attrs

from scenekit._saves.codec import kinds
from scenekit._saves.codec.annotations import (
    Given,
    Option,
    Unresolved,
    annotations_of,
    options_of,
)
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.leaves import LEAVES

# Values of these classes can be equal to each other, so a game may well mix them up.
_FAMILIES = ((int, float, bool), (set, frozenset), (bytes, bytearray), kinds.MAPPINGS)
_NO_RECORD = kinds.Record(
    {}, has_code=False, lacks=None, takes_its_fields=True, is_frozen=False, is_scene=False
)


@attrs.define(eq=False)
class Fit:
    """How the values of one class go under one annotation."""

    cls: type
    style: kinds.Style
    is_implied: bool  # The annotation allows no other class, so a file need not name it.
    has_identity: bool = False
    record: kinds.Record = _NO_RECORD
    choices: set[object] | None = None  # For a `Literal`. Enum members are there by name.
    fields: dict[str, Shape] = attrs.Factory(dict)  # Of a record, named tuple or `TypedDict`.
    parts: tuple[Shape, ...] = ()  # A mapping's key and value, or the items.
    length: int | None = None  # Of a tuple. With none, `parts` has the shape of every item.

    def check_choice(self, value: object) -> None:
        if self.choices is not None and value not in self.choices:
            allowed = ", ".join(sorted(map(repr, self.choices)))
            raise Misfit(f"is {reprlib.repr(value)}, but its annotation allows only {allowed}")

    def shapes_for(self, count: int) -> Iterable[Shape]:
        if self.length is None:
            return itertools.repeat(self.parts[0])
        if count != self.length:
            raise Misfit(f"has {count} items, but its annotation has {self.length}")
        return self.parts


class Shape:
    def __init__(self, schema: Schema, annotations: tuple[Any, ...]) -> None:
        self._schema, self._annotations = schema, annotations
        self.options = [option for each in annotations for option in options_of(each)]
        self.fits: dict[type, Fit | None] = {}
        origins = {option.origin for option in self.options} - {NoneType}
        self.only = origins.pop() if len(origins) == 1 else None
        self.is_given = any(option.origin is Given for option in self.options)
        self.bare = frozenset(
            cls for cls in kinds.SCALARS if (fit := self.fit(cls)) and fit.choices is None
        )
        """The classes whose values are in a file just as they are."""

    def __str__(self) -> str:
        names = (each.__name__ if type(each) is type else str(each) for each in self._annotations)
        return " | ".join(names).replace("typing.", "")

    def fit(self, cls: type) -> Fit | None:
        """`None` if the annotation does not allow a `cls`."""
        if cls not in self.fits:
            options = [option for option in self.options if _allows(option, cls)]
            self.fits[cls] = self._make_fit(cls, options) if options else None
        return self.fits[cls]

    @functools.cached_property
    def own_fits(self) -> list[Fit]:
        """Those of the classes that the annotation itself names."""
        origins = dict.fromkeys(option.origin for option in self.options)
        origins |= {cls: None for cls in LEAVES if cls.__base__ in origins}  # As `Path` is.
        return list(filter(None, map(self.fit, origins)))

    @functools.cached_property
    def sole_fit(self) -> Fit | None:
        return self.fit(self.only) if self.only else None

    def relative_of(self, cls: type) -> Fit | None:
        """The fit of another class whose values can equal those of a `cls`."""
        family: Iterable[type] = next((each for each in _FAMILIES if cls in each), ())
        if issubclass(cls, tuple):
            family = (each.origin for each in self.options if issubclass(each.origin, tuple))
        return next(filter(None, map(self.fit, family)), None)

    def fit_of_equal(self, value: Any, cls: type) -> Fit | None:
        """As `relative_of`, for one value of `cls`: 8.0 will do for an int, and 8.5 will not."""
        fit = self.relative_of(cls)
        return fit if fit and (fit.style != "scalar" or _is_also(value, fit.cls)) else None

    def _make_fit(self, cls: type, options: list[Option]) -> Fit:
        style = kinds.style_of(cls, self._schema.registered)
        fit = Fit(cls, style, is_implied=cls is self.only)
        fit.has_identity = style in ("record", "registered") or cls in kinds.MUTABLE
        if all(option.literal for option in options):
            values = (option.literal[0] for option in options)
            fit.choices = {v.name if isinstance(v, enum.Enum) else v for v in values}
        unknown, shape = Given if self.is_given else Any, self._schema.shape
        if style == "record":
            fit.record = kinds.record_of(cls)
        if style in ("record", "tuple"):
            blank = (unknown,) * len(getattr(cls, "__parameters__", ()))
            given = [each.args if each.origin is cls and each.args else blank for each in options]
            fit.fields = self._merge([annotations_of(cls, args) for args in dict.fromkeys(given)])
            fit.parts, fit.length = tuple(fit.fields.values()), len(fit.fields)
        elif style == "mapping":
            pairs = [_key_and_value(option, unknown) for option in options]
            fit.parts = tuple([shape(*each) for each in zip(*pairs, strict=True)])
            keyed = [each for each in options if typing.is_typeddict(each.origin)]
            if len(keyed) == len(options):
                fit.fields = self._merge([annotations_of(o.origin, o.args or ()) for o in keyed])
        elif style == "items":
            rows = [(unknown,) if option.args is None else option.args for option in options]
            is_fixed = all(o.origin is tuple and o.args is not None for o in options)
            if is_fixed and len(set(map(len, rows))) == 1 and not any(... in row for row in rows):
                fit.parts = tuple([shape(*column) for column in zip(*rows, strict=True)])
                fit.length = len(fit.parts)
            else:
                fit.parts = (shape(*(arg for row in rows for arg in row if arg is not ...)),)
        return fit

    def _merge(self, tables: list[dict[str, Any]]) -> dict[str, Shape]:
        names = dict.fromkeys(name for table in tables for name in table)
        return {n: self._schema.shape(*(t[n] for t in tables if n in t)) for n in names}


def _allows(option: Option, cls: type) -> bool:
    origin = option.origin
    if option.literal or cls is origin:
        return cls is origin
    if cls is bool and origin is int:
        return False
    if (cls, origin) == (int, float) or origin is Given or issubclass(origin, Unresolved):
        return True
    if typing.is_typeddict(origin):
        return cls is dict
    try:
        return issubclass(cls, origin)
    except TypeError:  # A protocol that cannot be checked.
        return True


def _is_also(number: float, cls: type) -> bool:
    """Whether `number` equals a `cls`."""
    return (type(number) is not float or math.isfinite(number)) and cls(number) == number


def _key_and_value(option: Option, unknown: object) -> tuple[Any, Any]:
    args = () if typing.is_typeddict(option.origin) else option.args or ()
    key, value, *_ = *args, unknown, unknown
    return key, value


class Schema:
    """The shapes of one read or write, and the classes that its type leads to."""

    def __init__(self, annotation: Any, registered: kinds.Registered) -> None:
        self.registered = registered
        self._shapes: dict[tuple[Any, ...], Shape] = {}
        self._to_follow: list[Any] = [annotation, *registered]
        self._followed: set[type] = set()
        self._classes: dict[str, dict[str, type]] = {}  # By short name, then by full name.
        self.root, self.anything = self.shape(annotation), self.shape(Any)

    def shape(self, *annotations: Any) -> Shape:
        try:
            return self._shapes[annotations]
        except KeyError:
            return self._shapes.setdefault(annotations, Shape(self, annotations))
        except TypeError:  # `Annotated` may hold anything.
            return Shape(self, annotations)

    def lead_to(self, cls: type) -> None:
        if cls not in self._followed:
            self._to_follow.append(cls)

    def find(self, name: str, shape: Shape | None = None) -> type | None:
        """The class that a file calls `name`. Its place, `shape`, may tell namesakes apart."""
        named = self.namesakes(name.rpartition(".")[2])
        if len(named) == 1 or name in named:
            return named.get(name) or next(iter(named.values()))
        fitting = [cls for cls in named.values() if shape and shape.fit(cls)]
        return fitting[0] if len(fitting) == 1 else None

    def namesakes(self, name: str) -> dict[str, type]:
        """The classes with this name that the type leads to, by their full names."""
        aliases: set[int] = set()
        while self._to_follow:
            if id(annotation := self._to_follow.pop()) not in aliases:  # One may contain itself.
                if type(annotation).__name__ == "TypeAliasType":
                    aliases.add(id(annotation))
                for option in options_of(annotation):
                    self._to_follow += self._follow(option)
        return self._classes.get(name, {})

    def _follow(self, option: Option) -> Iterator[Any]:
        cls = option.origin
        yield from option.args or ()
        if cls in self._followed:
            return
        self._followed.add(cls)
        style = kinds.style_of(cls, self.registered)
        if style in ("record", "tuple", "enum", "registered"):
            # Of two with one name the newer is alive: attrs, for one, makes each class twice.
            self._classes.setdefault(cls.__name__, {}).setdefault(kinds.name_of(cls), cls)
        if style in ("record", "tuple") or typing.is_typeddict(cls):
            yield from annotations_of(cls).values()
        if cls.__module__ not in kinds.GENERAL:
            yield from type.__subclasses__(cls)
