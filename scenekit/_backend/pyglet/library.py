"""The port for a library that is built on pyglet, and has a kind of window of its own."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.ports import Renderer
from scenekit._backend.pyglet import spies
from scenekit._backend.viewport import Size


class Library:
    """Plain pyglet. A subclass must still serve a plain window that a game passes in."""

    @property
    def window_class(self) -> Any:
        return pyglet.window.Window

    def open_window(self, size: Size | None, caption: str | None, **options: Any) -> Any:
        """With no `size`, it fills the screen."""
        width, height = size or (None, None)
        return pyglet.window.Window(width, height, caption, fullscreen=size is None, **options)

    def open_hidden_window(self, size: Size) -> Any:
        # Left to itself, EGL picks 16-bit colour.
        config = pyglet.gl.Config(  # type: ignore[abstract]
            red_size=8, green_size=8, blue_size=8, depth_size=24, stencil_size=8
        )
        return pyglet.window.Window(*size, visible=False, vsync=False, config=config)

    def close_window(self, window: Any) -> None:
        if window is kept_window:
            return
        had_exit = pyglet.app.event_loop.has_exit
        self._close(window)  # Closing the last window sets the flag.
        pyglet.app.event_loop.has_exit = had_exit

    def _close(self, window: Any) -> None:
        window.close()

    def put_aside(self, window: Any) -> None:
        """One game has ended, and `window` is being kept for the next."""

    def renew(self, window: Any) -> None:
        """The next game is given `window` in place of a new one."""

    def make_renderer(self, window: Any) -> Renderer:
        from scenekit._backend.pyglet.renderer import PygletRenderer

        return PygletRenderer(window)

    def join(self, app: Any) -> None:
        """A coordinator has been made."""

    def unplug_devices(self, undo: ExitStack) -> None:
        """A scripted game must not depend on the gamepads that a machine has."""

    def looks_after(self, player: object) -> bool:
        """Whether it decides when this sound ends, so that the sound cannot be a leak."""
        return False

    def watch_gl_objects(self, made: spies.Made, undo: ExitStack) -> None:
        spies.watch_gl_objects(made, undo)


kept_window: object = None
"""One that outlasts each game that opens it."""
current = Library()
"""An adapter puts its own here when it is imported."""
