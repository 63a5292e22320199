"""Sound files as 16-bit samples. Safe on any thread, since it touches no device."""

from __future__ import annotations

import contextlib
import mmap
import weakref
from collections.abc import Iterator
from importlib.resources import as_file
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import _cffi_backend  # noqa: F401  miniaudio imports it from C, where PyInstaller cannot see.
import miniaudio

MAX_DECODED_BYTES = 256 << 20
_CHUNK = 16384  # Frames. A frame is one sample of each channel.
# miniaudio tells a file's own rate and length only through these. MP3 has no mark, so it is last.
_HEADERS = (
    miniaudio.wav_get_info,
    miniaudio.flac_get_info,
    miniaudio.vorbis_get_info,
    miniaudio.mp3_get_info,
)
_UNREADABLE = (
    "it is damaged, or is not WAV, MP3, FLAC or an OGG of one Vorbis stream, with no Opus or cover "
    "art. Export it again, as with `ffmpeg -i OLD -vn -c:a libvorbis NEW.ogg`."
)


class SoundFile:
    """A file that is known to decode. `name` is for people, and `key` is the same for one file."""

    def __init__(self, source: Traversable, name: str, key: str) -> None:
        self.name, self.key = name, key
        # One in an archive is copied out for as long as anything may play it.
        copy = contextlib.ExitStack()
        weakref.finalize(self, copy.close)
        self._path = copy.enter_context(as_file(source))
        header = _header(self._path)
        self.channels: int = min(header.nchannels, 2)  # Not every driver takes more.
        self.rate: int = header.sample_rate
        if next(self.chunks(), None) is None and header.num_frames:
            raise ValueError(_UNREADABLE)
        # A file that was written to a pipe does not say how long it is.
        self._frames = header.num_frames or sum(map(len, self.chunks())) // (2 * self.channels)

    @property
    def duration(self) -> float:
        return self._frames / self.rate

    def chunks(self, start: float = 0.0) -> Iterator[bytes]:
        """The samples from `start` seconds on. The file is open until the iterator is dropped."""
        try:
            for samples in miniaudio.stream_file(
                str(self._path),
                nchannels=self.channels,
                sample_rate=self.rate,
                frames_to_read=_CHUNK,
                seek_frame=round(start * self.rate),
            ):
                yield samples.tobytes()
        except miniaudio.MiniaudioError as error:
            raise ValueError(_UNREADABLE) from error

    def decode(self) -> bytes:
        if self._frames * 2 * self.channels > MAX_DECODED_BYTES:
            raise ValueError(
                f"its {self.duration / 60:.0f} minutes are over the limit of "
                f"{MAX_DECODED_BYTES >> 20} MB when decoded. Stream it with assets.music()."
            )
        return b"".join(self.chunks())


def _header(path: Path) -> Any:
    with path.open("rb") as file:
        if not file.read(1):
            raise ValueError("it is empty. Export it again.")
        with (
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
            miniaudio.ffi.from_buffer(mapped) as data,
        ):
            # Of several OGG files that have been joined, only the first would play.
            if mapped[:4] == b"OggS" and _serial(mapped, 0) != _serial(
                mapped, mapped.rfind(b"OggS")
            ):
                raise ValueError(_UNREADABLE)
            for read in _HEADERS:
                with contextlib.suppress(miniaudio.MiniaudioError, ZeroDivisionError):
                    return read(data)
    raise ValueError(_UNREADABLE)


def _serial(ogg: mmap.mmap, page: int) -> bytes:
    return ogg[page + 14 : page + 18]
