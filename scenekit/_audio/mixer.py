"""Everything that an app is playing."""

from __future__ import annotations

import collections
from collections.abc import Callable
from typing import Any

from scenekit._audio.channel import Channel
from scenekit._audio.music import Music
from scenekit._audio.volumes import Volumes
from scenekit._backend.ports import Backend
from scenekit._stack.entry import Entry, State
from scenekit._stack.machine import Machine
from scenekit._stack.scope import Cleanup, Release, Scope

MAX_EFFECTS = 64  # Drivers run out at 256, which the music and the game's own players share.
_TAIL = 0.3  # A device is a little behind, so an effect is closed this long after its end.
_HEARD = (State.ENTERING, State.AWAKE)


class Mixer:
    def __init__(
        self, backend: Backend, main: Machine, app: Scope, on_app_sound: Callable[[Channel], None]
    ) -> None:
        self._backend, self._main, self._app = backend, main, app
        self._on_app_sound = on_app_sound
        self.volumes = Volumes()
        self.music = Music(backend, main, app)
        self._effects: dict[Channel, Scope] = {}  # The oldest is first.
        self._owners: set[Scope] = set()
        self._is_closed = False
        app.hold(Cleanup(self._close, Release.REGISTRATIONS))

    def takes_sounds_of(self, owner: Scope) -> bool:
        has_left = isinstance(owner, Entry) and owner.state in (State.EXITED, State.GONE)
        return not (has_left or self._is_closed)

    def play(self, owner: Scope, sound: Any, volume: float, loop: bool, pitch: float) -> Channel:
        channel = Channel(self._backend, sound, loop=loop, pitch=pitch)
        channel.volume = volume
        if not self.takes_sounds_of(owner):
            channel.close()
            return channel
        if len(self._effects) >= MAX_EFFECTS:
            self._end(self._least_missed())
        if owner not in self._owners:
            self._owners.add(owner)
            owner.hold(Cleanup(lambda: self._end_all(owner)))
        self._effects[channel] = owner
        self._update_effect(channel, owner, 0.0)
        if owner is self._app:
            self._on_app_sound(channel)
        return channel

    def _least_missed(self) -> Channel:
        """One that is over, or else the oldest of the commonest, so that gunfire spares speech."""
        copies = collections.Counter(channel.key for channel in self._effects)
        return max(self._effects, key=lambda c: (c.has_ended(), not c.loops, copies[c.key]))

    def _end(self, channel: Channel) -> None:
        del self._effects[channel]
        channel.close()

    def _end_all(self, owner: Scope) -> None:
        self._owners.remove(owner)
        for channel in [channel for channel, its in self._effects.items() if its is owner]:
            self._end(channel)

    def update(self, dt: float) -> None:
        if self._is_closed:
            return
        if self._main.is_suspended:
            for channel in self.music.tracks.values():
                channel.pause()
        else:
            self.music.update(self.volumes.master * self.volumes.music, dt)
        for channel, owner in list(self._effects.items()):
            self._update_effect(channel, owner, dt)

    def _update_effect(self, channel: Channel, owner: Scope, dt: float) -> None:
        if channel.has_ended(_TAIL):
            self._end(channel)
        elif self._main.is_suspended or not _is_heard(owner, channel):
            channel.pause()
        else:
            channel.play(self.volumes.master * self.volumes.effects, dt)

    def heard(self) -> list[Channel]:
        self.update(0.0)
        channels = (*self.music.tracks.values(), *self._effects)
        return [channel for channel in channels if channel.is_running and not channel.has_ended()]

    def _close(self) -> None:
        self._is_closed = True
        while self.music.tracks:
            self.music.tracks.popitem()[1].close()
        for channel in list(self._effects):
            self._end(channel)


def _is_heard(owner: Scope, channel: Channel) -> bool:
    """A scene that a transition has stopped is still heard, or a click would be cut short."""
    if not isinstance(owner, Entry):
        return True
    if owner.state is State.EXITING:
        return channel.is_running
    return owner.state in _HEARD and all(e.state is not State.SUSPENDED for e in owner.lineage())
