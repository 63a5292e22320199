"""Disk work that starts at the call, in order, on one thread."""

from __future__ import annotations

import asyncio
import concurrent.futures
import functools
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from scenekit._eager import Eager

T = TypeVar("T")


@functools.cache
def _worker() -> concurrent.futures.ThreadPoolExecutor:
    # Python joins it at exit, so a write that has been asked for is never dropped.
    return concurrent.futures.ThreadPoolExecutor(1, "scenekit-saves")


class DiskJob(Eager[T]):
    """It goes on if its awaiter is cancelled. An error that nobody awaits goes to `report`."""

    def __init__(self, work: Callable[[], T], report: Callable[[BaseException], object]) -> None:
        self._report = report
        self._awaiters = 0
        self._taken = False
        self._outcome: concurrent.futures.Future[T] = concurrent.futures.Future()
        self._outcome.set_running_or_notify_cancel()
        if loop := asyncio._get_running_loop():
            ended = loop.run_in_executor(_worker(), self._run, work)
            ended.add_done_callback(lambda _: self._check())
        else:
            _worker().submit(self._run, work)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._outcome.set_result(work())
        except BaseException as error:
            self._outcome.set_exception(error)

    def _check(self) -> None:
        unclaimed = self._outcome.done() and not (self._awaiters or self._taken)
        if unclaimed and (error := self._outcome.exception()):
            self._taken = True
            self._report(error)

    def __await__(self) -> Generator[Any, None, T]:
        ended = asyncio.wrap_future(self._outcome)
        self._awaiters += 1
        try:
            return (yield from ended.__await__())
        except Exception:
            self._taken = True
            raise
        finally:
            self._awaiters -= 1
            self._check()

    def _result(self) -> T:
        """Blocks."""
        self._taken = True
        return self._outcome.result()
