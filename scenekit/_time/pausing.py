"""One way to stop and start the things that `register_clock` accepts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenekit._time.clock import CheckWait, GameClock, hold


class Switch:
    """Pauses and resumes an object, but never resumes one that the game had paused itself."""

    tick: Callable[[float], None] | None = None

    def __init__(self, obj: Any) -> None:
        self.obj = obj
        self._owes_resume = False

    def stop(self, check_wait: CheckWait) -> None:
        if getattr(self.obj, "paused", False) is not True:
            self.obj.pause()
            self._owes_resume = True

    def start(self) -> None:
        if self._owes_resume:
            self._owes_resume = False
            self.obj.resume()

    def detach(self) -> None:
        """Leave the object as it is now, with nothing of ours on it."""


class GameClockSwitch(Switch):
    def __init__(self, clock: GameClock) -> None:
        super().__init__(clock)
        self.tick = clock.tick

    def stop(self, check_wait: CheckWait) -> None:
        hold(self.obj, check_wait)

    def start(self) -> None:
        hold(self.obj, None)
