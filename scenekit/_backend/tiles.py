"""A layer of tiles as plain data."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

# A cell has its tile's number, and in its top bits how that is turned over.
NUMBER, ACROSS, DOWN, DIAGONAL = 0x0FFFFFFF, 1 << 31, 1 << 30, 1 << 29


class Tile(NamedTuple):
    frames: Sequence[tuple[Any, float]]  # Images, each with its seconds.
    size: tuple[int, int]
    offset: tuple[float, float] = (0, 0)
    origin: tuple[float, float] = (0, 0)  # The point that an object is placed by, in fractions.
    kind: str = ""
    properties: dict[str, Any] = {}


class Grid(NamedTuple):
    cells: Sequence[Sequence[int]]  # Rows from the top. 0 is an empty cell.
    values: Collection[int]  # Those that the cells have.
    corner: tuple[float, float]  # The top left.
    cell_size: tuple[int, int]
    tiles: Mapping[int, Tile]
    tint: Sequence[float]
    order: str = "right-down"  # That in which tiles that overlap are drawn.


class Prop(NamedTuple):
    """A tile that stands free of the grid."""

    tile: Tile
    cell: int
    pose: tuple[float, ...]  # Its x, y, width, height and rotation.
    tint: Sequence[float]
    is_visible: bool
