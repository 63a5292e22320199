"""A map from Tiled, as a game sees it."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from scenekit._assets import tiled_format as tiled
from scenekit._assets.files import AssetError, AssetFile
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.map_objects import MapObject, turned
from scenekit._assets.scope import AssetScope, renderer_of
from scenekit._assets.tiled import Document, Plane
from scenekit._assets.tilesets import load_image, load_tiles
from scenekit._backend.ports import Renderer
from scenekit._backend.pyglet import objects
from scenekit._backend.tiles import NUMBER, Grid, Prop, Tile
from scenekit._base.errors import nearest

if TYPE_CHECKING:
    from pyglet.graphics import Batch, Group


class TileMap:
    """What `assets.tilemap` gives. Positions are in pixels from the bottom left, with y up."""

    def __init__(
        self,
        path: str,
        document: Document,
        tiles: Mapping[int, Tile],
        pictures: Mapping[int, Any],
        renderer: Renderer,
    ) -> None:
        self._path, self._document, self._tiles = path, document, tiles
        self._pictures, self._renderer = pictures, renderer
        self.tile_size = document.map.tilewidth, document.map.tileheight
        """The width and height of one cell."""
        self.size = document.columns * self.tile_size[0], document.rows * self.tile_size[1]
        """The width and height of the map, in pixels."""
        self.properties = tiled.properties_of(document.map)
        """The map's custom properties."""
        self._placed = [
            [(raw, self._place(raw, plane)) for raw in plane.objects] for plane in document.planes
        ]
        self.objects = [placed for layer in self._placed for _, placed in layer]
        """Those of every object layer. The list and the objects are this scene's own."""
        self._grids = [plane for plane in document.planes if plane.cells]

    def __repr__(self) -> str:
        return f"<tile map {self._path}>"

    def __getitem__(self, name: str) -> MapObject:
        """The first object of that name."""
        if found := next((each for each in self.objects if each.name == name), None):
            return found
        raise KeyError(self._unknown("object", name, [each.name for each in self.objects]))

    def __contains__(self, name: object) -> bool:
        return any(each.name == name for each in self.objects)

    def __iter__(self) -> Iterator[MapObject]:
        return iter(self.objects)

    def find(self, kind: str) -> list[MapObject]:
        """The objects of a class."""
        return [each for each in self.objects if each.kind == kind]

    def remove(self, thing: MapObject) -> None:
        """Take an object off the map, with its sprite. A second call does nothing."""
        if thing in self.objects:
            self.objects = [each for each in self.objects if each is not thing]
            if thing.sprite:
                thing.sprite.delete()
                thing.sprite = None

    def properties_at(
        self, x: float, y: float, width: float = 0, height: float = 0
    ) -> dict[str, Any]:
        """Those of the tiles at a point or under a rectangle, and those of their layers.

        A higher layer's win. Within a layer, a value that is true wins over one that is false.
        """
        found: dict[str, Any] = {}
        for plane in self._grids:
            left, top = self._corner(plane)
            columns = _span(x - left, width, self.tile_size[0], len(plane.cells[0]))
            bottom = top - len(plane.cells) * self.tile_size[1]
            rows = _span(y - bottom, height, self.tile_size[1], len(plane.cells))
            own: dict[str, Any] = {}
            for cell in {plane.cells[-1 - row][column] for row in rows for column in columns} - {0}:
                each = plane.properties | self._tiles[cell & NUMBER].properties
                own |= {name: own.get(name) or value for name, value in each.items()}
            found |= own
        return found

    def group(self, layer: str) -> Group:
        """The group for sprites that are to be drawn just above that layer's own tiles."""
        names = [plane.layer.name for plane in self._document.planes]
        if layer not in names:
            raise KeyError(self._unknown("layer", layer, names))
        return objects.make_group(self._order(names.index(layer)) + 1)

    def _order(self, index: int) -> int:
        """Below zero, so that what has no group is above the whole map."""
        return 2 * (index - len(self._document.planes))

    def show(self, batch: Batch) -> None:
        """Put every visible layer into `batch`, where it stays until the batch is emptied."""
        kept = set(self.objects)
        for index, plane in enumerate(self._document.planes):
            if plane.is_visible and (grid := self._grid(index, plane)):
                self._renderer.add_grid(batch, self._order(index), grid)
            pictured = [pair for pair in self._placed[index] if pair[0].gid and pair[1] in kept]
            if plane.layer.draworder == "topdown":
                pictured.sort(key=lambda pair: pair[0].y)
            props = [self._prop(raw, placed, plane) for raw, placed in pictured]
            sprites = self._renderer.add_props(batch, self._order(index), props)
            for (_, placed), sprite in zip(pictured, sprites, strict=True):
                placed.sprite = sprite

    def _grid(self, index: int, plane: Plane) -> Grid | None:
        if picture := self._pictures.get(index):
            size = picture.width, picture.height
            tiles = {1: Tile([(picture, 1)], size)}
            return Grid([[1]], [1], (plane.x, plane.y), size, tiles, plane.tint)
        place, order = (self._corner(plane), self.tile_size), self._document.map.renderorder
        grid = Grid(plane.cells, plane.values, *place, self._tiles, plane.tint, order)
        return grid if plane.values else None

    def _prop(self, raw: tiled.Object, placed: MapObject, plane: Plane) -> Prop:
        pose = *turned(placed, placed.x, placed.y), placed.width, placed.height, placed.rotation
        tile = self._tiles[raw.gid & NUMBER]
        return Prop(tile, raw.gid, pose, plane.tint, plane.is_visible and raw.visible)

    def _corner(self, plane: Plane) -> tuple[float, float]:
        """The top left of a layer's first cell."""
        document, (width, height) = self._document, self.tile_size
        return plane.x + document.left * width, plane.y - document.top * height

    def _place(self, raw: tiled.Object, plane: Plane) -> MapObject:
        x, y, width, height = plane.x + raw.x, plane.y - raw.y, raw.width, raw.height
        kind, properties = raw.type or raw.class_, tiled.properties_of(raw)
        origin = x, y
        points = [(x + point.x, y - point.y) for point in raw.polygon or raw.polyline]
        if points:
            (x, right), (y, top) = ((min(each), max(each)) for each in zip(*points, strict=True))
            width, height = right - x, top - y
        elif raw.gid:
            tile = self._tiles[raw.gid & NUMBER]
            kind, properties = kind or tile.kind, tile.properties | properties
            width, height = width or tile.size[0], height or tile.size[1]
            x += tile.offset[0] - width * tile.origin[0]
            y += tile.offset[1] - height * tile.origin[1]
        else:
            y -= height
        where = x, y, width, height, raw.rotation
        shape = "polygon" if raw.polygon else "ellipse" if raw.ellipse else "other"
        form = shape, (origin[0] - x, origin[1] - y)
        return MapObject(
            raw.id, raw.name, kind, plane.layer.name, *where, points, properties, *form
        )

    def _unknown(self, what: str, name: str, known: Sequence[str]) -> str:
        names = list(dict.fromkeys(filter(None, known)))
        advice = nearest(str(name), names) or f" It has: {', '.join(names[:12]) or 'none'}."
        return f"{self._path} has no {what} called {name!r}.{advice}"


def _span(start: float, length: float, cell: int, count: int) -> range:
    """The cells that a length covers. It does not reach one that it only touches."""
    first = math.floor(start / cell)
    return range(max(0, first), min(count, max(first + 1, math.ceil((start + length) / cell))))


@functools.cache
def map_loader(is_sharp: bool) -> AssetLoader[TileMap]:
    async def link(document: Document, file: AssetFile, scope: AssetScope) -> TileMap:
        tiles = await load_tiles(scope, document, nearest=is_sharp)
        if missing := document.numbers - tiles.keys():
            raise AssetError(
                f"Cannot load {file.path}: it uses tile {min(missing)}, which none of its tilesets "
                "has. Open it in Tiled, and save it again.",
                file.path,
            )
        pictures = {
            index: await load_image(scope, file, plane.layer, nearest=is_sharp)
            for index, plane in enumerate(document.planes)
            if plane.layer.image
        }
        return TileMap(file.path, document, tiles, pictures, renderer_of(scope))

    return AssetLoader(Document, takes_file=True, link=link)
