"""The drawing of one frame, in a window or in a picture."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pyglet import gl
from pyglet.graphics import Batch
from pyglet.math import Mat4

from scenekit._backend import ports
from scenekit._backend.pyglet.detour import Detour
from scenekit._backend.pyglet.picture import Picture, Pictures
from scenekit._backend.pyglet.quad import Quad
from scenekit._backend.viewport import Area, Rect, Size, Viewport
from scenekit._base.color import Color, premultiplied, rgba

IDENTITY = Mat4()

_NOT_COLOR = gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT
_FILL = """#version 330 core
in vec2 sk_uv;
out vec4 result;
uniform vec4 color;
uniform sampler2D sk_picture;
void main() { result = %s; }
"""
_TINT = _FILL % "color"
COPY = ports.Step(_FILL % "texture(sk_picture, sk_uv)", "copy", {}, sharp=True)
_FADE = _FILL % "texture(sk_picture, sk_uv) * color"


@functools.lru_cache(maxsize=8)
def _projection(size: Size) -> Mat4:
    return Mat4.orthogonal_projection(0, size[0], 0, size[1], -8192, 8192)


@contextlib.contextmanager
def _scissor(box: Rect) -> Iterator[None]:
    gl.glScissor(*box)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    try:
        yield
    finally:
        gl.glDisable(gl.GL_SCISSOR_TEST)


def _clipped(box: Rect | None) -> contextlib.AbstractContextManager[None]:
    return _scissor(box) if box else contextlib.nullcontext()


class Studio(NamedTuple):
    """What the canvases of one frame share."""

    window: Any
    rect: Rect  # All of the window.
    pictures: Pictures
    pass_for: Callable[[ports.Step], tuple[Batch, Quad]]


class Canvas:
    """`framebuffer` is 0 for the window."""

    def __init__(
        self,
        studio: Studio,
        framebuffer: int,
        *,
        samples: int = 0,
        opaque: bool = True,
    ) -> None:
        self._studio, self._framebuffer = studio, framebuffer
        self._samples, self._opaque = samples, opaque

    def _bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)

    def look_at(self, area: Area, projection: Mat4, view: Mat4) -> None:
        window = self._studio.window
        gl.glViewport(*area.pixels)
        if window.projection != projection:
            window.projection = projection
        if window.view != view:
            window.view = view

    def draw_world(self, area: Area, view: Mat4 | None, draw: Callable[[], object]) -> None:
        if is_detour := self._framebuffer or area.clip:  # Even a new texture may bind the window.
            self._bind()
        self.look_at(area, _projection(area.size), IDENTITY if view is None else view)
        if gl.glIsEnabled(gl.GL_DEPTH_TEST):
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        if is_detour:
            with Detour(self._framebuffer, area, self._studio.rect, opaque=self._opaque):
                draw()
        else:
            draw()

    def draw_flat(self, area: Area, batch: Batch) -> None:
        self.draw_world(area, None, batch.draw)

    def clear(self, viewport: Viewport, color: Color | None) -> None:
        is_barred = viewport.scenes.pixels != viewport.whole.pixels
        if is_barred:
            self._clear(gl.GL_COLOR_BUFFER_BIT, (0, 0, 0, 1))
        solid = None if color is None else premultiplied(rgba(color)[:3])
        self._clear(
            gl.GL_COLOR_BUFFER_BIT | _NOT_COLOR, solid, viewport.scenes if is_barred else None
        )

    def wipe(self, area: Area, color: Color | None) -> None:
        if color is None:
            self._clear(_NOT_COLOR)
        else:
            self._clear(gl.GL_COLOR_BUFFER_BIT | _NOT_COLOR, premultiplied(color), area)

    def _clear(
        self, buffers: int, color: Sequence[float] | None = None, within: Area | None = None
    ) -> None:
        if self._framebuffer:
            self._bind()
        with _clipped((within.clip or within.pixels) if within else None):
            if color is None:
                gl.glClear(buffers)
            else:
                gl.glGetFloatv(gl.GL_COLOR_CLEAR_VALUE, own := (gl.GLfloat * 4)())
                gl.glClearColor(*color)
                gl.glClear(buffers)
                gl.glClearColor(*own)

    def tint(self, area: Area, color: Color) -> None:
        self._run(area, ports.Step(_TINT, "tint", {"color": premultiplied(color)}))

    # Pictures.

    def capture(self, area: Area, into: Any = None) -> Picture:
        picture = self._studio.pictures.take(area.pixels[2:], opaque=self._opaque, own=into)
        if self._samples and not self._framebuffer:
            picture.copy_smoothed(*area.pixels[:2])
        else:
            picture.copy(self._framebuffer, *area.pixels[:2])
        self._bind()
        return picture

    def paint(
        self, area: Area, paint: ports.Paint, into: Any = None, *, opaque: bool, smooth: bool = True
    ) -> Picture:
        pictures, samples = self._studio.pictures, self._samples * smooth
        picture = pictures.take(area.pixels[2:], opaque=opaque, own=into)
        try:
            with picture.stage(*area.pixels[:2], samples) as stage:
                canvas = type(self)(self._studio, stage, samples=samples, opaque=opaque)
                if not opaque:
                    canvas._clear(gl.GL_COLOR_BUFFER_BIT | _NOT_COLOR, (0, 0, 0, 0))
                paint(canvas)
        except BaseException:
            pictures.give_back(None if into else picture)
            raise
        finally:
            self._bind()
        return picture

    def filter(
        self, area: Area, picture: Any, steps: Sequence[ports.Step], into: Any = None
    ) -> Picture:
        pictures, result = self._studio.pictures, picture
        for number, step in enumerate(steps, 1):
            width, height = (max(1, side // step.shrink) for side in area.pixels[2:])
            source, own = result, into if number == len(steps) else None
            result = pictures.take((width, height), opaque=source.opaque, own=own)
            canvas = Canvas(self._studio, result.framebuffer.id)
            canvas._run(Area((0, 0, width, height), area.size), step, source, blends=False)
            pictures.give_back(None if source is picture else source)
        self._bind()
        filtered: Picture = result
        return filtered

    def show(
        self,
        area: Area,
        picture: Any,
        steps: Sequence[ports.Step] = (),
        *,
        opacity: float = 1.0,
        replace: bool = False,
    ) -> None:
        if opacity < 1:
            steps = (*steps, ports.Step(_FADE, "fade", {"color": (opacity,) * 4}, sharp=True))
        *earlier, last = steps or (COPY,)
        source = self.filter(area, picture, earlier) if earlier else picture
        hides = opacity == 1 and (replace or (picture.opaque and last is COPY))
        self._run(area, last, source, blends=not hides)
        self._studio.pictures.give_back(source if earlier else None)

    def _run(
        self, area: Area, step: ports.Step, source: Picture | None = None, *, blends: bool = True
    ) -> None:
        batch, quad = self._studio.pass_for(step)
        quad.values, quad.blends = {**step.values, "sk_picture": source and source.texture}, blends
        quad.sharp = ("sk_picture",) if step.sharp else ()
        if self._framebuffer:
            self._bind()
        gl.glViewport(*area.pixels)
        with _clipped(area.clip):
            batch.draw()
        quad.values = {}
