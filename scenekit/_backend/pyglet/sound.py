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


class _Loop(Source):
    """pyglet's own looping starts again only once the device has run dry, which leaves a gap."""

    def __init__(self, source: Any) -> None:
        self._source, self.audio_format = source, source.audio_format

    def seek(self, timestamp: float) -> None:
        self._source.seek(timestamp)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData | None:
        data: AudioData | None = self._source.get_audio_data(num_bytes)
        if data is None:
            self.seek(0.0)
            data = self._source.get_audio_data(num_bytes)
        return data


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
        self._player.queue(_Loop(sound.get_queue_source()) if loop else sound)

    def play(self, gain: float) -> None:
        self._player.volume = gain
        if not self._player.playing:
            self._player.play()

    def pause(self) -> None:
        self._player.pause()

    def close(self) -> None:
        player = self._player
        player.pause()
        if player.source:
            player.source.seek(0.0)  # Which closes a stream's file.
        player.delete()
