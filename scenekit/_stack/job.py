"""The task that one hook, or any other piece of a game's async code, has to itself."""

from __future__ import annotations

import asyncio
import enum
import types
from collections.abc import Awaitable, Callable, Generator
from time import perf_counter
from typing import Any, Protocol, TypeVar

import anyio

from scenekit._base.errors import exit_in, log
from scenekit._base.pending import Outcome
from scenekit._base.tasks import EagerTask, abandon, frames_in, may_have_caught
from scenekit._stack.activity import Activity, blocking, context_for

T = TypeVar("T")

# Fifteen missed frames. A game's first label or shader can take a third of that.
SLOW_SECONDS = 0.25
_STOP = "scenekit is stopping it"


class Supervisor(Protocol):
    timeout: float

    def before_step(self) -> None: ...

    def job_waits(self, job: Job[Any]) -> None: ...

    def job_ended(self, job: Job[Any], *, was_cancelled: bool) -> None: ...


class Patience(enum.Enum):
    """How long a job may still take. Each step down comes one timeout after the last."""

    UNLIMITED = enum.auto()
    LIMITED = enum.auto()
    OVERDUE = enum.auto()  # It has been cancelled, through any shield.
    ABANDONED = enum.auto()


class Job(EagerTask[T]):
    """Nothing that the game does to this task reaches the stack, which only waits for `over`.

    An eager job starts inside the call, so that no frame comes between hooks that do not wait.
    """

    patience = Patience.UNLIMITED
    stopped = False
    outlives_awaiters = False
    error: BaseException | None = None
    """What the code raised. A cancellation counts only if `stop` did not cause it."""
    ended_idly = True
    """Whether it was cancelled in a wait, and ran no more of the game's code."""
    _awaited: object = None
    _waits_for_tasks = False
    _scopes: tuple[anyio.CancelScope, anyio.CancelScope] | None = None
    _timer: asyncio.TimerHandle | None = None

    def __init__(
        self,
        activity: Activity,
        work: Callable[[], Awaitable[T]],
        supervisor: Supervisor,
        *,
        eager: bool = False,
        stoppable: bool = True,
    ) -> None:
        self.activity, self._supervisor, self._stoppable = activity, supervisor, stoppable
        self.over: Outcome[None] = Outcome()
        self._variables = context_for(activity)
        super().__init__(self._main(work), self._variables, eager=eager)
        if not self.over.done:
            self.set_name(activity)
            # If it is cancelled before it begins, `_main` never runs.
            self.add_done_callback(lambda _: self._end(None))

    def stop(self) -> None:
        """Cancel it once, so that a `finally` block may wait. An anyio shield holds that off."""
        if self.stopped or self.over.done:
            return
        self.stopped = True
        if self._scopes is None:
            super().cancel()  # It has not begun, and now never will.
            return
        self.limit()
        self._scopes[0].cancel(_STOP)
        if (wait := self.activity.stack_wait) and not wait.done() and not self._scopes[1].shield:
            self.cancel(_STOP)

    def limit(self) -> None:
        """Give it one timeout to end. It is then cancelled, and after another one abandoned."""
        if self.patience is Patience.UNLIMITED:
            self.patience = Patience.LIMITED
            self.get_loop().call_soon(self._start_timer, context=self._variables)

    def cancel(self, msg: object = None) -> bool:
        if not self.get_loop().is_running() and not self.over.done:
            # `asyncio.run` is ending, which is no reason to cut a save short.
            self.get_loop().call_soon(self.stop if self._stoppable else self.limit)
            return False
        if self.stopped and self._scopes and str(msg).endswith(_STOP):
            # This is the outer scope, which would go on to cancel every later `await` as well.
            self._scopes[1].shield, msg = True, None
        return super().cancel(msg)

    def __await__(self) -> Generator[Any, None, T]:
        runner = self.activity.runner
        if not self.over.done and blocking(runner and runner.root):
            self.activity.blocking = True  # The stack waits for whatever a hook waits for.
        if self.outlives_awaiters and not self.done():
            return asyncio.shield(self).__await__()
        return super().__await__()

    def frames(self) -> list[types.FrameType]:
        """Those of the code that is waiting, outermost first."""
        return frames_in(self._awaited)

    def place(self) -> str | None:
        """The innermost line of the game's own that it is waiting at."""
        for frame in reversed(self.frames()):
            module = frame.f_globals.get("__name__", "")
            if not module.startswith(("asyncio.", "anyio.", "scenekit.")):
                return f"{frame.f_code.co_filename}:{frame.f_lineno}"
        return None

    async def _main(self, work: Callable[[], Awaitable[T]]) -> T:
        try:
            if self._stoppable:
                with anyio.CancelScope() as outer, anyio.CancelScope() as inner:
                    self._scopes = outer, inner
                    result = await self._drive(work)
                if outer.cancelled_caught:  # It came from a child of the game's anyio task group.
                    raise asyncio.CancelledError
            else:
                result = await self._drive(work)
        except asyncio.CancelledError as cancelled:
            self.ended_idly = not self._waits_for_tasks and not may_have_caught(cancelled)
            self._end(None if self.stopped else cancelled)
            raise
        except BaseException as error:
            if exit := exit_in(error):  # asyncio would stop its loop before anything is saved.
                self._end(exit)
                raise asyncio.CancelledError from None
            self.add_done_callback(Job.exception)  # The supervisor reports it, and not asyncio.
            self._end(error, was_cancelled=False)
            raise
        self._end(None, was_cancelled=False)
        return result

    @types.coroutine
    def _drive(self, work: Callable[[], Awaitable[T]]) -> Generator[Any, None, T]:
        """`await work()`, but with control at each point where it waits."""
        self._supervisor.before_step()
        self.activity.begin_step()
        self._awaited = awaited = work()
        steps = (
            awaited.__await__() if hasattr(awaited, "__await__") else _await(awaited).__await__()
        )
        thrown: BaseException | None = None
        while True:
            began = perf_counter()
            try:
                future = steps.send(None) if thrown is None else steps.throw(thrown)
            except StopIteration as returned:
                result: T = returned.value
                return result
            finally:
                if (spent := perf_counter() - began) > SLOW_SECONDS and self.activity.blocking:
                    log.warning(
                        "%s blocked every frame and task for %.1f s. "
                        "Move slow work to a thread with asyncio.to_thread().",
                        str(self.activity),  # A record that is kept must not keep the scene.
                        spent,
                    )
            if self.stopped and self._scopes and self._was_lost_in_wait_for(thrown):
                self._scopes[1].shield = False
            self._waits_for_tasks = future is not None and type(future) is not asyncio.Future
            self._supervisor.job_waits(self)
            try:
                yield future
                if self.stopped and self._scopes and not self._scopes[1].shield:
                    yield  # anyio passes over a task that is about to wake, until its next turn.
                thrown = None
            except BaseException as error:
                thrown = error
            if self.patience is Patience.ABANDONED:
                abandon(awaited)
                raise asyncio.CancelledError
            self._supervisor.before_step()
            self.activity.begin_step()

    def _was_lost_in_wait_for(self, thrown: BaseException | None) -> bool:
        """Python 3.11's `wait_for` drops a cancellation that comes together with its result."""
        if not isinstance(thrown, asyncio.CancelledError) or thrown.__traceback__ is None:
            return False
        catcher = thrown.__traceback__.tb_frame
        is_wait_for = catcher.f_code is asyncio.wait_for.__code__
        return is_wait_for and catcher not in self.frames()

    def _start_timer(self) -> None:
        if not self.over.done:
            self._timer = self.get_loop().call_later(self._supervisor.timeout, self._expire)

    def _expire(self) -> None:
        super().cancel()
        if self.patience is Patience.LIMITED:
            self.patience = Patience.OVERDUE
            log.warning(
                "%s is still running %s s after it was due to end, so it is being cancelled%s. "
                "It must let asyncio.CancelledError through, and finish soon afterwards.",
                *(self.activity, self._supervisor.timeout, " again" * self.stopped),
            )
            self._start_timer()
        else:
            self.patience = Patience.ABANDONED
            log.warning("%s ignores its cancellation, and has been abandoned.", self.activity)
            self._end(None)

    def _end(self, error: BaseException | None, *, was_cancelled: bool = True) -> None:
        if not self.over.done:
            self.error, self.activity.blocking = error, False
            if self._timer:
                self._timer.cancel()
            self.over.finish(None)
            self._supervisor.job_ended(self, was_cancelled=was_cancelled)


async def _await(awaited: Awaitable[T]) -> T:
    """For an old-style coroutine, and for Python's own error about what cannot be awaited."""
    return await awaited
