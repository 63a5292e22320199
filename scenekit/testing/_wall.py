"""Virtual time for a game's use of `time.time()` and its like."""

from __future__ import annotations

import functools
import sys
import time
import types
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from scenekit._base.origin import is_games_module
from scenekit.testing._virtual import VirtualLoop

# The same for every run, so that runs repeat, and near the real ones, which a game may mix in.
_EPOCHS = {name: int(getattr(time, name)()) for name in ("time", "monotonic", "perf_counter")}
_TICK = 1e-6  # Each reading takes this long, so that a loop with a time budget ends.


class Reading(NamedTuple):
    scene: str
    what: str
    place: str


class WallClock:
    """It stands in only within the game's own modules, so libraries keep real time."""

    ahead = 0.0  # Of the frames.
    was_read = False
    stops_in_pauses = False  # For a run to compare with.

    def __init__(self, loop: VirtualLoop) -> None:
        self._loop = loop
        self._swaps: dict[int, object] = {}  # By the identity of what they stand in for.
        self.readings: dict[Reading, None] = {}  # Those that scenes have made.

    def stand_in(self, undo: ExitStack) -> None:
        module = types.ModuleType("time")
        vars(module).update(vars(time))
        self._undo, self._swaps = undo, {id(time): module}
        for base in _EPOCHS:
            for name, unit in ((base, float), (f"{base}_ns", lambda now: round(now * 1e9))):
                setattr(module, name, functools.partial(self._read, base, unit))
                self._swaps[id(getattr(time, name))] = getattr(module, name)
        for names in _games_namespaces(len(sys.modules)):
            self.also_in(names)

    def also_in(self, names: dict[str, Any]) -> None:
        """For the globals of a module that may not have been imported in the usual way."""
        for name, real in [(n, value) for n, value in names.items() if id(value) in self._swaps]:
            self._undo.callback(names.__setitem__, name, real)
            names[name] = self._swaps[id(real)]

    def pass_pause(self, seconds: float, in_frames: float) -> None:
        self.ahead += (0 if self.stops_in_pauses else seconds) - in_frames

    def _read(self, clock: str, unit: Callable[[float], float]) -> float:
        self.was_read = True
        self.ahead += _TICK
        if (activity := self._loop.owner()) and activity.owner:
            caller = sys._getframe(1)
            place = f"{caller.f_code.co_filename}:{caller.f_lineno}"
            self.readings[Reading(activity.owner.name, activity.what, place)] = None
        return unit(_EPOCHS[clock] + self._loop.now + self.ahead)


def are_timestamps(*values: object) -> bool:
    """Whether they look like readings of one clock, and not like anything worked out from those."""
    return any(
        all(isinstance(v, int | float) and 0 <= v / unit - epoch < 1e5 for v in values)
        for epoch in _EPOCHS.values()
        for unit in (1, 1e3, 1e9)
    )


@functools.lru_cache(1)
def _games_namespaces(count_of_modules: int) -> list[dict[str, Any]]:
    return [vars(module) for module in list(sys.modules.values()) if is_games_module(module)]
