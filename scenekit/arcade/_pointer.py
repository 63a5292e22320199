"""The pointer of a game that does not know the real size of its window."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from pyglet import gl
from pyglet.math import Mat4

from scenekit._backend.viewport import Surface
from scenekit._base.patching import patch
from scenekit.arcade._private import draws_cursor


def follow_pointer(window: Any, surface: Surface, undo: ExitStack) -> None:
    def draw_cursor(real: Any) -> None:
        if not draws_cursor(window):
            return
        viewport, own = surface.viewport(), (window.projection, window.view)
        width, height = (side / viewport.pixels_per_point for side in viewport.whole.pixels[2:])
        window.projection = Mat4.orthogonal_projection(0, width, 0, height, -100, 100)
        window.view = Mat4()
        gl.glViewport(*viewport.whole.pixels)
        real()
        window.projection, window.view = own
        window.ctx.active_framebuffer.use(force=True)

    def set_position(real: Any, x: float, y: float, **options: Any) -> None:
        viewport = surface.viewport()
        place = viewport.scenes.part(round(x), round(y), 1, 1).pixels[:2]
        real(*(round(at / viewport.pixels_per_point) for at in place), **options)

    patch(undo, window, "draw_mouse_cursor", draw_cursor)
    if hasattr(window, "set_mouse_position"):  # A headless one has none.
        patch(undo, window, "set_mouse_position", set_position)
