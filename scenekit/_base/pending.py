"""Work that starts at the call, and may be awaited or left alone.

Whoever does the work keeps its `Outcome`. The caller is given a `Pending`, which can only watch.
"""

from __future__ import annotations

import asyncio
import types
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, Generic, TypeAlias, TypeVar

T = TypeVar("T")
Report: TypeAlias = Callable[[BaseException], object]
Wait: TypeAlias = Callable[[asyncio.Future[None]], Awaitable[None]]

# `create_task`, `gather` and `wait_for` begin to await a few loop turns after the call.
GRACE_TURNS = 6


class Outcome(Generic[T]):
    """Like a future, but each awaiter is separate, and an error that none takes is reported."""

    done = False
    errors: tuple[BaseException, ...] = ()
    claimed = False  # Whether an awaiter has been given the first error.
    result: T
    _watchers: tuple[Callable[[], object], ...] = ()
    _waiters: tuple[asyncio.Future[None], ...] = ()

    def __init__(self, report: Report | None = None, wait: Wait | None = None) -> None:
        self._report, self._wait = report, wait

    @property
    def is_awaited(self) -> bool:
        return bool(self._waiters)

    def fail(self, error: BaseException) -> None:
        """Add an error. The work may still go on."""
        if all(error is not known for known in self.errors):
            self.errors += (error,)

    def finish(self, result: T) -> None:
        self.done, self.result = True, result
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)
        for fn in self._watchers:
            fn()
        self._offer_errors()

    def when_done(self, fn: Callable[[], object]) -> None:
        """Call `fn` at the end, which must be still to come."""
        self._watchers += (fn,)

    def take(self) -> T:
        """The result of finished work, or its first error."""
        if self.errors:
            self.claimed = True
            raise self.errors[0]
        return self.result

    def __await__(self) -> Generator[Any, None, None]:
        return self._await(self._wait)

    @types.coroutine
    def unwatched(self) -> Generator[Any, None, None]:
        """The library's own wait, which no instrument sees."""
        yield from self._await(None)

    def _await(self, wait: Wait | None) -> Generator[Any, None, None]:
        """Wait for the end, without taking the result."""
        if self.done:
            return
        waiter = asyncio.get_running_loop().create_future()
        self._waiters += (waiter,)
        try:
            yield from (wait(waiter) if wait else waiter).__await__()
        finally:
            self._waiters = tuple([other for other in self._waiters if other is not waiter])
            self._offer_errors()

    def _offer_errors(self, turns: int = GRACE_TURNS) -> None:
        if not (self.errors and self.done and self._report) or self._waiters:
            return
        if turns == GRACE_TURNS or (turns and not self.claimed):
            asyncio.get_running_loop().call_soon(self._offer_errors, turns - 1)
        else:
            for error in self.errors[self.claimed :]:
                self._report(error)


async def let_errors_surface() -> None:
    """Return once the work that is over has reported the errors that nobody took."""
    for _ in range(GRACE_TURNS + 2):
        await asyncio.sleep(0)


class Pending(Coroutine[Any, Any, T]):
    """It is a `Coroutine` because `create_task` and task groups demand one.

    Each task that runs the object gets an `await` of its own.
    """

    _drivers: dict[object, Generator[Any, None, T]] | None = None

    def __init__(self, outcome: Outcome[T]) -> None:
        self._outcome = outcome

    @property
    def done(self) -> bool:
        """Whether it is over, with its clean-up."""
        return self._outcome.done

    @property
    def errors(self) -> tuple[BaseException, ...]:
        """What went wrong. Awaiting raises the first, and the others go to `on_error`."""
        return self._outcome.errors

    def __await__(self) -> Generator[Any, None, T]:
        try:
            yield from self._outcome.__await__()
        except asyncio.CancelledError:
            self._awaiter_cancelled()
            raise
        return self._outcome.take()

    def _awaiter_cancelled(self) -> None:
        """A task that was awaiting this, or was about to, has been cancelled."""

    def send(self, value: None, /) -> Any:
        driver = self._take_driver() or self.__await__()
        return self._park(driver, driver.send(value))

    def throw(self, error: Any, *details: Any) -> Any:
        driver = self._take_driver()
        if driver is None:  # The task was cancelled before its first step.
            self._awaiter_cancelled()
            raise error
        return self._park(driver, driver.throw(error))

    def close(self) -> None:
        """Nothing to close: the work belongs to whoever started it."""

    def _take_driver(self) -> Generator[Any, None, T] | None:
        return self._drivers.pop(asyncio.current_task(), None) if self._drivers else None

    def _park(self, driver: Generator[Any, None, T], waiting_for: object) -> object:
        self._drivers = {**(self._drivers or {}), asyncio.current_task(): driver}
        return waiting_for
