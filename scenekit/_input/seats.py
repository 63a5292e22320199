"""Which player each device belongs to, and which part of the input a layer's scenes get."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

from scenekit._backend.viewport import Area


class Players:
    """The keyboard and mouse are player 0's. Pads are numbered from 0 as they connect."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._gone: dict[int, object] = {}  # A pad that comes back is a new object, of this model.

    def number(self, pad: object) -> int:
        if pad is None:
            return 0
        if pad not in self._numbers:
            former = (n for n, model in sorted(self._gone.items()) if model == _model(pad))
            free = (n for n in itertools.count() if n not in self._numbers.values())
            self.assign(pad, next(itertools.chain(former, free)))
        return self._numbers[pad]

    def assign(self, pad: object, number: int) -> None:
        self._numbers[pad] = number
        self._gone.pop(number, None)

    def forget(self, pad: object) -> None:
        if pad in self._numbers:
            self._gone[self._numbers.pop(pad)] = _model(pad)


def _model(pad: object) -> object:
    return getattr(pad, "name", None), getattr(pad, "guid", None)


class Seat(NamedTuple):
    """Where a context is in the order of events, and which of them are for it."""

    level: tuple[float, ...] = (math.inf,)  # Higher goes first.
    player: int | None = None
    place: Callable[[], Area | None] = lambda: None  # Its part of the main stack's scene pixels.

    def at(self, rank: float) -> Seat:
        """A seat within this one's level."""
        return self._replace(level=(*self.level, rank))

    def shares_with(self, other: Seat) -> bool:
        return None in (self.player, other.player) or self.player == other.player

    def locate(self, x: float, y: float) -> tuple[float, float]:
        return (x - place.pixels[0], y - place.pixels[1]) if (place := self.place()) else (x, y)

    def contains(self, x: float, y: float) -> bool:
        rect = place.clip if (place := self.place()) else None
        return rect is None or (0 <= x - rect[0] < rect[2] and 0 <= y - rect[1] < rect[3])


APP_WIDE = Seat()
