"""How loud things are."""

from __future__ import annotations

import attrs


def as_volume(value: float) -> float:
    """A little beyond either end counts as that end, for `+= 0.1` and for a bouncy tween."""
    if not isinstance(value, int | float):
        raise TypeError(f"A volume is a number from 0 to 1, not {value!r}.")
    if not -0.5 <= value <= 1.5:
        raise ValueError(f"A volume is from 0 to 1, such as 0.8 for 80%, not {value!r}.")
    return max(0.0, min(1.0, round(float(value), 9)))  # Or ten steps of 0.1 would miss 0.


@attrs.define
class Volumes:
    """The player's settings, each from 0 to 1. It can be a field of a save."""

    master: float = attrs.field(default=1.0, converter=as_volume)
    music: float = attrs.field(default=1.0, converter=as_volume)
    effects: float = attrs.field(default=1.0, converter=as_volume)


class Fader:
    """A level that moves steadily to its goal. A new goal starts from wherever it has got to."""

    def __init__(self, level: float) -> None:
        self.level = self.goal = level
        self._left = 0.0

    def go_to(self, goal: float, seconds: float) -> None:
        if goal != self.goal:
            self.goal, self._left = goal, seconds
        self._left = min(self._left, seconds)

    def advance(self, dt: float) -> None:
        if dt >= self._left - 1e-9:
            self.level, self._left = self.goal, 0.0
        else:
            self.level += (self.goal - self.level) * dt / self._left
            self._left -= dt

    @property
    def is_out(self) -> bool:
        return self.level == self.goal == 0
