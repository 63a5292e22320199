"""Image files as RGBA pixels. Safe on any thread, since it does not touch OpenGL."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from PIL.Image import Image


@attrs.frozen(eq=False, repr=False)
class Pixels:
    """RGBA with the bottom row first: the one layout that pyglet uploads without converting."""

    width: int
    height: int
    data: bytes


def pixels_of(image: Image) -> Pixels:
    """The picture as a viewer shows it."""
    from PIL import ImageOps

    image.load()
    if "exif" in image.info:
        image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith("I"):
        image = _narrow(image)
    # RGB is stored with a fourth byte of 255 already, unless one colour stands for transparent.
    if image.mode == "RGB" and "transparency" not in image.info:
        return Pixels(*image.size, image.tobytes("raw", "RGBX", 0, -1))
    if image.mode != "RGBA":
        image = image.convert("RGBA")
    return Pixels(*image.size, image.tobytes("raw", "RGBA", 0, -1))


def _narrow(image: Image) -> Image:
    """16-bit grey as 8-bit. Pillow's own conversion clips it to white instead of scaling it."""
    wide = image.convert("I")
    grey = wide.point(lambda value: value / 257 + 0.5).convert("L")
    if (hidden := image.info.get("transparency")) is not None:
        grey.info.pop("transparency", None)
        grey.putalpha(wide.point([255 * (value != hidden) for value in range(65536)], "L"))
    return grey
