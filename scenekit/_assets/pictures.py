"""Images, tilesets and animations, from their files to the pixels of their frames."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from scenekit._assets.files import AssetFile
from scenekit._base.images import Pixels, as_shown, check_frames, open_image, pixels_of

if TYPE_CHECKING:
    from PIL.Image import Image

UNTIMED_FRAME = 0.1  # Viewers show a frame with no duration for this long.
MAX_TILES = 100_000
_FIRST = operator.itemgetter(0)


class Style(NamedTuple):
    nearest: bool
    atlas: bool
    max_side: int
    animation: Callable[..., Any]

    def pixels(self, image: Image) -> Pixels:
        if max(image.size) > self.max_side:
            raise ValueError(
                f"it is {image.width} by {image.height}, and this GPU's limit is {self.max_side} "
                "pixels a side. Scale it down, or cut it up."
            )
        return pixels_of(image, nearest=self.nearest, unfringe=not self.nearest)


class Pictures(NamedTuple):
    """A decoded file that the cache turns into textures, a few in each frame."""

    frames: list[Pixels]
    atlas: bool
    assemble: Callable[[list[Any]], Any]  # Makes the asset from the frames' textures.


def decode_image(file: AssetFile, style: Style) -> Pictures:
    with open_image(file.read()) as image:
        return Pictures([style.pixels(image)], style.atlas, _FIRST)


def decode_tiles(
    file: AssetFile,
    style: Style,
    size: tuple[int, int] | None,
    margin: int,
    spacing: int,
    hidden: tuple[int, ...] | None,
) -> Pictures:
    """With no `size` it is one tile. `hidden` is a colour that stands for nothing."""
    with open_image(file.read()) as opened:
        image = as_shown(opened)
    if hidden:
        from PIL import ImageChops

        keyed = image.convert("RGB")
        keyed.info["transparency"] = hidden
        image.putalpha(
            ImageChops.darker(*(i.getchannel("A") for i in (image, keyed.convert("RGBA"))))
        )
    size = size or image.size
    lefts, tops = (
        range(margin, whole - part + 1, part + spacing)
        for whole, part in zip(image.size, size, strict=True)
    )
    if not 0 < (count := len(lefts) * len(tops)) <= MAX_TILES:
        raise ValueError(
            f"it is {image.width} by {image.height}, which makes {count} tiles of {size[0]} by "
            f"{size[1]}. There must be from 1 to {MAX_TILES}, so check the size."
        )
    tiles = (image.crop((x, y, x + size[0], y + size[1])) for y in tops for x in lefts)
    return Pictures([style.pixels(tile) for tile in tiles], style.atlas, tuple)


def decode_animation(file: AssetFile, style: Style, loop: bool) -> Pictures:
    frames, times = [], []
    with open_image(file.read()) as image:
        count = getattr(image, "n_frames", 1)
        check_frames(count, count * image.width * image.height)
        # An APNG may start with a picture that is only for viewers which cannot animate.
        for index in range(bool(image.info.get("default_image")), count):
            if index:
                image.seek(index)
            frames.append(style.pixels(image))
            times.append(image.info.get("duration", 0) / 1000 or UNTIMED_FRAME)

    def assemble(textures: list[Any]) -> Any:
        return style.animation(list(zip(textures, times, strict=True)), loop=loop)

    return Pictures(frames, style.atlas, assemble)
