"""One way to stop and start each kind of thing that `register_clock` accepts."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

from scenekit._time.clock import GameClock


class Switch:
    """Pauses and resumes an object, but never resumes one that the game had paused itself."""

    tick: Callable[[float], None] | None = None

    def __init__(self, obj: Any) -> None:
        self.obj = obj
        self._owes_resume = False

    def stop(self, stack: object) -> None:
        if getattr(self.obj, "paused", False) is not True:
            self.obj.pause()
            self._owes_resume = True

    def start(self) -> None:
        if self._owes_resume:
            self._owes_resume = False
            self.obj.resume()

    def detach(self) -> None:
        """Leave the object as it is now, with nothing of ours on it."""


class _GameClockSwitch(Switch):
    def __init__(self, clock: GameClock) -> None:
        super().__init__(clock)
        self.tick = clock.tick

    def stop(self, stack: object) -> None:
        self.obj._held_by = stack

    def start(self) -> None:
        self.obj._held_by = None


class _PlayerSwitch(Switch):
    def stop(self, stack: object) -> None:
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


class PygletClockSwitch(Switch):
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

    def stop(self, stack: object) -> None:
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


def can_pause(obj: object) -> bool:
    return _switch_type(obj) is not None


def switch_for(obj: object) -> Switch:
    if (switch_type := _switch_type(obj)) is None:
        raise TypeError(
            f"{obj!r} cannot be paused. Register a GameClock, a pyglet Clock, a media Player, "
            "or an object with pause() and resume()."
        )
    return switch_type(obj)


def _switch_type(obj: object) -> Callable[[Any], Switch] | None:
    if isinstance(obj, GameClock):
        return _GameClockSwitch
    if (module := sys.modules.get("pyglet.clock")) and isinstance(obj, module.Clock):
        return PygletClockSwitch
    if hasattr(obj, "pause") and hasattr(obj, "resume"):
        return Switch
    if hasattr(obj, "pause") and hasattr(obj, "play") and hasattr(obj, "playing"):
        return _PlayerSwitch
    return None
