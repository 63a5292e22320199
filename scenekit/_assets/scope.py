"""The public side of the cache: groups of assets that are let go together."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import contextvars
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

from scenekit._assets import loaders, pictures
from scenekit._assets.cache import Asset, AssetInfo, Cache
from scenekit._assets.files import AssetError, AssetPath, normalize
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.progress import LoadStep, Progress
from scenekit._base.errors import SceneError, add_note
from scenekit._base.heap import no_full_collections

if TYPE_CHECKING:
    from pyglet.image import Texture
    from pyglet.image.animation import Animation
    from pyglet.media import Source

    from scenekit._assets.sheets import Anchor, Sheet
    from scenekit._assets.tilemap import TileMap
    from scenekit._backend.ports import Renderer

T = TypeVar("T")
_AT_ONCE = 200  # The files that are asked for before a frame gets its turn.
_MANY = 1000  # So many new objects would set off several full collections.
_linking = contextvars.ContextVar[tuple[str, ...]]("scenekit.linking", default=())


class AssetCache:
    """An app's assets. Load them through a scope, such as `scene.assets`."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self.root = cache.root
        """The folder that paths start from."""
        self.shared = AssetScope(self, "app")
        """A scope that stays open until the app quits."""

    def scope(self, name: str = "scope") -> AssetScope:
        """A new scope. Close it, or register it for a scene."""
        return AssetScope(self, name)

    def report(self) -> list[AssetInfo]:
        """What is loaded or loading, and who holds it."""
        return self._cache.report()


def scope_of_a_load(cache: AssetCache, name: str, has_loaded: Callable[[], bool]) -> AssetScope:
    """A scope whose `progress` is 1 only once `has_loaded()`."""
    scope = AssetScope(cache, name)
    scope._progress.is_complete = has_loaded
    return scope


