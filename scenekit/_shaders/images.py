"""The images that a shader is given."""

from __future__ import annotations

import os
from typing import Any

from scenekit._backend.ports import Renderer
from scenekit._backend.pyglet import objects
from scenekit._base.images import Pixels, open_image, pixels_of
from scenekit._shaders.files import Later, now, read


def image_option(image: Any) -> Any:
    """A path, a Pillow image or a pyglet image, ready to be used by any app."""
    from PIL import Image

    if isinstance(image, str | os.PathLike):
        return read(image, _decode)
    if isinstance(image, Image.Image):
        return pixels_of(image)
    if (mask := image if isinstance(image, Pixels | Later) else objects.as_mask(image)) is not None:
        return mask
    raise TypeError(f"{image!r} is not an image. Pass a path, a pyglet image or a Pillow image.")


def _decode(data: bytes) -> Pixels:
    with open_image(data) as image:
        return pixels_of(image)


class Uploads:
    """Keeps images on the GPU for as long as one run of an effect, or one filter, needs them."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._textures: dict[Pixels, Any] = {}

    def uniform(self, value: Any) -> Any:
        """The texture for an image, and any other value as it is."""
        if not isinstance(value := now(value), Pixels):
            return value
        if value not in self._textures:
            self._textures[value] = self._renderer.upload(value)
        return self._textures[value]

    def close(self) -> None:
        while self._textures:
            self._renderer.free(self._textures.popitem()[1])
