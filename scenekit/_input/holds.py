"""One context's actions: which are down, for each player and for everyone, and their handlers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import attrs

from scenekit._base.registration import Registry
from scenekit._input.events import InputSource
from scenekit._input.keymap import Trigger
from scenekit._time.clock import EPSILON

Handler: TypeAlias = Callable[[], object]
Slot: TypeAlias = tuple[int | None, str]
"""A player, or `None` for everyone, and an action."""


class Handling(NamedTuple):
    fn: Handler
    release: bool
    repeat: bool


@attrs.define
class _Hold:
    sources: set[InputSource]
    since: float  # The time of its press, or of its last repeat.
    has_repeated: bool = False


class Holds:
    """An action is pressed by the first of its inputs, and released by the last."""

    def __init__(self) -> None:
        self.handlers: dict[Slot, Registry[Handling]] = {}
        self.edges: dict[tuple[Slot, bool], int] = {}  # The frame of each last press and release.
        self._holds: dict[Slot, _Hold] = {}

    def press(self, slot: Slot, source: InputSource, now: float) -> bool:
        """Say whether it is the first."""
        if hold := self._holds.get(slot):
            hold.sources.add(source)
        else:
            self._holds[slot] = _Hold({source}, now)
        return hold is None

    def release(self, source: InputSource) -> list[Slot]:
        """The actions whose last input it was."""
        for hold in self._holds.values():
            hold.sources.discard(source)
        ended = [slot for slot, hold in self._holds.items() if not hold.sources]
        for slot in ended:
            del self._holds[slot]
        return ended

    def repeats(self, now: float, delay: float, interval: float) -> Iterator[Handler]:
        """The handlers that are due. A slow frame makes one call, and not a burst."""
        for slot, hold in list(self._holds.items()):
            due = hold.since + (interval if hold.has_repeated else delay)
            if now >= due - EPSILON:
                hold.since, hold.has_repeated = max(due, now - interval), True
                for handling in self.handlers.get(slot, ()):
                    if handling.repeat and slot in self._holds:
                        yield handling.fn


def slots_of(triggers: Iterable[Trigger]) -> Iterable[Slot]:
    return dict.fromkeys([(who, t.action) for t in triggers for who in (t.player, None)])


def check_edge(*, release: bool, repeat: bool) -> None:
    if release and repeat:
        raise ValueError("A release cannot repeat. Pass either release=True or repeat=True.")
