"""Small images side by side in a few textures, so that a batch draws many with one call."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from pyglet.sprite import Sprite

from scenekit._backend.packing import Packer, Page, Shelf
from scenekit._backend.pyglet.textures import Claim, Filters, Region, WholeTexture
from scenekit._base.images import Pixels
from scenekit._base.patching import patch

MAX_SIDE = 256  # Of an image that shares.
_PAGE = 1024
# Each image is ringed with its own edge. Smoothing reads one pixel beyond, multisampling more.
_RING = 2


class Share(Claim):
    """One image's view of a page."""

    def __init__(self, atlas: Atlas, page: WholeTexture, shelf: Shelf, x: int, span: int) -> None:
        self._atlas, self._page, self._shelf, self._x, self._span = atlas, page, shelf, x, span
        super().__init__(_PAGE, _PAGE, page.target, page.id, page.min_filter, page.mag_filter)

    # It outlasts `free`: a batch binds a page through whichever image it saw first.
    @property
    def id(self) -> int:
        return self._page.id

    @id.setter
    def id(self, copy: int) -> None:
        pass

    def free(self) -> None:
        self._atlas.give_back(self._shelf, self._x, self._span)

    def delete(self) -> None:
        pass

    __del__ = delete


class Atlas:
    def __init__(self, filters: Filters) -> None:
        self._filters, self._packer = filters, Packer(_PAGE)
        self._textures: dict[Page, WholeTexture] = {}

    def add(self, pixels: Pixels) -> Region:
        width, height = pixels.width + 2 * _RING, pixels.height + 2 * _RING
        shelf, x = self._packer.take(width, height)
        y, page = shelf.y, shelf.page
        if (texture := self._textures.get(page)) is None:
            texture = self._textures[page] = WholeTexture.begin(_PAGE, _PAGE, self._filters)
            texture.allocate()
        texture.write(x, y, width, height, _ringed(pixels))
        share = Share(self, texture, shelf, x, width)
        return Region(x + _RING, y + _RING, 0, pixels.width, pixels.height, share)

    def give_back(self, shelf: Shelf, x: int, span: int) -> None:
        if self._packer.give_back(shelf, x, span):
            self._textures.pop(shelf.page).free()


def _ringed(pixels: Pixels) -> bytes:
    data, stride = b"".join(pixels.strips), pixels.width * 4
    rows = [data[start : start + stride] for start in range(0, len(data), stride)]
    rows = [row[:4] * _RING + row + row[-4:] * _RING for row in rows]
    return b"".join(rows[:1] * _RING + rows + rows[-1:] * _RING)


def teach_sprites(undo: ExitStack) -> None:
    """Given another part of its texture, a sprite changes only where it reads, not its shape."""

    def set_texture(plain: Callable[[Any, Any], None], sprite: Any, new: Any) -> None:
        old = sprite._texture
        if type(sprite)._create_vertex_list is not Sprite._create_vertex_list and old is not new:
            # It has more than four corners, as a NinePatch does.
            sprite._vertex_list.delete()
            sprite._texture = new
            sprite._group = sprite.get_sprite_group()
            sprite._create_vertex_list()
            return
        plain(sprite, new)
        if _shape(old) != _shape(new):
            sprite._update_position()

    patch(undo, Sprite, "_set_texture", set_texture)


def _shape(image: Any) -> tuple[float, ...]:
    return image.width, image.height, image.anchor_x, image.anchor_y
