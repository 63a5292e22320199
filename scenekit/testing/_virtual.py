"""Virtual time for the game's use of asyncio. The test's own timeouts stay real."""

from __future__ import annotations

import asyncio
import heapq
import itertools
import random
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter
from typing import Any

import anyio.to_thread

from scenekit._backend.ports import Timing
from scenekit._base.patching import patch
from scenekit._base.turns import others_are_ready
from scenekit._stack.activity import Activity, current

MAX_TURNS = 200  # A task that never stops yielding must not stop the frames.
UPLOADS_IN_A_FRAME = 16
THREAD_PATIENCE = 2.0  # Real seconds. A slower job is taken to be waiting for the test.
BETWEEN_STEPS = 2.0  # Real seconds. After that, it is the game that keeps the loop busy.


class VirtualTiming(Timing):
    """Runs repeat exactly, however fast the machine is."""

    works_between_frames = False

    def __init__(self, loop: VirtualLoop) -> None:
        self._loop = loop

    def now(self) -> float:
        return self._loop.now

    def make_random(self) -> random.Random:
        return random.Random(0)

    def share(self, seconds: float, budget: float) -> float:
        return 1 / UPLOADS_IN_A_FRAME


class VirtualLoop:
    """The game's code is that of the app which has `instrument`."""

    def __init__(
        self, undo: ExitStack, instrument: object, is_stepping: Callable[[], bool]
    ) -> None:
        self.now, self._stepped_at = 0.0, perf_counter()
        self._instrument = instrument
        self._is_stepping = is_stepping
        self._loop = loop = asyncio.get_running_loop()
        self._epoch = float(int(loop.time()))
        self._real_call_at, self._real_time = loop.call_at, loop.time
        self._timers: list[tuple[float, int, asyncio.TimerHandle]] = []
        self._prune_at = 0
        self._order = itertools.count()
        self._jobs: set[asyncio.Future[Any]] = set()
        self._fallback: asyncio.TimerHandle | None = None
        self._limiter, self._anyio_stuck = anyio.to_thread.current_default_thread_limiter(), False
        patch(undo, loop, "time", lambda real: self._epoch + self.now if self.owner() else real())
        patch(undo, loop, "call_at", self._call_at)
        patch(undo, loop, "run_in_executor", self._run_in_executor)
        undo.callback(self._hand_back)

    def owner(self) -> Activity | None:
        """The running activity, if it is this game's."""
        activity = current.get()
        if activity and activity.runner and activity.runner.instrument is self._instrument:
            return activity
        return None

    def advance(self, dt: float) -> None:
        self._stepped_at = perf_counter()
        self._pass(dt)

    def _pass(self, dt: float) -> None:
        self.now += dt
        while self._timers and self._timers[0][0] <= self.now + 1e-6:
            self._loop.call_soon(_fire, heapq.heappop(self._timers)[2])

    def times_left(self) -> list[float]:
        return [due - self.now for due, _, handle in self._timers if not handle.cancelled()]

    def _call_at(self, real: Any, when: float, fn: Any, *args: Any, context: Any = None) -> Any:
        if not self.owner():
            return real(when, fn, *args, context=context)
        handle = asyncio.TimerHandle(when, fn, args, self._loop, context)
        if len(self._timers) > self._prune_at:  # A cancelled timer would keep its scene alive.
            self._timers = sorted(timer for timer in self._timers if not timer[2].cancelled())
            self._prune_at = 2 * len(self._timers)
        heapq.heappush(self._timers, (when - self._epoch, next(self._order), handle))
        if self._fallback is None:
            self._tick_later()
        return handle

    def _tick_later(self) -> None:
        # While the test waits for something else, the game's timers follow real time.
        def tick() -> None:
            self._fallback = None
            is_between_steps = (
                others_are_ready() and perf_counter() - self._stepped_at < BETWEEN_STEPS
            )
            if not (self._is_stepping() or is_between_steps):
                self._pass(0.02)
            if self._timers:
                self._tick_later()

        token = current.set(None)
        self._fallback = self._real_call_at(self._real_time() + 0.02, tick)
        current.reset(token)

    def _hand_back(self) -> None:
        if self._fallback:
            self._fallback.cancel()
        for due, _, handle in self._timers:
            if not handle.cancelled():
                self._real_call_at(self._real_time() + due - self.now, _fire, handle)

    def _run_in_executor(self, real: Any, *args: Any) -> Any:
        job = real(*args)
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        return job

    async def settle(self) -> None:
        """Return once every task is waiting, and no worker thread is about to wake one."""
        while True:
            for _ in range(MAX_TURNS):
                await asyncio.sleep(0)
                if not others_are_ready():
                    break
            if self._jobs:
                done, stuck = await asyncio.wait(
                    self._jobs, timeout=THREAD_PATIENCE, return_when=asyncio.FIRST_COMPLETED
                )
                self._jobs -= done or stuck
            elif not await self._anyio_threads():
                return

    async def _anyio_threads(self) -> bool:
        """Wait for anyio's workers, which do not go through the loop. Say whether any finished."""
        limiter = self._limiter
        if not limiter.borrowed_tokens or self._anyio_stuck:
            self._anyio_stuck = bool(limiter.borrowed_tokens)
            return False
        deadline = perf_counter() + THREAD_PATIENCE
        while limiter.borrowed_tokens and perf_counter() < deadline:
            await asyncio.sleep(0.001)
        self._anyio_stuck = bool(limiter.borrowed_tokens)
        return True


def _fire(handle: asyncio.TimerHandle) -> None:
    if not handle.cancelled():
        handle._run()
