"""Values as JSON data and back, with proof that nothing is lost on the way."""

from __future__ import annotations

import dataclasses
import enum
import functools
import io
import math
import pickle
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_type_hints

import attrs

if TYPE_CHECKING:
    from cattrs import Converter

MAX_DEPTH = 100

# What JSON lacks is written as {"$tag": ...}, wherever no annotation could bring it back.
_TAGS: dict[str, Callable[[Any], Any]] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": dict,
    "$float": float,
}
_SCALARS = frozenset((str, int, bool, type(None)))


@functools.cache
def _converter() -> Converter:
    from cattrs import Converter
    from cattrs.preconf.json import configure_converter

    converter = Converter()
    configure_converter(converter)
    # cattrs makes a list of a tuple that has no annotation, and cannot read pyglet's vectors.
    converter.register_unstructure_hook_func(
        lambda kind: kind is tuple, lambda items: tuple(map(converter.unstructure, items))
    )

    def named_tuple(kind: Any) -> Callable[[Any, Any], Any]:
        hints = get_type_hints(kind)
        kinds = [hints.get(name, Any) for name in kind._fields]
        return lambda items, _: kind(*map(converter.structure, items, kinds))

    converter.register_structure_hook_factory(lambda kind: hasattr(kind, "_make"), named_tuple)
    return converter


def snapshot(value: object) -> Callable[[], Any]:
    """Capture `value` now, for another thread to rebuild. Many times faster than `deepcopy`.

    The pickle never leaves this process's memory.
    """
    classes: list[type] = []

    class Pickler(pickle.Pickler):
        def reducer_override(self, obj: object) -> Any:
            # By position, because a class that is defined inside a function has no importable name.
            if isinstance(obj, type):
                classes.append(obj)
                return _class_at, (len(classes) - 1,)
            return NotImplemented

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            is_ours = (module, name) == (__name__, _class_at.__name__)
            return classes.__getitem__ if is_ours else super().find_class(module, name)

    buffer = io.BytesIO()
    Pickler(buffer).dump(value)
    return lambda: Unpickler(io.BytesIO(buffer.getvalue())).load()


def _class_at(index: int) -> None:
    """A name for pickle to write. The unpickler puts the real lookup in its place."""


def encode(value: object) -> Any:
    """JSON data for `value`. Raises `ValueError` unless `decode` would give an equal value."""
    return _pack(value, exact=True, depth=0)


def _pack(value: Any, *, exact: bool, depth: int) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is float:
        return value if math.isfinite(value) else {"$float": str(value)}
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep, or contains itself")
    pack = functools.partial(_pack, exact=exact, depth=depth + 1)
    if isinstance(value, dict):
        key_kinds = (str,) if exact else (str, int)
        if all(type(key) in key_kinds and key not in _TAGS for key in value):
            return {str(key): pack(item) for key, item in value.items()}
        return {"$dict": [[pack(key, exact=True), pack(item)] for key, item in value.items()]}
    if kind in (list, tuple, set, frozenset):
        items = [item if type(item) in _SCALARS else pack(item) for item in value]
        if kind in (set, frozenset):
            items.sort(key=repr)  # So that an unchanged set makes an unchanged file.
        return {f"${kind.__name__}": items} if exact and kind is not list else items
    return _pack_object(value, depth)


def _pack_object(value: object, depth: int) -> Any:
    kind = type(value)
    plain = value.value if isinstance(value, enum.Enum) else _converter().unstructure(value)
    if type(plain) is kind:
        if isinstance(value, tuple):  # A named tuple, such as pyglet's vectors.
            plain = tuple(value)
        else:
            raise ValueError(
                f"a {kind.__name__} cannot be stored. Use attrs classes, dataclasses or plain data"
            )
    problem = None
    # The plain form is the easier to read, and is enough where annotations are complete.
    for exact in (False, True):
        data = _pack(plain, exact=exact, depth=depth + 1)
        try:
            problem = _difference(value, decode(untag(data), kind), kind.__name__)
        except ValueError as error:
            problem = str(error)
        if problem is None:
            return data
    raise ValueError(f"{problem}. Give each field a type annotation that its value matches")


def _difference(before: Any, after: Any, path: str) -> str | None:
    kind = type(before)
    if before == after or (before != before and after != after):  # NaN is unequal to itself.
        return None
    pairs: list[tuple[str, object, object]] | None = None
    if kind is type(after):
        if attrs.has(kind) or dataclasses.is_dataclass(kind):
            fields = attrs.fields(kind) if attrs.has(kind) else dataclasses.fields(before)
            pairs = [
                (f".{f.name}", getattr(before, f.name, None), getattr(after, f.name, None))
                for f in fields
            ]
        elif isinstance(before, dict) and before.keys() == after.keys():
            pairs = [(f"[{key!r}]", before[key], after[key]) for key in before]
        elif isinstance(before, list | tuple) and len(before) == len(after):
            pairs = [(f"[{i}]", before[i], after[i]) for i in range(len(before))]
    if pairs is None:
        return f"{path} is {before!r:.80}, and would come back as {after!r:.80}"
    return next(filter(None, (_difference(a, b, path + step) for step, a, b in pairs)), None)


def untag(data: Any, depth: int = 0) -> Any:
    """JSON data as plain Python data, which is what migrations see."""
    if depth > 3 * MAX_DEPTH:
        raise RecursionError
    if type(data) is list:
        return [untag(item, depth + 1) if type(item) in (list, dict) else item for item in data]
    if type(data) is not dict:
        return data
    plain = {k: untag(v, depth + 1) if type(v) in (list, dict) else v for k, v in data.items()}
    if len(plain) == 1 and (tag := next(iter(plain))) in _TAGS:
        return _TAGS[tag](plain[tag])
    return plain


def decode(plain: Any, kind: Any) -> Any:
    """Plain data as a `kind`. Raises `ValueError`, naming the fields that do not fit."""
    from cattrs import transform_error

    try:
        return _converter().structure(plain, kind)
    except Exception as error:
        raise ValueError(
            "; ".join(transform_error(error, getattr(kind, "__name__", "$")))
        ) from error
