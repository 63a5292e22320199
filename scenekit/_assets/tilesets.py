"""Loading the images that a map of Tiled's refers to."""

from __future__ import annotations

from typing import Any

from scenekit._assets import tiled_format as tiled
from scenekit._assets.files import AssetFile
from scenekit._assets.pictures import UNTIMED_FRAME
from scenekit._assets.scope import AssetScope, cut_up
from scenekit._assets.tiled import Document
from scenekit._backend.tiles import Tile

_ALIGNMENTS = {"left": 0, "right": 1}, {"bottom": 0, "top": 1}


async def load_image(
    scope: AssetScope, file: AssetFile, layer: tiled.Layer, *, nearest: bool
) -> Any:
    options = nearest, True, None, 0, 0, _hidden(layer)
    return (await cut_up(scope, file.beside(layer.image), *options))[0]


async def load_tiles(scope: AssetScope, document: Document, *, nearest: bool) -> dict[int, Tile]:
    """By their numbers in the map."""
    tiles, cell = {}, (document.map.tilewidth, document.map.tileheight)
    for first, (file, tileset) in sorted(document.tilesets.items()):
        notes, blank = {note.id: note for note in tileset.tiles}, tiled.TileNote()
        images = await _images(scope, file, tileset, nearest)
        offset, origin = (tileset.tileoffset.x, -tileset.tileoffset.y), _origin(tileset)
        for index, image in images.items():
            note = notes.get(index, blank)
            frames = [
                (images[frame.tileid], frame.duration / 1000 or UNTIMED_FRAME)
                for frame in note.animation
                if frame.tileid in images
            ]
            size = cell if tileset.tilerendersize == "grid" else (image.width, image.height)
            facts = note.type or note.class_, tiled.properties_of(note)
            tiles[first + index] = Tile(frames or [(image, 1)], size, offset, origin, *facts)
    return tiles


async def _images(
    scope: AssetScope, file: AssetFile, tileset: tiled.Tileset, nearest: bool
) -> dict[int, Any]:
    if tileset.image:
        grid = (tileset.tilewidth, tileset.tileheight), tileset.margin, tileset.spacing
        path = file.beside(tileset.image)
        return dict(enumerate(await cut_up(scope, path, nearest, True, *grid, _hidden(tileset))))
    notes = [note for note in tileset.tiles if note.image]
    images = await scope.images([file.beside(note.image) for note in notes], nearest=nearest)
    return {note.id: _part(note, image) for note, image in zip(notes, images, strict=True)}


def _part(note: tiled.TileNote, image: Any) -> Any:
    """A tile of a collection may be only a part of its image."""
    if not (note.width and note.height and hasattr(image, "get_region")):
        return image
    return image.get_region(note.x, image.height - note.y - note.height, note.width, note.height)


def _hidden(owner: tiled.Layer | tiled.Tileset) -> tuple[int, ...] | None:
    return tiled.color_of(owner.transparentcolor)[:3] if owner.transparentcolor else None


def _origin(tileset: tiled.Tileset) -> tuple[float, float]:
    alignment = tileset.objectalignment.replace("unspecified", "bottomleft")
    x, y = (
        next((at for word, at in axis.items() if word in alignment), 0.5) for axis in _ALIGNMENTS
    )
    return x, y
