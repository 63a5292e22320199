"""Easings: functions that map 0..1 to 0..1. `back` and `elastic` overshoot on the way.

`in_` starts slowly, `out_` ends slowly and `in_out_` does both. Wherever an easing is asked for,
its name will do, and so will any function of your own.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

from scenekit._base.errors import nearest

Easing: TypeAlias = Callable[[float], float]


def _family(ease_in: Easing) -> tuple[Easing, Easing, Easing]:
    def start(t: float) -> float:
        return 0.0 if t <= 0 else 1.0 if t >= 1 else ease_in(t)

    def end(t: float) -> float:
        return 1 - start(1 - t)

    def both(t: float) -> float:
        return start(2 * t) / 2 if t < 0.5 else 1 - start(2 - 2 * t) / 2

    return start, end, both


def _bounce(t: float) -> float:
    # Four parabolas of one curvature, each a quarter as high as the next.
    x = 2.75 * (1 - t)
    return max(
        height - (x - peak) ** 2
        for peak, height in ((0, 1), (1.5, 1 / 4), (2.25, 1 / 16), (2.625, 1 / 64))
    )


def linear(t: float) -> float:
    return t


in_sine, out_sine, in_out_sine = _family(lambda t: 1 - math.cos(t * math.pi / 2))
in_quad, out_quad, in_out_quad = _family(lambda t: t**2)
in_cubic, out_cubic, in_out_cubic = _family(lambda t: t**3)
in_quart, out_quart, in_out_quart = _family(lambda t: t**4)
in_expo, out_expo, in_out_expo = _family(lambda t: (1024**t - 1) / 1023)
in_circ, out_circ, in_out_circ = _family(lambda t: 1 - math.sqrt(1 - t * t))
in_back, out_back, in_out_back = _family(lambda t: t * t * (2.70158 * t - 1.70158))
in_elastic, out_elastic, in_out_elastic = _family(
    lambda t: 1024 ** (t - 1) * math.cos((t - 1) * math.tau / 0.3)
)
in_bounce, out_bounce, in_out_bounce = _family(_bounce)

_NAMED: dict[str, Easing] = {
    name: value for name, value in globals().items() if name.startswith(("in_", "out_", "linear"))
}


def resolve(easing: Easing | str | None) -> Easing:
    """The function that `easing` stands for. `None` is linear."""
    if easing is None:
        return linear
    if isinstance(easing, str):
        name = easing.lower().replace("-", "_").removeprefix("ease_")
        if name not in _NAMED:
            raise ValueError(f"There is no easing called {easing!r}.{nearest(name, _NAMED)}")
        return _NAMED[name]
    if not callable(easing):
        raise TypeError(f"An easing is a function of 0..1, or the name of one, not {easing!r}.")
    return easing
