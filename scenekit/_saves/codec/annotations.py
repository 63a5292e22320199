"""A class's annotations as real types, with its type variables filled in."""

from __future__ import annotations

import sys
import typing
from collections.abc import Iterator, Mapping
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin

from scenekit._saves.codec import kinds

_WRAPPERS = (typing.Annotated, typing.Final, typing.Required, typing.NotRequired)


class Given:
    """The annotation of a value that `write` was given. Its reader will have to name a type."""


class Unresolved:
    """Stands for a name that cannot be found, such as one imported only for type checkers."""

    def __class_getitem__(cls, _: object) -> type:
        return cls


class Option(NamedTuple):
    """One member of a union."""

    origin: type
    args: tuple[Any, ...] | None = None
    literal: tuple[object, ...] = ()  # The one value that it allows, if it is a `Literal`.


def options_of(annotation: Any) -> Iterator[Option]:
    """Whatever says nothing that can be checked is `object`."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin in (typing.Union, UnionType):
        for member in args:
            yield from options_of(member)
    elif origin is typing.Literal:
        yield from (Option(type(value), None, (value,)) for value in args)
    elif origin in _WRAPPERS:
        yield from options_of(args[0])
    elif isinstance(annotation, typing.NewType):
        yield from options_of(annotation.__supertype__)
    elif type(alias := origin or annotation).__name__ == "TypeAliasType":
        yield from options_of(fill(alias.__value__, _bind(alias.__type_params__, args)))
    elif isinstance(annotation, TypeVar):
        yield from options_of(annotation.__bound__ or Any)
    elif annotation is None:
        yield Option(NoneType)
    elif annotation is not Any and isinstance(cls := origin or annotation, type):
        yield Option(cls, args if hasattr(annotation, "__args__") else None)
    else:
        yield Option(object)


def _bind(variables: tuple[Any, ...], args: tuple[Any, ...]) -> dict[Any, Any]:
    return dict(zip(variables, args, strict=False))


def fill(annotation: Any, values: Mapping[Any, Any]) -> Any:
    if isinstance(annotation, TypeVar):
        return values.get(annotation, annotation)
    if values and get_origin(annotation) and (free := getattr(annotation, "__parameters__", ())):
        return annotation[tuple([values.get(variable, variable) for variable in free])]
    return annotation


def annotations_of(cls: Any, args: tuple[Any, ...] = ()) -> dict[str, Any]:
    """By field, for a record, a named tuple or a `TypedDict`. `args` are as in `cls[args]`."""
    if typing.is_typeddict(cls):
        written = cls.__annotations__
    elif issubclass(cls, tuple):
        base = next(base for base in cls.__mro__ if "_fields" in vars(base))
        written = {name: base.__annotations__.get(name, Any) for name in cls._fields}
    else:
        written = {name: field.annotation for name, field in kinds.record_of(cls).fields.items()}
    values, found = dict(_variables(cls, args)), {}
    for name, annotation in written.items():
        owner = next((c for c in cls.__mro__ if name in vars(c).get("__annotations__", ())), cls)
        found[name] = fill(_resolve(annotation, owner), values.get(owner, {}))
    return found


def _variables(cls: type, args: tuple[Any, ...]) -> Iterator[tuple[type, dict[Any, Any]]]:
    """The values of the type variables of `cls`, and of each class that it derives from."""
    yield cls, (values := _bind(getattr(cls, "__parameters__", ()), args))
    for base in vars(cls).get("__orig_bases__", cls.__bases__):
        if isinstance(origin := get_origin(base) or base, type):
            yield from _variables(origin, tuple([fill(arg, values) for arg in get_args(base)]))


def _resolve(annotation: Any, owner: type) -> Any:
    """One field at a time, so that a name which is missing spoils no other."""
    if isinstance(annotation, type):
        return annotation
    holder = type("Holder", (), {"__annotations__": {"field": annotation}})
    module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    names = {name: value for name, value in vars(owner).items() if isinstance(value, type)}
    names |= {variable.__name__: variable for variable in getattr(owner, "__type_params__", ())}
    names.setdefault(owner.__name__, owner)
    while True:
        try:
            return typing.get_type_hints(holder, module, names)["field"]
        except NameError as error:
            if error.name is None or error.name in names:
                return Unresolved
            names[error.name] = type(error.name, (Unresolved,), {})
        except Exception:
            return Unresolved
