"""Decodes on worker threads, and hands the results over within a budget for each frame."""

from __future__ import annotations

import asyncio
import collections
import contextvars
import heapq
import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Protocol

from scenekit._backend.ports import Timing
from scenekit._time.frames import Frames

WORKERS = max(2, min(8, os.cpu_count() or 1))
MAX_WAITING_BYTES = 64 << 20  # Decoded, and not yet uploaded.
# Uploads get what the game leaves of the first figure in each frame, and at least the second.
FRAME_SECONDS, MIN_UPLOAD_SECONDS = 0.012, 0.004


class Job(Protocol):
    def decode(self) -> int:
        """On a worker thread. Returns the bytes that the result takes, and never raises."""

    def finish(self) -> None:
        """On the window's thread."""


class Pipeline:
    def __init__(self, frames: Frames, timing: Timing, activate: Callable[[], None]) -> None:
        self._frames, self._timing, self._activate = frames, timing, activate
        self._executor = ThreadPoolExecutor(WORKERS, "scenekit-assets")
        self._order = itertools.count()
        self._spent = 0.0  # The share of this frame's budget.
        self._refill: asyncio.TimerHandle | None = None
        self._closed = False
        self._lock = threading.Lock()  # Guards the rest.
        self._queued: collections.deque[tuple[int, Job]] = collections.deque()
        self._decoded: list[tuple[int, int, Job]] = []
        self._waiting_bytes = self._workers = 0

    def submit(self, job: Job) -> None:
        self._queued.append((next(self._order), job))
        self._start_workers()

    def _start_workers(self) -> None:
        loop = asyncio.get_running_loop()
        with self._lock:
            wanted = min(WORKERS - self._workers, len(self._queued)) if self._has_work() else 0
            self._workers += wanted
        for _ in range(wanted):
            loop.run_in_executor(self._executor, self._work, loop)

    def _has_work(self) -> bool:
        return bool(self._queued) and self._waiting_bytes < MAX_WAITING_BYTES

    def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        # A worker takes its own next job, so that a long frame does not leave it idle.
        while True:
            with self._lock:
                if not self._has_work():
                    self._workers -= 1
                    return
                order, job = self._queued.popleft()
            size = job.decode()
            with self._lock:
                self._waiting_bytes += size
                heapq.heappush(self._decoded, (order, size, job))
                is_first = len(self._decoded) == 1
            if is_first and not loop.is_closed():
                loop.call_soon_threadsafe(self._arrived, context=contextvars.Context())

    def _arrived(self) -> None:
        if self._closed or self._timing.works_between_frames:
            self._finish_some()

    def new_frame(self) -> None:
        self._spent = 0.0
        if self._decoded:
            self._finish_some()

    def _finish_some(self) -> None:
        self._activate()
        budget = max(MIN_UPLOAD_SECONDS, FRAME_SECONDS - self._frames.work)
        while self._decoded and (self._closed or self._spent < 1):
            with self._lock:
                _, size, job = heapq.heappop(self._decoded)
                self._waiting_bytes -= size
            began = perf_counter()
            job.finish()
            self._spent += self._timing.share(perf_counter() - began, budget)
        self._start_workers()
        if self._refill:
            self._refill.cancel()
        if self._decoded and self._timing.works_between_frames:
            # Loading must end even if no frame ever comes.
            delay = 0.1 if self._frames.pumped else 0
            self._refill = asyncio.get_running_loop().call_later(delay, self.new_frame)

    def close(self) -> None:
        """Waits for no thread. What one still delivers is finished, and so released, on arrival."""
        self._closed = True
        with self._lock:
            self._queued.clear()
        self._executor.shutdown(wait=False)
        self._finish_some()
