"""The images that an app has loaded: where each goes, and when it may be freed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from scenekit._backend.ports import Steps
from scenekit._backend.pyglet import allocator, atlas, textures
from scenekit._backend.pyglet.textures import Filters, WholeTexture, claim_of
from scenekit._backend.pyglet.uses import Uses
from scenekit._base.images import Pixels


class PygletStore:
    def __init__(self, window: Any, undo: ExitStack) -> None:
        self._window, self._undo = window, undo
        self._atlases: dict[Filters, atlas.Atlas] = {}
        self._allocator: allocator.Allocator | None = None
        self._released: dict[Any, Callable[[], Exception]] = {}
        self._uses = Uses(undo)
        atlas.teach_sprites(undo)
        undo.callback(self._sweep, ())

    def add(self, pixels: Pixels, *, shared: bool) -> Steps[Any]:
        width, height, filters = pixels.width, pixels.height, textures.filters_for(pixels)
        if shared and max(width, height) <= atlas.MAX_SIDE:
            if filters not in self._atlases:
                self._atlases[filters] = atlas.Atlas(filters)
            return self._atlases[filters].add(pixels)
        if len(pixels.strips) == 1:
            return textures.upload(pixels)
        texture = WholeTexture.begin(width, height, filters)
        yield self._allocate(texture)
        y = 0
        while pixels.strips:
            strip = pixels.strips.pop(0)  # Freeing them all at once would take half a frame.
            texture.write(0, y, width, rows := len(strip) // (4 * width), strip)
            y += rows
            yield None
        return texture

    def _allocate(self, texture: WholeTexture) -> Callable[[], object] | None:
        if self._allocator is None and allocator.is_needed(self._window):
            self._allocator = allocator.Allocator(self._window)
            self._undo.callback(self._allocator.close)
        if self._allocator:
            return self._allocator.allocate(texture)
        texture.allocate()
        return None

    def release(self, images: Sequence[Any], error: Callable[[], Exception]) -> None:
        for image in images:
            self._released[claim_of(image)] = error

    def sweep(self) -> None:
        if self._released:
            self._sweep(self._uses.images())

    def _sweep(self, shown: Iterable[Any]) -> None:
        for claim in self._released.keys() - map(claim_of, shown):
            claim.error = self._released.pop(claim)
            claim.free()
