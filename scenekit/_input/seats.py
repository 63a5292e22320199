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
        self.pads: dict[object, int] = {}
        self.gone: dict[int, object] = {}  # Until another pad takes the number.

    def number(self, pad: object) -> int:
        if pad is None:
            return 0
        if pad in self.pads:
            return self.pads[pad]
        former = next((number for number, gone in self.gone.items() if gone is pad), None)
        return self.connect(pad) if former is None else former

    def pad_of(self, player: int) -> object:
        """The one that is plugged in, or that last was."""
        return next((p for p in self.pads if self.pads[p] == player), self.gone.get(player))

    def connect(self, pad: object, number: int | None = None) -> int:
        """A pad that comes back may be a new object, of the same model."""
        if number is None:
            same = (n for n, gone in self.gone.items() if gone is pad)
            alike = (n for n in sorted(self.gone) if _model(self.gone[n]) == _model(pad))
            free = (n for n in itertools.count() if n not in self.pads.values())
            number = self.pads.get(pad, next(itertools.chain(same, alike, free)))
        self.pads[pad] = number
        self.gone.pop(number, None)
        return number

    def disconnect(self, pad: object) -> None:
        if pad in self.pads:
            self.gone[self.pads.pop(pad)] = pad


def check_player(player: int) -> int:
    if not isinstance(player, int) or player < 0:
        raise ValueError(f"player is a whole number from 0, not {player!r}.")
    return player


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

    def serves(self, player: int) -> bool:
        return self.player is None or self.player == player

    def shares_with(self, other: Seat) -> bool:
        return None in (self.player, other.player) or self.player == other.player

    def locate(self, x: float, y: float) -> tuple[float, float]:
        return (x - place.pixels[0], y - place.pixels[1]) if (place := self.place()) else (x, y)

    def contains(self, x: float, y: float) -> bool:
        rect = place.clip if (place := self.place()) else None
        return rect is None or (0 <= x - rect[0] < rect[2] and 0 <= y - rect[1] < rect[3])


APP_WIDE = Seat()
