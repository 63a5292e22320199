"""The public side of the cache: groups of assets that are let go together."""

from __future__ import annotations

import asyncio
import collections
import functools
import os
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from scenekit._assets import loaders
from scenekit._assets.cache import Asset, AssetInfo, Cache
from scenekit._assets.files import AssetError, normalize
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.progress import LoadStep, Progress
from scenekit._base.errors import SceneError

if TYPE_CHECKING:
    from pyglet.image import Texture
    from pyglet.image.animation import Animation
    from pyglet.media import Source

T = TypeVar("T")
AssetPath: TypeAlias = str | os.PathLike[str]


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
        self._cache.scopes[self] = None
        self._cache.instrument.scope_opened(self)

    async def image(self, path: AssetPath, *, nearest: bool = False) -> Texture:
        """A texture. `nearest` keeps pixel art sharp when it is scaled."""
        return (await self.images([path], nearest=nearest))[0]

    async def images(self, paths: Iterable[AssetPath], *, nearest: bool = False) -> list[Texture]:
        """Several textures, in order. They are decoded in parallel."""
        if isinstance(paths, str):
            raise TypeError(f"images() needs a list of paths. For one, use image({paths!r}).")
        return await self._load(paths, self._cache.loaders.image(nearest))

    async def animation(
        self, path: AssetPath, *, nearest: bool = False, loop: bool = True
    ) -> Animation:
        """An animated GIF, WebP or PNG, for a `Sprite`."""
        animation: Animation = await self.load(path, self._cache.loaders.animation(nearest, loop))
        return animation

    async def sound(self, path: AssetPath) -> Source:
        """A sound, decoded in full, that any number of players can play."""
        loader = self._cache.loaders.sound(PurePath(path).suffix.lower())
        source: Source = await self.load(path, loader)
        return source

    async def font(self, path: AssetPath) -> str:
        """Install a font file, and return the name to pass as `font_name`."""
        return await self.load(path, self._cache.loaders.font)

    async def text(self, path: AssetPath) -> str:
        """A Unicode text file, with `\\n` for line ends."""
        return await self.load(path, loaders.TEXT)

    async def json(self, path: AssetPath) -> Any:
        """A JSON file. Each call gets a copy of its own."""
        return await self.load(path, loaders.JSON)

    async def load(self, path: AssetPath, loader: AssetLoader[T]) -> T:
        """Any file, through a loader of your own."""
        return (await self._load([path], loader))[0]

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
            self._holds.popitem()[0].drop(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    async def _load(self, paths: Iterable[AssetPath], loader: AssetLoader[T]) -> list[T]:
        names = [normalize(path) for path in paths]
        if self.closed:
            raise SceneError(f"The assets of {self.name} are closed, so it cannot load {names}.")
        assets = [self._cache.hold(self, name, loader) for name in names]
        self._holds.update(assets)
        steps = {asset: self.step() for asset in dict.fromkeys(assets) if not asset.done}
        try:
            if steps:
                await self._wait_for(steps)
            if self.closed:
                raise asyncio.CancelledError(f"The assets of {self.name} were closed.")
            for asset in assets:
                if asset.error:  # A new one for each waiter, since tracebacks and notes pile up.
                    raise AssetError(str(asset.error), asset.path) from asset.error.__cause__
        except BaseException:
            for step in steps.values():
                step.end(succeeded=False)
            self._let_go(assets)
            raise
        return [asset.value for asset in assets]

    async def _wait_for(self, steps: dict[Asset, LoadStep]) -> None:
        """Until all are loaded, or one has failed."""
        future = asyncio.get_running_loop().create_future()
        left = len(steps)

        def arrived(asset: Asset) -> None:
            nonlocal left
            left -= 1
            steps[asset].end(succeeded=asset.error is None)
            if (asset.error or not left) and not future.done():
                future.set_result(None)

        for asset in steps:
            asset.watchers.append(functools.partial(arrived, asset))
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
