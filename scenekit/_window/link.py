"""Passes a window's events to an app, through one set of handlers that no scene change touches."""

from __future__ import annotations

import asyncio
import functools
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from scenekit._input.events import MOUSE_EVENTS, WINDOW_EVENTS

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator


def push_handlers(window: Any, undo: ExitStack, **handlers: object) -> None:
    window.push_handlers(**handlers)
    # `@window.event` writes into the top frame, where it would replace one of ours.
    window.push_handlers()
    spare, ours = window._event_stack[:2]

    def remove() -> None:
        frames = window._event_stack
        frames[:] = [f for f in frames if f is not ours and (f is not spare or f)]

    undo.callback(remove)


class WindowLink:
    def __init__(self, app: SceneCoordinator, *, suspend_unfocused: bool) -> None:
        self._app = app
        self._suspend_unfocused = suspend_unfocused
        self._away: set[str] = set()
        self._suspended = False
        self._prompt: asyncio.Task[None] | None = None
        self._undo = ExitStack()
        self.close = self._undo.close
        if (window := app.window) is not None:
            from pyglet.window import BaseWindow

            events = (*WINDOW_EVENTS, "on_close")
            push_handlers(window, self._undo, **{e: functools.partial(self.on, e) for e in events})
            if getattr(window.on_key_press, "__func__", None) is BaseWindow.on_key_press:
                window.on_key_press = lambda symbol, modifiers: None  # It closes on Escape.
                self._undo.callback(delattr, window, "on_key_press")

    def on(self, event: str, *args: Any) -> bool | None:
        app = self._app
        if event == "on_close":
            self._request_close()
            return True
        if event in MOUSE_EVENTS and app._display.has_virtual_size:
            viewport = app._display.viewport
            moved = (
                viewport.distance(*args[2:4]) if event.endswith(("motion", "drag")) else args[2:4]
            )
            args = (*viewport.position(*args[:2]), *moved, *args[4:])
        elif event == "on_deactivate":
            # On X11, pyglet would take the next press of a key released elsewhere for auto-repeat.
            getattr(app.window, "pressed_keys", set()).clear()
        app._display.activate()
        consumed = app.input.dispatch(event, *args)
        if self._suspend_unfocused:
            self._follow_focus(event)
        return consumed or None

    def _follow_focus(self, event: str) -> None:
        app = self._app
        if event in ("on_deactivate", "on_hide"):
            self._away.add(event)
        elif event in ("on_activate", "on_show"):
            self._away.discard("on_hide" if event == "on_show" else "on_deactivate")
        else:
            return
        if self._away and not app.scenes.queue.will_be_suspended:
            self._suspended = True
            app.suspend()
        elif self._suspended and not self._away:
            self._suspended = False
            app.resume()

    def _request_close(self) -> None:
        app = self._app

        async def prompt() -> None:
            answer = app.on_close_request() if app.on_close_request else None
            if hasattr(answer, "__await__"):
                answer = await answer
            if answer is not False:
                app.quit()

        if app.on_close_request is None:
            app.quit()
        elif not app.scenes.queue.shutdown and (self._prompt is None or self._prompt.done()):
            self._prompt = app._own.start_task(prompt, "on_close_request")
