"""An app's frames: counting them, their length, and waiting until one has been seen."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable

from scenekit._base.errors import check_seconds
from scenekit._base.registration import Registry

USUAL_FRAME = 1 / 60


class Frames:
    def __init__(self, max_dt: float) -> None:
        self.pumped = False  # Whether there are frames to show a transition in.
        self.count = 0
        self.work = 0.0  # Real seconds that the latest frame's updating and drawing took.
        self.observers: Registry[Callable[[], object]] = Registry()  # Called between frames.
        self.after_update: Registry[Callable[[float], object]] = Registry()
        self.due = math.inf  # When the next begins by `perf_counter`, if that is known.
        self._max_dt = check_seconds("max_dt", max_dt)
        self._slow_frames = 0
        self._unshown: list[tuple[int, asyncio.Future[None]]] = []

    def begin(self, dt: float) -> float:
        """Start a frame, and return the time that it is to count for."""
        dt = min(dt, self._max_dt) if dt > 0 else 0.0
        if self._slow_frames:
            self._slow_frames -= 1
            dt = min(dt, USUAL_FRAME)
        self.pumped = True
        self.count += 1
        self.mark_shown(self.count - 2)
        return dt

    def use_spare_time(self) -> None:
        if self.observers:
            for observer in self.observers:
                observer()

    def expect_slow_frames(self) -> None:
        """A load, or the first draw of a scene or shader, must not count as time that was seen."""
        self._slow_frames = 2

    def shown(self) -> asyncio.Future[None]:
        """Done once a frame has been drawn, or passed over by a loop that does not draw."""
        future = asyncio.get_running_loop().create_future()
        self._unshown.append((self.count, future))
        return future

    def mark_shown(self, asked_by: int) -> None:
        while self._unshown and self._unshown[0][0] <= asked_by:
            if not (future := self._unshown.pop(0)[1]).done():
                future.set_result(None)
