"""What `pyglet.app.run` does around and between frames, for a loop that is not pyglet's."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from typing import Any

import pyglet

from scenekit._backend.pyglet import system
from scenekit._base.errors import SceneError

MAX_STEPS = 256  # A thread that posts events without end must not stop the frames.

_users = 0
_shared = contextlib.ExitStack()  # Two apps may run at once, and the last to end restores pyglet.


def start(quit_all: Callable[[], object], undo: contextlib.ExitStack) -> None:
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


def pump() -> None:
    """Dispatch input, posted events and the global clock's callbacks."""
    platform: Any = pyglet.app.platform_event_loop
    for _ in range(MAX_STEPS):
        # `step` says whether it had an event. On macOS it says whether it had none.
        if bool(platform.step(0)) == (sys.platform == "darwin"):
            break
    pyglet.clock.tick()


def exit_requested() -> bool:
    return bool(pyglet.app.event_loop.has_exit)
