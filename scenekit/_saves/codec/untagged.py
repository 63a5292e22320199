"""What plain data stands for, where only its annotation can say."""

from __future__ import annotations

import collections.abc
import contextlib
import enum
import functools
import re
import reprlib
from typing import Any

from scenekit._saves.codec import kinds
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.leaves import load_format_1
from scenekit._saves.codec.shapes import Fit, Shape

MEND = "Correct the file, or add a migration"


class Origin(enum.Enum):
    """Format 1 and migrations may have any value in place of an equal one, such as 1 for True.

    They may also have an enum member's value, and a date or a path as text.
    """

    FILE = enum.auto()
    MIGRATION = enum.auto()
    FORMAT_1 = enum.auto()


def fit_for(plain: Any, shape: Shape, origin: Origin) -> Fit | None:
    cls = type(plain)
    is_exact = origin is Origin.FILE
    if origin is Origin.FORMAT_1 and cls is list and shape.only is collections.abc.Sequence:
        return shape.fit(tuple)
    fit = shape.fit(cls)
    # Text that is none of a `Literal`'s values may still name a member of an enum beside it.
    if fit and (fit.choices is None or fit.style != "scalar" or plain in fit.choices):
        return fit
    fits = shape.own_fits
    if cls is dict and (records := [each for each in fits if each.style == "record"]):
        return records[0] if len(records) == 1 else _likeliest(plain, records)
    if cls is list or (cls in kinds.ITEMS and not is_exact):
        sequences = [each for each in fits if each.style in ("items", "tuple")]
        if sequences := sequences or list(filter(None, map(shape.fit, kinds.ITEMS))):
            return next((s for s in sequences if s.length in (None, len(plain))), sequences[0])
    enums = [each for each in fits if each.style == "enum" and (cls is str or not is_exact)]
    for each in enums:
        with contextlib.suppress(Misfit):
            as_member(plain, each.cls, origin)
            return each
    if not is_exact:
        if relative := shape.fit_of_equal(plain, cls):
            return relative
        if cls is str and (leaves := [each for each in fits if each.style == "leaf"]):
            return leaves[0]
    return fit or next(iter(enums), None)


def _likeliest(plain: dict[Any, Any], records: list[Fit]) -> Fit:
    """The member of a union whose fields, and `Literal` values, are the nearest to the data's."""

    def distance(fit: Fit) -> tuple[int, int]:
        wrong = 0
        for name in plain.keys() & fit.fields.keys():
            options = fit.fields[name].options
            if all(option.literal for option in options):
                allowed = [getattr(o.literal[0], "value", o.literal[0]) for o in options]
                wrong += plain[name] not in allowed
        return wrong, len(plain.keys() ^ fit.fields.keys())

    best, second, *_ = sorted(records, key=distance)
    if distance(best) == distance(second):
        names = f"a {best.cls.__name__} or a {second.cls.__name__}"
        raise Misfit(f'could be {names}. Add a "$type" that says which')
    return best


def as_member(plain: Any, cls: Any, origin: Origin) -> Any:
    by_name = functools.partial(kinds.member_named, cls)
    ways = {Origin.FILE: [by_name], Origin.MIGRATION: [by_name, cls]}.get(origin, [cls, by_name])
    for way in ways:
        with contextlib.suppress(KeyError, ValueError, TypeError, AttributeError):
            return way(plain)
    names = ", ".join(list(cls.__members__)[:20])
    raise Misfit(f"is {reprlib.repr(plain)}, and a {cls.__name__} is one of {names}. {MEND}")


def as_leaf(plain: Any, cls: type) -> Any:
    try:
        return load_format_1(cls, plain) if type(plain) is str else cls(plain)
    except (ValueError, TypeError, ArithmeticError) as error:
        raise Misfit(f"is {reprlib.repr(plain)}, which is no {cls.__name__}. {MEND}") from error


def as_key(key: Any, shape: Shape, origin: Origin) -> Any:
    """JSON's keys are text, so a whole number is written as text too."""
    if type(key) is not str or str in shape.bare or not re.fullmatch(r"0|-?[1-9][0-9]*", key):
        return key
    is_number = shape.only is int or (origin is not Origin.FILE and shape.fit(int))
    return int(key) if is_number else key
