"""What `pyglet.app.run` does around and between frames, for a loop that is not pyglet's."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import pyglet

from scenekit._errors import SceneError

MAX_STEPS = 256  # A thread that posts events without end must not stop the frames.

_users = 0


@contextlib.contextmanager
def running() -> Iterator[None]:
    """pyglet counts as running inside this block, and is as it was afterwards."""
    global _users
    loop = pyglet.app.event_loop
    if loop.is_running and not _users:
        raise SceneError(
            "run() was called inside pyglet.app.run(). Call run() in its place: "
            "it does all that pyglet's loop does."
        )
    with contextlib.ExitStack() as undo:
        if not _users:
            _start(loop, undo)
            _shared.push(undo.pop_all())
        _users += 1
        try:
            yield
        finally:
            _users -= 1
            if not _users:
                _shared.close()


_shared = contextlib.ExitStack()  # Two apps may run at once, and the last to end restores pyglet.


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
