"""Disk work that starts at the call, in order, on one thread."""

from __future__ import annotations

import asyncio
import concurrent.futures
import functools
from collections.abc import Callable, Generator
from typing import Any, TypeVar, cast

from scenekit._base.pending import Outcome, Pending, Report

T = TypeVar("T")


@functools.cache
def _worker() -> concurrent.futures.ThreadPoolExecutor:
    # Python joins it at exit, so a write that has been asked for is never dropped.
    return concurrent.futures.ThreadPoolExecutor(1, "scenekit-saves")


class DiskJob(Pending[T]):
    """A call to a `SaveStore`. It goes on if its awaiter is cancelled."""

    def __init__(self, work: Callable[[], T], report: Report) -> None:
        super().__init__(Outcome(report))
        self._future = _worker().submit(work)
        self._loop: asyncio.AbstractEventLoop | None = None
        if loop := asyncio._get_running_loop():
            self._watch(loop)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        # The thread takes its jobs in order, so this one ends straight after the work.
        loop.run_in_executor(_worker(), int).add_done_callback(self._end)

    def _end(self, _: object) -> None:
        error = self._future.exception()
        if error is not None:
            self._outcome.fail(error)
        self._outcome.finish(self._future.result() if error is None else cast(T, None))

    def __await__(self) -> Generator[Any, None, T]:
        if not self.done and (loop := asyncio.get_running_loop()) is not self._loop:
            self._watch(loop)  # It was asked for outside this loop.
        return super().__await__()

    def _block(self) -> T:
        self._outcome.claimed = True
        return self._future.result()
