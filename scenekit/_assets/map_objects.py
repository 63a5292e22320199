"""The things on a map's object layers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import attrs

from scenekit._backend.pyglet import objects

if TYPE_CHECKING:
    from pyglet.math import Vec2

Point = tuple[float, float]


@attrs.define(eq=False)
class MapObject:
    """Something on an object layer. Its position is its bottom left corner, with y up."""

    id: int
    """Tiled's number for it, which stays the same as the map is edited."""
    name: str
    kind: str
    """Its class in Tiled, or else that of its tile."""
    layer: str
    x: float
    y: float
    width: float
    height: float
    rotation: float
    """In degrees, clockwise. The position, size and points are from before it was turned."""
    points: list[Point]
    """The corners of a polygon or a polyline."""
    properties: dict[str, Any]
    _shape: str = attrs.field(default="rectangle", repr=False)
    _pivot: Point = attrs.field(default=(0, 0), repr=False)  # From its bottom left.
    sprite: Any = None
    """For a tile object, the `Sprite` that `TileMap.show` has made."""

    @property
    def center(self) -> Vec2:
        return objects.vector(*turned(self, self.x + self.width / 2, self.y + self.height / 2))

    def contains(self, x: float, y: float, *, margin: float = 0) -> bool:
        """Whether a point is within its shape, or within `margin` of that."""
        if self.rotation:
            x, y = turned(self, x, y, way=-1)
        across, up = self.width / 2 + margin, self.height / 2 + margin
        dx, dy = abs(x - self.x - self.width / 2), abs(y - self.y - self.height / 2)
        if dx > across or dy > up:
            return False
        if self._shape == "ellipse" and across and up:
            return math.hypot(dx / across, dy / up) <= 1
        if not self.points:
            return True
        is_closed = self._shape == "polygon"
        edges = list(zip(self.points, self.points[1:] + self.points[:is_closed], strict=False))
        crossed = sum(
            (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
            for (ax, ay), (bx, by) in edges
        )
        is_inside = is_closed and crossed % 2 == 1
        return is_inside or any(_distance((x, y), *edge) <= margin for edge in edges)


def turned(thing: MapObject, x: float, y: float, way: int = 1) -> Point:
    """Where its rotation takes a point."""
    pivot = complex(thing.x + thing._pivot[0], thing.y + thing._pivot[1])
    point = pivot + (complex(x, y) - pivot) * 1j ** (-way * thing.rotation / 90)
    return point.real, point.imag


def _distance(point: Point, start: Point, end: Point) -> float:
    """From a point to a line between two others."""
    offset, line = complex(*point) - complex(*start), complex(*end) - complex(*start)
    return abs(offset - line * max(0, min(1, (offset / line).real))) if line else abs(offset)
