"""Sound files as pyglet's sources, and playing a source. Importing this opens the sound device."""

from __future__ import annotations

from typing import Any

from pyglet.media import Player, Source, StaticSource
from pyglet.media.codecs.base import AudioData, AudioFormat, StaticMemorySource

from scenekit._base.errors import log
from scenekit._base.sounds import SoundFile


class _FromFile(Source):
    def __init__(self, file: SoundFile) -> None:
        self.file = file
        self.audio_format: Any = AudioFormat(file.channels, 16, file.rate)
        self._duration: Any = file.duration

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.file.name}>"


class Sound(_FromFile, StaticSource):
    """Decoded in full."""

    def __init__(self, file: SoundFile) -> None:
        super().__init__(file)
        self._data: Any = file.decode()
        self._duration = len(self._data) / self.audio_format.bytes_per_second

    def get_queue_source(self) -> StaticMemorySource:
        return StaticMemorySource(self._data, self.audio_format)


class Track(_FromFile):
    """Decoded as it plays. Each player reads the file for itself."""

    def get_queue_source(self) -> Source:
        return _Stream(self.file)


class _Stream(_FromFile):
    def __init__(self, file: SoundFile) -> None:
        super().__init__(file)
        self.seek(0.0)

    def seek(self, timestamp: float) -> None:
        self._chunks = self.file.chunks(timestamp)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
        try:
            data = next(self._chunks, None)
        except (OSError, ValueError) as error:  # It would end the thread that feeds every player.
            log.warning("Cannot go on playing %s: %s", self.file.name, error)
            return None
        return AudioData(data, len(data)) if data else None


class _Feed(Source):
    """What a player of ours is given. It never ends, but goes on with silence unless it loops.

    pyglet's own looping starts again once the device has run dry, which leaves a gap. Its event
    for an end would pile up in a game that has its own loop.
    """

    def __init__(self, source: Any, *, loop: bool) -> None:
        self._source, self._loops, own = source, loop, source.audio_format
        self._is_mono, self._width = (
            own.channels == 1 and own.sample_size <= 16,
            own.sample_size // 8,
        )
        # A driver places mono sound in the world, where it fades as the game's listener moves.
        self.audio_format: Any = own
        if self._is_mono:
            self.audio_format = AudioFormat(2, own.sample_size, own.sample_rate)

    def seek(self, timestamp: float) -> None:
        self._source.seek(timestamp)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
        wanted = self._source.audio_format.align_ceil(num_bytes // (1 + self._is_mono))
        found = self._source.get_audio_data(wanted)
        if found is None and self._loops:
            self.seek(0.0)
            found = self._source.get_audio_data(wanted)
            self._loops = found is not None
        if found is None:
            data = (b"\x80" if self._width == 1 else b"\0") * self.audio_format.align(num_bytes)
        else:
            data = _doubled(found.data, self._width) if self._is_mono else found.data
        return AudioData(data, len(data))


def _doubled(mono: bytes, width: int) -> bytes:
    stereo = bytearray(2 * len(mono))
    for byte in range(width):
        stereo[byte :: 2 * width] = stereo[byte + width :: 2 * width] = mono[byte::width]
    return bytes(stereo)


class _Player(Player):
    def _create_audio_player(self) -> None:
        super()._create_audio_player()
        # To keep up with a video, pyglet cuts and pads sound that drifts from its clock. It clicks.
        if self._audio_player is not None:
            self._audio_player.get_audio_time_diff = lambda audio_time: (0, False)


class PlayerOutput:
    def __init__(self, sound: Any, *, loop: bool, pitch: float) -> None:
        self._player: Any = _Player()
        self._player.pitch = pitch
        self._player.queue(_Feed(sound.get_queue_source(), loop=loop))

    def play(self, gain: float) -> None:
        self._player.volume = gain
        if not self._player.playing:
            self._player.play()

    def pause(self) -> None:
        self._player.pause()

    def close(self) -> None:
        self._player.delete()  # To pause first would wait for a sound server once more.
