"""Opening and closing a window, and listening to it through one lasting set of handlers."""

from __future__ import annotations

import functools
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.events import WINDOW_EVENTS
from scenekit._backend.ports import Send
from scenekit._backend.viewport import Size


def open_window(size: Size | None, caption: str | None, **options: Any) -> Any:
    """With no `size`, it fills the screen."""
    width, height = size or (None, None)
    return pyglet.window.Window(width, height, caption, fullscreen=size is None, **options)


def close_window(window: Any) -> None:
    had_exit = pyglet.app.event_loop.has_exit
    window.close()  # Closing the last window sets the flag.
    pyglet.app.event_loop.has_exit = had_exit


def push_handlers(target: Any, undo: ExitStack, **handlers: object) -> None:
    target.push_handlers(**handlers)
    # `@window.event` writes into the top frame, where it would replace one of ours.
    target.push_handlers()
    spare, ours = target._event_stack[:2]

    def remove() -> None:
        frames = target._event_stack
        frames[:] = [f for f in frames if f is not ours and (f is not spare or f)]

    undo.callback(remove)


def listen(window: Any, send: Send, undo: ExitStack) -> None:
    handlers = {event: functools.partial(send, event) for event in (*WINDOW_EVENTS, "on_close")}
    push_handlers(window, undo, **handlers)
    if getattr(window.on_key_press, "__func__", None) is pyglet.window.BaseWindow.on_key_press:
        window.on_key_press = lambda symbol, modifiers: None  # It closes on Escape.
        undo.callback(delattr, window, "on_key_press")
