"""Which classes can be stored, and how each is taken apart."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import inspect
import operator
from collections.abc import Callable, Mapping
from types import NoneType
from typing import Any, Literal, NamedTuple, TypeAlias

import attrs

from scenekit._backend.pyglet.objects import VECTORS
from scenekit._base.classes import for_each_class
from scenekit._saves.codec.leaves import LEAVES
from scenekit._stack.scene import Scene

Style: TypeAlias = Literal[
    "scalar", "leaf", "items", "mapping", "tuple", "enum", "record", "registered", "foreign"
]

PLACE = list[Scene]
SCALARS = (str, int, float, bool, NoneType)
ITEMS = (list, tuple, set, frozenset, collections.deque)
MAPPINGS = (dict, collections.defaultdict, collections.Counter, collections.OrderedDict)
TAGS: dict[type, str] = {cls: f"${cls.__name__}" for cls in (*ITEMS[1:], *MAPPINGS, *VECTORS)}
# The classes that a file can name as a defaultdict's factory, besides the game's own.
FACTORIES: dict[str, type] = {cls.__name__: cls for cls in (*SCALARS, *ITEMS, *MAPPINGS)}
MUTABLE = frozenset((list, set, bytearray, collections.deque, *MAPPINGS))
# An annotation from one of these modules does not lead to the classes that derive from it.
GENERAL = ("builtins", "collections", "collections.abc", "typing", "abc", "numbers", "enum")


class Converter(NamedTuple):
    dump: Callable[[Any], Any]
    load: Callable[[Any], Any]


Registered: TypeAlias = Mapping[type, Converter]


def converter_for(cls: type, registered: Registered) -> Converter | None:
    return next((registered[base] for base in cls.__mro__ if base in registered), None)


def style_of(cls: type, registered: Registered) -> Style:
    if cls in SCALARS:
        return "scalar"
    if cls in ITEMS or cls in MAPPINGS:
        return "items" if cls in ITEMS else "mapping"
    if converter_for(cls, registered):
        return "registered"
    if cls in LEAVES:
        return "leaf"
    if issubclass(cls, enum.Enum):
        return "enum"
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return "tuple"
    if not has_fields(cls) or issubclass(cls, (*SCALARS, *ITEMS, dict)):
        return "foreign"
    return "foreign" if issubclass(cls, Scene) and not cls.restorable else "record"


def has_fields(cls: type) -> bool:
    return attrs.has(cls) or dataclasses.is_dataclass(cls)


def why_foreign(cls: type) -> str:
    name = cls.__name__
    if issubclass(cls, Scene):
        fix = "A scene must be an attrs class or a dataclass, with restorable = True"
    elif issubclass(cls, type) or cls.__module__ == "builtins":
        fix = "Store a name or a number that stands for it"
    else:
        fix = f"Use an attrs class or a dataclass, or call saves.register({name}, dump, load)"
    return f"is refused, as the type {name} cannot be stored. {fix}"


def name_of(cls: type) -> str:
    """What a file calls it where its own name is not enough."""
    return f"{cls.__module__}.{cls.__qualname__}"


def lineage_of(cls: type) -> list[str]:
    """Its name, and then those of the game's classes that it derives from."""
    bases = [base.__name__ for base in cls.__mro__[1:] if base.__module__ not in GENERAL]
    return [name_of(cls), *bases] if bases else [cls.__name__]  # A sibling may be a namesake.


def name_of_member(member: enum.Enum) -> str:
    if not isinstance(member, enum.Flag):
        return member.name
    names, unnamed = [str(flag.name) for flag in member], member.value
    for flag in member:
        unnamed &= ~flag.value
    return "|".join([*names, str(unnamed)] if unnamed else names)


def member_named(cls: Any, name: str) -> Any:
    """Raises `KeyError` or `ValueError` if there is none."""
    if not issubclass(cls, enum.Flag):
        return cls[name]
    parts = (part.strip() for part in name.split("|") if part)
    values = (int(part) if part.lstrip("-").isdecimal() else cls[part].value for part in parts)
    return cls(functools.reduce(operator.or_, values, 0))


class Field(NamedTuple):
    name: str
    annotation: Any
    parameter: str | None  # Its name in the constructor, if it is there.
    is_required: bool
    is_optional: bool  # It is left out if it cannot be stored, and the constructor's value stays.


@attrs.frozen
class Record:
    """An attrs class or a dataclass."""

    fields: dict[str, Field]
    has_code: bool  # Whether the game's own code runs when one is made.
    lacks: str | None  # A parameter that the constructor needs, and no field gives.
    takes_its_fields: bool  # Whether each field is a parameter of the same name.
    is_frozen: bool
    is_scene: bool


@for_each_class
def record_of(cls: Any) -> Record:
    found: list[Any] = list(attrs.fields(cls) if attrs.has(cls) else dataclasses.fields(cls))
    parameters = dict(list(inspect.signature(cls.__init__).parameters.items())[1:])
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    named = (p for p in parameters.values() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL))
    is_required = {each.name: each.default is each.empty for each in named}
    fields, is_scene = {}, issubclass(cls, Scene)
    for field in found:
        alias = getattr(field, "alias", field.name)
        is_passed = alias in parameters or (takes_any and field.init)
        annotation = Any if field.type is None else field.type
        is_state = getattr(field, "compare", getattr(field, "eq", True)) and field.name[0] != "_"
        is_optional = not is_passed and (is_scene or not is_state)
        fields[field.name] = Field(
            field.name,
            annotation,
            alias if is_passed else None,
            is_required.pop(alias, False),
            is_optional,
        )
    code = getattr(cls.__init__, "__code__", None)
    hooks = ("__post_init__", "__attrs_post_init__", "__attrs_pre_init__")
    has_code = (
        not (code and code.co_filename.startswith(("<string>", "<attrs")))
        or any(hasattr(cls, hook) for hook in hooks)
        or any(getattr(f, "validator", None) or getattr(f, "converter", None) for f in found)
    )
    is_frozen = cls.__setattr__.__name__ == "_frozen_setattrs" or getattr(
        getattr(cls, "__dataclass_params__", None), "frozen", False
    )
    takes_its_fields = all(field.name == field.parameter for field in fields.values())
    # A scene keeps no other attribute, so even a parameter with a default would lose something.
    lacks = next((name for name, needed in is_required.items() if needed or is_scene), None)
    return Record(fields, has_code, lacks, takes_its_fields, is_frozen, is_scene)


def is_attribute(cls: type, name: str) -> bool:
    """Whether `name` could be a public attribute, and is no method or cached property."""
    if not name.isidentifier() or name.startswith("_"):
        return False
    found = inspect.getattr_static(cls, name, None)
    if inspect.ismemberdescriptor(found):
        return not hasattr(cls, "__getattr__")  # attrs keeps cached properties in such slots.
    return bool(cls.__dictoffset__) and not hasattr(found, "__get__")
