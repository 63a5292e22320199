"""How the result or the error of an operation reaches someone."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from scenekit._activity import Activity, current
from scenekit._eager import Eager

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack


class Outcome(Eager[bool]):
    """Like a future, but each awaiter is separate, and an error that nobody takes is reported."""

    done = False
    """Whether it is over, with its clean-up."""
    errors: tuple[BaseException, ...] = ()
    """What went wrong. Awaiting raises the first, and the others go to `on_error`."""

    _result = False
    _claimed = False
    _asker: Activity | None = None  # Unless the stack was waiting for it when it asked.
    _waiters: tuple[asyncio.Future[None], ...] = ()

    def __init__(self, stack: SceneStack) -> None:
        self._stack = stack

    def _fail(self, error: BaseException | None) -> None:
        if error is not None and all(error is not known for known in self.errors):
            self.errors += (error,)

    def _finish(self, result: bool) -> None:
        self.done, self._result = True, result
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)
        self._asker = None
        self._watch_errors()

    def _watch_errors(self) -> None:
        if self.errors and self.done and not self._waiters:
            self._stack.unclaimed.watch(self)

    def _needs_stack(self) -> bool:
        """Whether it cannot end while the stack is waiting for something else."""
        return True

    def _abandon(self) -> None:
        """An awaiter was cancelled."""

    def __await__(self) -> Generator[Any, None, bool]:
        if not self.done:
            activity = current.get()
            if activity is not None and activity.blocks is self._stack and self._needs_stack():
                if activity.retired and activity is self._asker:
                    raise asyncio.CancelledError  # It began to await late, as `wait_for` does.
                return False
            waiter = asyncio.get_running_loop().create_future()
            self._waiters += (waiter,)
            try:
                yield from self._stack.host.wait(waiter).__await__()
            except asyncio.CancelledError:
                self._awaiter_cancelled()
                raise
            finally:
                self._waiters = tuple([other for other in self._waiters if other is not waiter])
                self._watch_errors()
        if self.errors:
            self._claimed = True
            raise self.errors[0]
        return self._result

    def _awaiter_cancelled(self) -> None:
        activity = current.get()
        if activity is None or not activity.retired:
            self._abandon()


class Unclaimed:
    """Hands over the errors that no awaiter took."""

    # `create_task`, `gather` and `wait_for` begin to await a few loop turns after the call.
    GRACE_TURNS = 6

    def __init__(self, report: Callable[[BaseException], None]) -> None:
        self._report = report
        self._watched = 0

    def watch(self, outcome: Outcome) -> None:
        self._watched += 1
        asyncio.get_running_loop().call_soon(self._check, outcome, self.GRACE_TURNS)

    def _check(self, outcome: Outcome, turns: int) -> None:
        if turns and not outcome._claimed:
            asyncio.get_running_loop().call_soon(self._check, outcome, turns - 1)
            return
        self._watched -= 1
        for error in outcome.errors[outcome._claimed :]:
            self._report(error)

    async def flush(self) -> None:
        while self._watched:
            await asyncio.sleep(0)
