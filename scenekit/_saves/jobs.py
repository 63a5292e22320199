"""Disk work that starts at the call, in order, on one thread."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar, cast

from scenekit._base.pacing import beside, no_collections
from scenekit._base.pending import Outcome, Pending, Report

T = TypeVar("T")


@functools.cache
def _worker() -> ThreadPoolExecutor:
    # Python joins it at exit, so a write that has been asked for is never dropped.
    return ThreadPoolExecutor(1, "scenekit-saves")


def submit(work: Callable[[], T]) -> Future[T]:
    loop = asyncio._get_running_loop()

    def paced() -> T:
        with beside(loop), no_collections():
            return work()

    return _worker().submit(paced)


async def drain() -> None:
    """Wait for all the work so far."""
    await asyncio.shield(asyncio.get_running_loop().run_in_executor(_worker(), int))


class DiskJob(Pending[T]):
    """A call to a `SaveStore`. It goes on if its awaiter is cancelled."""

    def __init__(
        self, future: Future[Any], report: Report, finish: Callable[[Any], T] = lambda done: done
    ) -> None:
        """`finish` runs on the game's thread, with the future's result."""
        super().__init__(Outcome(report))
        self._future, self._finish = future, finish
        self._loop: asyncio.AbstractEventLoop | None = None
        if isinstance(future, Known):
            self._end(None)
        elif loop := asyncio._get_running_loop():
            self._watch(loop)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        # The thread takes its jobs in order, so this one ends straight after the work.
        loop.run_in_executor(_worker(), int).add_done_callback(self._end)

    def _end(self, _: object) -> None:
        try:
            result = self._finish(self._future.result())
        except BaseException as error:
            self._outcome.fail(error)
            result = cast(T, None)
        self._outcome.finish(result)

    def __await__(self) -> Generator[Any, None, T]:
        if not self.done and (loop := asyncio.get_running_loop()) is not self._loop:
            self._watch(loop)  # It was asked for outside this loop.
        return super().__await__()


def wait_for(job: DiskJob[T]) -> T:
    """Block until it is done."""
    job._outcome.claimed = True
    return job._finish(job._future.result())


class Known(Future[T]):
    """An answer that needs no turn on the thread."""

    def __init__(self, result: T, error: Exception | None = None) -> None:
        super().__init__()
        self.set_exception(error) if error else self.set_result(result)
