"""A clock that moves only when it is ticked."""

from __future__ import annotations

import asyncio
import heapq
import itertools
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterator
from typing import Any

from scenekit._base.color import channels
from scenekit._base.deleted import is_deleted
from scenekit._base.errors import check_seconds
from scenekit._base.pending import Outcome, Pending, Wait
from scenekit._base.registration import check_plain
from scenekit._time.blend import Blend, blend
from scenekit.easing import Easing, resolve

EPSILON = 1e-9  # Sixty ticks of 1/60 s add up to slightly less than a second.
MAX_CATCH_UP = 1000  # Calls of one interval in one tick. The rest are skipped, rather than hang.

CheckWait = Callable[[], Awaitable[None]]

_START_A_TASK = "Use scene.start_task() with `await clock.sleep()` instead."


class Timer(Pending[bool]):
    """A delay, interval or tween. Awaiting it gives `True`, or `False` if it was cancelled.

    Cancelling an awaiter cancels it.
    """

    active = True
    """Whether it is still to fire."""

    def __init__(self, clock: GameClock) -> None:
        super().__init__(Outcome(wait=clock._wait))
        self._clock = clock
        if clock._closed:
            Timer._end(self, finished=False)

    def cancel(self) -> None:
        """Stop it. Safe at any time."""
        if self.active:
            self._end(finished=False)

    _awaiter_cancelled = cancel

    def finish(self) -> None:
        """Skip the rest of it. Safe at any time.

        A tween jumps to its targets, a delay or a sleep happens now, and an interval just ends.
        """
        if self.active:
            self._end(finished=True)

    def _end(self, *, finished: bool) -> None:
        self.active = False
        self._outcome.finish(finished)

    def __await__(self) -> Generator[Any, None, bool]:
        clock = self._clock
        try:
            if self.active:
                if clock._hold:
                    yield from clock._hold().__await__()
                if (yield from super().__await__()) and clock._hold:
                    # The scene stopped in the same frame that this ran out.
                    yield from _Call(clock, 0).__await__()
            elif clock._closed:
                yield  # Or a loop that swallows the cancellation would starve every other task.
        except BaseException:
            self.cancel()
            raise
        if clock._closed:
            raise asyncio.CancelledError("The clock's scene has left.")
        return self._outcome.result


class _Call(Timer):
    def __init__(
        self,
        clock: GameClock,
        seconds: float,
        fn: Callable[[], object] | None = None,
        *,
        repeat: bool = False,
    ) -> None:
        super().__init__(clock)
        self.fn, self.seconds, self.repeat = fn, seconds, repeat
        self.start, self.count = clock.time, 0
        if self.active:
            self.schedule(clock._fresh)

    def schedule(self, heap: list[tuple[float, int, _Call]]) -> None:
        self.count += 1
        # Multiplied, not summed, so that rounding errors do not add up.
        due = self.start + self.count * self.seconds
        heapq.heappush(heap, (due, next(self._clock._order), self))

    def finish(self) -> None:
        if self.active:
            fn = self.fn
            self._end(finished=True)
            self._clock._forget_cancelled()
            if fn is not None and not self.repeat:
                fn()

    def _end(self, *, finished: bool) -> None:
        super()._end(finished=finished)
        self.fn = None
        if not finished:
            self._clock._forget_cancelled()


class _Tween(Timer):
    def __init__(
        self, clock: GameClock, obj: object, seconds: float, ease: Easing, targets: dict[str, Any]
    ) -> None:
        super().__init__(clock)
        self.obj, self.seconds, self.ease, self.targets = obj, seconds, ease, targets
        self.start, self.is_mortal = clock.time, hasattr(obj, "delete")
        self.blends: dict[str, Blend] = {
            name: blend(obj, name, target) for name, target in targets.items()
        }
        if self.active:
            for name in targets:
                if older := clock._tweened.get((id(obj), name)):
                    del older.blends[name]
                    if not older.blends:
                        older.cancel()
                clock._tweened[id(obj), name] = self
            clock._tweens[self] = None

    def finish(self) -> None:
        if self.active:
            self.step(math.inf)

    def step(self, now: float) -> None:
        elapsed = now - self.start
        try:
            if self.is_mortal and is_deleted(self.obj):
                self.cancel()
            elif elapsed < self.seconds - EPSILON:
                t = self.ease(elapsed / self.seconds)
                for name, at in self.blends.items():
                    setattr(self.obj, name, at(t))
            else:
                for name in self.blends:
                    setattr(self.obj, name, self.targets[name])
                self._end(finished=True)
        except BaseException:
            self.cancel()  # Or it would fail again on every frame.
            raise

    def _end(self, *, finished: bool) -> None:
        super()._end(finished=finished)
        del self._clock._tweens[self]
        for name in self.blends:
            del self._clock._tweened[id(self.obj), name]


