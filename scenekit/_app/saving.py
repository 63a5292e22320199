"""Runs the registered save work, one piece at a time."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable, Iterable, Sequence

from scenekit._app.errors import AppErrorPolicy, mark_survivable
from scenekit._base.errors import SceneError
from scenekit._base.pending import Outcome, Pending
from scenekit._base.registration import AppRegistration
from scenekit._base.tasks import Worker
from scenekit._stack.activity import Activity, Role, blocking, context_for
from scenekit._stack.entry import ENTERED, Entry, State
from scenekit._stack.machine import Machine
from scenekit._stack.ports import Saves
from scenekit._stack.runner import Fail, Runner
from scenekit._stack.scope import Holding, Lifetime, Scope

_serials = itertools.count()


class SaveOperation(Pending[bool]):
    """A `save()` in progress. It goes on if its awaiter is cancelled."""


class _Work(Holding):
    is_disposed = False

    def __init__(self, fn: Callable[[], object]) -> None:
        self.fn, self.serial = fn, next(_serials)

    def undo(self) -> None:
        self.is_disposed = True

    def release(self) -> None:
        pass  # A `save()` from the scene's `exit` may still be about to run it.


def register_save(fn: Callable[[], object], scope: Scope) -> AppRegistration:
    if not callable(fn):
        raise TypeError(f"register_save() needs a function, not {fn!r}. Do not call it.")
    work = _Work(fn)
    if isinstance(scope, Entry) and scope.machine is None:
        work.lifetime = Lifetime.OBJECT  # The constructor will not run again.
    return scope.hold(work)


def _work_of(scopes: Iterable[Scope]) -> dict[_Work, Scope | None]:
    """Each piece of work, with the scope that must be in play when its turn comes."""
    return {h: scope for scope in scopes for h in scope.holdings if isinstance(h, _Work)}


class Saving(Saves):
    """`scopes` gives the app's, and the scenes that have been committed and not yet released."""

    def __init__(self, errors: AppErrorPolicy, scopes: Callable[[], Iterable[Scope]]) -> None:
        self._errors, self._scopes = errors, scopes
        self._lock = asyncio.Lock()
        self._under_way: dict[Outcome[bool], Worker] = {}

    def save(self, machine: Machine) -> SaveOperation:
        machine.check_thread("save()")
        runner, caller = machine.runner, blocking(machine.runner)
        if caller and caller.role is Role.SAVE:
            raise SceneError(
                "save() was called from save work, and would wait for itself. Remove the call."
            )
        outcome: Outcome[bool] = Outcome(runner.errors.report, runner.instrument.wait)
        if machine.shutdown and caller is None:
            outcome.finish(False)
            return SaveOperation(outcome)
        asker, own = caller and caller.owner, {}
        if isinstance(asker, Entry) and asker.state in (State.ENTERING, State.EXITING):
            own = dict.fromkeys(_work_of([asker]))

        async def save() -> None:
            try:
                await self._run(lambda: self._everything() | own, runner, outcome.fail)
            except Exception as error:
                outcome.fail(error)
            finally:
                del self._under_way[outcome]
            mark_survivable(outcome.errors)
            outcome.finish(not self._errors.crashed)

        self._under_way[outcome] = Worker(save(), context_for(None), runner.hurry)
        return SaveOperation(outcome)

    async def before_leaving(self, entries: Sequence[Entry], fail: Fail) -> bool:
        if not (work := _work_of(entries)):
            return True
        return await self._run(lambda: work, entries[0].runner, fail)

    async def before_quitting(self, runner: Runner, fail: Fail) -> None:
        await self.finish()
        await self._run(self._everything, runner, fail)

    async def finish(self) -> None:
        """Wait for every `save()` so far."""
        for outcome in list(self._under_way):
            await outcome

    def _everything(self) -> dict[_Work, Scope | None]:
        return dict(sorted(_work_of(self._scopes()).items(), key=lambda item: item[0].serial))

    async def _run(
        self, due: Callable[[], dict[_Work, Scope | None]], runner: Runner, fail: Fail
    ) -> bool:
        def failed(error: BaseException) -> None:
            fail(error)
            self._errors.fail_shutdown(error)

        went_well = True
        async with self._lock:
            for work, scope in due().items():
                # A scene that has exited was saved before that.
                in_play = not isinstance(scope, Entry) or scope.state in ENTERED
                if in_play and not work.is_disposed and not self._errors.crashed:
                    activity = Activity("a save", runner, role=Role.SAVE)
                    went_well &= await runner.run(activity, work.fn, failed)
        return went_well
