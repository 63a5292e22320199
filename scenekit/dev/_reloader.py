"""Runs a game's script over and over, and takes the player back to where they were."""

from __future__ import annotations

import asyncio
import runpy
import traceback
from collections.abc import Awaitable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.pane import Pane
from scenekit._app.stack import check_scenes
from scenekit._app.states import AppState
from scenekit._base.errors import EXITS
from scenekit._base.patching import patch
from scenekit._run import run
from scenekit.dev._carrier import note_arguments
from scenekit.dev._history import History
from scenekit.dev._place import Place
from scenekit.dev._sandbox import Sandbox
from scenekit.dev._sorry import Sorry, explain
from scenekit.dev._watcher import Watcher

_NO_GAME = "The script came to its end without calling scenekit.run() or app.run()."


class _Again(BaseException):
    """Skips what the script would do once the game is over."""


class Reloader:
    _place: Place | None = None  # Until the player is back there.
    _crash: BaseException | None = None  # The script may catch it.
    _is_due = _has_run = False

    def __init__(self, script: Path, undo: ExitStack) -> None:
        self._script = script
        self._sandbox = Sandbox(undo)
        self._watcher = Watcher(self._sandbox.folder, undo)
        self._history = History(undo)
        patch(undo, SceneCoordinator, "run", self._run_app)
        note_arguments()

    def run(self) -> None:
        """Returns when the game ends by itself, or its window is closed."""
        while True:
            self._is_due = self._watcher.wants_new_modules = False
            self._sandbox.forget_game()
            self._watcher.start_afresh()
            if problem := self._run_script():
                self._sandbox.forget_game()
                self._is_due, self._watcher.wants_new_modules = False, True
                self._show(problem)
            if not self._is_due:
                return

    def _run_script(self) -> str | None:
        self._crash, self._has_run = None, False
        try:
            runpy.run_path(str(self._script), run_name="__main__")
        except _Again:
            pass
        except EXITS:
            if not (self._is_due or self._crash):
                raise
        except BaseException as error:
            traceback.print_exception(error)
            self._crash = error
        if self._is_due:
            return None
        return explain(self._crash) if self._crash else None if self._has_run else _NO_GAME

    def _show(self, problem: str) -> None:
        def start_over() -> None:
            self._place = None
            self._history.outgrown.clear()
            self._sandbox.forget_saves()
            self._watcher.has_changed.set()

        try:
            run(Sorry(problem, start_over), window=self._sandbox.window.any(), gamepads=False)
        except _Again:
            return

    async def _run_app(
        self, real: Any, app: SceneCoordinator, scene: Any = None, **options: Any
    ) -> None:
        core, self._has_run = core_of(app), True

        def between_frames() -> None:
            if self._watcher.has_changed.is_set() and not core.machine.shutdown:
                self._is_due = True
                self._leave(app)
                app.quit()

        def state_changed(state: AppState) -> None:
            if state is AppState.failure and core.errors.crashed:
                self._leave(app)

        core.frames.observers.add(between_frames)
        app.add_observer(state_changed)
        with ExitStack() as undo:
            if self._place and not isinstance(scene, Sorry):
                await self._go_back(app, self._place, scene, undo)
                scene = None
            try:
                await real(app, scene, **options)
            except Exception as error:
                self._crash = error
                raise
        if self._is_due:
            raise _Again

    def _leave(self, app: SceneCoordinator) -> None:
        core = core_of(app)
        if self._place is None and not isinstance(app.scenes.top, Sorry):
            place = Place(app, self._history)
            self._place = place if place.stack else None
        if core.errors.crashed and core.saving.clerk:  # These saves are only copies.
            for save in core.saving.clerk.savers():
                save()

    async def _go_back(
        self, app: SceneCoordinator, place: Place, scene: Any, undo: ExitStack
    ) -> None:
        core, unseen = core_of(app), undo.enter_context(ExitStack())
        unseen.enter_context(self._sandbox.window.frozen())
        patch(unseen, Pane, "play", lambda *args: None)  # No transition is waited for.
        first = await place.first_scenes(app, () if scene is None else check_scenes("run", scene))
        patience = asyncio.get_running_loop().call_later(1, unseen.close)  # For a slow scene.
        undo.callback(patience.cancel)

        async def frame() -> None:
            passed = asyncio.Event()
            with core.frames.observers.add(passed.set):
                await passed.wait()

        async def or_crash(work: Awaitable[object]) -> None:
            try:
                await work
            except Exception as error:
                core.machine.shut_down().fail(error)

        async def finish() -> None:
            await or_crash(place.return_to(core.main, frame))
            if not core.machine.shutdown:
                self._place = None
                unseen.close()

        if first:
            app.start_task(or_crash, app.boot(first))
        app.start_task(finish)
