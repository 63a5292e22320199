"""One playing of one sound. It keeps its own time, so it behaves the same with no device."""

from __future__ import annotations

from typing import Any

from scenekit._audio.volumes import Fader
from scenekit._backend.ports import Backend, Output
from scenekit._base.errors import log


def key_of(sound: Any) -> object:
    """It is the same for a file that has been released and loaded again."""
    return sound.file.key if hasattr(sound, "file") else sound


class Channel:
    volume = 1.0  # The game's own say.
    gain = 0.0  # With everything taken into account.
    is_closed = False
    _played = 0.0  # Seconds, up to the latest pause.
    _since: float | None = None  # When it last started, unless it is paused.
    _output: Output | None = None
    _has_failed = False

    def __init__(
        self, backend: Backend, sound: Any, *, loop: bool, level: float = 1.0, pitch: float = 1.0
    ) -> None:
        self._platform, self._now = backend.platform, backend.timing.now
        self._sound, self._pitch, self._duration = sound, pitch, sound.duration
        self.key, self.loops, self.fader = key_of(sound), loop, Fader(level)
        self.name: str = sound.file.name if hasattr(sound, "file") else type(sound).__name__

    @property
    def _seconds(self) -> float:
        return self._played + (0.0 if self._since is None else self._now() - self._since)

    @property
    def time(self) -> float:
        """Its place in the sound."""
        reached, duration = self._seconds * self._pitch, self._duration
        return reached % duration if self.loops and duration else min(reached, duration)

    def has_ended(self, ago: float = 0.0) -> bool:
        if self.is_closed or self.fader.is_out:
            return True
        return not self.loops and self._seconds + 1e-9 >= self._duration / self._pitch + ago

    @property
    def is_running(self) -> bool:
        return self._since is not None

    def play(self, bus: float, dt: float) -> None:
        """Start or go on, and move its fade on by `dt`."""
        self.fader.advance(dt)
        gain = bus * self.volume * self.fader.level
        if self._since is None or gain != self.gain:
            self.gain, self._since = gain, self._now() if self._since is None else self._since
            self._tell_device("play", gain)

    def pause(self) -> None:
        if self._since is not None:
            self._played, self._since = self._seconds, None
            self._tell_device("pause")

    def close(self) -> None:
        self._played, self._since = self._seconds, None
        if self._output:
            self._tell_device("close")
        self.is_closed, self._sound, self._output = True, None, None

    def _tell_device(self, what: str, *args: float) -> None:
        """A device that is busy or unplugged costs one sound, and not the game."""
        if self._has_failed and what != "close":
            return
        try:
            self._output = self._output or self._platform.output(
                self._sound, loop=self.loops, pitch=self._pitch
            )
            getattr(self._output, what)(*args)
        except Exception as error:
            self._has_failed = True
            log.warning("The sound device cannot %s %s: %r", what, self.name, error)
