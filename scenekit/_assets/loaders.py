"""How each kind of file becomes an asset."""

from __future__ import annotations

import functools
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs

from scenekit._images import Pixels, pixels_of
from scenekit._text import decode

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

MAX_FILE_BYTES = 256 << 20
MAX_PIXELS = 8192 * 8192  # In one image, or in all frames of an animation.
# Listed, because Pillow also opens formats that run other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "TGA")


@attrs.frozen(eq=False)
class AssetLoader(Generic[T]):
    """A kind of asset, for `scope.load(path, loader)`. Make it once: the cache goes by it."""

    decode: Callable[[bytes], Any]
    """Runs on a worker thread, with the file's bytes. It must not use OpenGL."""
    upload: Callable[[Any], T] | None = attrs.field(default=None, kw_only=True)
    """Runs on the window's thread, with what `decode` returned, and returns the asset."""
    release: Callable[[T], object] | None = attrs.field(default=None, kw_only=True)
    """Runs once on the window's thread, when nobody holds the asset any more."""
    memory: Callable[[Any], int] | None = attrs.field(default=None, kw_only=True)
    """The bytes that a result of `decode` takes. The default is the size of the file."""
    shared: bool = attrs.field(default=True, kw_only=True)
    """False: every request gets its own copy, which suits data that a scene may change."""


def read(file: Traversable) -> bytes:
    with file.open("rb") as stream:
        if stream.seek(0, io.SEEK_END) > MAX_FILE_BYTES:
            raise ValueError(f"it is over {MAX_FILE_BYTES >> 20} MB. Split it up.")
        stream.seek(0)
        return stream.read()


@attrs.define(eq=False)
class BlankImage:
    """Stands in for a texture where there is no window."""

    width: int
    height: int
    anchor_x: float = 0
    anchor_y: float = 0


@contextmanager
def _open_image(data: bytes, max_side: int, *, every_frame: bool = False) -> Iterator[Image]:
    import PIL.Image

    try:
        image = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.UnidentifiedImageError:
        raise ValueError(f"it is damaged, or is not one of {', '.join(_FORMATS)}.") from None
    with image:
        width, height = image.size
        frames = getattr(image, "n_frames", 1) if every_frame else 1
        if max(width, height) > max_side or width * height * frames > MAX_PIXELS:
            raise ValueError(
                f"it is {width} by {height}, and the limits are {max_side} pixels a side and "
                f"{MAX_PIXELS // 10**6} million in all. Scale it down, or cut it up."
            )
        image.decodermaxblock = len(data)  # One call, so it lets go of the GIL only once.
        yield image


def _upload(pixels: Pixels, *, gl: bool, nearest: bool) -> Any:
    if not gl:
        return BlankImage(pixels.width, pixels.height)
    from scenekit._graphics import textures

    return textures.upload(pixels, nearest=nearest)


def _free(*images: Any) -> None:
    for image in images:
        if not isinstance(image, BlankImage):
            from scenekit._graphics import textures

            textures.free(image)


@functools.cache
def image(*, gl: bool, max_side: int, nearest: bool) -> AssetLoader[Any]:
    def decode_image(data: bytes) -> Pixels:
        with _open_image(data, max_side) as opened:
            return pixels_of(opened)

    return AssetLoader(
        decode_image,
        upload=functools.partial(_upload, gl=gl, nearest=nearest),
        release=_free,
        memory=lambda pixels: len(pixels.data),
    )


@functools.cache
def animation(*, gl: bool, max_side: int, nearest: bool, loop: bool) -> AssetLoader[Any]:
    def decode_frames(data: bytes) -> list[tuple[Pixels, float]]:
        from PIL import ImageSequence

        with _open_image(data, max_side, every_frame=True) as opened:
            # Viewers show a frame with no duration for a tenth of a second.
            return [
                (pixels_of(frame), (frame.info.get("duration") or 100) / 1000)
                for frame in ImageSequence.Iterator(opened)
            ]

    def upload(decoded: list[tuple[Pixels, float]]) -> Any:
        from pyglet.image.animation import Animation, AnimationFrame

        frames = [AnimationFrame(_upload(p, gl=gl, nearest=nearest), time) for p, time in decoded]
        if not loop:
            frames[-1].duration = None
        return Animation(frames)

    return AssetLoader(
        decode_frames,
        upload=upload,
        release=lambda loaded: _free(*(frame.image for frame in loaded.frames)),
        memory=lambda decoded: sum(len(pixels.data) for pixels, _ in decoded),
    )


@functools.cache
def sound(suffix: str) -> AssetLoader[Any]:
    import pyglet.media  # Here, since a first import belongs on the window's thread.

    def decode_sound(data: bytes) -> Any:
        return pyglet.media.load(f"sound{suffix}", io.BytesIO(data), streaming=False)

    return AssetLoader(decode_sound)


@functools.cache
def font(*, gl: bool) -> AssetLoader[str]:
    def decode_font(data: bytes) -> tuple[str | None, bytes]:
        from PIL import ImageFont

        return ImageFont.truetype(io.BytesIO(data)).getname()[0], data

    def install(decoded: tuple[str, bytes]) -> str:
        if gl:
            _install_font(decoded[1])
        return decoded[0]

    return AssetLoader(decode_font, upload=install)


@functools.cache  # pyglet cannot remove a font, so each is added only once.
def _install_font(data: bytes) -> None:
    import pyglet.font

    pyglet.font.add_file(io.BytesIO(data))


def _decode_text(data: bytes) -> str:
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"it is not Unicode text ({error}). Save it as UTF-8.") from None


TEXT: AssetLoader[str] = AssetLoader(_decode_text)
JSON: AssetLoader[Any] = AssetLoader(lambda data: json.loads(_decode_text(data)), shared=False)
