"""The frame loop."""

from __future__ import annotations

import asyncio
import time
from contextlib import ExitStack

from scenekit._app.core import Core
from scenekit._app.errors import quit_all
from scenekit._backend.ports import Quit
from scenekit._base.errors import SceneError
from scenekit._base.tasks import run_loop_here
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


async def run_frames(core: Core, fps: float) -> None:
    """Return when the app has shut down."""
    machine, platform = core.machine, core.backend.platform
    await let_others_run(TASKS_SHARE)
    last = deadline = time.perf_counter()
    while not (machine.shutdown and machine.shutdown.done):
        now = time.perf_counter()
        dt, last = now - last, now
        await _frame(core, dt)
        if platform.has_ended() or (machine.is_idle and not machine.entries):
            machine.shut_down()
        # A late frame moves the schedule. Hurrying the next ones would be a second stutter.
        deadline = max(deadline + 1 / fps, time.perf_counter())
        left = deadline - time.perf_counter() - WAKE_EARLY
        await (asyncio.sleep(left) if left > TASKS_SHARE else let_others_run(TASKS_SHARE))
        if (left := deadline - time.perf_counter()) > 0:
            time.sleep(left)


async def _frame(core: Core, dt: float) -> None:
    platform = core.backend.platform
    core.scope.call("events", platform.pump)
    # What the events started, and then what the clocks woke, belongs to this frame.
    if others_are_ready():
        await let_others_run(TASKS_SHARE)
    core.update(dt)
    if others_are_ready():
        await let_others_run(TASKS_SHARE)
    platform.present(dt, core.scope.call)
    if core.collector.is_due:
        core.collector.collect()
        core.frames.expect_slow_frames()
