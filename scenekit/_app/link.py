"""What an app does with its platform's events."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scenekit._backend.events import POINTED_EVENTS, Key
from scenekit._backend.viewport import Surface
from scenekit._input.router import dispatcher_of
from scenekit._stack.activity import Activity, Role
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Operation, Phase
from scenekit._stack.scope import Scope

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator

_AWAY = {"on_deactivate": "on_activate", "on_hide": "on_show"}


class Link:
    def __init__(
        self,
        app: SceneCoordinator,
        machine: Machine,
        scope: Scope,
        surface: Surface,
        on_away: Callable[[], object],
        *,
        suspend_unfocused: bool,
    ) -> None:
        self._app, self._machine, self._scope, self._surface = app, machine, scope, surface
        self._on_away, self._suspend_unfocused = on_away, suspend_unfocused
        self._awaited: set[str] = set()  # The events that will bring the window back.
        self._input = dispatcher_of(app.input)
        self._suspended = False
        self._prompt: asyncio.Task[None] | None = None

    def send(self, event: str, *args: Any, key: Key | None = None) -> bool | None:
        if event == "on_close":
            self._request_close()
            return True
        self._machine.host.before_game_code()
        consumed = self._input.dispatch(event, self.in_scene_pixels(event, args), key)
        if event in _AWAY:
            self._on_away()
        if self._suspend_unfocused and (event in _AWAY or event in self._awaited):
            self._follow_focus(event)
        return consumed or None

    def in_scene_pixels(self, event: str, args: tuple[Any, ...]) -> tuple[Any, ...]:
        if event not in POINTED_EVENTS or self._surface.resolution.virtual_size is None:
            return args
        viewport = self._surface.viewport()
        moved = viewport.distance(*args[2:4]) if event.endswith(("motion", "drag")) else args[2:4]
        return (*viewport.position(*args[:2]), *moved, *args[4:])

    def _follow_focus(self, event: str) -> None:
        self._awaited.add(_AWAY[event]) if event in _AWAY else self._awaited.remove(event)
        if self._awaited and not self._machine.will_be_suspended:
            self._suspended = True
            self._app.suspend()
        elif self._suspended and not self._awaited:
            self._suspended = False
            self._app.resume()

    def _request_close(self) -> None:
        if self._app.on_close_request is None or self._machine.shutdown:
            self._app.quit()
        elif self._prompt is None or self._prompt.done():
            prompt = functools.partial(self._ask, self._app.on_close_request)
            self._prompt = self._scope.start_task(prompt, "on_close_request", Role.CLOSE_REQUEST)

    async def _ask(self, on_close_request: Callable[[], Any]) -> None:
        answer = on_close_request()
        if hasattr(answer, "__await__"):
            answer = await answer
        if answer is not False:
            self._app.quit()

    def watch(self, operation: Operation) -> None:
        """Quit if a close request's navigation waits too long, or the button would seem dead."""
        if operation.asker and operation.asker.role is Role.CLOSE_REQUEST:
            watch = functools.partial(self._quit_if_stuck, operation, operation.asker)
            self._scope.start_task(watch, "on_close_request")

    async def _quit_if_stuck(self, operation: Operation, asker: Activity) -> None:
        await asyncio.sleep(self._machine.runner.timeout)
        is_unanswerable = (
            self._prompt
            and not self._prompt.done()
            and (self._machine.is_suspended or (operation.runner.scene and asker.is_stuck))
        )
        if operation.phase is Phase.QUEUED or is_unanswerable:
            self._app.quit()