class GameClock:
    """Game time, in seconds, with timers and tweens that follow it.

    A scene's clock is ticked while the scene is running. A pause by hand and a pause by the stack
    are separate: both must lift.
    """

    def __init__(self, *, scale: float = 1.0) -> None:
        self.time = 0.0
        """Seconds of game time so far."""
        self.scale = scale
        self._paused = False
        self._hold: CheckWait | None = None
        self._wait: Wait | None = None
        self._closed = False
        self._timers: list[tuple[float, int, _Call]] = []
        # Timers join the heap at the next tick, so one that sets another for 0 s cannot loop.
        self._fresh: list[tuple[float, int, _Call]] = []
        self._cancelled = 0
        self._order = itertools.count()
        self._tweens: dict[_Tween, None] = {}
        self._tweened: dict[tuple[int, str], _Tween] = {}

    @property
    def scale(self) -> float:
        """Game seconds per real second: 0.5 is slow motion."""
        return self._scale

    @scale.setter
    def scale(self, value: float) -> None:
        self._scale = check_seconds("A clock's scale", value)

    @property
    def paused(self) -> bool:
        """Whether it is stopped, by `pause` or because its scene is not running."""
        return self._paused or self._hold is not None

    @property
    def pending(self) -> int:
        """The number of timers and tweens that are still to finish."""
        return len(active_timers(self))

    def pause(self) -> None:
        """Stop time until `resume`."""
        self._paused = True

    def resume(self) -> None:
        """Undo `pause`."""
        self._paused = False

    def delay(self, seconds: float, fn: Callable[[], object]) -> Timer:
        """Call `fn()` once, `seconds` from now."""
        check_plain("A timer's callback", fn, _START_A_TASK)
        return _Call(self, check_seconds("delay(seconds)", seconds), fn)

    def every(self, seconds: float, fn: Callable[[], object]) -> Timer:
        """Call `fn()` at each multiple of `seconds`, without drift. 0 means every tick."""
        check_plain("A timer's callback", fn, _START_A_TASK)
        return _Call(self, check_seconds("every(seconds)", seconds), fn, repeat=True)

    def sleep(self, seconds: float) -> Timer:
        """Await this to wait for `seconds` of game time. 0 waits for the next tick."""
        return _Call(self, check_seconds("sleep(seconds)", seconds))

    def tween(
        self, obj: object, seconds: float, easing: Easing | str | None = None, **targets: Any
    ) -> Timer:
        """Move attributes of `obj` to `targets`: numbers, tuples or pyglet vectors.

        It starts at once, awaited or not, and takes those attributes over from older tweens.
        If `obj` is a sprite, shape or label that is deleted meanwhile, the tween is cancelled.
        """
        for name, target in targets.items():
            if isinstance(target, str) and name.endswith("color"):
                targets[name] = channels(target)
        return _Tween(self, obj, check_seconds("tween(seconds)", seconds), resolve(easing), targets)

    def frames(self, seconds: float | None = None) -> AsyncIterator[float]:
        """Yield the game time that each tick adds: for ever, or until it sums to `seconds`."""
        return _Frames(self, None if seconds is None else check_seconds("frames(seconds)", seconds))

    def tick(self, dt: float) -> None:
        """Advance by `dt` real seconds, and run what falls due, for as long as it is not paused."""
        check_seconds("tick(dt)", dt)
        if self._paused or self._hold is not None:
            return
        now = self.time = self.time + dt * self._scale
        for tween in list(self._tweens):
            if tween.active and not self.paused:
                tween.step(now)
        timers = self._timers
        while self._fresh:
            heapq.heappush(timers, self._fresh.pop())
        while timers and timers[0][0] <= now + EPSILON and not self.paused:
            self._fire(heapq.heappop(timers)[2], now)

    def _fire(self, timer: _Call, now: float) -> None:
        fn = timer.fn
        if not timer.active:
            self._cancelled -= 1
        elif not timer.repeat:
            timer._end(finished=True)
        elif timer.seconds < EPSILON:
            timer.schedule(self._fresh)
        else:
            timer.count = max(timer.count, int((now - timer.start) / timer.seconds) - MAX_CATCH_UP)
            timer.schedule(self._timers)
        if fn is not None:
            fn()

    def _forget_cancelled(self) -> None:
        self._cancelled += 1
        if self._cancelled > 32 + (len(self._timers) + len(self._fresh)) // 2:
            for heap in (self._timers, self._fresh):
                heap[:] = [entry for entry in heap if entry[2].active]
                heapq.heapify(heap)
            self._cancelled = 0


# What a clock's owner can do to it, and a game cannot.


def watched_clock(wait: Wait) -> GameClock:
    """A clock whose timers are awaited through `wait`."""
    clock = GameClock()
    clock._wait = wait
    return clock


def hold(clock: GameClock, check_wait: CheckWait | None) -> None:
    """Pause it apart from `pause`, or let it go with `None`. `check_wait` may refuse a wait."""
    clock._hold = check_wait


def active_timers(clock: GameClock) -> list[Timer]:
    calls = (entry[2] for entry in clock._timers + clock._fresh)
    return [timer for timer in (*calls, *clock._tweens) if timer.active]


def times_left(clock: GameClock) -> Iterator[tuple[float, bool]]:
    """The real seconds until each timer ends or next fires, and whether it repeats."""
    for timer in active_timers(clock) if clock.scale and not clock.paused else ():
        assert isinstance(timer, _Call | _Tween)
        count, repeats = (timer.count, timer.repeat) if isinstance(timer, _Call) else (1, False)
        yield (timer.start + count * timer.seconds - clock.time) / clock.scale, repeats


def close(clock: GameClock) -> None:
    """Drop every timer. Whoever still waits on one is cancelled."""
    clock._closed = True
    for timer in active_timers(clock):
        timer.cancel()


def is_closed(clock: GameClock) -> bool:
    return clock._closed


class _Frames(AsyncIterator[float]):
    # A class, since an async generator that is left early needs a task of its own to close.

    def __init__(self, clock: GameClock, seconds: float | None) -> None:
        self._clock, self._left, self._last = clock, seconds, clock.time

    async def __anext__(self) -> float:
        if self._left is not None and self._left <= EPSILON:
            raise StopAsyncIteration
        await self._clock.sleep(0)
        dt, self._last = self._clock.time - self._last, self._clock.time
        if self._left is not None:
            dt = min(dt, self._left)
            self._left -= dt
        return dt
