"""Listening to a window through one lasting set of handlers."""

from __future__ import annotations

import functools
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.events import WINDOW_EVENTS
from scenekit._backend.ports import Send
from scenekit._backend.pyglet.owned import APP, claim_top_frame, remove_frame


def push_handlers(target: Any, undo: ExitStack, **handlers: object) -> None:
    target.push_handlers(**handlers)
    ours = claim_top_frame(target)
    ours.owner = APP
    # `@window.event` writes into the top frame, where it would replace one of ours.
    target.push_handlers()
    spare = target._event_stack[0]
    undo.callback(remove_frame, target, ours)
    undo.callback(lambda: None if spare else remove_frame(target, spare))


def set_windowed_size(window: Any, size: tuple[int, int]) -> None:
    """That which a window that opened in full screen goes back to."""
    window._windowed_size = size


def listen(window: Any, send: Send, undo: ExitStack) -> None:
    handlers = {event: functools.partial(send, event) for event in (*WINDOW_EVENTS, "on_close")}
    push_handlers(window, undo, **handlers)
    if getattr(window.on_key_press, "__func__", None) is pyglet.window.BaseWindow.on_key_press:
        window.on_key_press = lambda symbol, modifiers: None  # It closes on Escape.
        undo.callback(delattr, window, "on_key_press")
