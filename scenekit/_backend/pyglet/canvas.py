"""The drawing of one frame, in a window or in a picture."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from pyglet import gl
from pyglet.graphics import Batch
from pyglet.math import Mat4

from scenekit._backend import ports
from scenekit._backend.pyglet.picture import Picture, Pictures
from scenekit._backend.pyglet.quad import Quad
from scenekit._backend.viewport import Area, Size, Viewport
from scenekit._base.color import Color, premultiplied

IDENTITY = Mat4()

_ALL_BUFFERS = gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT


@functools.lru_cache(maxsize=8)
def _projection(size: Size) -> Mat4:
    return Mat4.orthogonal_projection(0, size[0], 0, size[1], -8192, 8192)


class Canvas:
    """`fill` gives the pass for a GLSL expression. `target` is a framebuffer, and 0 the window."""

    def __init__(
        self,
        window: Any,
        pictures: Pictures,
        fill: Callable[[str], tuple[Batch, Quad]],
        target: int,
    ) -> None:
        self._window, self._pictures, self._fill, self._target = window, pictures, fill, target

    def look_at(self, area: Area, projection: Mat4, view: Mat4) -> None:
        window = self._window
        self._bind()
        gl.glViewport(*area.pixels)
        if window.projection != projection:
            window.projection = projection
        if window.view != view:
            window.view = view

    def _bind(self) -> None:
        if self._target:  # The game's own framebuffers go back to the window when they are unbound.
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._target)

    def draw_world(self, area: Area, view: Mat4 | None, draw: Callable[[], object]) -> None:
        self.look_at(area, _projection(area.size), IDENTITY if view is None else view)
        if gl.glIsEnabled(gl.GL_DEPTH_TEST):
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        draw()

    def draw_flat(self, area: Area, batch: Batch) -> None:
        self.draw_world(area, None, batch.draw)

    def clear(self, viewport: Viewport, color: Color | None) -> None:
        self._bind()
        barred = viewport.scenes.pixels != viewport.whole.pixels
        if color is None and not barred:
            gl.glClear(_ALL_BUFFERS)
            return
        own = (gl.GLfloat * 4)()
        gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE, own)
        if barred:
            gl.glClearColor(0, 0, 0, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            gl.glScissor(*viewport.scenes.pixels)
            gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glClearColor(*(own if color is None else premultiplied(color[:3])))
        gl.glClear(_ALL_BUFFERS)
        gl.glClearColor(*own)
        if barred:
            gl.glDisable(gl.GL_SCISSOR_TEST)

    def capture(self, area: Area, into: Any = None) -> Picture:
        picture: Picture = into or self._pictures.take(area)
        picture.capture(area, self._target)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._target)
        return picture

    def tint(self, area: Area, color: Color) -> None:
        self._draw_fill(area, "color", color=premultiplied(color))

    def show(self, area: Area, picture: ports.Picture) -> None:
        self._draw_fill(area, "texture(picture, sk_uv)", picture=picture.texture)

    def _draw_fill(self, area: Area, expression: str, **values: object) -> None:
        batch, quad = self._fill(expression)
        quad.values, quad.sharp = values, ("picture",)
        self.draw_flat(area, batch)
