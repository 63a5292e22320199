"""Uploading pixels to the GPU."""

from __future__ import annotations

from pyglet import gl
from pyglet.image import Texture

from scenekit._images import Pixels


def upload(pixels: Pixels, *, nearest: bool = False) -> Texture:
    mode = gl.GL_NEAREST if nearest else None
    width, height = pixels.width, pixels.height
    texture = Texture.create(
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


def free(texture: Texture) -> None:
    """Delete it once its context is current. Safe twice, unlike `Texture.delete`."""
    texture.__del__()  # type: ignore[no-untyped-call]


def max_size() -> int:
    limit = gl.GLint()
    gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE, limit)
    return limit.value
