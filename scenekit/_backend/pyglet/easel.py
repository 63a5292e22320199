"""Draws sketches, at the window's own resolution so that their text is sharp at any scale."""

from __future__ import annotations

import collections
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import pyglet
from pyglet import gl
from pyglet.graphics import Batch
from pyglet.math import Mat4, Vec3

from scenekit._backend.pyglet import textures
from scenekit._backend.pyglet.batches import empty
from scenekit._backend.pyglet.blending import Blended
from scenekit._backend.sketch import Figure, Line, Patch, Sketch
from scenekit._base.images import pixels_of

_POINTS = 72 / 96  # For each pixel of a font's size.
_CORNERS = (-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)
_VERTEX = """#version 330 core
in vec4 corner;  // Where it is, and how far that is from the middle of its patch.
in vec4 shape;   // Half the width and height, the radius and the border.
in vec4 colors;
out vec2 offset;
flat out vec4 form, tint;
uniform WindowBlock { mat4 projection; mat4 view; } window;
void main() {
    gl_Position = window.projection * window.view * vec4(corner.xy, 0.0, 1.0);
    offset = corner.zw, form = shape, tint = colors / 255.0;
}
"""
_FRAGMENT = """#version 330 core
in vec2 offset;
flat in vec4 form, tint;
out vec4 result;
void main() {
    vec2 past = abs(offset) - form.xy + form.z;
    float depth = form.z - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
    float inner = form.w > 0.0 ? clamp(depth - form.w + 0.5, 0.0, 1.0) : 0.0;
    result = vec4(tint.rgb, tint.a * (clamp(depth + 0.5, 0.0, 1.0) - inner));
}
"""


class _Kept:
    """Objects that are dear to make, each kept for as long as every frame asks for its like."""

    def __init__(self, make: Callable[[Any], Any], key: Callable[[Any], Hashable]) -> None:
        self._make, self._key = make, key
        self._made: list[tuple[Any, Any]] = []

    def match(self, wanted: Iterable[Any]) -> list[tuple[Any, Any]]:
        spare = collections.defaultdict(list)
        for item, made in reversed(self._made):
            spare[self._key(item)].append(made)
        self._made = [
            (item, like.pop() if (like := spare[self._key(item)]) else self._make(item))
            for item in wanted
        ]
        for left in spare.values():
            for made in left:
                made.delete()
        return self._made


class _Picture:
    """A sprite in a batch of its own, since only emptying a batch frees a texture's buffers."""

    def __init__(self, figure: Figure) -> None:
        image, self._upload, self.batch = figure.image, None, Batch()
        if hasattr(image, "getbands"):
            image = self._upload = textures.upload(pixels_of(image, unfringe=True))
        self.sprite = pyglet.sprite.Sprite(image, batch=self.batch)

    def delete(self) -> None:
        self.sprite.delete()
        empty(self.batch)
        if self._upload:
            self._upload.free()


class Easel:
    def __init__(self, window: Any) -> None:
        self._window, self._ground, self._text = window, Batch(), Batch()
        self._program = window.context.create_program((_VERTEX, "vertex"), (_FRAGMENT, "fragment"))
        self._group = Blended(self._program)
        self._patches: list[Patch] = []
        self._vertices: Any = None
        self._sprites = _Kept(_Picture, lambda figure: id(figure.image))
        self._labels = _Kept(self._make_label, lambda line: line[:3])
        self._fonts: dict[object, Any] = {}  # pyglet itself keeps only the last three.

    def _font(self, name: str | None, size: int) -> Any:
        if (name, size) not in self._fonts:
            if len(self._fonts) > 16:  # Each size that a window passes through has its own.
                self._fonts.clear()
            self._fonts[name, size] = pyglet.font.load(name, size * _POINTS)
        return self._fonts[name, size]

    def measure(self, text: str, font: str | None, size: int) -> float:
        glyphs, places = self._font(font, size).get_glyphs(text)
        return float(sum(g.advance for g in glyphs) + sum(place.x_advance for place in places))

    def draw(self, sketch: Sketch, scale: tuple[float, float]) -> None:
        if sketch.patches != self._patches:
            self._set_patches(sketch.patches)
        pictures = self._sprites.match(sketch.figures)
        for figure, picture in pictures:
            _fit(picture.sprite, *figure.rect)
        for line, label in self._labels.match(sketch.lines):
            # The middle of a capital letter, since fonts differ in the room above and below.
            position = line.x, line.y - round(line.size * 0.36), 0
            if label.position != position:
                label.position = position
            if label.color != line.color:
                label.color = line.color
        window, view = self._window, self._window.view
        window.view = Mat4.from_scale(Vec3(1 / scale[0], 1 / scale[1], 1))
        has_depth = gl.glIsEnabled(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_DEPTH_TEST)
        for batch in (self._ground, *(picture.batch for _, picture in pictures), self._text):
            batch.draw()
        if has_depth:
            gl.glEnable(gl.GL_DEPTH_TEST)
        window.view = view

    def _set_patches(self, patches: list[Patch]) -> None:
        if self._vertices:
            self._vertices.delete()
        self._patches, self._vertices = patches, None
        corners: list[float] = []
        shapes: list[float] = []
        for (x, y, width, height), radius, _, border in patches:
            across, up = width / 2, height / 2
            shapes += (across, up, min(radius, across, up), border) * 6
            for right, top in _CORNERS:
                corners += x + across * (1 + right), y + up * (1 + top), across * right, up * top
        if patches:
            self._vertices = self._program.vertex_list(
                6 * len(patches),
                gl.GL_TRIANGLES,
                self._ground,
                self._group,
                corner=("f", corners),
                shape=("f", shapes),
                colors=("f", [part for patch in patches for part in patch.color * 6]),
            )

    def _make_label(self, line: Line) -> Any:
        return pyglet.text.Label(
            line.text,
            font_name=line.font,
            font_size=line.size * _POINTS,
            batch=self._text,
        )

    def close(self) -> None:
        self._sprites.match(())
        self._labels.match(())
        empty(self._ground)
        empty(self._text)


def _fit(sprite: Any, x: int, y: int, width: int, height: int) -> None:
    """In the middle of the rectangle, as large as it goes, whatever its anchor."""
    image = sprite._texture
    scale = min(width / image.width, height / image.height)
    if scale > 1 and image.mag_filter == gl.GL_NEAREST:
        scale = int(scale)  # So that pixel art keeps square pixels.
    position = (
        round(x + (width - image.width * scale) / 2 + image.anchor_x * scale),
        round(y + (height - image.height * scale) / 2 + image.anchor_y * scale),
        0,
    )
    if (sprite.position, sprite.scale) != (position, scale):
        sprite.position, sprite.scale = position, scale
