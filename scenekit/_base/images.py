"""Image files as RGBA pixels. Safe on any thread, since it does not touch OpenGL."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 8192 * 8192  # In one image, or in all frames of an animation or a sheet.
_LIMIT = f"{MAX_PIXELS // 10**6} million pixels"
# Listed, because Pillow also opens formats that run other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "TGA")
_PLAIN = {("PNG", "RGBA"), ("PNG", "RGB"), ("JPEG", "RGB")}
_ORIENTATION = 0x0112
# Pixels that are converted, or uploaded, in one call. Each such call holds up a frame.
STRIP = 512 * 512


@attrs.frozen(eq=False, repr=False, weakref_slot=False)
class Pixels:
    """RGBA with the bottom row first: the one layout that pyglet uploads without converting."""

    width: int
    height: int
    strips: list[bytes]  # Of whole rows.
    nearest: bool = False  # Whether it stays sharp when it is scaled.


@contextmanager
def open_image(data: bytes) -> Iterator[Image]:
    """Nothing is decoded yet, so an image over the limit is refused at once."""
    import PIL.Image

    try:
        image = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.UnidentifiedImageError:
        raise ValueError(f"it is damaged, or is not one of {', '.join(_FORMATS)}.") from None
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
        raise ValueError(f"it is over the limit of {_LIMIT}. Scale it down.") from None
    with image:
        if image.width * image.height > MAX_PIXELS:
            size = f"{image.width} by {image.height}"
            raise ValueError(f"it is {size}, and the limit is {_LIMIT}. Scale it down.")
        image.decodermaxblock = len(data)  # One call, so it lets go of the GIL only once.
        if image.width * image.height > 4 * STRIP and (image.format, image.mode) in _PLAIN:
            # Its own way holds the GIL while it clears the memory, for most of a frame.
            image.im = PIL.Image.new(image.mode, image.size).im
        yield image


def check_frames(count: int, pixels: int) -> None:
    """`pixels` are those of all the frames together."""
    if pixels > MAX_PIXELS:
        raise ValueError(
            f"its {count} frames have {pixels // 10**6} million pixels in all, and the limit is "
            f"{_LIMIT}. Use fewer or smaller frames."
        )


def as_shown(image: Image) -> Image:
    """The picture as a viewer shows it, in RGBA."""
    from PIL import ImageOps

    image.load()
    if image.getexif().get(_ORIENTATION, 1) != 1:
        image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith("I"):
        image = _narrow(image)
    return image if image.mode == "RGBA" else image.convert("RGBA")


def pixels_of(image: Image, *, nearest: bool = False, unfringe: bool = False) -> Pixels:
    unfringe = unfringe and image.has_transparency_data
    image = as_shown(image)
    (width, height), strips = image.size, []
    rows = max(1, STRIP // width)
    for bottom in range(height, 0, -rows):
        top = max(0, bottom - rows)
        # With a row more on each side, for `_without_fringe` to look at.
        first, last = max(0, top - 1), min(height, bottom + 1)
        strip = image if last - first == height else image.crop((0, first, width, last))
        data = (_without_fringe(strip) if unfringe else strip).tobytes("raw", "RGBA", 0, -1)
        strips.append(data[(last - bottom) * width * 4 : (last - top) * width * 4])
    return Pixels(width, height, strips, nearest)


def _without_fringe(image: Image) -> Image:
    """Give each invisible pixel beside a visible one that one's colour.

    Smooth scaling mixes the two, and most editors leave invisible pixels black.
    """
    import PIL.Image

    alpha, spread = image.getchannel("A"), image
    # Across and then down, which reaches the corners too.
    for x, y in ((1, 0), (0, 1)):
        levels = (alpha if spread is image else spread.getchannel("A")).tobytes()
        if b"\0" not in levels:
            break
        is_seen = PIL.Image.frombytes("1", image.size, levels, "raw", "1;8")
        source, spread = spread, spread.copy()
        for shift in (-1, 1, 0):
            spread.paste(source, (x * shift, y * shift), is_seen)
    if spread is not image:
        spread.putalpha(alpha)
    return spread


def _narrow(image: Image) -> Image:
    """16-bit grey as 8-bit. Pillow's own conversion clips it to white instead of scaling it."""
    wide = image.convert("I")
    grey = wide.point(lambda value: value / 257 + 0.5).convert("L")
    if (hidden := image.info.get("transparency")) is not None:
        grey.info.pop("transparency", None)
        grey.putalpha(wide.point([255 * (value != hidden) for value in range(65536)], "L"))
    return grey
