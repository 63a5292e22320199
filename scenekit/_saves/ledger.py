"""Which scenes have used which slots, so that none plays on from an old copy or saves over a new.

It follows every store, since a game may have its own. A topic is whatever a call depends on: a
slot's file, the list of slots, or a slot's staying open.
"""

from __future__ import annotations

import weakref
from collections.abc import Hashable
from concurrent.futures import Future
from typing import Any, NamedTuple

from scenekit._saves.jobs import drain
from scenekit._stack.activity import Role, current
from scenekit._stack.entry import ENTERED, Entry, State, last_entry
from scenekit._stack.mount import family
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


class _Handover(NamedTuple):
    """What has been written during one navigation."""

    by_arrivals: set[Hashable]
    by_leavers: dict[Hashable, object]


_readings: weakref.WeakSet[_Reading] = weakref.WeakSet()
_changes: weakref.WeakValueDictionary[Hashable, Future[Any]] = weakref.WeakValueDictionary()
_handovers: weakref.WeakKeyDictionary[Operation, _Handover] = weakref.WeakKeyDictionary()


def _reading_of(entry: Entry | None) -> _Reading | None:
    holdings = entry.holdings if entry else ()
    return next((holding for holding in holdings if isinstance(holding, _Reading)), None)


class Caller:
    """Made on the game's thread as a call begins. Its methods run in that call's turn."""

    _reading: _Reading | None = None
    _is_leaving = _is_arriving = _have_entered = False
    _of_arrivals: tuple[_Reading, ...] = ()

    def __init__(self) -> None:
        activity = current.get()
        self.is_automatic = activity is not None and activity.role is Role.SAVE
        owner = activity and (activity.saves_for or activity.owner)
        self.entry = entry = owner if isinstance(owner, Entry) and owner.is_in_use else None
        if entry and entry.state is State.LOADING:
            if _reading_of(entry) is None:
                entry.hold(_Reading())
            self._reading = _reading_of(entry)
        self._readings = tuple(_readings)  # One that is made later also reads later.
        for each in entry.lineage() if entry else ():  # A layer's scenes go with their owner.
            operation = each.machine and each.machine.running
            if operation and operation.plan and operation.phase is not Phase.CANCELLED:
                arrivals = list(filter(None, map(last_entry, operation.plan.add)))
                if each in arrivals or each in operation.plan.remove:
                    self._handover = _handovers.setdefault(operation, _Handover(set(), {}))
                    self._is_leaving, self._is_arriving = each not in arrivals, each in arrivals
                    self._have_entered = any(other.state in ENTERED for other in arrivals)
                    self._of_arrivals = tuple(filter(None, map(_reading_of, family(arrivals))))

    def uses(self, topic: Hashable) -> None:
        if self._reading:
            self._reading.topics.add(topic)

    def is_handing_over(self, topic: Hashable) -> bool:
        """Whether it is a leaving scene, and the scene that replaces it uses `topic`."""
        return self._is_leaving and any(topic in each.topics for each in self._of_arrivals)

    def is_superseded(self, topic: Hashable, content: object) -> bool:
        """Whether it is a leaving scene whose write would only undo one by its successor.

        Something new may go ahead while the successor is loading, since that load then runs again.
        """
        if not self._is_leaving or topic not in self._handover.by_arrivals:
            return False
        return self._have_entered or self._handover.by_leavers.get(topic) == content

    def wrote(self, topic: Hashable, content: object = None) -> None:
        self.uses(topic)  # If another write undoes this one, the load must make it again.
        if self._is_arriving:
            self._handover.by_arrivals.add(topic)
        elif self._is_leaving:
            self._handover.by_leavers[topic] = content

    def changed(self, *topics: Hashable) -> None:
        # The loads of one list have run in order, and would only spoil each other again.
        spared = self._of_arrivals if self._is_arriving and self._reading else (self._reading,)
        for reading in self._readings:
            if reading not in spared and not reading.topics.isdisjoint(topics):
                reading.has_changed = True


def expect(job: Future[Any], *topics: Hashable) -> None:
    """`job` may change `topics`, so whether a load is stale is not known until it is over."""
    for topic in topics:
        _changes[topic] = job


def may_change(topic: Hashable) -> bool:
    job = _changes.get(topic)
    return job is not None and not job.done()
