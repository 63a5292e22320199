"""Which scenes have used which slots, so that none plays on from an old copy or saves over a new.

It follows every store, since a game may have its own. A topic is whatever a call depends on: a
slot's file, the list of slots, or a slot's staying open.
"""

from __future__ import annotations

import weakref
from collections.abc import Hashable
from concurrent.futures import Future
from typing import Any

from scenekit._saves.jobs import drain
from scenekit._stack.activity import Role, current
from scenekit._stack.entry import Entry, State
from scenekit._stack.operation import Operation, Phase
from scenekit._stack.scope import Reading


class _Reading(Reading):
    """What one `load` has used."""

    def __init__(self) -> None:
        self.topics: set[Hashable] = set()
        self.has_changed = False
        _readings.add(self)

    async def is_stale(self) -> bool:
        if any(map(may_change, tuple(self.topics))):
            await drain()
        return self.has_changed


_readings: weakref.WeakSet[_Reading] = weakref.WeakSet()
_changes: weakref.WeakValueDictionary[Hashable, Future[Any]] = weakref.WeakValueDictionary()
_by_arrivals: weakref.WeakKeyDictionary[Operation, set[Hashable]] = weakref.WeakKeyDictionary()


class Caller:
    """Made on the game's thread as a call begins. Its methods run in that call's turn."""

    _reading: _Reading | None = None
    _is_leaving = _is_arriving = False

    def __init__(self) -> None:
        activity = current.get()
        self.is_automatic = activity is not None and activity.role is Role.SAVE
        owner = activity and (activity.saves_for or activity.owner)
        self.entry = entry = owner if isinstance(owner, Entry) and owner.is_in_use else None
        if entry and entry.state is State.LOADING:
            self._reading = next((h for h in entry.holdings if isinstance(h, _Reading)), None)
            if self._reading is None:
                entry.hold(reading := _Reading())
                self._reading = reading
        self._readings = tuple(_readings)  # One that is made later also reads later.
        operation = entry and entry.machine and entry.machine.running
        if entry and operation and operation.plan and operation.phase is not Phase.CANCELLED:
            self._written = _by_arrivals.setdefault(operation, set())
            self._is_leaving = entry in operation.plan.remove
            self._is_arriving = any(scene is entry.scene for scene in operation.plan.add)

    def uses(self, topic: Hashable) -> None:
        if self._reading:
            self._reading.topics.add(topic)

    def is_superseded(self, topic: Hashable) -> bool:
        """Whether it is a leaving scene, and the scene that replaces it has written `topic`."""
        return self._is_leaving and topic in self._written

    def wrote(self, topic: Hashable) -> None:
        self.uses(topic)  # If another write undoes this one, the load must make it again.
        if self._is_arriving:
            self._written.add(topic)

    def changed(self, *topics: Hashable) -> None:
        for reading in self._readings:
            if reading is not self._reading and not reading.topics.isdisjoint(topics):
                reading.has_changed = True


def expect(job: Future[Any], *topics: Hashable) -> None:
    """`job` may change `topics`, so whether a load is stale is not known until it is over."""
    for topic in topics:
        _changes[topic] = job


def may_change(topic: Hashable) -> bool:
    job = _changes.get(topic)
    return job is not None and not job.done()
