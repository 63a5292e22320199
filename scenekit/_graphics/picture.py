"""Copies of the screen, kept on the GPU."""

from __future__ import annotations

from pyglet import gl

from scenekit._graphics.viewport import Area


class Picture:
    """Scenes are drawn to the window as usual and copied from there.

    Drawing them into a framebuffer of ours would save a copy, but any scene that uses its own
    framebuffer rebinds the window afterwards, and multisampling and depth would differ.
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

    def capture(self, area: Area) -> None:
        x, y, width, height = area.pixels
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._framebuffer.id)
        gl.glBlitFramebuffer(
            *(x, y, x + width, y + height),
            *(0, 0, width, height),
            *(gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST),
        )
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)

    def delete(self) -> None:
        self._framebuffer.delete()
        self.texture.delete()


class Pictures:
    """A pool of pictures of the latest size."""

    def __init__(self) -> None:
        self._free: list[Picture] = []

    def capture(self, area: Area, reuse: Picture | None = None) -> Picture:
        """Copy `area` of the window. `reuse` goes back to the pool first."""
        self.give_back(reuse)
        picture = self.take(area)
        picture.capture(area)
        return picture

    def take(self, area: Area) -> Picture:
        size = area.pixels[2:]
        while self._free and (self._free[-1].texture.width, self._free[-1].texture.height) != size:
            self._free.pop().delete()
        return self._free.pop() if self._free else Picture(*size)

    def warm_up(self) -> None:
        """A driver may compile a shader for its first copy. Mesa's software one takes 70 ms."""
        self.capture(Area((0, 0, 2, 2), (2, 2))).delete()

    def give_back(self, picture: Picture | None) -> None:
        if picture is not None:
            self._free.append(picture)

    def close(self) -> None:
        while self._free:
            self._free.pop().delete()
