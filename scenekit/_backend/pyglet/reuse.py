"""Running one game after another in the same window."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.pyglet import library
from scenekit._backend.pyglet.owned import items_of
from scenekit._base.errors import SceneError
from scenekit._base.patching import patch


class KeptWindow:
    """The first window that each game opens is this one, unless its class is the game's own."""

    _window: Any = None
    _is_taken = False

    def __init__(self, undo: ExitStack) -> None:
        patch(undo, type(pyglet.window.BaseWindow), "__call__", self._open)
        patch(undo, importlib.import_module("pyglet.app"), "run", _refuse_other_loop)
        undo.callback(self._close)

    def _open(self, real: Any, cls: Any, *args: Any, **kwargs: Any) -> Any:
        if self._is_taken:
            return real(cls, *args, **kwargs)
        self._is_taken = True
        if cls is not type(self._window):
            self._close()
        if cls not in (pyglet.window.Window, library.current.window_class):
            return real(cls, *args, **kwargs)
        is_plain = cls is pyglet.window.Window  # Its own signature has only `*args`.
        signature = inspect.signature((pyglet.window.BaseWindow if is_plain else cls).__init__)
        asked = signature.bind_partial(None, *args, **kwargs).arguments
        size = asked.get("width"), asked.get("height")
        if self._window is None:
            self._window, self._size = real(cls, *args, **kwargs), size
            self._window.close, library.kept_window = pyglet.app.exit, self._window
            self._frames = [dict(frame) for frame in self._window._event_stack]
            return self._window
        if size != self._size and all(size) and not self._window.fullscreen:
            self._size = size
            self._window.set_size(*size)
        if caption := asked.get("caption") or asked.get("title"):
            self._window.set_caption(caption)
        self._window.switch_to()
        library.current.renew(self._window)
        return self._window

    def any(self) -> Any:
        """It, or one that is opened for want of it."""
        if self._window:
            library.current.renew(self._window)
        return self._window or library.current.open_window((960, 540), None, resizable=True)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """It keeps its last picture."""
        with ExitStack() as undo:
            if self._window:
                patch(undo, self._window, "flip", lambda real: None)
            yield

    def reset(self) -> None:
        self._is_taken, window = False, self._window
        for other in list(pyglet.app.windows):
            if other is not window:
                library.current.close_window(other)
        if window:
            library.current.put_aside(window)
            window._event_stack = [dict(frame) for frame in self._frames]
            for name in vars(window).keys() & set(window.event_types):
                delattr(window, name)
            window.set_mouse_visible(True)
            window.set_exclusive_mouse(False)

    def _close(self) -> None:
        if window := self._window:
            self._window = library.kept_window = None
            del window.close
            library.current.close_window(window)


def _refuse_other_loop(*args: object, **kwargs: object) -> None:
    raise SceneError(
        "The game starts pyglet's own loop, which cannot be reloaded. "
        "Start it with one of scenekit's run() functions instead."
    )


def forget_game(folder: str) -> None:
    """Take what a game has given to pyglet's globals away from them."""
    clock: Any = pyglet.clock.get_default()
    for item in items_of(clock):
        clock.unschedule(item.func)
    clock._schedule_interval_items.clear()
    if media := sys.modules.get("pyglet.media"):
        while media.Source._players:
            media.Source._players.pop().delete()
    if resource := sys.modules.get("pyglet.resource"):
        resource._default_loader.__init__(script_home=folder)
