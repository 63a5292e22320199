"""Letting other tasks have their turns."""

from __future__ import annotations

import asyncio
import contextvars
from collections.abc import Callable
from time import perf_counter


def others_are_ready() -> bool:
    """Whether any callback is due now. A loop that does not say, such as uvloop, counts as busy."""
    return bool(getattr(asyncio.get_running_loop(), "_ready", True))


async def let_others_run(seconds: float) -> None:
    """Yield at least once, and then until every other task is waiting or `seconds` have passed."""
    deadline = perf_counter() + seconds
    await asyncio.sleep(0)
    while others_are_ready() and perf_counter() < deadline:
        await asyncio.sleep(0)


def handed_to(loop: asyncio.AbstractEventLoop | None, fn: Callable[[], object]) -> bool:
    """Whether this is another thread than that of `loop`. If so, `fn` is left for it to call."""
    if loop is None or loop is asyncio._get_running_loop():
        return False
    if not loop.is_closed():
        loop.call_soon_threadsafe(fn, context=contextvars.Context())
    return True
