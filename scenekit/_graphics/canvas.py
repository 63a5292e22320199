"""One window's GL state, and the programs and pictures that an app keeps for it."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from pyglet import gl
from pyglet.graphics import Batch
from pyglet.graphics.shader import ShaderProgram
from pyglet.math import Mat4

from scenekit._color import Color, premultiplied
from scenekit._graphics.batches import empty
from scenekit._graphics.picture import Picture, Pictures
from scenekit._graphics.quad import Quad, Samplers, compile_program
from scenekit._graphics.viewport import Area, Size, Viewport

IDENTITY = Mat4()
MAX_PROGRAMS = 64  # A game that generates its shaders must not fill the GPU with old ones.

_ALL_BUFFERS = gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT
_FILL = """#version 330 core
in vec2 sk_uv;
out vec4 result;
uniform vec4 color;
uniform sampler2D picture;
void main() { result = %s; }
"""


@functools.lru_cache(maxsize=8)
def _projection(size: Size) -> Mat4:
    return Mat4.orthogonal_projection(0, size[0], 0, size[1], -8192, 8192)


class Canvas:
    def __init__(self, window: Any) -> None:
        self.window = window
        self.pictures = Pictures()
        self._offset = (0, 0)
        self._closed = self._cold = False
        self._samplers: Samplers | None = None
        self._programs: dict[str, ShaderProgram] = {}  # The most recently used is last.
        self._fills: dict[str, tuple[Batch, Quad]] = {}

    @property
    def is_open(self) -> bool:
        return not self._closed and self.window.context is not None

    def activate(self) -> None:
        if gl.current_context is not (context := self.window.context) and context is not None:
            self.window.switch_to()

    def take_cold(self) -> bool:
        """Whether a program is new since the last call. Drivers finish it at its first draw."""
        cold, self._cold = self._cold, False
        return cold

    def quad(self, batch: Batch, fragment: str, name: str) -> Quad:
        """A pass of `fragment` in `batch`. `name` is for compile errors."""
        self.activate()
        self._samplers = self._samplers or Samplers()
        return Quad(self._program(fragment, name), batch, self._samplers)

    def _program(self, fragment: str, name: str) -> ShaderProgram:
        program = self._programs.pop(fragment, None)
        if program is None:
            program = compile_program(fragment, name)
            self._cold = True
        self._programs[fragment] = program
        if len(self._programs) > MAX_PROGRAMS:
            del self._programs[next(iter(self._programs))]
        return program

    @contextlib.contextmanager
    def borrowed(self, viewport: Viewport) -> Iterator[None]:
        """Draw, then leave the window's camera as the game had it."""
        window = self.window
        self.activate()
        projection, view = window.projection, window.view
        try:
            yield
        finally:
            self._set(viewport.whole, projection, view)

    @contextlib.contextmanager
    def moved(self, x: int, y: int) -> Iterator[None]:
        """Draw this many pixels aside, and clip what leaves its area."""
        self._offset = x, y
        try:
            yield
        finally:
            self._offset = (0, 0)
            gl.glDisable(gl.GL_SCISSOR_TEST)

    def look_at(self, area: Area, view: Mat4 | None = None) -> None:
        """Draw into `area` from now on, whatever the last scene left behind."""
        self._set(area, _projection(area.size), IDENTITY if view is None else view)

    def draw_flat(self, area: Area, batch: Batch) -> None:
        """Draw in screen space, in front of any depth that a scene has left."""
        self.look_at(area)
        self.clear_depth()
        batch.draw()

    def _set(self, area: Area, projection: Mat4, view: Mat4) -> None:
        window = self.window
        x, y, width, height = area.pixels
        gl.glViewport(x + self._offset[0], y + self._offset[1], width, height)
        if self._offset != (0, 0):
            gl.glScissor(*area.pixels)
            gl.glEnable(gl.GL_SCISSOR_TEST)
        if window.projection != projection:
            window.projection = projection
        if window.view != view:
            window.view = view

    def clear(self, viewport: Viewport, color: Color | None) -> None:
        """Fill the scenes' area with `color`, or the window's own, and any bars with black."""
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

    def clear_depth(self) -> None:
        if gl.glIsEnabled(gl.GL_DEPTH_TEST):
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)

    def tint(self, area: Area, color: Color) -> None:
        self._fill(area, "color", color=premultiplied(color))

    def show(self, area: Area, picture: Picture) -> None:
        self._fill(area, "texture(picture, sk_uv)", picture=picture.texture)

    def _fill(self, area: Area, expression: str, **values: object) -> None:
        if expression not in self._fills:
            batch = Batch()
            self._fills[expression] = batch, self.quad(batch, _FILL % expression, "fill")
        batch, quad = self._fills[expression]
        quad.values, quad.sharp = values, ("picture",)
        self.draw_flat(area, batch)

    def close(self) -> None:
        if self.is_open:  # Or else the game has closed the window itself.
            self.activate()
            self.pictures.close()
            for batch, _ in self._fills.values():
                empty(batch)
            for program in self._programs.values():
                program.delete()
            if self._samplers:
                self._samplers.delete()
        self._closed = True
        self._fills.clear()
        self._programs.clear()
