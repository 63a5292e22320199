"""What a loader is, and those of the kinds of file that need only a few lines."""

from __future__ import annotations

import functools
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs

from scenekit._assets import pictures
from scenekit._assets.files import AssetFile, key_for
from scenekit._backend.ports import Backend
from scenekit._base.fonts import FontFile, read_font
from scenekit._base.registration import check_plain
from scenekit._base.text import read_text

if TYPE_CHECKING:
    from scenekit._assets.scope import AssetScope

T = TypeVar("T")


@attrs.frozen(eq=False)
class AssetLoader(Generic[T]):
    """A kind of asset, for `scope.load(path, loader)`. Make it once: the cache goes by it."""

    decode: Callable[[Any], Any]
    """Runs on a worker thread, with the file's bytes. It must not use OpenGL."""
    takes_file: bool = attrs.field(default=False, kw_only=True)
    """True: `decode` gets an `AssetFile` in place of the bytes, and reads it for itself."""
    upload: Callable[[Any], Any] | None = attrs.field(default=None, kw_only=True)
    """Runs on the window's thread, with what `decode` returned, and returns the asset."""
    link: Callable[[Any, AssetFile, AssetScope], Awaitable[T]] | None = attrs.field(
        default=None, kw_only=True
    )
    """An async function that loads what the file refers to. It runs for each request, with the
    asset, its file and the scope that asked, and the request gives what it returns."""
    release: Callable[[Any], object] | None = attrs.field(default=None, kw_only=True)
    """Runs once on the window's thread, when nobody holds the asset any more."""
    memory: Callable[[Any], int] | None = attrs.field(default=None, kw_only=True)
    """The bytes that a result of `decode` takes. The default is how many it was given."""
    shared: bool = attrs.field(default=True, kw_only=True)
    """False: every request gets its own copy, which suits data that a scene may change."""

    def __attrs_post_init__(self) -> None:
        check_plain("A loader's decode", self.decode, "Wait for other files in link=.")


TEXT: AssetLoader[str] = AssetLoader(read_text)
JSON: AssetLoader[Any] = AssetLoader(lambda data: json.loads(read_text(data)), shared=False)


class Loaders:
    """The kinds of asset that need a back end. Each loader is made once, for the cache's sake."""

    def __init__(self, backend: Backend) -> None:
        self._platform, self._renderer = backend.platform, backend.renderer
        self.pictures = functools.cache(self._pictures)
        self.sound = functools.cache(self._sound)
        self.font: AssetLoader[str] = AssetLoader(read_font, upload=self._install_font)

    def _pictures(
        self, decode: Callable[..., pictures.Pictures], nearest: bool, atlas: bool, *options: object
    ) -> AssetLoader[Any]:
        style = pictures.Style(nearest, atlas, self._renderer.max_side(), self._platform.animation)
        return AssetLoader(
            lambda file: decode(file, style, *options),
            takes_file=True,
            memory=lambda decoded: sum(4 * each.width * each.height for each in decoded.frames),
        )

    def _sound(self, streamed: bool) -> AssetLoader[Any]:
        from scenekit._base.sounds import SoundFile

        make = self._platform.sound_type(streamed=streamed)

        def decode(file: AssetFile) -> Any:
            return make(SoundFile(file.location, file.path, key_for(file.root, file.path)))

        def memory(sound: Any) -> int:
            return 0 if streamed else round(sound.duration * sound.audio_format.bytes_per_second)

        return AssetLoader(decode, takes_file=True, memory=memory)

    def _install_font(self, font: FontFile) -> str:
        self._renderer.install_font(font)
        return font.name
