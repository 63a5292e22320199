"""A stack that is kept in step with a scene of another stack, or with the whole of that stack."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from scenekit._stack.entry import Entry, State
from scenekit._stack.runner import Fail
from scenekit._stack.scope import Holding, Readiness

if TYPE_CHECKING:
    from scenekit._stack.machine import Machine

Steps: TypeAlias = list[tuple[Entry, int]]
"""Scenes, with how far their tasks had got. While it stays the same, a save of them is current."""


_serials = itertools.count()


class Base(Protocol):
    """What stacks are mounted on: an entry, or the roster of the main stack."""

    mounts: tuple[Mount, ...]


class Mount(Holding):
    """Its scenes rest before its base does, and wake after it. Releasing it shuts them down."""

    def __init__(self, machine: Machine, base: Base, *, is_early: bool = False) -> None:
        """One that `load` or `enter` makes is beneath the others, after going back as well."""
        self.machine, self._base = machine, base
        self.rank = 1 if is_early else 2, next(_serials)
        base.mounts = tuple(sorted((*base.mounts, self), key=lambda mount: mount.rank))
        machine.runner.join_tree()

    def follow(self, readiness: Readiness) -> None:
        self.machine.limit_readiness(readiness)

    async def lead(self, state: State, fail: Fail) -> bool:
        """Bring the scenes to their base's new state, and say whether all went well.

        A pause does not wait for a navigation in flight, which might be a long load.
        """
        machine = self.machine
        operation = machine.limit_state(state)
        machine.hasten()
        if operation is None:
            return True
        if operation.done or operation is machine.running or state is State.EXITED:
            return await machine.see_through(operation, fail)
        return True

    async def release(self) -> None:
        machine, errors = self.machine, list[BaseException]()
        await machine.see_through(machine.shut_down(), errors.append)
        for other in errors[1:]:
            machine.runner.errors.report(other)
        if errors:
            raise errors[0]

    def remove(self) -> None:
        """For when its stack has shut down."""
        self._base.mounts = tuple([mount for mount in self._base.mounts if mount is not self])
        self.machine.runner.leave_tree()


async def lead(mounts: Sequence[Mount], state: State, fail: Fail) -> bool:
    """The lowest wakes first, and rests last."""
    in_order = mounts if state is State.AWAKE else mounts[::-1]
    return all([await mount.lead(state, fail) for mount in in_order])


def family(entries: Iterable[Entry]) -> list[Entry]:
    """Each scene, followed by the scenes that are mounted on it."""
    found = []
    for entry in entries:
        found.append(entry)
        if entry.mounts:
            found += mounted(entry.mounts)
    return found


def mounted(mounts: Iterable[Mount]) -> list[Entry]:
    return family(entry for mount in mounts for entry in mount.machine.with_leaving)


def machines_on(machine: Machine) -> Iterator[Machine]:
    """Those that are mounted on it or on its scenes, at any depth."""
    for mount in (*(m for entry in machine.in_use for m in entry.mounts), *machine.mounts):
        yield mount.machine
        yield from machines_on(mount.machine)


def steps_of(entries: Sequence[Entry]) -> Steps:
    return [(entry, entry.task_steps) for entry in family(entries)]


def note_saved(mounts: Iterable[Mount]) -> None:
    """Their scenes are being saved with their base, and need not be again as they leave."""
    for mount in mounts:
        mount.machine.note_saved()
        for entry in mount.machine.entries:
            note_saved(entry.mounts)
