"""The values that lie between an attribute's present value and a target."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, TypeAlias

from scenekit._base.color import rgba
from scenekit._base.errors import nearest

Blend: TypeAlias = Callable[[float], Any]

# pyglet stores these in bytes: it refuses floats, and wraps an easing's overshoot around.
_BYTES = ("color", "opacity")


def blend(obj: object, name: str, target: Any) -> Blend:
    """A function from 0..1 to the values of `obj.name` on its way to `target`."""
    where = f"{type(obj).__name__}.{name}"
    if not hasattr(obj, name):
        raise AttributeError(f"Cannot tween {where}: it does not exist.{nearest(name, dir(obj))}")
    start = getattr(obj, name)
    is_bytes = name.endswith(_BYTES)
    if is_bytes and isinstance(start, str) and isinstance(target, tuple | list):
        start = rgba(start)[: len(target)]

    def number(a: Any, b: Any, among: Sequence[Any] = ()) -> Blend:
        if not (isinstance(a, Real) and isinstance(b, Real) and math.isfinite(b)):
            raise TypeError(
                f"Cannot tween {where} from {start!r} to {target!r}. "
                "Both must be finite numbers, or tuples or vectors of them."
            )
        origin, span = float(a), float(b) - float(a)
        ends: Sequence[Any] = among or (a, b)  # One channel of a colour may well go from 0 to 0.
        if is_bytes and all(isinstance(end, int) for end in ends) and max(ends) > 1:
            return lambda t: min(255, max(0, round(origin + span * t)))
        return lambda t: origin + span * t

    if not (isinstance(start, tuple | list) and isinstance(target, tuple | list)):
        return number(start, target)
    if is_bytes and len(start) == 4 and len(target) == 3:
        start = start[:3]  # An RGB target leaves alpha alone, as pyglet does.
    if len(start) != len(target):
        raise ValueError(f"Cannot tween {where} from {start!r} to {target!r}: the lengths differ.")
    parts = [number(a, b, (*start, *target)) for a, b in zip(start, target, strict=True)]
    make = getattr(type(start), "_make", type(start))  # pyglet's vectors are named tuples.
    return lambda t: make([part(t) for part in parts])
