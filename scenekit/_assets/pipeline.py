"""Decodes on worker threads, and hands the results over within a budget for each frame."""

from __future__ import annotations

import asyncio
import collections
import contextvars
import heapq
import itertools
import math
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, thread_time
from typing import NamedTuple, Protocol

from scenekit._backend.ports import Steps, Timing
from scenekit._time.frames import Frames

CORES = os.cpu_count() or 1
WORKERS = max(2, min(8, CORES - 1))
MAX_WAITING_BYTES = 64 << 20  # Decoded, and not yet uploaded.
# Uploads get what the game leaves of the first figure in each frame, and at least the second.
FRAME_SECONDS, MIN_UPLOAD_SECONDS = 0.012, 0.004
_BYTES_A_SECOND = 2e9  # Roughly, so that a large upload does not begin just before a frame.
_QUICK, _MANY = 0.0004, 32


class Job(Protocol):
    def decode(self) -> int:
        """On a worker thread. Returns the bytes that the result takes, and never raises."""

    def finish(self) -> Steps[None]:
        """On the window's thread. It never raises."""


class _Decoded(NamedTuple):
    order: int
    size: int
    steps: Steps[None]


class Pipeline:
    def __init__(self, frames: Frames, timing: Timing, activate: Callable[[], None]) -> None:
        self._frames, self._timing, self._activate = frames, timing, activate
        self._executor = ThreadPoolExecutor(WORKERS, "scenekit-assets")
        self._order = itertools.count()
        self._spent = 0.0  # The share of this frame's budget.
        self._refill: asyncio.TimerHandle | None = None
        self._closed = self._is_finishing = False
        self._lock = threading.Lock()  # Guards the rest.
        self._queued: collections.deque[tuple[int, Job]] = collections.deque()
        self._decoded: list[_Decoded] = []
        self._waiting_bytes = self._workers = 0
        self._job_seconds = _QUICK  # Lately.

    def submit(self, job: Job) -> None:
        self._queued.append((next(self._order), job))
        self._start_workers()

    def _start_workers(self) -> None:
        loop = asyncio.get_running_loop()
        with self._lock:
            wanted = max(0, min(self._useful_workers() - self._workers, len(self._queued)))
            self._workers += wanted
        for _ in range(wanted):
            loop.run_in_executor(self._executor, self._work, loop)

    @property
    def _is_rush(self) -> bool:
        """Many quick jobs are mostly Python, so two threads would only fight over the GIL."""
        return self._job_seconds < _QUICK and len(self._queued) > _MANY

    def _useful_workers(self) -> int:
        if not self._queued or self._waiting_bytes >= MAX_WAITING_BYTES:
            return 0
        if self._is_rush:
            return 0 if self._is_finishing else 1
        needs_a_core = perf_counter() > self._frames.due
        return min(WORKERS, max(1, CORES - 1)) if needs_a_core else WORKERS

    def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        def announce() -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._arrived, context=contextvars.Context())

        # A worker takes its own next job, so that a long frame does not leave it idle.
        while job := self._take():
            began = thread_time()
            size = job[1].decode()
            with self._lock:
                self._job_seconds += (thread_time() - began - self._job_seconds) / 4
                self._waiting_bytes += size
                heapq.heappush(self._decoded, _Decoded(job[0], size, job[1].finish()))
                is_news = len(self._decoded) == 1 and not self._is_rush
            if is_news:
                announce()
        announce()  # The jobs of a rush wait for this or for a frame, and are finished together.

    def _take(self) -> tuple[int, Job] | None:
        with self._lock:
            if self._workers <= self._useful_workers():
                return self._queued.popleft()
            self._workers -= 1
            return None

    def _arrived(self) -> None:
        if self._closed or self._timing.works_between_frames:
            self._finish_some(until=self._frames.due)

    def new_frame(self) -> None:
        self._spent = 0.0
        if self._decoded or self._queued:
            self._finish_some()

    def _finish_some(self, until: float = math.inf) -> None:
        self._activate()
        budget = max(MIN_UPLOAD_SECONDS, FRAME_SECONDS - self._frames.work)
        self._is_finishing = True
        while self._decoded and (self._closed or self._has_time(until)):
            with self._lock:
                decoded = heapq.heappop(self._decoded)
            began = perf_counter()
            self._step(decoded)
            self._spent += self._timing.share(perf_counter() - began, budget)
        self._is_finishing = False
        self._start_workers()
        if self._refill:
            self._refill.cancel()
        if self._decoded and self._timing.works_between_frames:
            # Loading must end even if no frame ever comes.
            delay = 0.1 if self._frames.pumped else 0
            self._refill = asyncio.get_running_loop().call_later(delay, self.new_frame)

    def _has_time(self, until: float) -> bool:
        return self._spent < 1 and perf_counter() + self._decoded[0].size / _BYTES_A_SECOND < until

    def _step(self, decoded: _Decoded) -> None:
        try:
            wait = next(decoded.steps)
        except StopIteration:
            with self._lock:
                self._waiting_bytes -= decoded.size
            return

        def put_back() -> None:
            with self._lock:
                heapq.heappush(self._decoded, decoded)

        if wait is None:
            put_back()
            return
        waiting = asyncio.get_running_loop().run_in_executor(None, wait)
        waiting.add_done_callback(lambda _: put_back(), context=contextvars.Context())
        waiting.add_done_callback(lambda _: self._arrived(), context=contextvars.Context())

    def close(self) -> None:
        """Waits for no thread. What one still delivers is finished, and so released, on arrival."""
        self._closed = True
        with self._lock:
            self._queued.clear()
        self._executor.shutdown(wait=False)
        self._finish_some()
