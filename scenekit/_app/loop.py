"""The frame loop."""

from __future__ import annotations

import asyncio
import time
from contextlib import ExitStack

from scenekit._app.core import Core
from scenekit._app.exiting import quit_all
from scenekit._backend.ports import Quit
from scenekit._base.errors import SceneError
from scenekit._base.tasks import run_loop_here, run_turns_here
from scenekit._base.turns import let_others_run, others_are_ready

# asyncio wakes up to two milliseconds late, so the last stretch before a frame is a blocking sleep.
WAKE_EARLY = 0.0023
# The time that other tasks get at each point where they could be starved by late frames.
TASKS_SHARE = 0.001


def take_over(core: Core, fps: float, undo: ExitStack) -> None:
    """Make this app's loop the platform's, until `undo` closes."""
    if not 0 < fps < 10_000:
        raise ValueError(f"fps must be a number above zero, such as 60, not {fps!r}.")
    if core.is_running:
        raise SceneError("run() was called twice. An app runs once: make a new SceneCoordinator.")
    core.frames.pumped = core.is_running = core.errors.is_awaited = True
    call_soon = asyncio.get_running_loop().call_soon_threadsafe
    core.backend.platform.start(core.draw, Quit(lambda: call_soon(quit_all), _quit_now), undo)


def _quit_now() -> None:
    shutdowns = [app.machine().shut_down() for app in quit_all()]
    run_loop_here(until=lambda: all(shutdown.done for shutdown in shutdowns))


class FrameLoop:
    def __init__(self, core: Core, fps: float) -> None:
        self._core, self._platform, self._period = core, core.backend.platform, 1 / fps
        self._last = time.perf_counter()

    @property
    def _has_ended(self) -> bool:
        return bool((shutdown := self._core.machine.shutdown) and shutdown.done)

    def _dt(self) -> float:
        before, self._last = self._last, time.perf_counter()
        return self._last - before

    async def run(self, undo: ExitStack) -> None:
        """Return when the app has shut down."""
        machine, frames = self._core.machine, self._core.frames
        await let_others_run(TASKS_SHARE)
        self._platform.while_stalled(self._stalled_frame, undo)
        self._last = deadline = time.perf_counter()
        while not self._has_ended:
            await self._frame()
            if self._platform.has_ended() or (machine.is_idle and not machine.entries):
                machine.shut_down()
            # A late frame moves the schedule. Hurrying the next ones would be a second stutter.
            deadline = frames.due = max(deadline + self._period, time.perf_counter())
            frames.use_spare_time()
            await _wait_until(deadline)

    async def _frame(self) -> None:
        core, dt = self._core, self._dt()
        core.scope.call("events", self._platform.pump)
        # What the events started, and then what the clocks woke, belongs to this frame.
        if others_are_ready():
            await let_others_run(TASKS_SHARE)
        core.update(dt)
        if others_are_ready():
            await let_others_run(TASKS_SHARE)
        self._platform.present(dt, core.scope.call)
        if core.collector.is_due:
            core.collector.collect()
            core.frames.expect_slow_frames()

    def _stalled_frame(self, is_between_frames: bool) -> None:
        """The game goes on while its window is dragged, unless its own code is what is waiting."""
        dt = 0.0
        if is_between_frames and not self._has_ended:
            self._core.update(dt := self._dt())
            self._core.frames.use_spare_time()
            deadline = time.perf_counter() + TASKS_SHARE
            run_turns_here(until=lambda: not others_are_ready() or time.perf_counter() > deadline)
        self._platform.present(dt, self._core.scope.call)


async def _wait_until(deadline: float) -> None:
    left = deadline - time.perf_counter() - WAKE_EARLY
    if left <= TASKS_SHARE:
        await let_others_run(TASKS_SHARE)
    while left > TASKS_SHARE:  # Before Python 3.13, a timer on Windows may fire 16 ms early.
        await asyncio.sleep(left)
        left = deadline - time.perf_counter() - WAKE_EARLY
    if (left := deadline - time.perf_counter()) > 0:
        time.sleep(left)
