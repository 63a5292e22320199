"""Who steps the frames, when several tasks are waiting for the game at once."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from time import perf_counter

FRAME = 1 / 60
REAL_PATIENCE = 2.0  # Real seconds for a socket or a subprocess, once the frames are used up.


class Hang(AssertionError, TimeoutError):
    """Something that a test waited for did not happen."""


class Stepper:
    """Calls such as `step` take precedence. A task that merely awaits an operation steps only
    while none of them does, so that `create_task(app.push(...))` cannot add frames to a test.
    """

    def __init__(
        self, settle: Callable[[], Awaitable[None]], frame: Callable[[], Awaitable[None]]
    ) -> None:
        self.patience = REAL_PATIENCE
        self._settle, self._frame = settle, frame
        self._turn = asyncio.Lock()
        self._leaders = 0
        self._led: asyncio.Future[None] | None = None  # Done when the last leader has finished.

    @property
    def is_stepping(self) -> bool:
        return self._turn.locked()

    @contextlib.contextmanager
    def _leading(self) -> Iterator[None]:
        self._leaders += 1
        self._led = self._led or asyncio.get_running_loop().create_future()
        try:
            yield
        finally:
            self._leaders -= 1
            if not self._leaders and self._led:
                self._led.set_result(None)
                self._led = None

    async def step(self, frames: int) -> None:
        with self._leading():
            async with self._turn:
                await self._settle()
                for _ in range(frames):
                    await self._frame()

    async def until(self, done: Callable[[], object], seconds: float) -> bool:
        """Step until `done()`. `False` if that takes more than `seconds` of game time."""
        with self._leading():
            async with self._turn:
                await self._settle()
                for _ in range(round(seconds / FRAME)):
                    if done():
                        return True
                    await self._frame()
                return await self._linger(done)

    async def follow(self, future: asyncio.Future[None], seconds: float) -> bool:
        """As `until`, but only while no other call is stepping."""
        frames = round(seconds / FRAME)
        while not future.done():
            if self._led:
                await asyncio.wait([future, self._led], return_when=asyncio.FIRST_COMPLETED)
                continue
            async with self._turn:
                await self._settle()
                if future.done() or self._led:
                    continue
                if not frames and not await self._linger(lambda: future.done() or self._led):
                    return False
                if frames:
                    frames -= 1
                    await self._frame()
        return True

    async def _linger(self, done: Callable[[], object]) -> bool:
        deadline = perf_counter() + self.patience
        while not done():
            if perf_counter() >= deadline:
                return False
            await asyncio.sleep(0.005)
        return True
