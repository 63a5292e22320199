"""Uploading pixels to the GPU."""

from __future__ import annotations

from pyglet import gl
from pyglet.image import Texture

from scenekit._base.images import Pixels


class _FreedName:
    """The `id` of a freed texture. A batch finds its groups by that id's hash, which must last."""

    def __init__(self, name: int) -> None:
        self._name = name

    def __hash__(self) -> int:
        return hash(self._name)


class _Texture(Texture):
    def __del__(self) -> None:
        if isinstance(name := self.id, int):
            super().__del__()  # type: ignore[no-untyped-call]
            self.id = _FreedName(name)  # type: ignore[assignment]


def upload(pixels: Pixels, *, nearest: bool = False) -> Texture:
    mode = gl.GL_NEAREST if nearest else None
    width, height = pixels.width, pixels.height
    texture = _Texture.create(
        width, height, min_filter=mode, mag_filter=mode, blank_data=False, internalformat=None
    )
    gl.glTexImage2D(
        *(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0),
        *(gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.data),
    )
    # pyglet's default is to repeat, which bleeds each edge of a scaled sprite into the other.
    for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
    return texture
