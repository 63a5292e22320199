"""Copies of the screen, kept on the GPU."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyglet import gl

from scenekit._backend.viewport import Area

if TYPE_CHECKING:
    from PIL.Image import Image


def read_pixels(x: int, y: int, width: int, height: int) -> Image:
    """From the framebuffer that is bound, as RGB."""
    from PIL import Image

    data = (gl.GLubyte * (width * height * 4))()
    gl.glReadPixels(x, y, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return Image.frombytes("RGB", (width, height), bytes(data), "raw", "RGBX", 0, -1)


class Picture:
    """For a transition, scenes are drawn to the window as usual and copied from there.

    Drawing straight into a picture saves the copy, but has no multisampling, and a scene that uses
    a framebuffer of its own rebinds the window afterwards.
    """

    def __init__(self, width: int, height: int) -> None:
        from pyglet.image import Texture  # Importing it loads every codec, which is slow.
        from pyglet.image.buffer import Framebuffer

        # No alpha: translucent sprites leave holes in a framebuffer's alpha channel.
        self.texture = Texture.create(width, height, internalformat=gl.GL_RGB8, blank_data=False)
        for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
        self._framebuffer = Framebuffer()
        self._framebuffer.attach_texture(self.texture)
        self._depth: Any = None

    def resize(self, width: int, height: int) -> None:
        """In place, since an effect may have bound the texture for this frame already."""
        texture = self.texture
        if (texture.width, texture.height) != (width, height):
            texture.width, texture.height = width, height
            texture.bind()
            gl.glTexImage2D(
                *(gl.GL_TEXTURE_2D, 0, gl.GL_RGB8, width, height, 0),
                *(gl.GL_RGB, gl.GL_UNSIGNED_BYTE, None),
            )

    def as_target(self) -> int:
        """Its framebuffer, with depth and stencil as a window has them."""
        from pyglet.image.buffer import Renderbuffer

        size = self.texture.width, self.texture.height
        if self._depth is None or (self._depth.width, self._depth.height) != size:
            self._depth = Renderbuffer(*size, gl.GL_DEPTH24_STENCIL8)
            self._framebuffer.attach_renderbuffer(
                self._depth, attachment=gl.GL_DEPTH_STENCIL_ATTACHMENT
            )
        return self._framebuffer.id

    def capture(self, area: Area, source: int) -> None:
        x, y, width, height = area.pixels
        self.resize(width, height)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer.id)
        gl.glBlitFramebuffer(
            *(x, y, x + width, y + height),
            *(0, 0, width, height),
            *(gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST),
        )

    def read(self, area: Area) -> Image:
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer.id)
        try:
            return read_pixels(*area.pixels)
        finally:
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def delete(self) -> None:
        self._framebuffer.delete()
        self.texture.delete()
        if self._depth is not None:
            self._depth.delete()


class Pictures:
    """A pool."""

    def __init__(self) -> None:
        self._free: list[Picture] = []

    def take(self, area: Area) -> Picture:
        picture = self._free.pop() if self._free else Picture(*area.pixels[2:])
        picture.resize(*area.pixels[2:])
        return picture

    def give_back(self, picture: Any) -> None:
        if picture is not None:
            self._free.append(picture)

    def close(self) -> None:
        while self._free:
            self._free.pop().delete()
