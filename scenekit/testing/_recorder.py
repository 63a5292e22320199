"""The instrument that a Pilot gives its app."""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import Awaitable, Callable
from typing import Any

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.core import AppInstrument
from scenekit._audio.channel import Channel
from scenekit._base.errors import add_note
from scenekit._base.pending import Wait
from scenekit._base.registration import Registry
from scenekit._stack.entry import Entry
from scenekit._stack.operation import Operation, Phase
from scenekit.testing._faults import Failure, Injected, Intruder, is_about_the_intruder, is_injected
from scenekit.testing._moves import Move


class Recorder(AppInstrument):
    shutdown: Operation | None = None
    is_spoilt = False  # The test has hit the game in a way that it need not get over.
    is_searching = False  # In which case it is one of many runs, and any key may quit the game.

    def __init__(self) -> None:
        self.timeline: list[str] = []
        self.entries: weakref.WeakSet[Entry] = weakref.WeakSet()
        self.to_fail: set[Failure] = set()
        self.before_frame: Registry[Callable[[], object]] = Registry()
        self.after_frame: Registry[Callable[[], object]] = Registry()
        self.on_hook: Registry[Callable[[], object]] = Registry()
        self.on_scope: Registry[Callable[[Any], object]] = Registry()
        self.on_sound: Registry[Callable[[Channel], object]] = Registry()
        self.on_filter: Registry[Callable[[str, Callable[[], bool]], object]] = Registry()
        self._accepted: list[Operation] = []
        self._logged: list[BaseException] = []
        self._has_intruded = self._failed_at_boot = False

    def attach(self, app: SceneCoordinator, wait: Wait, *, strict: bool) -> None:
        """With `strict`, `raise_errors` also raises what the game only logs."""
        self._core, self._wait, self._strict = core_of(app), wait, strict
        app.add_observer(lambda state: self.timeline.append(str(state)))

    def in_flight(self) -> list[Operation]:
        """The operations that are running or queued, oldest first."""
        return [op for op in self._accepted if not op.done and op.phase is not Phase.HELD]

    def raise_errors(self) -> None:
        """Raise the first error that the test has not been given yet."""
        errors, self._logged = self._logged, []
        if (shutdown := self.shutdown) and shutdown.errors:
            seen = shutdown.errors[0] if shutdown.claimed else None
            fatal = [error for error in shutdown.errors if not self._excuses_end(error)]
            errors = [error for error in (*fatal, *errors) if error is not seen]
            shutdown.claimed = True
        if errors:
            for other in errors[1:]:
                if other is not errors[0]:
                    add_note(errors[0], f"It was followed by {other!r}.")
            raise errors[0]

    def _excuses_end(self, error: BaseException) -> bool:
        """A failure may end a game that has no scene yet, and `quit` is right to raise one."""
        if self.is_searching and isinstance(error, SystemExit) and not error.code:
            return True
        has_no_choice = self._failed_at_boot or not self._core.errors.crashed
        is_excused = (has_no_choice and is_injected(error)) or self.blames_intruder(error)
        self.is_spoilt |= is_excused
        return is_excused

    def blames_intruder(self, error: BaseException) -> bool:
        return self._has_intruded and is_about_the_intruder(error)

    def _fail_if_asked(self, what: Failure) -> None:
        if what in self.to_fail:
            self.to_fail.remove(what)
            self._failed_at_boot = not self._core.machine.entries
            raise Injected(what)

    # What the Pilot tells it.

    def sending(self, input: Move) -> None:
        pass

    def sent(self, input: Move) -> None:
        pass

    # What the app tells it.

    def accepted(self, operation: Operation) -> None:
        self._accepted.append(operation)
        self._has_intruded |= any(isinstance(s, Intruder) for s in operation.request.scenes)
        if operation.request.kind == "shutdown" and operation.runner.parent is None:
            self.shutdown = operation

    def finished(self, operation: Operation) -> None:
        self._accepted = [op for op in self._accepted if not op.done]

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        self.entries.add(entry)
        if is_defined or hook != "load":
            self.timeline.append(f"{entry.name} {hook}")
        if is_defined:
            for observer in self.on_hook:
                observer()

    def scope_opened(self, scope: Any) -> None:
        for observer in self.on_scope:
            observer(scope)

    def asset_arrived(self, path: str) -> None:
        self._fail_if_asked("load")

    def save_began(self, slot: str) -> None:
        self._fail_if_asked("save")

    def sound_began(self, channel: Channel) -> None:
        for observer in self.on_sound:
            observer(channel)

    def filter_added(self, name: str, is_there: Callable[[], bool]) -> None:
        for observer in self.on_filter:
            observer(name, is_there)

    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]:
        return self._wait(future)

    def log(self, error: BaseException, message: str) -> None:
        if self.blames_intruder(error):
            self.is_spoilt = True
        elif not is_injected(error):  # That one is meant to be logged.
            if self._strict:
                self._logged.append(error)
            if not self.is_searching:
                super().log(error, message)
