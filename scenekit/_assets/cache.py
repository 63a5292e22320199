"""One load and one copy of each asset, for as long as any scope holds it."""

from __future__ import annotations

import asyncio
import functools
import os
from collections.abc import Awaitable, Callable
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any

import attrs

from scenekit._assets.files import AssetError, explain, find_root
from scenekit._assets.loaders import AssetLoader, read
from scenekit._assets.pipeline import Pace, Pipeline
from scenekit._assets.scope import AssetScope

if TYPE_CHECKING:
    from scenekit._graphics.canvas import Canvas


@attrs.frozen
class AssetInfo:
    """One line of `AssetCache.report`."""

    path: str
    holders: tuple[str, ...]
    memory: int
    """In bytes. 0 while it is loading."""


class Entry:
    def __init__(self, cache: AssetCache, path: str, loader: AssetLoader[Any]) -> None:
        self.cache, self.path, self.loader = cache, path, loader
        self.key: object = (path, loader) if loader.shared else self
        self.holders: dict[AssetScope, None] = {}
        self.watchers: list[Callable[[], None]] = []
        self.done = False
        self.value: Any = None
        self.error: AssetError | None = None
        self.memory = 0
        self._decoded = False

    def decode(self) -> int:
        if self.holders:
            try:
                data = self.cache._read(self.cache.root / self.path)
                self.value = self.loader.decode(data)
                self.memory = self.loader.memory(self.value) if self.loader.memory else len(data)
                self._decoded = True
            except BaseException as cause:
                self.error = explain(self.cache.root, self.path, cause)
        return self.memory

    def finish(self) -> None:
        upload = self.loader.upload
        if self.holders and not self._decoded and not self.error:
            self.cache._pipeline.submit(self)  # It was wanted again just after it was passed over.
            return
        if self.holders and self._decoded and upload:
            try:
                self.value = upload(self.value)
            except BaseException as cause:
                self.error = explain(self.cache.root, self.path, cause)
        exists = self._decoded and not self.error and bool(self.holders or not upload)
        self.done = True
        if self.error or not self.holders:
            self._remove(release=exists)
        watchers, self.watchers = self.watchers, []
        for watcher in watchers:
            watcher()

    def drop(self, scope: AssetScope) -> None:
        del self.holders[scope]
        if self.done and not self.holders and not self.error:
            self._remove(release=True)

    def _remove(self, *, release: bool) -> None:
        del self.cache._entries[self.key]
        value, self.value = self.value, None
        if release and self.loader.release:
            self.cache._guard("an asset's release", self.loader.release, value)


class AssetCache:
    """An app's assets. Load them through a scope, such as `scene.assets`."""

    def __init__(
        self,
        root: str | os.PathLike[str] | Traversable | None,
        canvas: Canvas | None,
        pace: Pace,
        guard: Callable[..., object],
        wait: Callable[[asyncio.Future[None]], Awaitable[None]],
    ) -> None:
        self.root = find_root(root)
        """The folder that paths start from."""
        self._canvas, self._guard, self._wait = canvas, guard, wait
        self._pipeline = Pipeline(pace, canvas.activate if canvas else lambda: None)
        self._read = read
        self._entries: dict[object, Entry] = {}
        self._scopes: dict[AssetScope, None] = {}
        self._closed = False
        self.shared = AssetScope(self, "app")
        """A scope that stays open until the app quits."""

    def scope(self, name: str = "scope") -> AssetScope:
        """A new scope. Close it, or register it for a scene."""
        return AssetScope(self, name)

    def report(self) -> list[AssetInfo]:
        """What is loaded or loading, and who holds it."""
        return [
            AssetInfo(
                entry.path, tuple(scope.name for scope in entry.holders), entry.memory * entry.done
            )
            for entry in self._entries.values()
            if entry.holders
        ]

    def _hold(self, scope: AssetScope, path: str, loader: AssetLoader[Any]) -> Entry:
        if entry := self._entries.get((path, loader)):
            entry.holders[scope] = None
        else:
            entry = Entry(self, path, loader)
            entry.holders[scope] = None
            self._entries[entry.key] = entry
            self._pipeline.submit(entry)
        return entry

    @functools.cached_property
    def _gpu(self) -> dict[str, Any]:
        if self._canvas is None:
            return {"gl": False, "max_side": 16384}
        from scenekit._graphics import textures

        self._canvas.activate()
        return {"gl": True, "max_side": textures.max_size()}

    def _close(self) -> None:
        self._closed = True
        for scope in list(self._scopes):
            scope.close()
        self._pipeline.close()
