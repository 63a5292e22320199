"""When an app saves: the registered work, one piece at a time, and the open slots."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable, Container, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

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

if TYPE_CHECKING:
    from scenekit._saves.clerk import Clerk

AUTOSAVE_SECONDS = 10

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


Due: TypeAlias = dict[_Work, Scope]


def _work_of(scopes: Iterable[Scope]) -> Due:
    return {h: scope for scope in scopes for h in scope.holdings if isinstance(h, _Work)}


class Saving(Saves):
    """`scopes` gives the app's, and then the scenes that have not been released, bottom first."""

    clerk: Clerk | None = None  # That of `app.saves`, once the game has used it.
    _unsaved_for = 0.0

    def __init__(self, errors: AppErrorPolicy, scopes: Callable[[], Iterable[Scope]]) -> None:
        self._errors, self._scopes = errors, scopes
        self._lock = asyncio.Lock()
        self._under_way: dict[Outcome[bool], Worker] = {}

    # Open slots. Nothing waits for these saves, since the value stays in memory if one fails.

    def save_open_slots(self, *, after_leaving: bool = False) -> None:
        if self.clerk and not self._errors.crashed:
            for save in self.clerk.savers(after_leaving=after_leaving):
                save()

    def around_leaving(self, *, have_left: bool) -> None:
        self.save_open_slots(after_leaving=have_left)

    def after_leaving_layer(self) -> None:
        self.save_open_slots()

    def pass_time(self, dt: float) -> None:
        self._unsaved_for += dt if dt > 0 else 0
        if self._unsaved_for > AUTOSAVE_SECONDS - 1e-6 and self.clerk and not self.clerk.is_busy:
            self._unsaved_for = 0
            self.save_open_slots()

    # Registered work.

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
        asker = caller and caller.owner
        is_between = isinstance(asker, Entry) and asker.state in (State.ENTERING, State.EXITING)
        own = _work_of([asker]) if asker and is_between else {}

        async def save() -> None:
            try:
                await self._run(lambda: self._everything() | own, runner, outcome.fail, own)
                await self._run(self._open_slots, runner, outcome.fail)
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
        self.save_open_slots()

    async def finish(self) -> None:
        """Wait for every `save()` so far."""
        for outcome in list(self._under_way):
            await outcome

    def _everything(self) -> Due:
        """The app's own work keeps its turn. The scenes share the other turns, bottom first."""
        due = _work_of(self._scopes())
        of_scenes = (work for work, scope in due.items() if isinstance(scope, Entry))
        turns = sorted(due, key=lambda work: work.serial)
        order = (next(of_scenes) if isinstance(due[work], Entry) else work for work in turns)
        return {work: due[work] for work in order}

    def _open_slots(self) -> Due:
        app = next(iter(self._scopes()))
        return {_Work(save): app for save in (self.clerk.savers() if self.clerk else ())}

    async def _run(
        self, due: Callable[[], Due], runner: Runner, fail: Fail, own: Container[_Work] = ()
    ) -> bool:
        """`own` is the work of the scene that asked, which is entering or exiting."""

        def failed(error: BaseException) -> None:
            fail(error)
            self._errors.fail_shutdown(error)

        went_well = True
        async with self._lock:
            for work, scope in due().items():
                # A scene that has exited was saved before that.
                in_play = not isinstance(scope, Entry) or scope.state in ENTERED or work in own
                if in_play and not work.is_disposed and not self._errors.crashed:
                    activity = Activity("a save", runner, role=Role.SAVE)
                    activity.saves_for = scope
                    went_well &= await runner.run(activity, work.fn, failed)
        return went_well
