"""Which music plays, and how loudly.

It is worked out on each frame from the scenes that are on the stack. So a navigation that is
cancelled, or that goes back, has nothing to undo.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scenekit._audio.channel import Channel, key_of
from scenekit._audio.volumes import Fader
from scenekit._backend.ports import Backend
from scenekit._stack.entry import ENTERED, Entry
from scenekit._stack.machine import Machine
from scenekit._stack.mount import Mount
from scenekit._stack.scope import Cleanup, Holding, Lifetime, Release, Scope


class Wish(NamedTuple):
    track: Any  # None wishes for silence.
    fade: float
    volume: float = 1.0
    loop: bool = True

    @property
    def key(self) -> object:
        """The same for two wishes that one playing of a track can serve."""
        return None if self.track is None else (key_of(self.track), self.loop)


class Duck(Holding):
    def __init__(
        self, ducks: dict[Scope, list[Duck]], owner: Scope, to: float, fade: float
    ) -> None:
        self._ducks, self._owner, self.to, self.fade = ducks, owner, to, fade
        ducks.setdefault(owner, []).append(self)

    def undo(self) -> None:
        own = self._ducks[self._owner]
        own.pop() if own[-1] is self else own.remove(self)
        if not own:
            del self._ducks[self._owner]


class Music:
    def __init__(self, backend: Backend, main: Machine, app: Scope) -> None:
        self._backend, self._main, self._app = backend, main, app
        self.tracks: dict[object, Channel] = {}  # Playing, fading or waiting for their turn.
        self.ducks: dict[Scope, list[Duck]] = {}
        self._wishes: dict[Scope, Wish] = {}
        self._wish = Wish(None, 0.0)
        self._deciders: tuple[Entry, ...] = ()  # The scene of that wish, and those that own it.
        self._ducking, self._duck_fade = Fader(1.0), 0.0

    def wish(self, owner: Scope, wish: Wish) -> None:
        if owner not in self._wishes:
            forget = Cleanup(lambda: self._wishes.pop(owner), Release.REGISTRATIONS, Lifetime.STAY)
            owner.hold(forget)
        self._wishes[owner] = wish

    def carry_on(self, entry: Entry) -> None:
        """Give an entering scene the wish of those that it replaces, unless it has its own."""
        running = entry.machine and entry.machine.running
        replaced = running.plan.remove if running and running.plan else ()
        for other in _from_the_top(replaced):
            if other in self._wishes and entry not in self._wishes:
                self.wish(entry, self._wishes[other])

    def update(self, bus: float, dt: float) -> None:
        if self._wishes or self.tracks or self._deciders:
            self._follow_wishes()
        if self.ducks or self._ducking.level != 1 or self._ducking.goal != 1:
            self._follow_ducks(dt)
        for key, track in list(self.tracks.items()):
            if not track.fader.is_out:
                track.play(bus * self._ducking.level, dt)
            if track.fader.is_out:
                track.pause() if self._is_wanted_later(key) else self.tracks.pop(key).close()

    def _follow_wishes(self) -> None:
        wish = self._wish = self._deciding_wish()
        if (wanted := wish.key) and wanted not in self.tracks:
            self.tracks[wanted] = Channel(self._backend, wish.track, loop=wish.loop, level=0.0)
        for key, channel in self.tracks.items():
            channel.fader.go_to(wish.volume if key == wanted else 0.0, wish.fade)

    def _deciding_wish(self) -> Wish:
        for entry in _from_the_top(self._main.entries, self._main.mounts):
            if entry.state not in ENTERED and entry in self._deciders:
                return self._wish  # It is half way through a change, which may yet go either way.
            if entry in self._wishes:
                self._deciders = tuple(entry.lineage())
                return self._wishes[entry]
        self._deciders = ()
        return self._wishes.get(self._app) or Wish(None, self._wish.fade)

    def _is_wanted_later(self, key: object) -> bool:
        return any(w.key == key and _is_on_stack(owner) for owner, w in self._wishes.items())

    def _follow_ducks(self, dt: float) -> None:
        newest = (own[-1] for owner, own in self.ducks.items() if _is_on_stack(owner))
        lowest = min(newest, key=lambda duck: duck.to, default=None)
        self._duck_fade = lowest.fade if lowest else self._duck_fade
        self._ducking.go_to(lowest.to if lowest else 1.0, self._duck_fade)
        self._ducking.advance(dt)


def _is_on_stack(owner: Scope) -> bool:
    return not isinstance(owner, Entry) or all(e.depth is not None for e in owner.lineage())


def _from_the_top(entries: Sequence[Entry], above: Sequence[Mount] = ()) -> Iterator[Entry]:
    for mount in reversed(above):
        yield from _from_the_top(mount.machine.entries)
    for entry in reversed(entries):
        if entry.mounts:
            yield from _from_the_top((), entry.mounts)
        yield entry
