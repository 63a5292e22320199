"""Runs input handlers on behalf of the scene, or the app, that they belong to."""

from __future__ import annotations

import inspect
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scenekit._activity import current
from scenekit._stack.visit import Visit

if TYPE_CHECKING:
    import asyncio


class Handlers:
    def __init__(self, app_visit: Visit) -> None:
        self._app_visit = app_visit
        self._busy: weakref.WeakValueDictionary[object, asyncio.Task[None]]
        self._busy = weakref.WeakValueDictionary()

    def __call__(
        self,
        owner: Visit | None,
        handler: Callable[..., object],
        args: tuple[Any, ...],
        muted: bool,
    ) -> object:
        visit = owner or self._app_visit
        name = getattr(handler, "__name__", "handler")
        # A bound method is a new object each time, and its scene may be unhashable.
        key = (
            visit,
            id(getattr(handler, "__self__", None)),
            id(getattr(handler, "__func__", handler)),
        )
        if (task := self._busy.get(key)) is not None and not task.done():
            return None
        result = visit.call(name, handler, *args, muted=muted)
        if not inspect.iscoroutine(result):
            return result
        if visit.retiring:
            result.close()
            return None
        had_input = visit.has_input

        async def run() -> None:
            activity = current.get()
            assert activity is not None
            activity.muted = muted
            # Another handler may have begun a navigation since the event. That one was first.
            if visit.has_input or not had_input:
                await result

        task = self._busy[key] = visit.start_task(run, name)
        task.add_done_callback(lambda _: result.close())  # In case it never started.
        return None
