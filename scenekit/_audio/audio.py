"""The public side of the mixer."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from scenekit._audio.channel import Channel
from scenekit._audio.mixer import Mixer
from scenekit._audio.music import Duck, Wish
from scenekit._audio.volumes import Volumes, as_volume
from scenekit._backend.pyglet.objects import is_replayable
from scenekit._base.errors import check_seconds
from scenekit._base.registration import AppRegistration
from scenekit._stack.scope import Scope

if TYPE_CHECKING:
    from pyglet.media import Source


@attrs.frozen
class SoundInfo:
    """One line of `AppAudio.playing`, as it was at that moment."""

    name: str
    """The path that it was loaded by."""
    volume: float
    """How loud it is, with its fade, any ducking and the player's volumes."""
    time: float
    """Its place in the file, in seconds."""


class Voice:
    """A sound that `play` has started. It plays on whether or not you keep this."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    @property
    def volume(self) -> float:
        """Its own volume, which you may change or tween."""
        return self._channel.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._channel.volume = as_volume(volume)

    @property
    def time(self) -> float:
        """Its place in the sound, in seconds."""
        return self._channel.time

    @property
    def done(self) -> bool:
        """Whether it has ended or been stopped. One that is paused is not done."""
        return self._channel.has_ended()

    def stop(self, *, fade: float = 0.0) -> None:
        """End it, at once or over `fade` seconds. A second call does no harm."""
        if check_seconds("fade", fade):
            self._channel.fader.go_to(0.0, fade)
        else:
            self._channel.close()


class Audio:
    """A scene's sounds, and its say in the music."""

    def __init__(self, mixer: Mixer, owner: Scope) -> None:
        self._mixer, self._owner = mixer, owner

    def play(
        self, sound: Source, *, volume: float = 1.0, loop: bool = False, pitch: float = 1.0
    ) -> Voice:
        """Play an effect. A scene's waits while the scene is suspended, and ends at its exit.

        A `pitch` of 2 is an octave higher, and twice as fast.
        """
        _check_sound(sound, "sound")
        if not isinstance(pitch, int | float) or not 0.25 <= pitch <= 4:
            raise ValueError(f"pitch must be a number from 0.25 to 4, not {pitch!r}.")
        return Voice(self._mixer.play(self._owner, sound, as_volume(volume), loop, pitch))

    def music(
        self, track: Source | None, fade: float = 1.0, *, volume: float = 1.0, loop: bool = True
    ) -> None:
        """Say which music this scene wants, or with `None` that it wants silence.

        The topmost scene that has said so decides. A change takes that scene's `fade` seconds.
        """
        if track is not None:
            _check_sound(track, "music")
        wish = Wish(track, check_seconds("fade", fade), as_volume(volume), loop)
        if self._mixer.takes_sounds_of(self._owner):
            self._mixer.music.wish(self._owner, wish)

    def duck(self, volume: float = 0.3, *, fade: float = 0.25) -> AppRegistration:
        """Lower the music to `volume` of its own, until this scene leaves or this is disposed.

        A scene's latest call counts, and of several scenes the lowest.
        """
        options = as_volume(volume), check_seconds("fade", fade)
        if not self._mixer.takes_sounds_of(self._owner):
            return AppRegistration(lambda: None)
        return self._owner.hold(Duck(self._mixer.music.ducks, self._owner, *options))


class AppAudio(Audio):
    """The app's sounds outlive every scene. Its music plays while no scene has a say."""

    @property
    def volumes(self) -> Volumes:
        """The player's settings. Change them, or assign those of a save."""
        return self._mixer.volumes

    @volumes.setter
    def volumes(self, volumes: Volumes) -> None:
        if not isinstance(volumes, Volumes):
            raise TypeError(f"volumes must be a scenekit.Volumes, not {volumes!r}.")
        self._mixer.volumes = volumes

    @property
    def playing(self) -> list[SoundInfo]:
        """The music and then the effects that are playing, oldest first. Paused ones are not."""
        return [SoundInfo(each.name, each.gain, each.time) for each in self._mixer.heard()]


def channel_of(voice: Voice) -> Channel:
    return voice._channel


def _check_sound(sound: object, loader: str) -> None:
    if not is_replayable(sound):
        raise TypeError(
            f"{sound!r} is not a loaded sound. Pass a pyglet StaticSource, or the result of "
            f"`await self.assets.{loader}(path)`."
        )
