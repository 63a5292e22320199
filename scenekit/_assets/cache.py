"""One load and one copy of each asset, for as long as any scope holds it."""

from __future__ import annotations

import asyncio
import functools
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Protocol

import attrs

from scenekit._assets.files import AssetError, AssetFile, explain, key_for
from scenekit._assets.loaders import AssetLoader, Loaders
from scenekit._assets.pictures import Pictures
from scenekit._assets.pipeline import Pipeline
from scenekit._backend.ports import Backend, Guard, Steps, TextureStore
from scenekit._base.images import STRIP
from scenekit._time.frames import Frames

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

SWEEP_EVERY = 60  # Frames. An image that a sprite has kept is freed soon after that sprite.


class Holder(Protocol):
    name: str

    def close(self) -> None: ...


class Instrument(Protocol):
    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]: ...

    def scope_opened(self, scope: Any) -> None: ...

    def asset_arrived(self, path: str) -> None: ...


@attrs.frozen
class AssetInfo:
    """One line of `AssetCache.report`."""

    path: str
    holders: tuple[str, ...]
    memory: int
    """In bytes. 0 while it is loading."""


_UNDECODED = object()


class Asset:
    """There may be tens of thousands, so it has few parts for the garbage collector to walk."""

    __slots__ = (
        *("_cache", "_key", "_loader", "_textures"),
        *("done", "error", "holds", "memory", "path", "value", "watchers"),
    )

    def __init__(self, cache: Cache, path: str, key: object, loader: AssetLoader[Any]) -> None:
        self._cache, self.path, self._key, self._loader = cache, path, key, loader
        self.holds = 0
        self.watchers: tuple[Callable[[Asset], None], ...] = ()
        self.done = False
        self.value: Any = _UNDECODED
        self.error: AssetError | None = None
        self.memory = 0
        self._textures: list[Any] = []

    @property
    def file(self) -> AssetFile:
        return AssetFile(self._cache.root, self.path)

    def decode(self) -> int:
        if self.holds:
            loader = self._loader
            try:
                data = b"" if loader.takes_file else self.file.read()
                value = loader.decode(self.file if loader.takes_file else data)
                self.memory = loader.memory(value) if loader.memory else len(data)
                self.value = value
            except BaseException as cause:
                self.error = explain(self.file, cause)
        return self.memory

    def finish(self) -> Steps[None]:
        is_decoded = self.value is not _UNDECODED
        if self.holds and not is_decoded and not self.error:
            self._cache.pipeline.submit(self)  # It was wanted again just after it was passed over.
            return
        exists = is_decoded and not self._loader.upload
        if self.holds and is_decoded:
            try:
                self._cache.instrument.asset_arrived(self.path)
                for step in self._upload():
                    yield step
                    if not self.holds:
                        break
                exists = True
            except GeneratorExit:
                raise
            except BaseException as cause:
                self.error, exists = explain(self.file, cause), False
        self.done = True
        if self.error or not self.holds:
            self._remove("a load that was given up", release=exists)
            self._cache.sweep()
        watchers, self.watchers = self.watchers, ()
        for watcher in watchers:
            watcher(self)

    def _upload(self) -> Steps[None]:
        if isinstance(pictures := self.value, Pictures):
            work = 0
            for pixels in pictures.frames:
                if work >= STRIP:
                    work = 0
                    yield None
                work += max(pixels.width * pixels.height, STRIP // 32)
                texture = yield from self._cache.textures.add(pixels, shared=pictures.atlas)
                self._textures.append(texture)
            self.value = pictures.assemble(self._textures)
        elif self._loader.upload:
            self.value = self._loader.upload(self.value)

    def drop(self, scope: Holder, times: int = 1) -> None:
        self.holds -= times
        if self.done and not self.holds and not self.error:
            self._remove(scope.name, release=True)

    def _remove(self, holder: str, *, release: bool) -> None:
        cache = self._cache
        del cache.assets[self._key]
        value, self.value = self.value, None
        if textures := self._textures:
            self._textures = []
            cache.textures.release(textures, functools.partial(_freed, self.path, holder))
        if release and self._loader.release:
            cache.guard("an asset's release", self._loader.release, value)


def _freed(path: str, holder: str) -> AssetError:
    return AssetError(
        f"{path} was freed when {holder} let go of it. Load it in the scene that uses it, which "
        "costs nothing while another scene holds it, or through app.assets.shared.",
        path,
    )


class Cache:
    def __init__(
        self,
        root: Traversable,
        backend: Backend,
        frames: Frames,
        instrument: Instrument,
        guard: Guard,
        is_scene_coming: Callable[[], bool],
    ) -> None:
        self._is_scene_coming = is_scene_coming
        self.root, self.instrument, self.guard = root, instrument, guard
        self.renderer, self._frames = backend.renderer, frames
        self.pipeline = Pipeline(frames, backend.timing, backend.renderer.activate)
        self.loaders = Loaders(backend)
        self.assets: dict[object, Asset] = {}
        self.scopes: dict[Holder, Counter[Asset]] = {}  # With how often each holds what.
        self.closed = False
        frames.observers.add(self._between_frames)

    @functools.cached_property
    def textures(self) -> TextureStore:
        return self.renderer.make_store()

    def hold(self, path: str, loader: AssetLoader[Any]) -> Asset:
        key = (key_for(self.root, path), id(loader)) if loader.shared else object()
        is_new = (asset := self.assets.get(key)) is None
        if asset is None:
            asset = self.assets[key] = Asset(self, path, key, loader)
        asset.holds += 1
        if is_new:
            self.pipeline.submit(asset)
        return asset

    def sweep(self) -> None:
        """Free the textures of what has been dropped, unless a scene may have been handed one."""
        if "textures" in vars(self) and not self._is_scene_coming():
            self.textures.sweep()

    def _between_frames(self) -> None:
        self.pipeline.new_frame()
        if self._frames.count % SWEEP_EVERY == 0:
            self.sweep()

    def report(self) -> list[AssetInfo]:
        holders: dict[Asset, tuple[str, ...]] = dict.fromkeys(self.assets.values(), ())
        for scope, held in self.scopes.items():
            for asset in holders.keys() & held:
                holders[asset] += (scope.name,)
        return [
            AssetInfo(a.path, names, a.memory * a.done) for a, names in holders.items() if names
        ]

    def close(self) -> None:
        self.closed = True
        for scope in list(self.scopes):
            scope.close()
        self.pipeline.close()
