"""Loading the images that a map of Tiled's refers to."""

from __future__ import annotations

from typing import Any

import pytiled_parser as tiled

from scenekit._assets.files import AssetFile
from scenekit._assets.pictures import USUAL_FRAME
from scenekit._assets.scope import AssetScope, cut_up
from scenekit._backend.tiles import Tile


async def load_image(scope: AssetScope, file: AssetFile, layer: Any, *, nearest: bool) -> Any:
    options = nearest, True, None, 0, 0, _hidden(layer)
    return (await cut_up(scope, file.beside(layer.image), *options))[0]


async def load_tiles(
    scope: AssetScope, file: AssetFile, parsed: tiled.TiledMap, *, nearest: bool
) -> dict[int, Tile]:
    """By their numbers in the map."""
    tiles = {}
    for first, tileset in sorted(parsed.tilesets.items()):
        described, images = tileset.tiles or {}, await _images(scope, file, tileset, nearest)
        offset = (tileset.tile_offset.x, -tileset.tile_offset.y) if tileset.tile_offset else (0, 0)
        origin = _origin(tileset.alignment)
        for index, image in images.items():
            about = described.get(index) or tiled.Tile(id=index)
            frames = [
                (images[frame.tile_id], frame.duration / 1000 or USUAL_FRAME)
                for frame in about.animation or ()
                if frame.tile_id in images
            ]
            facts = about.class_ or "", dict(about.properties or {})
            tiles[first + index] = Tile(frames or [(image, 1)], offset, origin, *facts)
    return tiles


async def _images(
    scope: AssetScope, file: AssetFile, tileset: tiled.Tileset, nearest: bool
) -> dict[int, Any]:
    if tileset.image:
        grid = (tileset.tile_width, tileset.tile_height), tileset.margin, tileset.spacing
        path = file.beside(tileset.image)
        return dict(enumerate(await cut_up(scope, path, nearest, True, *grid, _hidden(tileset))))
    pictured = [(tile, tile.image) for tile in (tileset.tiles or {}).values() if tile.image]
    images = await scope.images([file.beside(path) for _, path in pictured], nearest=nearest)
    return {tile.id: _part(tile, image) for (tile, _), image in zip(pictured, images, strict=True)}


def _part(tile: tiled.Tile, image: Any) -> Any:
    """A tile of a collection may be only a part of its image."""
    is_whole = (tile.width, tile.height) in ((tile.image_width, tile.image_height), (0, 0))
    if is_whole or not hasattr(image, "get_region"):
        return image
    return image.get_region(tile.x, image.height - tile.y - tile.height, tile.width, tile.height)


def _hidden(owner: Any) -> tuple[int, ...] | None:
    return tuple(owner.transparent_color[:3]) if owner.transparent_color else None


def _origin(alignment: str | None) -> tuple[float, float]:
    if alignment in (None, "unspecified"):
        return 0, 0
    x = 0 if "left" in str(alignment) else 1 if "right" in str(alignment) else 0.5
    y = 0 if "bottom" in str(alignment) else 1 if "top" in str(alignment) else 0.5
    return x, y
