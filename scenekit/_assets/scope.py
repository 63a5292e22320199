"""A group of assets that are let go together."""

from __future__ import annotations

import asyncio
import collections
import functools
import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from scenekit._assets import loaders
from scenekit._assets.files import AssetError, normalize
from scenekit._assets.loaders import AssetLoader
from scenekit._assets.progress import LoadStep, Progress
from scenekit._errors import SceneError

if TYPE_CHECKING:
    from pyglet.image import Texture
    from pyglet.image.animation import Animation
    from pyglet.media import Source

    from scenekit._assets.cache import AssetCache, Entry

T = TypeVar("T")
AssetPath: TypeAlias = str | os.PathLike[str]


class AssetScope:
    """Loads files through `app.assets`, and holds them until it is closed.

    Paths start from `asset_root`. A missing or broken file raises `AssetError`. Cancelling a load
    returns at once, and does not disturb anyone else who wants the same file.
    """

    def __init__(self, cache: AssetCache, name: str = "scope") -> None:
        self.name = name
        self.closed = cache._closed
        self._cache = cache
        self._holds: collections.Counter[Entry] = collections.Counter()
        self._waiting: set[asyncio.Future[None]] = set()
        self._progress = Progress()
        cache._scopes[self] = None

    async def image(self, path: AssetPath, *, nearest: bool = False) -> Texture:
        """A texture. `nearest` keeps pixel art sharp when it is scaled."""
        return (await self.images([path], nearest=nearest))[0]

    async def images(self, paths: Iterable[AssetPath], *, nearest: bool = False) -> list[Texture]:
        """Several textures, in order. They are decoded in parallel."""
        if isinstance(paths, str):
            raise TypeError(f"images() needs a list of paths. For one, use image({paths!r}).")
        return await self._load(paths, loaders.image(**self._cache._gpu, nearest=nearest))

    async def animation(
        self, path: AssetPath, *, nearest: bool = False, loop: bool = True
    ) -> Animation:
        """An animated GIF, WebP or PNG, for a `Sprite`."""
        loader = loaders.animation(**self._cache._gpu, nearest=nearest, loop=loop)
        animation: Animation = await self.load(path, loader)
        return animation

    async def sound(self, path: AssetPath) -> Source:
        """A sound, decoded in full, that any number of players can play."""
        source: Source = await self.load(path, loaders.sound(PurePath(path).suffix.lower()))
        return source

    async def font(self, path: AssetPath) -> str:
        """Install a font file, and return the name to pass as `font_name`."""
        return await self.load(path, loaders.font(gl=self._cache._gpu["gl"]))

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
        self._cache._scopes.pop(self, None)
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
        entries = [self._cache._hold(self, name, loader) for name in names]
        self._holds.update(entries)
        steps = {entry: self.step() for entry in dict.fromkeys(entries) if not entry.done}
        try:
            if steps:
                await self._wait_for(steps)
            if self.closed:
                raise asyncio.CancelledError(f"The assets of {self.name} were closed.")
            for entry in entries:
                if entry.error:  # A new one for each waiter, since tracebacks and notes pile up.
                    raise AssetError(str(entry.error), entry.path) from entry.error.__cause__
        except BaseException:
            for step in steps.values():
                step._end(succeeded=False)
            self._let_go(entries)
            raise
        return [entry.value for entry in entries]

    async def _wait_for(self, steps: dict[Entry, LoadStep]) -> None:
        """Until all are loaded, or one has failed."""
        future = asyncio.get_running_loop().create_future()
        left = len(steps)

        def arrived(entry: Entry) -> None:
            nonlocal left
            left -= 1
            steps[entry]._end(succeeded=entry.error is None)
            if (entry.error or not left) and not future.done():
                future.set_result(None)

        for entry in steps:
            entry.watchers.append(functools.partial(arrived, entry))
        self._waiting.add(future)
        try:
            await self._cache._wait(future)
        finally:
            self._waiting.remove(future)

    def _let_go(self, entries: list[Entry]) -> None:
        for entry in () if self.closed else entries:
            self._holds[entry] -= 1
            if not self._holds[entry]:
                del self._holds[entry]
                entry.drop(self)
