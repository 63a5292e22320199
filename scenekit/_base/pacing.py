"""Keeps the worker thread out of the game's frames.

Each OpenGL call lets go of the GIL, and a busy thread then keeps it for 5 ms. Left alone, a large
save would stretch one frame over all of its work.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import threading
from collections.abc import Iterator
from time import perf_counter

TURN = 0.002
LONGEST_WAIT = 0.1  # The loop may itself be blocked, waiting for this thread.


class _Pace(threading.local):
    loop: asyncio.AbstractEventLoop | None = None
    until = 0.0


_pace = _Pace()


@contextlib.contextmanager
def beside(loop: asyncio.AbstractEventLoop | None) -> Iterator[None]:
    """Make `give_way` on this thread follow `loop`."""
    _pace.loop, _pace.until = loop, perf_counter() + TURN
    try:
        yield
    finally:
        _pace.loop = None


def give_way() -> None:
    """Once this thread has had its turn, wait until the loop is between two callbacks."""
    if _pace.loop is None or (began := perf_counter()) < _pace.until:
        return
    is_free = threading.Event()
    if _pace.loop.is_running():
        with contextlib.suppress(RuntimeError):  # It has been closed since.
            _pace.loop.call_soon_threadsafe(is_free.set)
            is_free.wait(LONGEST_WAIT)
    now = perf_counter()
    _pace.until = now + max(TURN, (now - began) / 2)  # A game that is always late must save too.


@contextlib.contextmanager
def no_collections() -> Iterator[None]:
    """For work that makes many objects and no garbage. A full collection would stall a frame."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
