"""arcade, as the library that scenekit's windows come from."""

from __future__ import annotations

import collections
from contextlib import ExitStack
from typing import Any

import arcade
from arcade.gl import Buffer, Program, Texture2D

from scenekit._backend.ports import Renderer
from scenekit._backend.pyglet import gamepads, library
from scenekit._backend.pyglet.spies import Made
from scenekit._backend.viewport import Size
from scenekit.arcade import _private, _spies
from scenekit.arcade._belongings import forget_belongings, is_claimed
from scenekit.arcade._bridge import Bridge
from scenekit.arcade._drawing import ArcadeRenderer
from scenekit.arcade._noting import start_noting
from scenekit.arcade._pixels import watch_for_pixel_counting
from scenekit.arcade._scenes import ViewScene

_SHARED = (Buffer, Program, Texture2D)  # Between contexts, so they outlast a window.


class ArcadeLibrary(library.Library):
    def __init__(self) -> None:
        self._orphans: collections.deque[Any] = collections.deque()

    @property
    def window_class(self) -> type:
        return arcade.Window

    def open_window(self, size: Size | None, caption: str | None, **options: Any) -> Any:
        if options.pop("file_drops", False):
            raise ValueError("An arcade.Window cannot take file drops. Leave out file_drops=True.")
        title = caption or "Arcade Window"
        return arcade.Window(*(size or (1280, 720)), title, fullscreen=size is None, **options)

    def open_hidden_window(self, size: Size) -> Any:
        return arcade.Window(*size, visible=False, antialiasing=False)

    def _close(self, window: Any) -> None:
        if not isinstance(window, arcade.Window):
            window.close()
            return
        _private.stop_frames(window)
        if window.context is not None:
            window.switch_to()
            window.ctx.gc()
            while self._orphans:
                if isinstance(orphan := self._orphans.popleft(), _SHARED):
                    orphan.delete()
        window.ctx.objects = self._orphans
        arcade.Window.close(window)  # The game's own `close` has had its turn.
        # Or else freeing it would take arcade's next window away.
        window.close = lambda: None  # type: ignore[method-assign]

    def put_aside(self, window: Any) -> None:
        if isinstance(window, arcade.Window):
            forget_belongings(window)
            arcade.set_window(None)
        arcade.texture.default_texture_cache.flush()

    def renew(self, window: Any) -> None:
        if isinstance(window, arcade.Window):
            arcade.set_window(window)
            _private.renew(window)

    def make_renderer(self, window: Any) -> Renderer:
        is_ours = isinstance(window, arcade.Window)
        return ArcadeRenderer(window) if is_ours else super().make_renderer(window)

    def join(self, app: Any) -> None:
        if isinstance(app.window, arcade.Window):
            Bridge(app, ViewScene)

    def unplug_devices(self, undo: ExitStack) -> None:
        gamepads.hide_devices(undo)

    def looks_after(self, player: object) -> bool:
        return is_claimed(player)

    def watch_gl_objects(self, made: Made, undo: ExitStack) -> None:
        super().watch_gl_objects(made, undo)
        _spies.watch_gl_objects(made, undo)


def install() -> None:
    library.current = ArcadeLibrary()
    for_good = ExitStack()
    start_noting(for_good)
    watch_for_pixel_counting(for_good)
