"""Textures that scenekit frees, and that say so if they are used afterwards."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from pyglet import gl
from pyglet.image import ImageData, Texture, TextureGrid, TextureRegion

from scenekit._base.images import Pixels

Filters: TypeAlias = tuple[int, int]
_RGBA = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE


class _FreedName:
    """The `id` of a freed texture.

    A batch finds its groups by that id's hash, and binds it even for a group that is empty.
    """

    _as_parameter_ = 0

    def __init__(self, name: int) -> None:
        self._name = name

    def __hash__(self) -> int:
        return hash(self._name)


class _Guarded(Texture):
    """Every way to use it first checks that it has not been freed."""

    def check(self) -> None:
        raise NotImplementedError

    def get_texture(self, rectangle: bool = False) -> Texture:
        self.check()
        return self

    def bind(self, texture_unit: int = 0) -> None:
        self.check()
        super().bind(texture_unit)

    def blit(self, *args: Any, **kwargs: Any) -> None:
        self.check()
        super().blit(*args, **kwargs)

    def blit_into(self, *args: Any, **kwargs: Any) -> None:
        self.check()
        super().blit_into(*args, **kwargs)

    def get_image_data(self, z: int = 0) -> ImageData:
        """pyglet would read the whole of a shared texture, for each image in it."""
        self.check()
        data = (gl.GLubyte * (self.width * self.height * 4))()
        before, reader = gl.GLint(), gl.GLuint()
        gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, before)
        gl.glGenFramebuffers(1, reader)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, reader.value)
        gl.glFramebufferTexture2D(
            gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.target, self.id, 0
        )
        gl.glReadPixels(self.x, self.y, self.width, self.height, *_RGBA, data)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, before.value)
        gl.glDeleteFramebuffers(1, reader)
        return ImageData(self.width, self.height, "RGBA", data)  # type: ignore[arg-type]


class Region(_Guarded, TextureRegion):
    """A part of a `Claim`, which stays in step with it."""

    owner: Claim

    def __init__(self, x: int, y: int, z: int, width: int, height: int, owner: Claim) -> None:
        super().__init__(x, y, z, width, height, owner)
        self.min_filter, self.mag_filter = owner.min_filter, owner.mag_filter

    @property
    def id(self) -> int:
        return self.owner.id

    @id.setter
    def id(self, copy: int) -> None:
        pass

    def check(self) -> None:
        self.owner.check()


class Claim(_Guarded):
    """One image's hold on the GPU's memory. Each of that image's regions has it as `owner`."""

    error: Callable[[], Exception] | None = None  # Set once it has been freed.

    def check(self) -> None:
        if self.error:
            raise self.error()


Claim.region_class = Region.region_class = Region  # type: ignore[assignment]
# A grid would make plain regions of a `Claim`, which go on using its memory after it is freed.
TextureGrid.region_class = property(lambda grid: grid.owner.region_class)  # type: ignore[assignment]


class WholeTexture(Claim):
    @classmethod
    def begin(cls, width: int, height: int, filters: Filters) -> WholeTexture:
        """It has no memory yet."""
        texture: Any = cls.create(
            width, height, internalformat=None, min_filter=filters[0], mag_filter=filters[1]
        )
        # pyglet's default is to repeat, which bleeds each edge of a scaled sprite into the other.
        for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, axis, gl.GL_CLAMP_TO_EDGE)
        return texture  # type: ignore[no-any-return]

    def allocate(self, data: bytes | None = None) -> None:
        gl.glBindTexture(self.target, self.id)
        gl.glTexImage2D(self.target, 0, gl.GL_RGBA8, self.width, self.height, 0, *_RGBA, data)

    def write(self, x: int, y: int, width: int, height: int, data: bytes) -> None:
        gl.glBindTexture(self.target, self.id)
        gl.glTexSubImage2D(self.target, 0, x, y, width, height, *_RGBA, data)

    def free(self) -> None:
        """It waits for its context to be current, and is safe twice."""
        if isinstance(name := self.id, int):
            super().__del__()  # type: ignore[no-untyped-call]
            self.id = _FreedName(name)  # type: ignore[assignment]

    __del__ = free


def claim_of(image: Any) -> Any:
    return getattr(image, "owner", image)


def filters_for(pixels: Pixels) -> Filters:
    if pixels.nearest:
        return gl.GL_NEAREST, gl.GL_NEAREST
    return Texture.default_min_filter, Texture.default_mag_filter


def upload(pixels: Pixels) -> WholeTexture:
    texture = WholeTexture.begin(pixels.width, pixels.height, filters_for(pixels))
    texture.allocate(b"".join(pixels.strips))
    return texture
