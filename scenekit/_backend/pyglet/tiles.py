"""Layers of tiles in a batch. A sprite for each would take a hundred times as long to make."""

from __future__ import annotations

import ctypes
import itertools
import struct
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyglet
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.image.animation import Animation, AnimationFrame

from scenekit._backend.pyglet.blending import Blended
from scenekit._backend.pyglet.sprites import clock_of
from scenekit._backend.tiles import ACROSS, DIAGONAL, DOWN, NUMBER, Grid, Tile

_CORNERS = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
_CELL = struct.Struct("2f")
_VERTEX = """#version 330 core
in vec2 cell;
in vec4 corner;  // How far it is from the cell's own, and its place in the texture.
out vec2 uv;
uniform vec4 window_on_texture;
uniform WindowBlock { mat4 projection; mat4 view; } window;
void main() {
    gl_Position = window.projection * window.view * vec4(cell + corner.xy, 0.0, 1.0);
    uv = mix(window_on_texture.xy, window_on_texture.zw, corner.zw);
}
"""
_FRAGMENT = """#version 330 core
in vec2 uv;
out vec4 result;
uniform sampler2D tiles;
uniform vec4 tint;
void main() { result = texture(tiles, uv) * tint; }
"""


class _Look(Blended):
    """The still tiles of one texture, or all the copies of one animated tile."""

    def __init__(self, parent: Group, tile: Tile, tint: Sequence[float], now: Callable[[], float]):
        sources = (_VERTEX, "vertex"), (_FRAGMENT, "fragment")
        super().__init__(gl.current_context.create_program(*sources), len(tile.frames) > 1, parent)  # type: ignore[union-attr]
        self._frames, self._tint, self._now = tile.frames, tuple(tint), now

    def set_state(self) -> None:
        super().set_state()
        image, window = self._frames[0][0], (0.0, 0.0, 1.0, 1.0)
        if len(self._frames) > 1:
            left = self._now() % sum(seconds for _, seconds in self._frames)
            image = next((i for i, seconds in self._frames if (left := left - seconds) < 0), image)
            window = _span(image)
        image.bind()
        self.program["window_on_texture"], self.program["tint"] = window, self._tint

    __eq__, __hash__ = object.__eq__, object.__hash__


def _span(image: Any) -> tuple[float, float, float, float]:
    left, bottom, _, _, _, _, right, top, *_ = image.tex_coords
    return left, bottom, right, top


def add_grid(batch: Batch, group: Group, grid: Grid, tint: Sequence[float]) -> None:
    owner = weakref.ref(batch)

    def now() -> float:
        clock = clock_of(owner())
        return clock.time if clock else pyglet.clock.get_default().time()

    looks: dict[object, tuple[Tile, list[bytes], list[bytes]]] = {}
    known: dict[int, tuple[list[bytes], list[bytes], bytes]] = {}
    for cell in set().union(*grid.cells) - {0}:
        tile = grid.tiles[cell & NUMBER]
        key = ("animated", cell & NUMBER) if len(tile.frames) > 1 else tile.frames[0][0].id
        known[cell] = (*looks.setdefault(key, (tile, [], []))[1:], _corners(tile, cell))

    (left, top), (width, height), pack = grid.corner, grid.cell_size, _CELL.pack
    across, down = (-1 if way in grid.order else 1 for way in ("left", "up"))
    xs = [left + column * width for column in range(len(grid.cells[0]))][::across]
    for row, cells in list(enumerate(grid.cells, 1))[::down]:
        y = top - row * height
        for x, cell in zip(xs, cells[::across], strict=True):
            if cell:
                places, corners, own = known[cell]
                places.append(pack(x, y) * 6)
                corners.append(own)

    for tile, places, corners in looks.values():
        look = _Look(group, tile, tint, now)
        vertices: Any = look.program.vertex_list(6 * len(places), gl.GL_TRIANGLES, batch, look)
        for name, parts in (("cell", places), ("corner", corners)):
            ctypes.memmove(getattr(vertices, name), data := b"".join(parts), len(data))


def _corners(tile: Tile, cell: int) -> bytes:
    image = tile.frames[0][0]
    width, height = tile.size[:: -1 if cell & DIAGONAL else 1]
    left, bottom, right, top = (0, 0, 1, 1) if len(tile.frames) > 1 else _span(image)
    values: list[float] = []
    for x, y in _CORNERS:
        u, v = 1 - x if cell & ACROSS else x, 1 - y if cell & DOWN else y
        if cell & DIAGONAL:
            u, v = 1 - v, 1 - u
        values += x * width + tile.offset[0], y * height + tile.offset[1]
        values += (left, right)[u], (bottom, top)[v]
    return struct.pack("24f", *values)


def in_order(parent: Group, tiles: Sequence[Tile]) -> Iterator[Group]:
    """A group for each sprite. A batch keeps their order only among those of one texture."""
    runs = itertools.groupby(tiles, lambda tile: tile.frames[0][0].id)
    for order, (_, run) in enumerate(runs):
        group = Group(order, parent)
        yield from (group for _ in run)


def make_sprite(
    batch: Batch, group: Group, tile: Tile, cell: int, pose: Sequence[float], tint: Sequence[float]
) -> Any:
    """`pose` is an x, a y, a width, a height and a rotation."""
    frames = []
    for image, seconds in tile.frames:
        image = image.get_transform(flip_x=bool(cell & ACROSS), flip_y=bool(cell & DOWN))
        image.anchor_x = image.anchor_y = 0
        frames.append(AnimationFrame(image, seconds))
    first = frames[0].image
    sprite = pyglet.sprite.Sprite(
        Animation(frames) if frames[1:] else first, batch=batch, group=group
    )
    x, y, width, height, rotation = pose
    sprite.update(
        x, y, rotation=rotation, scale_x=width / first.width, scale_y=height / first.height
    )
    color: Any = tuple(round(255 * part) for part in tint)
    sprite.color = color
    return sprite
