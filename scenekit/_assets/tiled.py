"""Reading a map of Tiled's into flat layers with y up. It runs on a worker thread."""

from __future__ import annotations

import array
import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scenekit._assets import tiled_format as tiled
from scenekit._assets.files import AssetFile
from scenekit._backend.tiles import NUMBER


class Plane(NamedTuple):
    """A layer, with what it inherits from the groups that it is in."""

    layer: tiled.Layer
    x: float  # Of the point that is Tiled's origin.
    y: float
    tint: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    is_visible: bool = True
    properties: dict[str, Any] = {}
    cells: Sequence[Sequence[int]] = ()  # Rows from the top.
    values: frozenset[int] = frozenset()  # Those that the cells have.
    objects: Sequence[tiled.Object] = ()


class Document:
    def __init__(self, file: AssetFile) -> None:
        self._file, self.map = file, tiled.read(file, tiled.Map)
        if self.map.orientation != "orthogonal":
            raise ValueError(
                f"it is {self.map.orientation}, and tilemap() draws only orthogonal maps. "
                "Read it with an AssetLoader of your own."
            )
        self.tilesets: dict[int, tuple[AssetFile, tiled.Tileset]] = {
            each.firstgid: self._tileset(file, each) for each in self.map.tilesets
        }
        """By the number of each one's first tile, and with the file that its paths start from."""
        self._measure()
        self._read_template = functools.cache(self._template)
        x, y = -self.left * self.map.tilewidth, (self.top + self.rows) * self.map.tileheight
        self.planes = list(self._flatten(Plane(tiled.Layer(layers=self.map.layers), x, y)))
        del self._read_template
        self.numbers: set[int] = set()
        """Those of the tiles that it uses."""
        for plane in self.planes:
            cells = {each.gid for each in plane.objects} | plane.values
            self.numbers |= {cell & NUMBER for cell in cells} - {0}

    def _tileset(self, owner: AssetFile, entry: tiled.Tileset) -> tuple[AssetFile, tiled.Tileset]:
        return (
            tiled.read_beside(owner, entry.source, tiled.Tileset)
            if entry.source
            else (owner, entry)
        )

    def _measure(self) -> None:
        """An infinite map has only the chunks that have been drawn on."""
        chunks = list(_chunks(self.map.layers))
        self.left = min((chunk.x for chunk in chunks), default=0)
        self.top = min((chunk.y for chunk in chunks), default=0)
        self.columns = max((c.x + c.width for c in chunks), default=self.map.width) - self.left
        self.rows = max((c.y + c.height for c in chunks), default=self.map.height) - self.top
        if self.columns * self.rows > tiled.MAX_CELLS:
            raise ValueError(
                f"it is {self.columns} by {self.rows} tiles, and the limit is "
                f"{tiled.MAX_CELLS:,} in all. Split it up."
            )

    def _flatten(self, group: Plane) -> Iterator[Plane]:
        for layer in group.layer.layers:
            *color, alpha = (part / 255 for part in tiled.color_of(layer.tintcolor))
            tint = zip(group.tint, (*color, alpha * layer.opacity), strict=True)
            plane = Plane(
                layer,
                group.x + layer.offsetx,
                group.y - layer.offsety,
                tuple(outer * own for outer, own in tint),
                group.is_visible and layer.visible,
                group.properties | tiled.properties_of(layer),
                cells := self._cells(layer),
                frozenset().union(*map(set, cells)) - {0},
                list(map(self._object, layer.objects)),
            )
            layer.data, layer.chunks, layer.objects = [], [], []  # They are large.
            yield from self._flatten(plane)
            yield plane  # A group comes after its layers, so that its own `group` is above them.

    def _cells(self, layer: tiled.Layer) -> Sequence[Sequence[int]]:
        if not (chunks := layer.chunks or [layer] * bool(layer.data)):
            return ()
        rows = [array.array("I", bytes(4 * self.columns)) for _ in range(self.rows)]
        for chunk in chunks:
            left, top = chunk.x - self.left, chunk.y - self.top
            if left + chunk.width > self.columns or top + chunk.height > self.rows:
                raise ValueError(f"its layer {layer.name!r} is larger than the map. Save it again.")
            cells = array.array("I", tiled.cells_of(chunk, layer.compression))
            for row in range(chunk.height):
                rows[top + row][left : left + chunk.width] = cells[
                    row * chunk.width : (row + 1) * chunk.width
                ]
        return rows

    def _object(self, own: dict[str, Any]) -> tiled.Object:
        if "template" in own:
            usual = self._read_template(own["template"])
            properties = [*usual.get("properties", ()), *own.get("properties", ())]
            own = {**usual, **own, "properties": properties}
        return tiled.convert(own, tiled.Object)

    def _template(self, path: str) -> dict[str, Any]:
        """Its tile is given the number that it has in this map."""
        home, template = tiled.read_beside(self._file, path, tiled.Template)
        if template.tileset is None:
            return template.object
        file, tileset = self._tileset(home, template.tileset)
        same = (first for first, (other, _) in self.tilesets.items() if other.path == file.path)
        first = next(same, None) or max(self.tilesets, default=0) + (1 << 20)
        self.tilesets.setdefault(first, (file, tileset))
        gid = int(template.object.get("gid", 0)) + first - template.tileset.firstgid
        return {**template.object, "gid": gid}


def _chunks(layers: Sequence[tiled.Layer]) -> Iterator[tiled.Chunk]:
    for layer in layers:
        yield from layer.chunks
        yield from _chunks(layer.layers)
