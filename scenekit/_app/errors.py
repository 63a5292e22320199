"""What becomes of an error that no caller can be given."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable

from scenekit._app.exiting import Exit, exit_process, living_apps
from scenekit._base.errors import EXITS
from scenekit._base.pending import let_errors_surface
from scenekit._base.registration import check_plain
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Operation


class ErrorPolicy:
    """A bare stack's: log the error, and go on."""

    is_awaited = False  # Whether something is sure to raise the shutdown's error.
    exit: Exit | None = None

    def __init__(
        self, on_error: Callable[[BaseException], object] | None, machine: Callable[[], Machine]
    ) -> None:
        if on_error is not None:
            check_plain("on_error", on_error, "Make it a plain def.")
        self._on_error, self.machine = on_error, machine

    def report(self, error: BaseException) -> None:
        shutdown = self.machine().shutdown
        if self.exit and shutdown and shutdown.done:
            self.exit.raise_unless_awaited()
        if isinstance(error, EXITS):
            if self.exit is None:
                exit_process(error, self)
            return
        try:
            (self._on_error or self.unhandled)(error)
        except EXITS as exit:
            self.report(exit)
        except BaseException as second:
            if second is not error:
                self.log(second, "on_error itself failed.")
            self.unhandled(error)

    def unhandled(self, error: BaseException) -> None:
        self.log(error, "The game goes on after an error.")

    def log(self, error: BaseException, message: str) -> None:
        self.machine().runner.instrument.log(error, message)

    async def conclude(self, shutdown: Operation) -> None:
        if shutdown is self.machine().shutdown:
            await let_errors_surface()
            living_apps.discard(self)
            # An exit from a task that no scope owns stops the loop, and is being handled by now.
            if shutdown.errors and isinstance(exit := sys.exception(), SystemExit):
                exit.code = exit.code or 1
            if self.exit:
                await self.exit.join(self, shutdown)


class AppErrorPolicy(ErrorPolicy):
    """An app's: an error ends the game, unless it is one that the game can go on from."""

    crashed = False  # Then the game's state is neither saved nor drawn.

    def __init__(
        self,
        on_error: Callable[[BaseException], object] | None,
        machine: Callable[[], Machine],
        on_crash: Callable[[BaseException], None],
    ) -> None:
        super().__init__(on_error, machine)
        self._on_crash = on_crash
        living_apps.add(self)

    def unhandled(self, error: BaseException) -> None:
        shutdown = self.machine().shutdown
        if self.is_awaited and shutdown and shutdown.errors and shutdown.errors[0] is error:
            return
        if self.crashed or (shutdown and shutdown.done):
            self.log(error, "The game has ended with an error.")
        elif is_survivable(error):
            super().unhandled(error)
        else:
            self.crashed = True
            self.machine().shut_down().fail(error)
            self._on_crash(error)

    def fail_shutdown(self, error: BaseException) -> bool:
        """For a failed save. A shutdown has no later chance, so it must not look like a success."""
        shutdown = self.machine().shutdown
        if shutdown is None or shutdown.done:
            return False
        shutdown.fail(error)
        return True

    def report_failed_write(self, error: BaseException) -> None:
        if not self.fail_shutdown(error):
            mark_survivable([error])
            self.report(error)


def mark_survivable(errors: Iterable[BaseException], survivable: bool = True) -> None:
    # The mark travels with the exception, through whichever task awaited the operation.
    for error in errors:
        vars(error)["_survivable"] = survivable


def is_survivable(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup) and all(map(is_survivable, error.exceptions)):
        return True
    return bool(vars(error).get("_survivable"))
