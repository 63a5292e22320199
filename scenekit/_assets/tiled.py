"""Reading a map of Tiled's into plain data with y up. It runs on a worker thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import pytiled_parser as tiled

from scenekit._assets.files import AssetFile
from scenekit._backend.tiles import NUMBER

MAX_CELLS = 4_000_000


class Plane(NamedTuple):
    """A layer, with what it inherits from the groups that it is in."""

    layer: Any
    x: float  # Of the point that is Tiled's origin.
    y: float
    tint: tuple[float, ...]
    is_visible: bool
    properties: dict[str, Any]
    cells: Sequence[Sequence[int]]  # Rows from the top, if it is a layer of tiles.


class Document(NamedTuple):
    map: tiled.TiledMap
    columns: int
    rows: int
    corner: tuple[int, int]  # Tiled's column and row of the first cell.
    planes: list[Plane]
    numbers: set[int]  # Of the tiles that it uses.


def read_map(file: AssetFile) -> Document:
    if not isinstance(path := file.location, Path):
        raise ValueError("a map can be read only from a folder, and not from an archive.")
    file.read()  # For the usual errors of a file that is missing or too large.
    try:
        parsed = tiled.parse_map(path, encoding="utf-8-sig")
    except FileNotFoundError as error:
        raise ValueError(f"it needs {error.filename}, which is missing.") from error
    except (tiled.UnknownFormat, ParseError, UnicodeError, LookupError, TypeError) as error:
        raise ValueError(
            f"it is not a TMX or JSON map as Tiled saves one, in UTF-8 ({error!r})."
        ) from error
    if parsed.orientation != "orthogonal":
        raise ValueError(
            f"it is {parsed.orientation}, and tilemap() draws only orthogonal maps. "
            "Read it with an AssetLoader of your own."
        )
    left, top, right, bottom = 0, 0, *parsed.map_size
    if chunks := [chunk for layer in _leaves(parsed.layers) for chunk in _chunks(layer)]:
        corners = [
            (
                int(c.coordinates.x + across * c.size.width),
                int(c.coordinates.y + down * c.size.height),
            )
            for c in chunks
            for across, down in ((0, 0), (1, 1))
        ]
        (left, right), (top, bottom) = (
            (min(each), max(each)) for each in zip(*corners, strict=True)
        )
    document = Document(parsed, int(right - left), int(bottom - top), (left, top), [], set())
    if document.columns * document.rows > MAX_CELLS:
        raise ValueError(
            f"it is {document.columns} by {document.rows} tiles, and the limit is {MAX_CELLS:,} in "
            "all. Split it up."
        )
    width, height = parsed.tile_size
    root = Plane(None, -left * width, bottom * height, (1.0,) * 4, True, {}, ())
    document.planes.extend(_flatten(parsed.layers, root, document))
    for plane in document.planes:
        placed = (getattr(each, "gid", 0) for each in getattr(plane.layer, "tiled_objects", ()))
        document.numbers.update(number & NUMBER for number in set(placed).union(*plane.cells))
    document.numbers.discard(0)
    return document


def _leaves(layers: Sequence[Any]) -> Iterator[Any]:
    for layer in layers:
        yield from _leaves(layer.layers or ()) if isinstance(layer, tiled.LayerGroup) else [layer]


def _chunks(layer: object) -> Sequence[tiled.Chunk]:
    return getattr(layer, "chunks", None) or ()


def _flatten(layers: Sequence[Any], group: Plane, document: Document) -> Iterator[Plane]:
    for layer in layers:
        *color, alpha = (part / 255 for part in layer.tint_color or (255,) * 4)
        tint = zip(group.tint, (*color, alpha * layer.opacity), strict=True)
        plane = Plane(
            layer,
            group.x + layer.offset.x,
            group.y - layer.offset.y,
            tuple(outer * own for outer, own in tint),
            group.is_visible and layer.visible,
            {**group.properties, **(layer.properties or {})},
            _cells(layer, document),
        )
        if isinstance(layer, tiled.LayerGroup):
            yield from _flatten(layer.layers or (), plane, document)
        else:
            yield plane


def _cells(layer: Any, document: Document) -> Sequence[Sequence[int]]:
    if not (chunks := _chunks(layer)):
        return getattr(layer, "data", None) or ()
    cells = [[0] * document.columns for _ in range(document.rows)]
    for chunk in chunks:
        left, top = (
            int(at - first) for at, first in zip(chunk.coordinates, document.corner, strict=True)
        )
        for row, numbers in enumerate(chunk.data, top):
            cells[row][left : left + len(numbers)] = numbers
    return cells
