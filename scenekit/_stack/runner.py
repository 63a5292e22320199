"""Runs a game's code on behalf of the stack, one piece at a time."""

from __future__ import annotations

import asyncio
import types
from collections.abc import Callable, Generator
from time import perf_counter
from typing import Any

from scenekit._activity import Activity, current
from scenekit._errors import NOT_ERRORS, SceneError, log

# Fifteen missed frames. A game's first label or shader can take a third of that.
SLOW_SECONDS = 0.25


class Runner:
    """Awaits one activity inside its caller's task, and can cancel it without ending that task.

    Cancellation is asyncio's own and is delivered once, so a `finally` block may still wait.
    """

    def __init__(self) -> None:
        self.activity: Activity | None = None
        self.awaited: object = None  # What the activity returned, for saying where it waits.
        self.before_step: Callable[[], None] | None = None
        self.on_wait: Callable[[Activity], None] | None = None
        self.waits = 0  # How often any activity has had to wait.
        self._task: asyncio.Task[Any] | None = None  # Set while the activity is waiting.
        self._stop: Callable[[], bool] | None = None
        self._cancels = 0
        self._timeout: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timeouts = 0

    def poll(self) -> None:
        """Cancel the activity if its `stop` condition now holds."""
        if self._task and not self._cancels and self._stop and self._stop():
            self._cancel(self._task)

    def limit(self, seconds: float) -> None:
        """From now on, cancel any activity that waits for longer than this."""
        self._timeout = seconds
        token = current.set(self.activity)  # A `Pilot` gives virtual time to the game's timers.
        self._arm()
        current.reset(token)

    async def run(
        self, activity: Activity, work: Callable[[], Any], stop: Callable[[], bool] | None = None
    ) -> BaseException | None:
        """Call `work`, await its result if it can be, and return its error, if any."""
        self.activity, self._stop = activity, stop
        token = current.set(activity)
        error: BaseException | None = None
        try:
            result = work()
            if hasattr(result, "__await__"):
                self.awaited = result
                await self._drive(activity, result.__await__())
        except asyncio.CancelledError as cancelled:
            task = asyncio.current_task()
            if task is not None and task.cancelling() > self._cancels:
                raise  # Not ours: the event loop is closing.
            if not self._cancels:
                error = SceneError(f"{activity} awaited a task or future that was cancelled.")
                error.__cause__ = cancelled
        except NOT_ERRORS:
            raise
        except BaseException as raised:
            error = raised
            error.add_note(f"Raised in {activity}.")
        finally:
            activity.blocks = self.activity = self.awaited = self._stop = None
            current.reset(token)
            if self._cancels or self._timer:
                error = self._reset(activity, error)
        return error

    @types.coroutine
    def _drive(
        self, activity: Activity, steps: Generator[Any, None, Any]
    ) -> Generator[Any, None, None]:
        """`yield from steps`, but with control at each point where it waits."""
        thrown: BaseException | None = None
        while True:
            if self.before_step:
                self.before_step()
            began = perf_counter()
            try:
                future = steps.send(None) if thrown is None else steps.throw(thrown)
            except StopIteration:
                return
            finally:
                if (spent := perf_counter() - began) > SLOW_SECONDS:
                    log.warning(
                        "%s blocked every frame and task for %.1f s. "
                        "Move slow work to a thread with asyncio.to_thread().",
                        *(activity, spent),
                    )
            self.waits += 1
            if self.on_wait:
                self.on_wait(activity)
            self._task = asyncio.current_task()
            self._arm()
            self.poll()
            try:
                yield future
                thrown = None
            except BaseException as error:
                if self._timeouts > 1:
                    raise  # It ignored the first cancellation, so it is left where it is.
                thrown = error
            finally:
                self._task = None

    def _cancel(self, task: asyncio.Task[Any]) -> None:
        self._cancels += 1
        task.cancel()

    def _arm(self) -> None:
        if self._task and self._timeout is not None and self._timer is None:
            self._timer = self._task.get_loop().call_later(self._timeout, self._expire, self._task)

    def _expire(self, task: asyncio.Task[Any]) -> None:
        self._timer = None
        self._timeouts += 1
        self._cancel(task)
        self._arm()

    def _reset(self, activity: Activity, error: BaseException | None) -> BaseException | None:
        task = asyncio.current_task()
        assert task is not None
        for _ in range(self._cancels):
            task.uncancel()
        if self._timer:
            self._timer.cancel()
        if self._timeouts:
            cause, error = (
                error,
                TimeoutError(
                    f"{activity} was still running {self._timeout} s into the shutdown, and was "
                    "cancelled. Make it finish sooner, or raise shutdown_timeout."
                ),
            )
            error.__cause__ = cause
        self._timer, self._cancels, self._timeouts = None, 0, 0
        return error
