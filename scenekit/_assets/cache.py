"""One load and one copy of each asset, for as long as any scope holds it."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable
from importlib.resources.abc import Traversable
from typing import Any, Protocol

import attrs

from scenekit._assets.files import AssetError, explain, find_root
from scenekit._assets.loaders import AssetLoader, Loaders, read
from scenekit._assets.pipeline import Pipeline
from scenekit._backend.ports import Backend, Guard
from scenekit._time.frames import Frames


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


class Asset:
    def __init__(self, cache: Cache, path: str, loader: AssetLoader[Any]) -> None:
        self.cache, self.path, self.loader = cache, path, loader
        self.key: object = (path, loader) if loader.shared else self
        self.holders: dict[Holder, None] = {}
        self.watchers: list[Callable[[], None]] = []
        self.done = False
        self.value: Any = None
        self.error: AssetError | None = None
        self.memory = 0
        self._decoded = False

    def decode(self) -> int:
        if self.holders:
            try:
                data = read(self.cache.root / self.path)
                self.value = self.loader.decode(data)
                self.memory = self.loader.memory(self.value) if self.loader.memory else len(data)
                self._decoded = True
            except BaseException as cause:
                self.error = explain(self.cache.root, self.path, cause)
        return self.memory

    def finish(self) -> None:
        upload = self.loader.upload
        if self.holders and not self._decoded and not self.error:
            self.cache.pipeline.submit(self)  # It was wanted again just after it was passed over.
            return
        if self.holders and self._decoded:
            try:
                self.cache.instrument.asset_arrived(self.path)
                self.value = upload(self.value) if upload else self.value
            except BaseException as cause:
                self.error = explain(self.cache.root, self.path, cause)
        exists = self._decoded and not self.error and bool(self.holders or not upload)
        self.done = True
        if self.error or not self.holders:
            self._remove(release=exists)
        watchers, self.watchers = self.watchers, []
        for watcher in watchers:
            watcher()

    def drop(self, scope: Holder) -> None:
        del self.holders[scope]
        if self.done and not self.holders and not self.error:
            self._remove(release=True)

    def _remove(self, *, release: bool) -> None:
        del self.cache.assets[self.key]
        value, self.value = self.value, None
        if release and self.loader.release:
            self.cache.guard("an asset's release", self.loader.release, value)


class Cache:
    def __init__(
        self,
        root: str | os.PathLike[str] | Traversable | None,
        backend: Backend,
        frames: Frames,
        instrument: Instrument,
        guard: Guard,
    ) -> None:
        self.root = find_root(root)
        self.instrument, self.guard = instrument, guard
        self.pipeline = Pipeline(frames, backend.timing, backend.renderer.activate)
        self.loaders = Loaders(backend)
        self.assets: dict[object, Asset] = {}
        self.scopes: dict[Holder, None] = {}
        self.closed = False

    def hold(self, scope: Holder, path: str, loader: AssetLoader[Any]) -> Asset:
        if asset := self.assets.get((path, loader)):
            asset.holders[scope] = None
        else:
            asset = Asset(self, path, loader)
            asset.holders[scope] = None
            self.assets[asset.key] = asset
            self.pipeline.submit(asset)
        return asset

    def report(self) -> list[AssetInfo]:
        return [
            AssetInfo(
                asset.path, tuple(scope.name for scope in asset.holders), asset.memory * asset.done
            )
            for asset in self.assets.values()
            if asset.holders
        ]

    def close(self) -> None:
        self.closed = True
        for scope in list(self.scopes):
            scope.close()
        self.pipeline.close()
