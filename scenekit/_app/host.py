"""How the coordinator follows its stack: app states, the error policy, saves and transitions."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from scenekit._app.errors import is_survivable, mark_survivable
from scenekit._app.states import AppState
from scenekit._stack.host import Curtain, Host

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._stack.operation import SceneOperation
    from scenekit._stack.visit import Visit


class AppHost(Host):
    app: SceneCoordinator

    def __init__(
        self, app: SceneCoordinator, on_error: Callable[[BaseException], object] | None
    ) -> None:
        super().__init__(on_error)
        self.app = app
        self.waiter: Callable[[asyncio.Future[None]], Awaitable[None]] | None = None
        self.cleanups: list[Callable[[], object]] = []
        self._booted = False

    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]:
        return future if self.waiter is None else self.waiter(future)

    def check(self, scene: Any) -> None:
        self.app._check_actions(scene)

    def report_survivable(self, error: BaseException) -> None:
        mark_survivable([error])
        self.report(error)

    def unhandled(self, error: BaseException) -> None:
        app = self.app
        shutdown = app.scenes.queue.shutdown
        if app._frames.paced and shutdown and shutdown.errors[:1] == (error,):
            return  # `run` raises it.
        if self.crashed or (shutdown and shutdown.done):
            self.log(error, "The game has ended with an error.")
            return
        if is_survivable(error):
            super().unhandled(error)
            return
        self.crashed = True
        app.failure = error
        app.quit()._fail(error)
        if app.state is not AppState.shutdown:
            app._states.set(AppState.failure, super().unhandled)

    def began(self, operation: SceneOperation) -> None:
        states, kind = self.app._states, operation.kind
        if kind == "shutdown":
            states.set(AppState.shutdown, operation._fail)
            return
        if not self._booted:
            self._booted = True
            states.set(AppState.boot, operation._fail)
        if kind in ("start", "replace", "reset"):
            states.set(AppState.load, operation._fail)

    def ended(self, operation: SceneOperation) -> None:
        app, stack = self.app, self.app.scenes
        if app._frames.paced:
            app._frames.expect_slow_frames()
        if operation.errors:
            app.failure = operation.errors[0]
        elif operation.committed and not stack.queue.shutdown:
            app.failure = None
        elif stack.queue.shutdown or not operation._began:
            return
        if operation.kind != "shutdown":
            state = AppState.suspended if stack.stage.suspended else AppState.active
            app._states.set(state if app.failure is None else AppState.failure, operation._fail)
            if operation.errors and (stack.count or stack.transitioning):
                mark_survivable(operation.errors)

    def saves(self, leaving: Sequence[Visit] | None) -> Iterable[Callable[[], object]]:
        saving = self.app._saving
        return saving.before_quitting() if leaving is None else saving.before_leaving(leaving)

    def closing(self) -> Iterable[Callable[[], object]]:
        while self.cleanups:
            yield self.cleanups.pop()

    def curtain(self, operation: SceneOperation, transition: Any) -> Curtain | None:
        return self.app._display.play(transition, operation) if self.app._frames.pumped else None
