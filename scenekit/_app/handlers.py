"""Runs input handlers on behalf of the scene, or the app, that they belong to."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from scenekit._stack.activity import Role
from scenekit._stack.scope import Readiness, Scope


class Handlers:
    def __init__(self, app_scope: Scope) -> None:
        self._app_scope = app_scope
        self._busy: dict[object, Callable[..., object]] = {}  # Async ones that are still running.

    def __call__(
        self,
        owner: Scope | None,
        handler: Callable[..., object],
        args: tuple[Any, ...],
        is_made_up: bool,
    ) -> object:
        scope = owner or self._app_scope
        if self._busy and _key(scope, handler) in self._busy:
            return None
        name = getattr(handler, "__name__", "handler")
        role = Role.MADE_UP_RELEASE if is_made_up else Role.ORDINARY
        result = scope.call(name, handler, *args, role=role)
        if result is None or not inspect.iscoroutine(result):
            return result
        if not scope.is_open:
            result.close()
            return None
        key, had_input = _key(scope, handler), scope.readiness is Readiness.HAS_INPUT

        async def run() -> None:
            # Another handler may have begun a navigation since the event. That one was first.
            if scope.readiness is Readiness.HAS_INPUT or not had_input:
                await result

        def ended(_: object) -> None:
            del self._busy[key]
            if inspect.getcoroutinestate(result) == inspect.CORO_CREATED:
                result.close()

        self._busy[key] = handler
        scope.start_task(run, name, role).add_done_callback(ended)
        return None


def _key(scope: Scope, handler: object) -> object:
    # A bound method is a new object each time, and its scene may be unhashable.
    return scope, id(getattr(handler, "__self__", None)), id(getattr(handler, "__func__", handler))
