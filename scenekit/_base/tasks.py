"""What asyncio's tasks lack, made from its private names."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import ctypes
import dis
import functools
import itertools
import sys
import traceback
from collections.abc import Callable, Coroutine, Iterator
from types import CodeType, FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_BARE_WAITS = ("scenekit.", "asyncio.locks", "asyncio.queues")


class EagerTask(asyncio.Task[T]):
    """With `eager`, it runs inside the constructor up to its first wait."""

    def __init__(
        self, coro: Coroutine[Any, Any, T], context: contextvars.Context, *, eager: bool
    ) -> None:
        loop = asyncio.get_running_loop()
        if not eager:
            super().__init__(coro, loop=loop, context=context)
        elif sys.version_info >= (3, 12):
            super().__init__(coro, loop=loop, context=context, eager_start=True)
        else:
            # Python 3.11 has no `eager_start`, so the first step is caught on its way to the loop.
            steps: list[Callable[[], object]] = []
            own = vars(loop).get("call_soon")
            vars(loop)["call_soon"] = lambda step, context: steps.append(step)
            try:
                super().__init__(coro, loop=loop, context=context)
            finally:
                vars(loop).update(call_soon=own) if own else vars(loop).pop("call_soon")
            caller = asyncio.current_task(loop)
            assert caller is not None
            asyncio._leave_task(loop, caller)
            try:
                context.run(steps[0])
            finally:
                asyncio._enter_task(loop, caller)


class Worker(EagerTask[None]):
    """A task of the library's own, which a program that cancels every task cannot stop half-way.

    It is passed to `hurry` instead, which must see to it that the work ends soon.
    """

    def __init__(
        self,
        coro: Coroutine[Any, Any, None],
        context: contextvars.Context,
        hurry: Callable[[Worker], object],
        *,
        eager: bool = False,
    ) -> None:
        self._hurry = hurry
        super().__init__(coro, context, eager=eager)
        self.set_name("scenekit")

    def cancel(self, msg: object = None) -> bool:
        if not self.done():
            loop = self.get_loop()
            self._hurry(self) if loop.is_running() else loop.call_soon(self._hurry, self)
        return False


def run_loop_here(until: Callable[[], object]) -> None:
    """Run the other tasks inside a plain callback of this one, which may not return before then."""
    loop: Any = asyncio.get_running_loop()
    caller, fillers = asyncio.current_task(), sum(h._callback is int for h in loop._ready)
    due = max(fillers, len(loop._ready) - fillers)  # An earlier call in this turn left those.
    assert caller is not None
    asyncio._leave_task(loop, caller)
    try:
        while not until():
            loop._run_once()
    finally:
        asyncio._enter_task(loop, caller)
        for _ in range(due):  # The turn that was interrupted expects this many more callbacks.
            loop.call_soon(int)


def run_turns_here(until: Callable[[], object]) -> None:
    """As `run_loop_here`, for one turn or more, and without waiting for anything to arrive."""
    loop, turns = asyncio.get_running_loop(), itertools.count()

    def is_done() -> bool:
        if next(turns) and until():
            return True
        loop.call_soon(int)
        return False

    if isinstance(loop, asyncio.BaseEventLoop):  # uvloop cannot be stepped.
        run_loop_here(is_done)


def coroutines_in(awaited: Any) -> Iterator[Any]:
    """A waiting coroutine, the one that it awaits, and so on inwards."""
    while getattr(awaited, "cr_frame", None):
        yield awaited
        awaited = awaited.cr_await


def frames_in(awaited: object) -> list[FrameType]:
    return [coroutine.cr_frame for coroutine in coroutines_in(awaited)]


def may_have_caught(cancelled: BaseException) -> bool:
    """Whether it passed through a function with a `try` or a `with`, other than a bare wait."""
    return any(
        not frame.f_globals.get("__name__", "").startswith(_BARE_WAITS)
        and frame.f_code is not asyncio.sleep.__code__
        and _has_handler(frame.f_code)
        for frame, _ in traceback.walk_tb(cancelled.__traceback__)
    )


@functools.lru_cache(256)
def _has_handler(code: CodeType) -> bool:
    return any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code))


def abandon(awaited: object) -> None:
    """See to it that a coroutine which ignores its cancellation never runs again."""
    for coroutine in reversed(list(coroutines_in(awaited))):
        with contextlib.suppress(BaseException):
            coroutine.close()
        if coroutine.cr_frame:
            # A loop around a bare `except`. Python would close it again as it exits, and with no
            # event loop left to wait on, it would spin for ever. So it is never freed.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(coroutine))