class AssetScope:
    """Loads files through `app.assets`, and holds them until it is closed.

    Paths start from `asset_root`. A missing or broken file raises `AssetError`. Cancelling a load
    returns at once, and does not disturb anyone else who wants the same file.
    """

    def __init__(self, cache: AssetCache, name: str = "scope") -> None:
        self.name = name
        self._cache = cache._cache
        self.closed = self._cache.closed
        self._holds: collections.Counter[Asset] = collections.Counter()
        self._waiting: set[asyncio.Future[None]] = set()
        self._progress = Progress()
        self._cache.scopes[self] = self._holds
        self._cache.instrument.scope_opened(self)

    async def image(self, path: AssetPath, *, nearest: bool = False, atlas: bool = True) -> Texture:
        """An image for a `Sprite`. `nearest` keeps pixel art sharp when it is scaled.

        A small one is a region of a texture that it shares, unless `atlas` is false.
        """
        return (await self.images([path], nearest=nearest, atlas=atlas))[0]

    async def images(
        self, paths: Iterable[AssetPath], *, nearest: bool = False, atlas: bool = True
    ) -> list[Texture]:
        """Several images, in order. They are decoded in parallel."""
        if isinstance(paths, str):
            raise TypeError(f"images() needs a list of paths. For one, use image({paths!r}).")
        loader = self._cache.loaders.pictures(pictures.decode_image, nearest, atlas)
        return await load_all(self, list(paths), loader)

    async def tiles(
        self,
        path: AssetPath,
        size: tuple[int, int],
        *,
        margin: int = 0,
        spacing: int = 0,
        nearest: bool = False,
        atlas: bool = True,
    ) -> list[Texture]:
        """The tiles of a grid, row by row from the top left. None bleeds into the next."""
        if (
            not isinstance(size, tuple | list)
            or len(size) != 2
            or min(*size, spacing + 1, margin + 1) < 1
        ):
            raise ValueError(
                "tiles() needs a size such as (16, 16), and a margin and a spacing of 0 or more, "
                f"not {size!r}, {margin!r} and {spacing!r}."
            )
        return await cut_up(self, path, nearest, atlas, tuple(size), margin, spacing, None)

    async def animation(
        self, path: AssetPath, *, nearest: bool = False, atlas: bool = True, loop: bool = True
    ) -> Animation:
        """An animated GIF, WebP or PNG, for a `Sprite`."""
        loader = self._cache.loaders.pictures(pictures.decode_animation, nearest, atlas, loop)
        animation: Animation = await self.load(path, loader)
        return animation

    async def sheet(
        self, path: AssetPath, *, nearest: bool = False, atlas: bool = True, anchor: Anchor = (0, 0)
    ) -> Sheet:
        """The images and animations that a JSON file of Aseprite or TexturePacker describes.

        `anchor` is in fractions of each image, from its bottom left. `"pivot"` takes the file's.
        """
        from scenekit._assets.sheets import check_anchor, decode_sheet

        loader = self._cache.loaders.pictures(decode_sheet, nearest, atlas, check_anchor(anchor))
        sheet: Sheet = await self.load(path, loader)
        return sheet

    async def tilemap(self, path: AssetPath, *, nearest: bool = False) -> TileMap:
        """A TMX or JSON map from Tiled, with its tilesets. Each call gets objects of its own."""
        from scenekit._assets.tilemap import map_loader

        return await self.load(path, map_loader(nearest))

    async def sound(self, path: AssetPath) -> Source:
        """A WAV, OGG, MP3 or FLAC file, decoded in full. Any number of players can play it."""
        sound: Source = await self.load(path, self._cache.loaders.sound(streamed=False))
        return sound

    async def music(self, path: AssetPath) -> Source:
        """As `sound`, but read from its file as it plays, so that any length loads at once."""
        track: Source = await self.load(path, self._cache.loaders.sound(streamed=True))
        return track

    async def font(self, path: AssetPath) -> str:
        """Install a font file, and return the `font_name` that draws with that very file."""
        return await self.load(path, self._cache.loaders.font)

    async def text(self, path: AssetPath) -> str:
        """A Unicode text file, with `\\n` for line ends."""
        return await self.load(path, loaders.TEXT)

    async def json(self, path: AssetPath) -> Any:
        """A JSON file. Each call gets a copy of its own."""
        return await self.load(path, loaders.JSON)

    async def load(self, path: AssetPath, loader: AssetLoader[T]) -> T:
        """Any file, through a loader of your own."""
        if loader.link is None:
            value: T = (await self._load([path], loader))[0].value
            return value
        chain = (*_linking.get(), name := normalize(path))
        if name in chain[:-1]:
            raise AssetError(f"Cannot load {name}: it needs itself, as {' > '.join(chain)}.", name)
        with self.step(0):  # The load is not complete between this file and those that it needs.
            (asset,) = await self._load([name], loader)
            token = _linking.set(chain)
            try:
                return await loader.link(asset.value, asset.file, self)
            except AssetError as error:
                add_note(error, f"{name} refers to it.")
                raise
            finally:
                _linking.reset(token)

    @property
    def progress(self) -> float:
        """From 0 to 1. A scene's never goes back, and is 1 only once its `load` has returned."""
        return 1.0 if self._progress.is_complete() else self._progress.value

    def step(self, weight: float = 1.0) -> LoadStep:
        """Count work of your own in `progress`, with the weight of that many files."""
        return LoadStep(self._progress, weight)

    def close(self) -> None:
        """Let go of everything. Loads in progress are cancelled."""
        self.closed = True
        self._cache.scopes.pop(self, None)
        for future in self._waiting:
            future.cancel()
        while self._holds:
            asset, times = self._holds.popitem()
            asset.drop(self, times)
        self._cache.sweep()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    async def _load(self, paths: list[AssetPath], loader: AssetLoader[Any]) -> list[Asset]:
        if self.closed:
            names = ", ".join(map(normalize, paths[:3]))
            raise SceneError(f"The assets of {self.name} are closed, so it cannot load {names}.")
        assets: list[Asset] = []
        try:
            with self.step(0):
                for path in paths:
                    if len(assets) % _AT_ONCE == _AT_ONCE - 1:
                        await asyncio.sleep(0)
                        self._check_open()
                    assets.append(asset := self._cache.hold(normalize(path), loader))
                    self._holds[asset] += 1
                _raise_first_error(assets)
                if loading := [asset for asset in dict.fromkeys(assets) if not asset.done]:
                    with self.step(len(loading)) as step:
                        await self._wait_for(loading, step)
                        self._check_open()
                        _raise_first_error(assets)
        except BaseException:
            self._let_go(assets)
            raise
        return assets

    def _check_open(self) -> None:
        if self.closed:
            raise asyncio.CancelledError(f"The assets of {self.name} were closed.")

    async def _wait_for(self, assets: list[Asset], step: LoadStep) -> None:
        """Until all are loaded, or one has failed."""
        future, loaded = asyncio.get_running_loop().create_future(), 0

        def arrived(asset: Asset) -> None:
            nonlocal loaded
            loaded += asset.error is None
            step.update(loaded / len(assets))
            if (asset.error or loaded == len(assets)) and not future.done():
                future.set_result(None)

        watchers = (arrived,)
        for asset in assets:
            asset.watchers += watchers
        self._waiting.add(future)
        try:
            await self._cache.instrument.wait(future)
        finally:
            self._waiting.remove(future)

    def _let_go(self, assets: list[Asset]) -> None:
        for asset in () if self.closed else assets:
            self._holds[asset] -= 1
            if not self._holds[asset]:
                del self._holds[asset]
            asset.drop(self)
        self._cache.sweep()


async def load_all(scope: AssetScope, paths: list[AssetPath], loader: AssetLoader[T]) -> list[T]:
    """In parallel, through a loader that has no `link`."""
    with no_full_collections() if len(paths) > _MANY else contextlib.nullcontext():
        return [asset.value for asset in await scope._load(paths, loader)]


def renderer_of(scope: AssetScope) -> Renderer:
    return scope._cache.renderer


async def cut_up(scope: AssetScope, path: AssetPath, *options: Any) -> list[Texture]:
    """`options` are `nearest`, `atlas` and those of `decode_tiles`."""
    return list(
        await scope.load(path, scope._cache.loaders.pictures(pictures.decode_tiles, *options))
    )


def _raise_first_error(assets: list[Asset]) -> None:
    for asset in assets:
        if asset.error:  # A new one for each waiter, since tracebacks and notes pile up.
            raise AssetError(str(asset.error), asset.path) from asset.error.__cause__
