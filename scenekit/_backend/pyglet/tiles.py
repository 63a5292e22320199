"""A layer of tiles in a batch. It has vertices only for the cells that are near the camera."""

from __future__ import annotations

import ctypes
import math
import struct
import weakref
from typing import Any

import pyglet
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.math import Mat4

from scenekit._backend.pyglet.blending import Blended
from scenekit._backend.pyglet.sprites import clock_of
from scenekit._backend.tiles import ACROSS, DIAGONAL, DOWN, NUMBER, Grid, Tile

_CORNERS = (0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)
_AHEAD = 12  # Cells beyond the view, so that a camera seldom needs new ones.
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

    def __init__(self, layer: TileLayer, batch: Batch, parent: Group, tile: Tile) -> None:
        super().__init__(layer.program, len(tile.frames) > 1, parent)
        self._layer, self._frames = layer, tile.frames
        self._vertices: Any = self.program.vertex_list(6, gl.GL_TRIANGLES, batch, self)
        self.places: list[bytes] = []
        self.corners: list[bytes] = []

    def upload(self) -> None:
        """A batch would drop a group that has no vertices, so it always has one empty tile."""
        self._vertices.resize(6 * (len(self.places) + 1))
        for name, parts, blank in (("cell", self.places, 48), ("corner", self.corners, 96)):
            data = b"".join(parts) + bytes(blank)
            ctypes.memmove(getattr(self._vertices, name), data, len(data))
            parts.clear()

    def set_state(self) -> None:
        self._layer.follow_camera()
        super().set_state()
        image, window = self._frames[0][0], (0.0, 0.0, 1.0, 1.0)
        if len(self._frames) > 1:
            left = self._layer.time % sum(seconds for _, seconds in self._frames)
            image = next((i for i, seconds in self._frames if (left := left - seconds) < 0), image)
            window = _span(image)
        image.bind()
        self.program["window_on_texture"], self.program["tint"] = window, self._layer.grid.tint

    __eq__, __hash__ = object.__eq__, object.__hash__


class TileLayer:
    _camera: object = None
    _filled = range(0), range(0)  # The columns and the rows that have vertices.

    def __init__(self, window: Any, batch: Batch, group: Group, grid: Grid) -> None:
        self._window, self._batch, self.grid = window, weakref.ref(batch), grid
        self.program = window.context.create_program((_VERTEX, "vertex"), (_FRAGMENT, "fragment"))
        self._looks: dict[object, _Look] = {}
        self._known: dict[int, tuple[_Look, bytes]] = {}
        self._reach = 0.0  # How far a tile may stick out of its cell.
        for cell in grid.values:
            tile = grid.tiles[cell & NUMBER]
            key = ("animated", cell & NUMBER) if len(tile.frames) > 1 else tile.frames[0][0].id
            if key not in self._looks:
                self._looks[key] = _Look(self, batch, group, tile)
            self._known[cell] = self._looks[key], _corners(tile, cell)
            self._reach = max(self._reach, max(tile.size) + max(map(abs, tile.offset)))
        self._fill(range(0), range(0))

    @property
    def time(self) -> float:
        clock = clock_of(self._batch())
        return clock.time if clock else pyglet.clock.get_default().time()

    def follow_camera(self) -> None:
        if (camera := (self._window.projection, self._window.view)) != self._camera:
            self._camera = camera
            seen = _seen_through(camera[0] @ camera[1])
            pairs = zip(self._cells_in(seen, 0), self._filled, strict=True)
            if any(new and (new[0] not in old or new[-1] not in old) for new, old in pairs):
                self._fill(*self._cells_in(seen, _AHEAD))

    def _cells_in(self, seen: tuple[float, ...], more: int) -> tuple[range, range]:
        (left, top), (width, height), cells = self.grid.corner, self.grid.cell_size, self.grid.cells

        def between(low: float, high: float, side: int, count: int) -> range:
            first, last = (low - self._reach) / side - more, (high + self._reach) / side + more
            return range(int(max(0, min(first, count))), int(max(0, min(last + 1, count))))

        columns = between(seen[0] - left, seen[2] - left, width, len(cells[0]))
        return columns, between(top - seen[3], top - seen[1], height, len(cells))

    def _fill(self, columns: range, rows: range) -> None:
        self._filled, grid, known, pack = (columns, rows), self.grid, self._known, _CELL.pack
        (left, top), (width, height) = grid.corner, grid.cell_size
        across, down = (-1 if way in grid.order else 1 for way in ("left", "up"))
        xs = [left + column * width for column in columns[::across]]
        for row in rows[::down]:
            y, cells = top - (row + 1) * height, grid.cells[row][columns.start : columns.stop]
            for x, cell in zip(xs, cells[::across], strict=True):
                if cell:
                    look, corners = known[cell]
                    look.places.append(pack(x, y) * 6)
                    look.corners.append(corners)
        for look in self._looks.values():
            look.upload()


def _seen_through(camera: Mat4) -> tuple[float, ...]:
    """The left, bottom, right and top of what it shows. In perspective, that may be everything."""
    a, b, _, tilt_x, c, d, _, tilt_y, *_, x, y, _, w = camera
    if tilt_x or tilt_y or not (area := a * d - b * c):
        return -math.inf, -math.inf, math.inf, math.inf
    middle = (c * y - d * x) / area, (b * x - a * y) / area
    half = abs(w / area) * (abs(c) + abs(d)), abs(w / area) * (abs(a) + abs(b))
    return middle[0] - half[0], middle[1] - half[1], middle[0] + half[0], middle[1] + half[1]


def _span(image: Any) -> tuple[float, float, float, float]:
    left, bottom, _, _, _, _, right, top, *_ = image.tex_coords
    return left, bottom, right, top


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
