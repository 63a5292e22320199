"""arcade has one camera, one background and one clock. Here the scenes take turns with them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import arcade
from arcade.types import Color
from pyglet.math import Mat4
from pyglet.window import BaseWindow

from scenekit._app.pane import Pane
from scenekit._backend.viewport import Size
from scenekit.arcade._belongings import belongings_of, calling_owner
from scenekit.arcade._private import Look, Screen, set_background, tidy_up

# These place the pointer and the picture, so they need the window as it really is.
_MEASURERS = ("pyglet.window", "scenekit._backend")
_ASK_FOR_THEIR_CALLER = {
    vars(BaseWindow)[name].fget.__code__ for name in ("width", "height", "size", "aspect_ratio")
}


class Actor:
    """One scene's turn on the stage."""

    is_hidden = False  # Its view has been hidden, and the scene has yet to leave.

    def __init__(self, pane: Pane, look: Look) -> None:
        self.pane, self.look = pane, look


class Stage:
    actor: Actor | None = None  # Whose look the window has now.
    is_painting = False  # Then scenekit is using OpenGL, and only a scene's `draw` takes a turn.

    def __init__(self, window: Any, main: Pane, undo: ExitStack) -> None:
        self.window, self._main = window, main
        self.usual: Callable[[], Actor | None] = lambda: None  # For code that is no scene's.
        self._area = main.services.surface.viewport().scenes
        self.screen = Screen.take_over(window, self._area)
        undo.callback(self.screen.give_back)
        self._size, self.size = window.get_size(), main.size
        self._refit()
        self._stand_in("get_size", lambda: self.size, undo)
        self._stand_in("get_framebuffer_size", self._framebuffer_size, undo)
        self._follow_background(undo)

    def look(self) -> Look:
        return Look.of(self.window, self._size)

    def look_of(self, actor: Actor) -> Look:
        return self.look() if actor is self.actor else actor.look

    def before_code(self, actor: Actor | None) -> None:
        arcade.set_window(self.window)  # `close_window` unsets it, and the scenes have yet to exit.
        if not self.is_painting:
            self.turn_to(actor)

    def turn_to(self, actor: Actor | None) -> None:
        if actor is not self.actor:
            if self.actor:
                self.actor.look = self.look()
                tidy_up(self.actor.look)
            self.actor = actor
            if actor:
                actor.look.put_on(self.window)
                self._size = actor.look.size
        pane = actor.pane if actor else self._main
        self.size = self._area.size if pane.is_main else pane.size
        if self.size != self._size and (actor or not self.is_painting):
            self._refit()

    def measure(self) -> None:
        """For a window that has changed. Asking each time would cost more than the rest."""
        self._area = self._main.services.surface.viewport().scenes
        self.leave_area()
        self.turn_to(self.actor)

    def leave_area(self) -> None:
        self.screen.area = self._area

    def _refit(self) -> None:
        """What pyglet and arcade do for a window of a new size."""
        window, (width, height) = self.window, self.size
        self._size = self.size
        if window.current_camera is window.default_camera:
            self.look().plain(window, self.size).put_on(window)
        else:
            window.projection = Mat4.orthogonal_projection(0, width, 0, height, -8192, 8192)
            window.default_camera.viewport = arcade.LBWH(0, 0, width, height)
        self.screen.viewport = (0, 0, width, height)

    def _framebuffer_size(self) -> Size:
        ratio = self.window.get_pixel_ratio()
        return int(self.size[0] * ratio), int(self.size[1] * ratio)

    def _stand_in(self, method: str, for_game: Callable[[], Size], undo: ExitStack) -> None:
        """It goes by the caller, since the game's code runs inside pyglet's, and the reverse."""
        window, state = self.window, vars(self.window)
        real, own = getattr(window, method), state.get(method)

        def measure() -> Size:  # Not through `patch`, as a game may ask for each of its sprites.
            caller = sys._getframe(1)
            if caller.f_code in _ASK_FOR_THEIR_CALLER:
                caller = caller.f_back or caller
            is_real = caller.f_globals.get("__name__", "").startswith(_MEASURERS)
            return real() if is_real else for_game()

        state[method] = measure
        undo.callback(lambda: state.update({method: own}) if own else state.pop(method))

    def _follow_background(self, undo: ExitStack) -> None:
        """A view's constructor must not repaint the view that is showing."""
        plain: Any = vars(arcade.Window)["background_color"]

        def assign(window: Any, value: Any) -> None:
            color = Color.from_iterable(value)
            owner = calling_owner() if window is self.window else None
            if owner is None or owner is window:
                set_background(window, color)
            elif (actor := belongings_of(owner).stay) is None:
                belongings_of(owner).background = color
            elif actor is self.actor or actor.is_hidden:
                set_background(window, color)
            else:
                actor.look = actor.look._replace(background=color)

        arcade.Window.background_color = plain.setter(assign)  # type: ignore[method-assign]
        undo.callback(setattr, arcade.Window, "background_color", plain)
