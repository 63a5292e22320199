"""The base of work that starts at the call, and may be awaited or left alone."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine, Generator
from typing import Any, TypeVar

T = TypeVar("T")


class Eager(Coroutine[Any, Any, T]):
    """Makes a subclass's `__await__` a `Coroutine`, which `create_task` and task groups demand.

    Each task that runs the object gets an `await` of its own.
    """

    _drivers: dict[object, Generator[Any, None, T]] | None = None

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
