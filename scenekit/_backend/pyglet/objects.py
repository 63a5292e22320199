"""Making and recognising the pyglet objects that a game and scenekit pass to each other."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from pyglet.math import Mat3, Mat4, Quaternion, Vec2, Vec3, Vec4

from scenekit._base.images import Pixels

if TYPE_CHECKING:
    from pyglet.graphics import Batch, Group

    from scenekit._backend.pyglet.batches import GuestBatch

VECTORS: tuple[type, ...] = (Vec2, Vec3, Vec4, Mat3, Mat4, Quaternion)
_MOST_SNAP = 0.5 - 1 / 256
_NEAREST = 0x2600  # GL_NEAREST, which cannot be imported where there is no OpenGL.


def vector(x: float, y: float) -> Vec2:
    return Vec2(x, y)


def identity() -> Mat4:
    return Mat4()


def camera(x: float, y: float, zoom: float) -> Mat4:
    return Mat4(zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, 1, 0, x, y, 0, 1)


def snapped(view: Mat4) -> Mat4:
    """The same camera, moved by whole pixels."""
    # It stops short of half a pixel, where a sprite that the camera follows could round either way.
    x, y = (at + max(-_MOST_SNAP, min(_MOST_SNAP, round(at) - at)) for at in view[12:14])
    return Mat4(*view[:12], x, y, *view[14:])


def transform(view: Mat4, x: float, y: float) -> Vec2:
    moved = view @ Vec4(x, y, 0, 1)
    return Vec2(moved.x, moved.y)


def make_batch() -> Batch:
    from pyglet.graphics import Batch

    return Batch()


def make_group(order: int) -> Group:
    from pyglet.graphics import Group

    return Group(order)


def lend_batch(host: Batch) -> GuestBatch:
    from scenekit._backend.pyglet.batches import GuestBatch

    return GuestBatch(host)


def is_empty(batch: Batch | None) -> bool:
    return batch is None or not batch.top_groups


def empty_batch(batch: Batch) -> None:
    from scenekit._backend.pyglet.batches import empty

    empty(batch)


def stop_listening(window: Any, node: object) -> None:
    """A `pyglet.gui.Frame` pushes itself on its window."""
    if window is not None:
        window.remove_handlers(node)


def takes_text(handler: Any) -> bool:
    """Every pyglet widget has `on_text`, and so has a `Frame`, but only an entry means it."""
    owner = getattr(getattr(handler, "on_text", None), "__qualname__", "").partition(".")[0]
    if owner == "Frame" and hasattr(handler, "_cells"):
        return any(takes_text(widget) for cell in handler._cells.values() for widget in cell)
    return hasattr(handler, "on_text") and owner != "WidgetBase"


def is_replayable(sound: Any) -> bool:
    """Whether it is a source that any number of players can play at once."""
    media = sys.modules.get("pyglet.media")
    if media is None or not isinstance(sound, media.Source):
        return False
    return isinstance(sound, media.StaticSource) or type(sound).__module__.startswith("scenekit.")


def as_mask(image: Any) -> Any:
    """A whole texture as it is, another pyglet image as `Pixels`, and anything else as `None`."""
    if hasattr(image, "bind") and not hasattr(image, "owner"):  # A region of an atlas has one.
        return image
    if not hasattr(image, "get_image_data"):
        return None
    data = image.get_image_data().get_bytes("RGBA", image.width * 4)
    return Pixels(
        image.width, image.height, [bytes(data)], getattr(image, "mag_filter", 0) == _NEAREST
    )
