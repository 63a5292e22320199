"""A request that a stack has accepted, and the handle that its caller gets."""

from __future__ import annotations

import asyncio
import enum
import itertools
from collections.abc import Awaitable, Callable, Generator
from typing import Any, Protocol

from scenekit._base.pending import Outcome, Pending
from scenekit._stack.activity import Activity, blocking, current
from scenekit._stack.entry import Entry
from scenekit._stack.request import Kind, Plan, Request
from scenekit._stack.runner import Interrupt, Runner
from scenekit._stack.scene import Scene

_serials = itertools.count()


class Phase(enum.Enum):
    """docs/architecture.md has the diagram."""

    HELD = enum.auto()  # Until the scene that asked for it is on top.
    QUEUED = enum.auto()
    PREPARING = enum.auto()
    COMMITTED = enum.auto()
    REVEALING = enum.auto()
    FINISHING = enum.auto()
    CANCELLED = enum.auto()
    REFUSED = enum.auto()


UNDECIDED = (Phase.HELD, Phase.QUEUED, Phase.PREPARING)
IN_EFFECT = (Phase.COMMITTED, Phase.REVEALING, Phase.FINISHING)


class Cover:
    """What the `covered` blocks behind one transition share with its operation."""

    def __init__(self, runner: Runner) -> None:
        self.holders: list[Activity | None] = []
        self.hidden: Outcome[None] = Outcome(wait=runner.wait_for_stack)  # Or never will be.
        self.news: Outcome[None] = Outcome()  # Has its operation look at things again.

    @property
    def is_stalled(self) -> bool:
        return any(holder and holder.is_stuck for holder in self.holders)


class Stack(Protocol):
    """What an operation needs of its machine."""

    runner: Runner

    def cancel(self, operation: Operation) -> None: ...

    def wait_for(self, future: asyncio.Future[None]) -> Awaitable[None]: ...

    def waits_for_caller(self, operation: Operation) -> bool: ...


class Operation(Outcome[bool]):
    phase = Phase.QUEUED
    plan: Plan | None = None  # From when it begins.
    asker: Activity | None = None  # Unless the stack was waiting for it when it asked.
    source: Entry | None = None  # The scene that asked for it.
    is_redirect = False  # Whether that scene was still arriving.
    plays_on = False  # Whether the scenes run, although it has not committed yet.
    on_commit: Callable[[], object] | None = None

    def __init__(self, request: Request, stack: Stack) -> None:
        runner = stack.runner
        super().__init__(runner.errors.report, stack.wait_for)
        self.request, self.runner, self.stack = request, runner, stack
        self.serial = next(_serials)
        self.hurry = Interrupt()  # Cuts its `load`, `enter` and transition short.
        self.cover = Cover(runner) if request.kind == "cover" else None

    def __str__(self) -> str:
        return str(self.request)

    @property
    def committed(self) -> bool:
        return self.phase in IN_EFFECT

    @property
    def is_undecided(self) -> bool:
        return self.phase in UNDECIDED

    def cancel(self) -> None:
        if not self.done and self.request.kind not in ("shutdown", "leave"):
            self.stack.cancel(self)

    def finish(self, result: bool) -> None:
        super().finish(result)
        if self.cover and not self.cover.hidden.done:
            self.claimed = bool(self.cover.holders)  # They raise its error in place of their block.
            self.cover.hidden.finish(None)


class SceneOperation(Pending[bool]):
    """A change that the stack has accepted. It happens whether or not it is awaited.

    Awaiting gives `True` if the change was committed and `False` if it was not, once the
    operation and its clean-up are over. Cancelling an awaiter cancels the operation.
    """

    _outcome: Operation

    def __repr__(self) -> str:
        return str(self._outcome)

    @property
    def kind(self) -> Kind:
        """The call that made it: `push`, `pop`, `replace`, `start` and so on."""
        return self._outcome.request.kind

    @property
    def committed(self) -> bool:
        """Whether the change has taken effect."""
        return self._outcome.committed

    @property
    def removed(self) -> tuple[Scene, ...]:
        """The scenes that it took off, top first."""
        plan = self._outcome.plan
        return tuple([entry.scene for entry in plan.remove]) if plan and self.committed else ()

    @property
    def from_scene(self) -> Scene | None:
        """The top scene when the operation began."""
        return plan.from_scene if (plan := self._outcome.plan) else None

    @property
    def to_scene(self) -> Scene | None:
        """The scene that it leads to. Known once it has begun."""
        return plan.to_scene if (plan := self._outcome.plan) else None

    def cancel(self) -> None:
        """Before the commit, go back. After it, cut the reveal short. A shutdown goes on."""
        self._outcome.cancel()

    def __await__(self) -> Generator[Any, None, bool]:
        operation = self._outcome
        if operation.phase is Phase.REFUSED:
            yield  # Or a loop that asks until it is answered would starve the shutdown.
        elif not operation.done and (activity := blocking(operation.runner)):
            if activity.retired:
                yield  # For the same reason.
                if activity is operation.asker:
                    raise asyncio.CancelledError  # It began to await late, as `wait_for` does.
            return False
        elif not operation.done and operation.stack.waits_for_caller(operation):
            return False
        return (yield from super().__await__())

    def _awaiter_cancelled(self) -> None:
        activity = current.get()
        if activity is None or not activity.retired:
            self.cancel()
