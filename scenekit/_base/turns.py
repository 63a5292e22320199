"""Letting other tasks have their turns."""

from __future__ import annotations

import asyncio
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
