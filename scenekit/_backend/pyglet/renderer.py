"""One window's OpenGL, and the programs and pictures that an app keeps for it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pyglet
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.graphics.shader import ShaderProgram

from scenekit._backend import ports
from scenekit._backend.pyglet.batches import empty
from scenekit._backend.pyglet.canvas import Canvas, Studio
from scenekit._backend.pyglet.picture import Picture, Pictures
from scenekit._backend.pyglet.quad import Quad, Samplers, compile_program
from scenekit._backend.tiles import Grid, Prop
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.color import Color, rgba
from scenekit._base.images import Pixels

if TYPE_CHECKING:
    from scenekit._base.fonts import FontFile

MAX_PROGRAMS = 64  # A game that generates its shaders must not fill the GPU with old ones.


class PygletRenderer:
    has_gl = True
    canvas_type = Canvas

    def __init__(self, window: Any) -> None:
        self._window = window
        self._pictures = Pictures()
        self._closed = self._cold = False
        self._undo = ExitStack()
        self._samplers: Samplers | None = None
        self._programs: dict[str, ShaderProgram] = {}  # The most recently used is last.
        self._lone_passes: dict[str, tuple[Batch, Quad]] = {}  # For those that a canvas draws.

    @property
    def _is_open(self) -> bool:
        """The game may have closed the window itself."""
        return not self._closed and self._window.context is not None

    def activate(self) -> None:
        if gl.current_context is not (context := self._window.context) and context is not None:
            self._window.switch_to()

    def draw(self, viewport: Viewport, paint: ports.Paint) -> None:
        if not self._is_open:
            return
        self.activate()
        window = self._window
        projection, view = window.projection, window.view
        studio = Studio(window, viewport.whole.pixels, self._pictures, self._lone_pass)
        canvas = self.canvas_type(studio, 0, samples=getattr(window.config, "samples", 0) or 0)
        self._pictures.age()
        try:
            paint(canvas)
        finally:
            if self._is_open:
                canvas.look_at(viewport.whole, projection, view)  # As the game had it.

    def take_picture(self, area: Area, *, opaque: bool) -> Picture | None:
        self.activate()
        return self._pictures.take(area.pixels[2:], opaque=opaque) if self._is_open else None

    def give_back(self, picture: ports.Picture | None) -> None:
        self._pictures.give_back(picture)

    # Things to draw.

    def take_cold(self) -> bool:
        cold, self._cold = self._cold, False
        return cold

    def add_pass(self, batch: ports.GetBatch, fragment: str, name: str) -> Quad:
        self.activate()
        self._samplers = self._samplers or Samplers()
        return Quad(self._program(fragment, name), batch(), self._samplers)

    def prepare(self, step: ports.Step) -> None:
        if self._is_open:
            self._lone_pass(step)

    def _program(self, fragment: str, name: str) -> ShaderProgram:
        program = self._programs.pop(fragment, None)
        if program is None:
            program = compile_program(fragment, name)
            self._cold = True
        self._programs[fragment] = program
        if len(self._programs) > MAX_PROGRAMS:
            del self._programs[oldest := next(iter(self._programs))]
            if oldest in self._lone_passes:
                empty(self._lone_passes.pop(oldest)[0])
        return program

    def _lone_pass(self, step: ports.Step) -> tuple[Batch, Quad]:
        if step.fragment not in self._lone_passes:
            batch = Batch()
            quad = self.add_pass(lambda: batch, step.fragment, step.name)
            self._lone_passes[step.fragment] = batch, quad
        return self._lone_passes[step.fragment]

    def add_box(self, batch: ports.GetBatch, order: int, color: Color) -> Any:
        paint: Any = rgba(color)
        return pyglet.shapes.Rectangle(0, 0, 0, 0, paint, batch=batch(), group=Group(order))

    def add_disc(
        self, batch: ports.GetBatch, x: float, y: float, radius: float, color: Color
    ) -> Any:
        paint: Any = rgba(color)
        return pyglet.shapes.Circle(x, y, radius, color=paint, batch=batch())

    def add_label(self, batch: ports.GetBatch, order: int, **style: Any) -> Any:
        return pyglet.text.Label(batch=batch(), group=Group(order), **style)

    def add_grid(self, batch: Any, order: int, grid: Grid) -> None:
        from scenekit._backend.pyglet.tiles import TileLayer

        self.activate()
        TileLayer(self._window, batch, Group(order), grid)  # The batch keeps it.

    def add_props(self, batch: Any, order: int, props: Sequence[Prop]) -> Sequence[Any]:
        from scenekit._backend.pyglet.props import make_sprites

        return list(make_sprites(batch, Group(order), props))

    def make_easel(self) -> ports.Easel:
        from scenekit._backend.pyglet.easel import Easel

        self.activate()
        return Easel(self._window)

    # Assets. Their modules are imported late, since `pyglet.image` loads every codec.

    def max_side(self) -> int:
        self.activate()
        limit = gl.GLint()
        gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE, limit)
        return limit.value

    def make_store(self) -> ports.TextureStore:
        from scenekit._backend.pyglet.store import PygletStore

        return PygletStore(self._window, self._undo)

    def upload(self, pixels: Pixels) -> Any:
        from scenekit._backend.pyglet import textures

        return textures.upload(pixels)

    def free(self, texture: Any) -> None:
        texture.free()

    def install_font(self, font: FontFile) -> None:
        from scenekit._backend.pyglet import fonts

        fonts.install(font)

    def close(self) -> None:
        if self._is_open:
            self.activate()
            self._pictures.close()
            for batch, _ in self._lone_passes.values():
                empty(batch)
            for program in self._programs.values():
                program.delete()
            if self._samplers:
                self._samplers.delete()
        self._undo.close()
        self._closed = True
        self._lone_passes.clear()
        self._programs.clear()
