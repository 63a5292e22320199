"""Images and animations, from their files to the pixels of their frames."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from scenekit._assets.files import AssetFile
from scenekit._base.images import Pixels, check_frames, open_image, pixels_of

if TYPE_CHECKING:
    from PIL.Image import Image

USUAL_FRAME = 0.1  # Viewers show a frame with no duration for this long.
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


def decode_animation(file: AssetFile, style: Style, loop: bool) -> Pictures:
    frames, times = [], []
    with open_image(file.read()) as image:
        count = getattr(image, "n_frames", 1)
        check_frames(count, count * image.width * image.height)
        # An APNG may start with a picture that is only for viewers which cannot animate.
        for index in range(bool(image.info.get("default_image")), count):
            image.seek(index)
            frames.append(style.pixels(image))
            times.append(image.info.get("duration", 0) / 1000 or USUAL_FRAME)

    def assemble(textures: list[Any]) -> Any:
        return style.animation(list(zip(textures, times, strict=True)), loop=loop)

    return Pictures(frames, style.atlas, assemble)
