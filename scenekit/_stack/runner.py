"""Runs a game's code on behalf of one stack, and decides what counts as its failure."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from scenekit._base.errors import EXITS, SceneError, add_note
from scenekit._stack.activity import Activity, blocking, current, needs_stack
from scenekit._stack.job import Job, Patience
from scenekit._stack.ports import Errors, Instrument

if TYPE_CHECKING:
    from scenekit._stack.entry import Entry

T = TypeVar("T")
Fail: TypeAlias = Callable[[BaseException], object]


class Interrupt:
    """Stops the job that is being waited for under it, now or later."""

    is_set = False
    job: Job[Any] | None = None

    def set(self) -> None:
        self.is_set = True
        if self.job:
            self.job.stop()


class Runner:
    """Those of an app's layers form a tree. `scene` is the one of `parent`'s that owns this one."""

    is_ending = False  # Whether its stack has been told to shut down.

    def __init__(
        self,
        errors: Errors,
        instrument: Instrument,
        timeout: float,
        before_step: Callable[[], None],
        parent: Runner | None = None,
        scene: Entry | None = None,
    ) -> None:
        self.errors, self.instrument, self.timeout = errors, instrument, timeout
        self.before_step = before_step
        self.waits = 0  # How often the stack has had to wait for the game.
        self.waiting_for: list[Job[Any]] = []
        self._hurried: list[asyncio.Task[None]] = []
        self.parent, self.scene = parent, scene
        self.root: Runner = parent.root if parent else self
        self.base: Runner = parent.base if parent and scene else self  # It has no owning scene.
        self._children: list[Runner] = []
        self._awaited: dict[asyncio.Future[None], Runner] = {}  # By its hooks.

    def join_tree(self) -> None:
        if self.parent:
            self.parent._children.append(self)

    def leave_tree(self) -> None:
        if self.parent:
            self.parent._children.remove(self)

    def depends_on(self, other: Runner) -> bool:
        """Whether its stack is waiting for that of `other`, or may have to in order to go on."""
        if self is other:
            return True
        awaited = [runner for future, runner in self._awaited.items() if not future.done()]
        return any(runner.depends_on(other) for runner in self._children + awaited)

    def call(self, activity: Activity, fail: Fail, fn: Callable[..., T], *args: object) -> T | None:
        """Call plain code as `activity`. An error goes to `fail`, and the result is then `None`."""
        token = current.set(activity)
        try:
            activity.begin_step()
            return fn(*args)
        except BaseException as raised:
            error = raised
        finally:
            current.reset(token)
        self.errors.report(error) if isinstance(error, EXITS) else fail(_blame(activity, error))
        return None

    async def run(
        self,
        activity: Activity,
        work: Callable[[], object],
        fail: Fail,
        interrupt: Interrupt | None = None,
    ) -> bool:
        """Call `work`, and await its result in a job if it can be. Say whether all went well."""
        self.before_step()
        activity.blocking = True
        returned = self.call(activity, fail, lambda: (work(),))
        if returned is None or not hasattr(result := returned[0], "__await__"):
            activity.blocking = False
            return returned is not None
        job = Job(activity, lambda: result, self, eager=True, stoppable=interrupt is not None)
        return await self.join(job, fail, interrupt)

    async def join(self, job: Job[Any], fail: Fail, interrupt: Interrupt | None = None) -> bool:
        """Wait for `job`, and say whether all went well."""
        if not job.over.done:
            await self.wait(job, fail, interrupt)
        if job.error is None:
            return (
                not job.stopped and not job.cancelled() and job.patience is not Patience.ABANDONED
            )
        if not isinstance(job.error, EXITS) and not self._is_late(job):
            fail(_blame(job.activity, job.error))
        return False

    async def wait(self, job: Job[Any], fail: Fail, interrupt: Interrupt | None = None) -> None:
        """Wait for `job`. Only its being too late for a shutdown goes to `fail`."""
        self.waits += 1
        self.waiting_for.append(job)
        if self.in_a_hurry:
            job.limit()
        if interrupt:
            interrupt.job = job
            if interrupt.is_set:
                job.stop()
        try:
            await job.over
        finally:
            self.waiting_for.remove(job)
        if self._is_late(job):
            late = TimeoutError(
                f"{job.activity} was still running {self.timeout} s into the shutdown, and was "
                "cancelled. Make it finish sooner, or raise shutdown_timeout."
            )
            late.__cause__ = job.error
            fail(late)

    def wait_for_stack(
        self, future: asyncio.Future[None], is_stalled: Callable[[], bool] | None = None
    ) -> Awaitable[None]:
        if (hook := blocking(self.root)) and hook.runner and not self.depends_on(hook.runner):
            hook.runner._awaited[future] = self
            future.add_done_callback(hook.runner._awaited.pop)
        return self.instrument.wait(needs_stack(future, is_stalled))

    @property
    def in_a_hurry(self) -> bool:
        if self._hurried and not all(worker.done() for worker in self._hurried):
            return True
        return self.parent is not None and self.parent.in_a_hurry

    def hurry(self, worker: asyncio.Task[None]) -> None:
        """Until `worker` ends, nothing that is waited for may take longer than the timeout."""
        self._hurried.append(worker)
        runners = [self]
        for runner in runners:
            runners += runner._children
            for job in runner.waiting_for:
                job.limit()

    def job_waits(self, job: Job[Any]) -> None:
        if (owner := job.activity.owner) and job in owner.tasks:
            owner.task_steps += 1
        elif job.activity.blocking:
            self.instrument.waiting(job.activity)

    def job_ended(self, job: Job[Any], *, was_cancelled: bool) -> None:
        if isinstance(job.error, EXITS):
            self.errors.report(job.error)
        if (owner := job.activity.owner) and job in owner.tasks:
            del owner.tasks[job]
            owner.task_steps += not (was_cancelled and job.ended_idly)
            if job.error is not None and not was_cancelled:
                self.errors.report(_blame(job.activity, job.error))

    def _is_late(self, job: Job[Any]) -> bool:
        return self.in_a_hurry and job.patience in (Patience.OVERDUE, Patience.ABANDONED)


def _blame(activity: Activity, error: BaseException) -> BaseException:
    if isinstance(error, asyncio.CancelledError):  # It would cancel whoever it was raised to.
        failure = SceneError(f"{activity} awaited a task or future that was cancelled.")
        failure.__cause__ = error
        return failure
    add_note(error, f"Raised in {activity}.")
    return error
