"""Runs the registered save work, one piece at a time."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from scenekit._activity import Activity, blocking
from scenekit._app.errors import mark_survivable
from scenekit._errors import SceneError
from scenekit._registration import AppRegistration, Registry
from scenekit._stack.outcome import Outcome
from scenekit._stack.runner import Runner
from scenekit._stack.stack import SceneStack
from scenekit._stack.visit import Status, Tie, Visit


class SaveOperation(Outcome):
    """A `save()` in progress. It goes on if its awaiter is cancelled."""

    def _needs_stack(self) -> bool:
        return False


class _Work(Tie):
    def __init__(
        self, fn: Callable[[], Any], visit: Visit | None, everything: Registry[_Work]
    ) -> None:
        self.fn, self.visit = fn, visit
        self.registration = everything.add(self)

    def undo(self) -> None:
        self.registration.dispose()


class Saving:
    def __init__(self, stack: SceneStack) -> None:
        self._stack = stack
        self._everything: Registry[_Work] = Registry()
        self._lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def register(self, fn: Callable[[], object], visit: Visit | None) -> AppRegistration:
        if not callable(fn):
            raise TypeError(f"register_save() needs a function, not {fn!r}. Do not call it.")
        work = _Work(fn, visit, self._everything)
        return work.registration if visit is None else visit.tie(work)

    def save(self) -> SaveOperation:
        stack = self._stack
        loop = stack.queue.check_thread("save()")
        if (caller := blocking(stack)) and caller.what == "a save":
            raise SceneError(
                "save() was called from save work, and would wait for itself. Remove the call."
            )
        operation = SaveOperation(stack)
        if stack.queue.shutdown:
            operation._finish(False)
        else:
            task = loop.create_task(self._save(operation), name="scenekit save")
            self._tasks.add(task)
            task.add_done_callback(functools.partial(self._saved, operation))
        return operation

    async def _save(self, operation: SaveOperation) -> None:
        runner = Runner()
        async with self._lock:
            for work in self._everything:
                if self._is_due(work):
                    operation._fail(
                        await runner.run(Activity("a save", None, self._stack), work.fn)
                    )

    def _saved(self, operation: SaveOperation, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        mark_survivable(operation.errors)
        operation._finish(not task.cancelled() and not self._stack.host.crashed)

    def before_leaving(self, visits: Sequence[Visit]) -> list[Callable[[], object]]:
        return [
            functools.partial(self._run, tie)
            for visit in visits
            for tie in visit.ties
            if isinstance(tie, _Work)
        ]

    def before_quitting(self) -> Iterator[Callable[[], object]]:
        if self._tasks:
            yield self._finish_saves
        for work in self._everything:
            yield functools.partial(self._run, work)

    async def _finish_saves(self) -> None:
        try:
            await asyncio.wait(self._tasks)
        finally:
            for task in self._tasks:  # Only after the shutdown timeout.
                task.cancel()

    async def _run(self, work: _Work) -> None:
        async with self._lock:
            if self._is_due(work) and hasattr(result := work.fn(), "__await__"):
                await result

    def _is_due(self, work: _Work) -> bool:
        if self._stack.host.crashed:
            return False
        # A scene that was never committed has no progress, and one that has exited was saved.
        visit = work.visit
        return visit is None or (visit.status in (Status.AWAKE, Status.SUSPENDED))
