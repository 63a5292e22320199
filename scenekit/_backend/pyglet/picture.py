"""Images on the GPU that a frame is copied to, or drawn into."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pyglet import gl

from scenekit._backend.viewport import Size

if TYPE_CHECKING:
    from PIL.Image import Image


def read_pixels(x: int, y: int, width: int, height: int) -> Image:
    """From the framebuffer that is bound, as RGB."""
    from PIL import Image

    data = (gl.GLubyte * (width * height * 4))()
    gl.glReadPixels(x, y, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return Image.frombytes("RGB", (width, height), bytes(data), "raw", "RGBX", 0, -1)


class Picture:
    """An opaque one has no alpha channel, which translucent sprites would leave holes in.

    In any other, the colours are premultiplied by alpha.
    """

    def __init__(self, size: Size, *, opaque: bool) -> None:
        from pyglet.image import Texture  # Importing it loads every codec, which is slow.
        from pyglet.image.buffer import Framebuffer

        self.size, self.opaque = size, opaque
        self.texture = Texture.create(
            *size,
            internalformat=self._format,
            min_filter=gl.GL_LINEAR,
            mag_filter=gl.GL_LINEAR,
            blank_data=False,
        )
        for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
        self.framebuffer = Framebuffer()
        self.framebuffer.attach_texture(self.texture)
        self._stage: list[Any] = []  # A framebuffer for scenes, and then its renderbuffers.
        self._staged: tuple[int, Size, bool] | None = None  # Its samples and size, and if direct.

    @property
    def _format(self) -> int:
        return gl.GL_RGB8 if self.opaque else gl.GL_RGBA8

    def reshape(self, size: Size, *, opaque: bool) -> None:
        """In place, since an effect may have bound the texture for this frame already."""
        if (size, opaque) != (self.size, self.opaque):
            self.size, self.opaque = size, opaque
            self.texture.width, self.texture.height = size
            self.texture.bind()
            gl.glTexImage2D(
                gl.GL_TEXTURE_2D, 0, self._format, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
            )
            self._drop_stage()

    @contextlib.contextmanager
    def stage(self, x: int, y: int, samples: int) -> Iterator[int]:
        """A framebuffer like the window's, of which the part at `x`, `y` becomes this picture.

        Keeping the window's coordinates may take a copy, but a game's own scissor box stays right.
        """
        is_direct, size = (
            not (x or y or samples),
            (max(1, x + self.size[0]), max(1, y + self.size[1])),
        )
        if self._staged and self._staged[::2] == (samples, is_direct):  # Two areas may take turns.
            size = max(size[0], self._staged[1][0]), max(size[1], self._staged[1][1])
        if self._staged != (samples, size, is_direct):
            self._make_stage(samples, size, is_direct)
        yield self._stage[0].id
        if not is_direct:
            self.copy(self._stage[0].id, x, y)

    def _make_stage(self, samples: int, size: Size, is_direct: bool) -> None:
        from pyglet.image.buffer import Framebuffer, Renderbuffer

        self._drop_stage()
        stage, depth = Framebuffer(), Renderbuffer(*size, gl.GL_DEPTH24_STENCIL8, samples)
        stage.attach_renderbuffer(depth, attachment=gl.GL_DEPTH_STENCIL_ATTACHMENT)
        self._stage, self._staged = [stage, depth], (samples, size, is_direct)
        if is_direct:
            stage.attach_texture(self.texture)
        else:
            stage.attach_renderbuffer(color := Renderbuffer(*size, self._format, samples))
            self._stage.append(color)

    def copy(self, source: int, x: int, y: int) -> None:
        width, height = self.size
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self.framebuffer.id)
        gl.glBlitFramebuffer(
            *(x, y, x + width, y + height),
            *(0, 0, width, height),
            *(gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST),
        )

    def copy_smoothed(self, x: int, y: int) -> None:
        """From a multisampled window. On macOS, a blit would need the window's exact format."""
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        self.texture.bind()
        gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, x, y, *self.size)

    def read(self) -> Image:
        gl.glFinish()  # Mesa does not wait for a drawing if an older one still reads this texture.
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.framebuffer.id)
        try:
            return read_pixels(0, 0, *self.size)
        finally:
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def _drop_stage(self) -> None:
        self._staged = None
        while self._stage:
            self._stage.pop().delete()

    def delete(self) -> None:
        self._drop_stage()
        self.framebuffer.delete()
        self.texture.delete()


class Pictures:
    """A pool. It holds no more than two frames in a row have needed."""

    def __init__(self) -> None:
        self._free: dict[Picture, int] = {}  # With the frame in which each came back, oldest first.
        self._frame = 0

    def age(self) -> None:
        self._frame += 1

    def take(self, size: Size, *, opaque: bool, own: Any = None) -> Picture:
        """`own` is a picture that the caller has already, if any."""
        free = self._free
        alike = (p for p in reversed(free) if (p.size, p.opaque) == (size, opaque))
        idle = (p for p, frame in free.items() if frame < self._frame - 1)
        picture = own or next(alike, None) or next(idle, None) or Picture(size, opaque=opaque)
        free.pop(picture, None)
        picture.reshape(size, opaque=opaque)
        return picture

    def give_back(self, picture: Any) -> None:
        if picture is not None:
            self._free[picture] = self._frame

    def close(self) -> None:
        while self._free:
            self._free.popitem()[0].delete()
