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

from scenekit._backend.ports import Backend
from scenekit._base.images import Pixels, pixels_of
from scenekit._base.text import decode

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


class Loaders:
    """The kinds of asset that need a back end. Each loader is made once, for the cache's sake."""

    def __init__(self, backend: Backend) -> None:
        self._platform, self._renderer = backend.platform, backend.renderer
        self.image = functools.cache(self._image)
        self.animation = functools.cache(self._animation)
        self.sound = functools.cache(self._sound)
        self.font: AssetLoader[str] = AssetLoader(_decode_font, upload=self._install_font)

    def _image(self, nearest: bool) -> AssetLoader[Any]:
        renderer, max_side = self._renderer, self._renderer.max_side()

        def decode_image(data: bytes) -> Pixels:
            with _open_image(data, max_side) as opened:
                return pixels_of(opened)

        return AssetLoader(
            decode_image,
            upload=functools.partial(renderer.upload, nearest=nearest),
            release=renderer.free,
            memory=lambda pixels: len(pixels.data),
        )

    def _animation(self, nearest: bool, loop: bool) -> AssetLoader[Any]:
        renderer, max_side = self._renderer, self._renderer.max_side()

        def decode_frames(data: bytes) -> list[tuple[Pixels, float]]:
            from PIL import ImageSequence

            with _open_image(data, max_side, every_frame=True) as opened:
                # Viewers show a frame with no duration for a tenth of a second.
                return [
                    (pixels_of(frame), (frame.info.get("duration") or 100) / 1000)
                    for frame in ImageSequence.Iterator(opened)
                ]

        def upload(decoded: list[tuple[Pixels, float]]) -> Any:
            frames = [(renderer.upload(pixels, nearest=nearest), time) for pixels, time in decoded]
            return self._platform.animation(frames, loop=loop)

        def release(animation: Any) -> None:
            for frame in animation.frames:
                renderer.free(frame.image)

        return AssetLoader(
            decode_frames,
            upload=upload,
            release=release,
            memory=lambda decoded: sum(len(pixels.data) for pixels, _ in decoded),
        )

    def _sound(self, suffix: str) -> AssetLoader[Any]:
        return AssetLoader(self._platform.sound_decoder(suffix))

    def _install_font(self, decoded: tuple[str, bytes]) -> str:
        self._renderer.install_font(decoded[1])
        return decoded[0]


def _decode_font(data: bytes) -> tuple[str | None, bytes]:
    from PIL import ImageFont

    return ImageFont.truetype(io.BytesIO(data)).getname()[0], data


def _decode_text(data: bytes) -> str:
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"it is not Unicode text ({error}). Save it as UTF-8.") from None


TEXT: AssetLoader[str] = AssetLoader(_decode_text)
JSON: AssetLoader[Any] = AssetLoader(lambda data: json.loads(_decode_text(data)), shared=False)
