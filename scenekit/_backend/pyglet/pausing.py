"""Stopping and starting pyglet's media players and clocks."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import pyglet.clock

from scenekit._time.clock import CheckWait
from scenekit._time.pausing import Switch


def switch_type(obj: object) -> type[Switch] | None:
    if isinstance(obj, pyglet.clock.Clock):
        return _ClockSwitch
    is_player = all(hasattr(obj, name) for name in ("pause", "play", "playing"))
    return PlayerSwitch if is_player else None


class PlayerSwitch(Switch):
    def stop(self, check_wait: CheckWait | None = None) -> None:
        if self.obj.playing:
            self.obj.pause()
            self._owes_resume = True
            # Pausing a paused player leaves no trace, so the game's own pause must be overheard.
            self.obj.pause = self._paused_by_game

    def _paused_by_game(self) -> None:
        self.detach()
        self.obj.pause()

    def start(self) -> None:
        if self._owes_resume:
            self.detach()
            self.obj.play()

    def detach(self) -> None:
        if self._owes_resume:
            self._owes_resume = False
            del self.obj.pause


class _ClockSwitch(Switch):
    """A `pyglet.clock.Clock` cannot pause, so it is given a time that can."""

    def __init__(self, clock: Any) -> None:
        super().__init__(clock)
        self._original = clock.time
        self._ticked = 0.0
        # Game time replaces the wall clock. A time function of the game's own is kept.
        on_wall_clock = getattr(clock.time, "source", clock.time) is time.perf_counter
        self._time = _Time((lambda: self._ticked) if on_wall_clock else clock.time, clock.time())
        clock.time, self.tick = self._time, self._tick

    def _tick(self, dt: float) -> None:
        self._ticked += dt
        self.obj.tick()

    def stop(self, check_wait: CheckWait) -> None:
        self._time.frozen = self._time()
        # Callbacks of `schedule` run on every tick, even while time stands still.
        self.obj.call_scheduled_functions = lambda dt: False

    def start(self) -> None:
        self._time.restart(self._time())
        vars(self.obj).pop("call_scheduled_functions", None)

    def detach(self) -> None:
        frozen = self._time.frozen
        self.obj.time = _Time(getattr(self._original, "source", self._original), self._time())
        self.obj.time.frozen = frozen


class _Time:
    def __init__(self, source: Callable[[], float], now: float) -> None:
        self.source = source
        self.restart(now)

    def restart(self, now: float) -> None:
        self.frozen: float | None = None
        self._offset = now - self.source()

    def __call__(self) -> float:
        return self.source() + self._offset if self.frozen is None else self.frozen
