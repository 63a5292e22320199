"""The instrument that a Pilot gives its app."""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import Awaitable, Callable
from typing import Any

from scenekit._app.coordinator import SceneCoordinator
from scenekit._app.core import AppInstrument
from scenekit._base.errors import add_note
from scenekit._base.pending import Wait
from scenekit._base.registration import Registry
from scenekit._stack.entry import Entry
from scenekit._stack.operation import Operation, Phase


class Recorder(AppInstrument):
    shutdown: Operation | None = None

    def __init__(self) -> None:
        self.timeline: list[str] = []
        self.entries: weakref.WeakSet[Entry] = weakref.WeakSet()
        self.after_frame: Registry[Callable[[], object]] = Registry()
        self.on_scope: Registry[Callable[[Any], object]] = Registry()
        self._accepted: list[Operation] = []
        self._logged: list[BaseException] = []

    def attach(self, app: SceneCoordinator, wait: Wait, *, strict: bool) -> None:
        """With `strict`, `raise_errors` also raises what the game only logs."""
        self._wait, self._strict = wait, strict
        app.add_observer(lambda state: self.timeline.append(str(state)))

    def in_flight(self) -> list[Operation]:
        """The operations that are running or queued, oldest first."""
        return [op for op in self._accepted if not op.done and op.phase is not Phase.HELD]

    def raise_errors(self) -> None:
        """Raise the first error that the test has not been given yet."""
        errors, self._logged = self._logged, []
        if (shutdown := self.shutdown) and shutdown.errors:
            seen = shutdown.errors[0] if shutdown.claimed else None
            errors = [error for error in (*shutdown.errors, *errors) if error is not seen]
            shutdown.claimed = True
        if errors:
            for other in errors[1:]:
                if other is not errors[0]:
                    add_note(errors[0], f"It was followed by {other!r}.")
            raise errors[0]

    def accepted(self, operation: Operation) -> None:
        self._accepted.append(operation)
        if operation.request.kind == "shutdown" and operation.runner.parent is None:
            self.shutdown = operation

    def finished(self, operation: Operation) -> None:
        self._accepted = [op for op in self._accepted if not op.done]

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        self.entries.add(entry)
        if is_defined or hook != "load":
            self.timeline.append(f"{entry.name} {hook}")

    def scope_opened(self, scope: Any) -> None:
        for observer in self.on_scope:
            observer(scope)

    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]:
        return self._wait(future)

    def log(self, error: BaseException, message: str) -> None:
        super().log(error, message)
        if self._strict:
            self._logged.append(error)
