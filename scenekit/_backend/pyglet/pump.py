"""What `pyglet.app.run` does around and between frames, for a loop that is not pyglet's."""

from __future__ import annotations

import contextlib
import enum
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

import pyglet

from scenekit._backend.ports import Quit
from scenekit._backend.pyglet import system
from scenekit._base.errors import EXITS, SceneError
from scenekit._base.patching import patch

MAX_STEPS = 256  # A thread that posts events without end must not stop the frames.
STALLED_FRAME = 1 / 60
_CALLS_TO_THE_GAME = {"dispatch_event", "call_scheduled_functions"}


class _Phase(enum.Enum):
    GAME = enum.auto()
    STEPPING = enum.auto()
    TICKING = enum.auto()


_phase = _Phase.GAME
_swallowed: list[BaseException] = []
_users = 0
_shared = contextlib.ExitStack()  # Two apps may run at once, and the last to end restores pyglet.


def start(quit_all: Quit, undo: contextlib.ExitStack) -> None:
    """pyglet counts as running until `undo` closes, and is as it was afterwards."""
    global _users
    loop = pyglet.app.event_loop
    if loop.is_running and not _users:
        raise SceneError(
            "run() was called inside pyglet.app.run(). Call run() in its place: "
            "it does all that pyglet's loop does."
        )
    if not _users:
        with contextlib.ExitStack() as started:
            _start(loop, started)
            system.quit_on_signals(quit_all, started)
            _shared.push(started.pop_all())
    _users += 1
    undo.callback(_stop)


def _stop() -> None:
    global _users
    _users -= 1
    if not _users:
        _shared.close()


def _start(loop: Any, undo: contextlib.ExitStack) -> None:
    for name in ("has_exit", "is_running"):
        undo.callback(setattr, loop, name, getattr(loop, name))
    loop.has_exit = False
    # With none, pyglet draws its own frames while Windows is resizing, on top of `while_stalled`'s.
    undo.callback(setattr, loop, "_interval", getattr(loop, "_interval", None))
    loop._interval = STALLED_FRAME
    patch(undo, sys, "unraisablehook", _rescue)
    undo.callback(_swallowed.clear)
    if module := sys.modules.get("pyglet.window"):
        # Otherwise `on_draw` and the rest are only queued.
        undo.callback(
            setattr, module.Window, "_enable_event_queue", module.Window._enable_event_queue
        )
        module.Window._enable_event_queue = False
    for window in pyglet.app.windows:
        window.switch_to()
        window.dispatch_pending_events()
    pyglet.app.platform_event_loop.start()
    undo.callback(pyglet.app.platform_event_loop.stop)
    loop.dispatch_event("on_enter")
    undo.callback(loop.dispatch_event, "on_exit")
    loop.is_running = True


def _rescue(report: Callable[[Any], object], lost: Any) -> None:
    """Windows and macOS call handlers through ctypes, which swallows whatever they raise."""
    calls = (frame.f_code.co_name for frame, _ in traceback.walk_tb(lost.exc_traceback))
    if (
        "ctypes callback" in (lost.err_msg or "")
        and threading.current_thread() is threading.main_thread()
        # pyglet's own mishaps stay harmless, as they are under its own loop.
        and (isinstance(lost.exc_value, EXITS) or not _CALLS_TO_THE_GAME.isdisjoint(calls))
    ):
        _swallowed.append(lost.exc_value)
    else:
        report(lost)


def pump() -> None:
    """Dispatch input, posted events and the global clock's callbacks."""
    global _phase
    platform: Any = pyglet.app.platform_event_loop
    outer, _phase = _phase, _Phase.STEPPING
    try:
        for _ in range(MAX_STEPS):
            # `step` says whether it had an event. On macOS it says whether it had none.
            if bool(platform.step(0)) == (sys.platform == "darwin"):
                break
        _phase = _Phase.TICKING
        pyglet.clock.tick()
    finally:
        _phase = outer
    if _swallowed:
        raise _swallowed.pop(0)


def while_stalled(frame: Callable[[bool], None], undo: contextlib.ExitStack) -> None:
    """Windows and macOS run loops of their own for a drag, in which pyglet only ticks its clock."""

    def on_tick(dt: float) -> None:
        global _phase
        if _phase is not _Phase.TICKING:
            outer, _phase = _phase, _Phase.TICKING
            try:
                frame(outer is _Phase.STEPPING)
            finally:
                _phase = outer

    clock = pyglet.app.event_loop.clock
    clock.schedule_interval(on_tick, STALLED_FRAME)
    undo.callback(clock.unschedule, on_tick)


def exit_requested() -> bool:
    return bool(pyglet.app.event_loop.has_exit)
