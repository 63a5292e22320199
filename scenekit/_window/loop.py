"""The frame loop."""

from __future__ import annotations

import asyncio
import contextlib
import signal
import threading
import time
from typing import TYPE_CHECKING, Any

import pyglet

from scenekit._errors import SceneError
from scenekit._turns import let_others_run, others_are_ready
from scenekit._window import pump
from scenekit._window.gamepads import Gamepads
from scenekit._window.link import push_handlers

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._stack.scene import Scene

# asyncio wakes up to two milliseconds late, so the last stretch before a frame is a blocking sleep.
WAKE_EARLY = 0.0023
# The time that other tasks get at each point where they could be starved by late frames.
TASKS_SHARE = 0.001


async def run_frames(
    app: SceneCoordinator, scene: Scene | None, transition: Any, fps: float
) -> None:
    if not 0 < fps < 10_000:
        raise ValueError(f"fps must be a number above zero, such as 60, not {fps!r}.")
    if app._frames.paced:
        raise SceneError("run() was called twice. An app runs once: make a new SceneCoordinator.")
    app._frames.pumped = app._frames.paced = True
    with contextlib.ExitStack() as undo:
        undo.enter_context(pump.running())
        _quit_on_signals(app, undo)
        if app.window is not None:
            push_handlers(app.window, undo, on_draw=app.draw)
        gamepads = Gamepads(app._link.on)
        undo.callback(gamepads.close)
        try:
            if scene is not None:
                app.boot(scene, transition=transition)
            await _loop(app, 1 / fps, gamepads)
        except BaseException:
            await app.__aexit__()
            raise
        await app.quit()


async def _loop(app: SceneCoordinator, period: float, gamepads: Gamepads) -> None:
    queue = app.scenes.queue
    await let_others_run(TASKS_SHARE)
    last = deadline = time.perf_counter()
    while not (queue.shutdown and queue.shutdown.done):
        now = time.perf_counter()
        dt, last = now - last, now
        await _frame(app, dt)
        if pump.exit_requested() or not (app.scenes.count or queue.pending):
            app.quit()
        elif app._frames.count == 2 and app.window is not None:
            gamepads.open()  # It is slow, so the first frames go first.
        # A late frame moves the schedule. Hurrying the next ones would be a second stutter.
        deadline = max(deadline + period, time.perf_counter())
        left = deadline - time.perf_counter() - WAKE_EARLY
        await (asyncio.sleep(left) if left > TASKS_SHARE else let_others_run(TASKS_SHARE))
        if (left := deadline - time.perf_counter()) > 0:
            time.sleep(left)


async def _frame(app: SceneCoordinator, dt: float) -> None:
    app._own.call("events", pump.pump)
    # What the events started, and then what the clocks woke, belongs to this frame.
    if others_are_ready():
        await let_others_run(TASKS_SHARE)
    app.update(dt)
    if others_are_ready():
        await let_others_run(TASKS_SHARE)
    if app.window is None or app.window.context is None:
        app.draw()
    for window in list(pyglet.app.windows):
        if window.visible or window is app.window:
            app._own.call("on_draw", window.draw, dt)
    if app.window is not None and app.window.context is None:
        app.quit()  # The game has closed it.


def _quit_on_signals(app: SceneCoordinator, undo: contextlib.ExitStack) -> None:
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    interrupts = 0

    def on_signal(number: int, frame: object) -> None:
        nonlocal interrupts
        interrupts += number == signal.SIGINT
        if interrupts > 1:
            raise KeyboardInterrupt  # The way out of a game that is stuck.
        loop.call_soon_threadsafe(app.quit)

    # This also replaces pyglet's handlers on macOS, which end the process without any clean-up.
    for number in (signal.SIGINT, signal.SIGTERM):
        undo.callback(signal.signal, number, signal.signal(number, on_signal) or signal.SIG_DFL)
