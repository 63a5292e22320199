"""The inside of a Pilot: an app, with the clocks and the frames that stand in for the world."""

from __future__ import annotations

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._backend.pyglet.scripted import ScriptedPlatform
from scenekit._backend.viewport import Size
from scenekit._base.turns import others_are_ready
from scenekit._input.router import dispatcher_of
from scenekit._stack.activity import current
from scenekit._stack.entry import Entry
from scenekit.testing._controls import Controls
from scenekit.testing._recorder import Recorder
from scenekit.testing._stepper import FRAME, Hang, Stepper
from scenekit.testing._virtual import VirtualLoop, VirtualTiming
from scenekit.testing._wall import WallClock

DRAW_EVERY = 16  # In a hurry, since drawing is most of what a frame costs.


class Rig:
    frame = 0
    _next_drawn = 0
    _dt, _is_hurried = FRAME, False

    def __init__(
        self,
        undo: contextlib.ExitStack,
        recorder: Recorder,
        size: Size,
        options: dict[str, Any],
        *,
        gl: bool,
        timeout: float,
    ) -> None:
        self.recorder, self.timeout = recorder, timeout
        self.loop = VirtualLoop(undo, recorder, lambda: self.stepper.is_stepping)
        self.stepper: Stepper = Stepper(self.loop.settle, self._frame)
        self.wall = WallClock(self.loop)
        timing = VirtualTiming(self.loop)
        self.platform = ScriptedPlatform(size, timing, undo, gl=gl, window=options.get("window"))
        options = {**options, "backend": self.platform.backend, "instrument": recorder}
        if options.get("save_dir") is None:
            options["save_dir"] = undo.enter_context(tempfile.TemporaryDirectory())
        if options.get("asset_root") is None and "PYTEST_CURRENT_TEST" in os.environ:
            options["asset_root"] = Path.cwd()  # The main script is pytest's own.
        self.app = SceneCoordinator(**options)
        self.core = core = core_of(self.app)
        self.players = dispatcher_of(self.app.input).shared.devices.players
        self.controls = Controls(self.platform.send, self.players)
        core.frames.pumped = core.errors.is_awaited = True
        recorder.attach(self.app, self._await_operation, strict=not options.get("on_error"))
        self.after_settling: Callable[[], None] = lambda: None

    def entries(self) -> list[Entry]:
        """The scenes of every layer, bottom first."""
        return [entry for entry, _ in self.core.main.all_scenes()]

    @property
    def has_ended(self) -> bool:
        """Whether `run` would have returned, or be about to."""
        machine = self.core.machine
        return bool(machine.shutdown) or (machine.is_idle and not machine.entries)

    @contextlib.contextmanager
    def hurried(self, dt: float = FRAME) -> Iterator[None]:
        """Outside a navigation, most frames are not drawn."""
        before, self._dt, self._is_hurried = (self._dt, self._is_hurried), dt, True
        try:
            yield
        finally:
            self._dt, self._is_hurried = before

    def draw_next(self) -> None:
        """Even in a hurry."""
        self._next_drawn = 0

    async def _frame(self) -> None:
        app, loop, recorder = self.app, self.loop, self.recorder
        if not self.frame:
            for observer in recorder.before_frame:
                observer()
        self.frame += 1
        loop.advance(self._dt)
        self.core.scope.call("events", self.platform.pump)
        if others_are_ready():
            await loop.settle()
        app.update(self._dt)
        if others_are_ready():
            await loop.settle()
        if not self._is_hurried or self.frame >= self._next_drawn or recorder.in_flight():
            self._next_drawn = self.frame + DRAW_EVERY
            app.draw()
        if recorder.after_frame:
            for observer in recorder.after_frame:
                observer()
        await loop.settle()
        self.after_settling()

    async def until(self, done: Callable[[], object], what: object, seconds: float) -> None:
        """Raises the error of a game that crashes meanwhile, or else `Hang`."""
        recorder = self.recorder

        def is_over() -> object:
            if is_done := done():
                return is_done
            if (end := recorder.shutdown) and end.done and end.errors and not end.claimed:
                recorder.raise_errors()
            return False

        if not await self.stepper.until(is_over, seconds):
            self.hang(what, seconds)

    async def _await_operation(self, future: asyncio.Future[None]) -> None:
        in_game = (activity := current.get()) is not None and activity.runner is not None
        if not in_game and not await self.stepper.follow(future, self.timeout):
            self.hang("An operation", self.timeout)
        await future

    def hang(self, what: object, seconds: float) -> NoReturn:
        app = self.app
        names = ", ".join(scene.name for scene in app.scenes.scenes()[-8:]) or "empty"
        operations, job = self.core.main.progress()
        if operations and job:
            place = job.place()
            where = (
                f"{operations[0]} is waiting in {job.activity}{f', at {place}' if place else ''}."
            )
        else:
            where = f"{operations[0]} is in flight." if operations else "No operation is in flight."
        raise Hang(
            f"{what} was still not done after {seconds:g} s of game time. The app's state is "
            f"{app.state} and its stack is: {names}. {where}"
        ) from app.failure
