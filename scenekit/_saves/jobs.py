"""Disk work that starts at the call, in order, on one thread."""

from __future__ import annotations

import asyncio
import concurrent.futures
import functools
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from scenekit._eager import Eager
from scenekit._errors import log

T = TypeVar("T")


@functools.cache
def _worker() -> concurrent.futures.ThreadPoolExecutor:
    # Python joins it at exit, so a write that has been asked for is never dropped.
    return concurrent.futures.ThreadPoolExecutor(1, "scenekit-saves")


class DiskJob(Eager[T]):
    """It goes on if its awaiter is cancelled. An error that nobody awaits is logged."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._outcome: concurrent.futures.Future[T] = concurrent.futures.Future()
        self._taken = False
        self.ended = asyncio.get_running_loop().run_in_executor(_worker(), self._run, work)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._outcome.set_result(work())
        except BaseException as error:
            self._outcome.set_exception(error)

    def __await__(self) -> Generator[Any, None, T]:
        yield from asyncio.shield(self.ended).__await__()
        return self._result()

    def _result(self) -> T:
        self._taken = True
        return self._outcome.result()

    def __del__(self) -> None:
        if not self._taken and self._outcome.done() and (error := self._outcome.exception()):
            log.error("A save failed, and nothing was waiting for it.", exc_info=error)
