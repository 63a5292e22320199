"""arcade's textures and tile maps, made on the worker threads of the asset cache."""

from __future__ import annotations

import asyncio
import functools
import inspect
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import arcade
from arcade.texture import ImageData, TextureCacheManager

from scenekit._assets.files import AssetError, AssetFile
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.scope import AssetScope, load_all
from scenekit._base import pacing
from scenekit._base.heap import no_full_collections
from scenekit._base.images import as_shown, open_image
from scenekit.arcade._private import initialize_by_sprite, watched_tile_map

MAP_WEIGHT = 10  # In files, for `progress`.
_AT_ONCE = 100  # Tiles, between two reports of progress or two chances for a frame.


def _resolve(path: str | os.PathLike[str]) -> str | os.PathLike[str]:
    if not (isinstance(path, str) and path.startswith(":")):
        return path
    try:
        return arcade.resources.resolve(path)
    except (OSError, KeyError, ValueError) as error:
        raise AssetError(f"Cannot load {path}: {error}", path) from error


@functools.lru_cache(maxsize=32)
def _texture_loader(algorithm: Any) -> AssetLoader[arcade.Texture]:
    def decode(file: AssetFile) -> arcade.Texture:
        with open_image(file.read()) as image:
            pixels = ImageData(as_shown(image).copy())
        texture = arcade.Texture(pixels, hit_box_algorithm=algorithm)
        texture.file_path = Path(str(file.location))
        return texture

    def upload(texture: arcade.Texture) -> arcade.Texture:
        arcade.get_window().ctx.default_atlas.add(texture)  # It lets go when the game does.
        return texture

    return AssetLoader(
        decode, takes_file=True, upload=upload, memory=lambda made: 4 * made.width * made.height
    )


async def load_textures(
    scope: AssetScope, paths: Iterable[str | os.PathLike[str]], algorithm: Any
) -> list[arcade.Texture]:
    return await load_all(scope, list(map(_resolve, paths)), _texture_loader(algorithm))


async def load_sound(scope: AssetScope, path: str | os.PathLike[str]) -> arcade.Sound:
    """Its constructor would decode the file itself, and on most machines only a WAV."""
    sound = arcade.Sound.__new__(arcade.Sound)
    sound.source = await scope.sound(found := _resolve(path))
    sound.file_name, sound.min_distance = str(found), 100_000_000
    return sound


async def load_tile_map(
    scope: AssetScope, path: str | os.PathLike[str], options: dict[str, Any]
) -> arcade.TileMap:
    inspect.signature(arcade.load_tilemap).bind(path, **options)
    loop, is_wanted, made, total = asyncio.get_running_loop(), True, 0, 0
    atlas = options.get("texture_atlas") or arcade.get_window().ctx.default_atlas
    # With a cache of its own, its images go when it does.
    options = {**options, "texture_atlas": atlas, "texture_cache_manager": TextureCacheManager()}

    def on_tile(tile_map: arcade.TileMap) -> None:
        nonlocal made, total
        if not is_wanted:
            raise InterruptedError("it is no longer wanted.")
        made, total = made + 1, total or sum(_sizes(tile_map.tiled_map.layers)) or 1
        if not made % _AT_ONCE:
            loop.call_soon_threadsafe(step.update, 0.9 * made / total)
        pacing.give_way()

    def decode(file: AssetFile) -> arcade.TileMap:
        with pacing.beside(loop):
            return watched_tile_map(
                on_tile, map_file=str(file.location), **options | {"lazy": True}
            )

    with scope.step(MAP_WEIGHT) as step, no_full_collections():
        try:
            loader: AssetLoader[arcade.TileMap] = AssetLoader(decode, takes_file=True, shared=False)
            tile_map = await scope.load(_resolve(path), loader)
        finally:
            is_wanted = False
        for sprites in () if options.get("lazy") else tile_map.sprite_lists.values():
            for count, _ in enumerate(initialize_by_sprite(sprites)):
                if not count % _AT_ONCE:
                    await asyncio.sleep(0)
    return tile_map


def _sizes(layers: Iterable[Any]) -> Iterator[int]:
    for layer in layers:
        yield from (len(row) - row.count(0) for row in getattr(layer, "data", None) or ())
        yield len(getattr(layer, "tiled_objects", ()))
        yield from _sizes(getattr(layer, "layers", None) or ())
