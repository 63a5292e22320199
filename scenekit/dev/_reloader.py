"""Runs a game's script over and over, and takes the player back to where they were."""

from __future__ import annotations

import runpy
import traceback
import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.stack import check_scenes
from scenekit._app.stage import MainStage
from scenekit._app.states import AppState
from scenekit._base.errors import EXITS
from scenekit._base.patching import patch
from scenekit._run import run
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.scene import Scene
from scenekit.dev._place import Place, note_arguments
from scenekit.dev._sandbox import Sandbox
from scenekit.dev._sorry import Sorry, explain
from scenekit.dev._watcher import Watcher


class _Again(BaseException):
    """Skips what the script would do once the game is over."""


class Reloader:
    _place: Place | None = None  # Until the player is back there.
    _is_due = False

    def __init__(self, script: Path, undo: ExitStack) -> None:
        self._script = script
        self._sandbox = Sandbox(undo)
        self._watcher = Watcher(self._sandbox.folder, undo)
        self._passing: weakref.WeakSet[Entry] = weakref.WeakSet()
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
        try:
            runpy.run_path(str(self._script), run_name="__main__")
        except EXITS:
            if not self._is_due:
                raise
        except BaseException as error:
            if not isinstance(error, _Again):
                traceback.print_exception(error)
                return None if self._is_due else explain(error)
        return None

    def _show(self, problem: str) -> None:
        def start_over() -> None:
            self._place = None
            self._sandbox.forget_saves()
            self._watcher.has_changed.set()

        try:
            run(Sorry(problem, start_over), window=self._sandbox.window.any(), gamepads=False)
        except _Again:
            return

    async def _run_app(
        self, real: Any, app: SceneCoordinator, scene: Any = None, **options: Any
    ) -> None:
        core = core_of(app)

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
        app.scenes.add_observer(lambda _: self._note_passing(app))
        with ExitStack() as undo:
            if self._place and not isinstance(scene, Sorry):
                await self._go_back(app, self._place, scene, undo)
                scene = None
            await real(app, scene, **options)
        if self._is_due:
            raise _Again

    # Leaving a place.

    def _note_passing(self, app: SceneCoordinator) -> None:
        """Nobody would hear a dialog's answer, and what an `enter` has pushed, it pushes again."""
        operation = core_of(app).machine.running
        if (
            operation
            and operation.request.kind == "push"
            and (operation.on_commit or operation.is_redirect)
        ):
            self._passing.update(entry_of(s) for s in operation.request.scenes if not s.restorable)

    def _leave(self, app: SceneCoordinator) -> None:
        core = core_of(app)
        entries = MainStage(core.machine, core.compositor).entries()
        scenes = [
            e.scene for e in entries if e not in self._passing and not isinstance(e.scene, Sorry)
        ]
        if scenes and self._place is None:
            self._place = Place(app, scenes)
        if core.errors.crashed and core.saving.clerk:  # These saves are only copies.
            for save in core.saving.clerk.savers():
                save()

    # Going back to it.

    async def _go_back(
        self, app: SceneCoordinator, place: Place, scene: Any, undo: ExitStack
    ) -> None:
        """The script's first scene comes first in any case, since it may set the game up."""
        core = core_of(app)
        given = () if scene is None else check_scenes("run", scene)
        first: Scene | None = given[0] if given and place.begins_with(given[0]) else None
        show = undo.enter_context(self._sandbox.window.frozen())
        bottom = (first and await place.rebuild(app, first)) or given
        booting = app.boot(bottom, transition=None) if bottom else None

        async def finish() -> None:
            try:
                if booting:
                    await booting
                if not first and (scenes := await place.rebuild(app, None)):
                    await app.reset(scenes, transition=None)
            except Exception as error:
                core.machine.shut_down().fail(error)
            else:
                if not core.machine.shutdown:
                    self._place = None
                    show()

        app.start_task(finish)
