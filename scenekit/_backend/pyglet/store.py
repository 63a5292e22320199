"""The images that an app has loaded: where each goes, and when it may be freed."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from pyglet.sprite import Sprite

from scenekit._backend.ports import Steps
from scenekit._backend.pyglet import allocator, atlas, batches, textures
from scenekit._backend.pyglet.textures import Filters, WholeTexture
from scenekit._base.images import Pixels
from scenekit._base.patching import patch


class PygletStore:
    def __init__(self, window: Any, undo: ExitStack) -> None:
        self._window, self._undo = window, undo
        self._atlases: dict[Filters, atlas.Atlas] = {}
        self._allocator: allocator.Allocator | None = None
        self._released: dict[Any, Callable[[], Exception]] = {}
        self._sprites: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        patch(undo, Sprite, "_create_vertex_list", self._sprite_made)
        patch(undo, Sprite, "_set_texture", _set_texture)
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
            self._released[_claim_of(image)] = error

    def sweep(self) -> None:
        if self._released:
            self._sweep(self._shown())

    def _sweep(self, shown: Iterable[Any]) -> None:
        for claim in self._released.keys() - map(_claim_of, shown):
            claim.error = self._released.pop(claim)
            claim.free()

    def _sprite_made(self, create: Callable[[Any], None], sprite: Any) -> None:
        create(sprite)
        self._sprites[id(sprite)] = sprite

    def _shown(self) -> Iterator[Any]:
        """The images of every sprite that can still be drawn."""
        animations = {}
        for key, sprite in list(self._sprites.items()):
            if not batches.can_draw(sprite):
                del self._sprites[key]
                continue
            yield sprite._texture
            if sprite._animation is not None:
                animations[id(sprite._animation)] = sprite._animation
        for animation in animations.values():
            yield from (frame.image for frame in animation.frames)


def _claim_of(image: Any) -> Any:
    return getattr(image, "owner", image)


def _set_texture(set_texture: Callable[[Any, Any], None], sprite: Any, new: Any) -> None:
    """Within one texture, pyglet would stretch each frame of an animation to the first's shape."""
    old = sprite._texture
    set_texture(sprite, new)
    if (old.width, old.height, old.anchor_x, old.anchor_y) != (
        (new.width, new.height, new.anchor_x, new.anchor_y)
    ):
        sprite._update_position()
