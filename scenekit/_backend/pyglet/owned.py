"""Timers and handlers in pyglet's own lists, each of which may have an owner."""

from __future__ import annotations

import heapq
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import pyglet.clock

APP = object()


class Frame(dict[str, Any]):
    """The handlers of one `push_handlers`. Their owner decides when they get events."""

    owner: Any = None


def frames_of(target: Any) -> list[dict[str, Any]]:
    """Top first. Changing the list changes the target."""
    frames: list[dict[str, Any]] = target._event_stack or []
    return frames


def claim_top_frame(target: Any, kind: type[Frame] = Frame) -> Any:
    frames = frames_of(target)
    frames[0] = kind(frames[0])
    return frames[0]


def remove_frame(target: Any, frame: object) -> None:
    frames = frames_of(target)
    frames[:] = [other for other in frames if other is not frame]


def offer(frames: Iterable[dict[str, Any]], event: str, *args: object) -> object:
    """What the first handler to take the event has returned."""
    for frame in frames:
        if (handler := handler_of(frame, event)) and (answer := handler(*args)):
            return answer
    return None


def handler_of(frame: dict[str, Any], event: str) -> Any:
    handler = frame.get(event)
    return handler() if isinstance(handler, weakref.WeakMethod) else handler


class Timers:
    """One owner's. While they are not kept here, they are on the global clock like any others."""

    is_kept = False

    def __init__(self) -> None:
        self._now = 1.0  # pyglet takes 0 for no time at all.
        self._clock: Any = pyglet.clock.Clock(lambda: self._now)
        self._clock.update_time()
        self._lent: set[object] = set()

    def schedule(self, method: str, *args: Any, **kwargs: Any) -> None:
        getattr(self._clock, method)(*args, **kwargs)
        if not self.is_kept:
            self._sort()

    def unschedule(self, fn: Callable[..., object]) -> None:
        self._clock.unschedule(fn)

    def keep(self, is_kept: bool) -> None:
        self.is_kept = is_kept
        self._sort()

    def tick(self, dt: float) -> None:
        self._sort()  # A clock's lists lack the timer that it is calling, so one may be left over.
        self._now += dt
        try:
            self._clock.tick()
        finally:
            self._sort()

    def items(self) -> set[object]:
        return set(items_of(self._clock))

    def drop(self, items: set[object]) -> None:
        _move(items, self._clock, pyglet.clock.Clock())

    def _sort(self) -> None:
        shared: Any = pyglet.clock.get_default()
        # Finding those that are over walks the clock, so while it lends it waits until most are.
        if len(self._lent) > (0 if self.is_kept else 2 * _count_of(shared)):
            self._lent &= {*items_of(shared), shared._current_interval_item}
        if not self.is_kept:
            self._lent |= _move(self.items(), self._clock, shared)
        elif self._lent:
            self._lent -= _move(self._lent, shared, self._clock)


def items_of(clock: Any) -> list[Any]:
    return [*clock._schedule_items, *clock._schedule_interval_items]


def _count_of(clock: Any) -> int:
    return len(clock._schedule_items) + len(clock._schedule_interval_items)


def _move(items: set[Any], source: Any, target: Any) -> set[object]:
    """Each keeps the time that it has left. The lists change in place, as they may be in use."""
    moved = items.intersection(items_of(source))
    shift = target._get_nearest_ts() - source._get_nearest_ts()
    target._schedule_items.extend(_take(moved, source._schedule_items))
    for item in _take(moved, source._schedule_interval_items):
        item.last_ts, item.next_ts = item.last_ts + shift, item.next_ts + shift
        heapq.heappush(target._schedule_interval_items, item)
    heapq.heapify(source._schedule_interval_items)
    return moved


def _take(wanted: set[object], items: list[Any]) -> list[Any]:
    taken = [item for item in items if item in wanted]
    items[:] = [item for item in items if item not in wanted]
    return taken
