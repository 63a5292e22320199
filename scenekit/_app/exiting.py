"""Ending the process, which is the one thing that apps share."""

from __future__ import annotations

import asyncio
import weakref
from typing import TYPE_CHECKING

from scenekit._base.pending import Outcome
from scenekit._stack.operation import Operation

if TYPE_CHECKING:
    from scenekit._app.errors import ErrorPolicy

living_apps: weakref.WeakSet[ErrorPolicy] = weakref.WeakSet()


def quit_all() -> list[ErrorPolicy]:
    """Shut down every app of the running event loop."""
    loop = asyncio.get_running_loop()
    apps = [app for app in living_apps if app.machine().loop in (None, loop)]
    for app in apps:
        app.machine().shut_down()
    return apps


def exit_process(error: BaseException, asker: ErrorPolicy | None = None) -> None:
    """Quit every app, and then raise `error`, a `SystemExit`, from each."""
    if asyncio._get_running_loop() is None:
        raise error
    apps = quit_all()
    if asker is not None and not asker.machine().shut_down().done:
        apps = apps or [asker]
    if not any(app.exit for app in apps):
        Exit(error, apps)


class Exit:
    """It is raised only once the last app has saved, since it stops the event loop."""

    def __init__(self, error: BaseException, apps: list[ErrorPolicy]) -> None:
        self._error, self._apps, self._busy = error, apps, set(apps)
        self._all_done: Outcome[None] = Outcome()
        for app in apps:
            app.exit = self
        if not apps:
            self.raise_unless_awaited()

    async def join(self, app: ErrorPolicy, shutdown: Operation) -> None:
        if shutdown.errors and isinstance(self._error, SystemExit) and not self._error.code:
            self._error = SystemExit(1)
        self._busy.discard(app)
        if not self._busy:
            self._all_done.finish(None)
        await self._all_done
        if not shutdown.errors:
            shutdown.fail(self._error)

    def raise_unless_awaited(self) -> None:
        for app in self._apps:
            if app.is_awaited or app.machine().shut_down().claimed:
                return
        for app in self._apps:
            app.is_awaited = True
        asyncio.get_running_loop().call_soon(self._raise)

    def _raise(self) -> None:
        raise self._error
