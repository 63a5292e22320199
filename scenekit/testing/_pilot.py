"""Plays a game from a test."""

from __future__ import annotations

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._backend.pyglet.scripted import ScriptedPlatform
from scenekit._backend.viewport import Size, check_size
from scenekit._base.errors import SceneError, check_seconds
from scenekit._base.pending import let_errors_surface
from scenekit._base.turns import others_are_ready
from scenekit._input.router import dispatcher_of
from scenekit._stack.activity import current
from scenekit.testing._controls import Controls
from scenekit.testing._images import compare, write_gif
from scenekit.testing._leaks import Leaks
from scenekit.testing._recorder import Recorder
from scenekit.testing._stepper import FRAME, Hang, Stepper
from scenekit.testing._virtual import VirtualLoop, VirtualTiming

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")


class Pilot:
    """An app with virtual time and scripted input. Use it with `async with`, which ends in `quit`.

    Leaving the block raises the error that ended the game, any that it would only have logged,
    and any leak.

    Args:
        size: The size of the window.
        gl: Draw with real OpenGL, offscreen. Without it, `draw` is never called.
        check_leaks: Fail if a task, timer, handler, asset or GL object outlives its scene.
        timeout: Game seconds after which a wait counts as a hang.
        options: For `SceneCoordinator`. Saves go to a temporary folder unless `save_dir` is given.
    """

    app: SceneCoordinator

    def __init__(
        self,
        size: Size = (640, 360),
        *,
        gl: bool = False,
        check_leaks: bool = True,
        timeout: float = 60.0,
        **options: Any,
    ) -> None:
        self.frame = 0
        """How many frames have been stepped."""
        self._recorder: Recorder = options.pop("instrument", None) or Recorder()
        self.timeline: list[str] = self._recorder.timeline
        """Every hook and app state so far, as in `["boot", "load", "Title enter", "active"]`.
        A scene's `load` is listed only if it has one."""
        self._size, self._gl, self._options = check_size("size", size), gl, options
        self._timeout, self._check_leaks = check_seconds("timeout", timeout), check_leaks
        self._undo = contextlib.ExitStack()

    async def __aenter__(self) -> Self:
        with contextlib.ExitStack() as undo:
            recorder = self._recorder
            self._loop = VirtualLoop(undo, recorder, lambda: self._stepper.is_stepping)
            self._stepper = Stepper(self._loop.settle, self._frame)
            timing = VirtualTiming(self._loop)
            self._platform = ScriptedPlatform(
                self._size, timing, undo, gl=self._gl, window=self._options.get("window")
            )
            options = {**self._options, "backend": self._platform.backend, "instrument": recorder}
            if options.get("save_dir") is None:
                options["save_dir"] = undo.enter_context(tempfile.TemporaryDirectory())
            self.app = SceneCoordinator(**options)
            self._core = core = core_of(self.app)
            players = dispatcher_of(self.app.input).shared.devices.players
            self._controls = Controls(self._platform.send, players)
            core.frames.pumped = core.errors.is_awaited = True
            recorder.attach(self.app, self._await_operation, strict=not options.get("on_error"))
            self._leaks = Leaks(core, recorder, self._loop, undo) if self._check_leaks else None
            self._undo = undo.pop_all()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._undo:
            await self._stepper.step(0)
            if self._leaks:
                self._leaks.before_quit()
            quitting = self.app.quit()
            if not await self._stepper.until(lambda: quitting.done, self._timeout + 600):
                self._hang("quit()", self._timeout)
            await let_errors_surface()
            leaks = await self._leaks.after_quit() if self._leaks else None
            if not isinstance(error, Hang):  # Which says more than the timeout that follows it.
                self._recorder.raise_errors()
            if leaks and error is None:
                raise leaks

    # Time.

    async def step(self, frames: int = 1) -> None:
        """Run whole frames of 1/60 s. With 0, just let the game's tasks run."""
        if not isinstance(frames, int) or frames < 0:
            raise ValueError(f"step() counts frames, so {frames!r} will not do. See advance().")
        await self._stepper.step(frames)

    async def advance(self, seconds: float) -> None:
        """Run the frames of `seconds` of game time."""
        await self.step(round(check_seconds("advance(seconds)", seconds) / FRAME))

    async def wait(self, awaitable: Awaitable[T], *, timeout: float | None = None) -> T:
        """Step frames until `awaitable` is done, and return its result. A hang says where it is."""
        task = asyncio.ensure_future(awaitable)
        try:
            await self._until(task.done, getattr(awaitable, "__qualname__", awaitable), timeout)
        except BaseException:
            task.cancel()
            raise
        return task.result()

    async def until(self, condition: Callable[[], object], *, timeout: float | None = None) -> None:
        """Step frames until `condition()` is true."""
        await self._until(condition, "The condition", timeout)

    async def _until(self, done: Callable[[], object], what: object, timeout: float | None) -> None:
        seconds = self._timeout if timeout is None else check_seconds("timeout", timeout)
        if not await self._stepper.until(done, seconds):
            self._hang(what, seconds)

    async def _await_operation(self, future: asyncio.Future[None]) -> None:
        in_game = (activity := current.get()) is not None and activity.runner is not None
        if not in_game and not await self._stepper.follow(future, self._timeout):
            self._hang("An operation", self._timeout)
        await future

    def _hang(self, what: object, seconds: float) -> NoReturn:
        app = self.app
        names = ", ".join(scene.name for scene in app.scenes.scenes()[-8:]) or "empty"
        operations, job = self._core.main.progress()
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

    async def _frame(self) -> None:
        app, loop = self.app, self._loop
        self.frame += 1
        loop.advance(FRAME)
        self._core.scope.call("events", self._platform.pump)
        if others_are_ready():
            await loop.settle()
        app.update(FRAME)
        if others_are_ready():
            await loop.settle()
        app.draw()
        for observer in self._recorder.after_frame:
            observer()
        await loop.settle()
        if self._leaks:
            self._leaks.after_frame()

    # Input. It takes the path of a real window's.

    def key_down(self, name: str | int) -> None:
        """Press and hold a key, chord or button: `space`, `ctrl+s`, `mouse:left`, `pad:a`.

        For a key that is down already, it is the keyboard's auto-repeat.
        """
        self._controls.set(name, down=True)

    def key_up(self, name: str | int) -> None:
        """Let go of what `key_down` pressed."""
        self._controls.set(name, down=False)

    async def press(self, name: str | int, *, hold: float = FRAME) -> None:
        """Hold a key for `hold` seconds, let go, and step one more frame."""
        self.key_down(name)
        await self.advance(hold)
        self.key_up(name)
        await self.step()

    async def type(self, text: str) -> None:
        """Send `text` to `on_text`, a character at a time, without pressing any key."""
        for character in text:
            self._platform.send("on_text", character)
        await self.step()

    async def move(self, x: float, y: float) -> None:
        """Move the pointer, in window pixels from the bottom left. With a button down it drags."""
        self._controls.move(x, y)
        await self.step()

    async def click(self, x: float, y: float, button: str = "left") -> None:
        """Move the pointer, in window pixels from the bottom left, and click."""
        self._controls.move(x, y)
        await self.press("mouse:" + button.removeprefix("mouse:"))

    async def drop(self, x: float, y: float, *paths: str | os.PathLike[str]) -> None:
        """Drop files on the window, at window pixels from the bottom left."""
        self._platform.send("on_file_drop", x, y, [os.fspath(path) for path in paths])
        await self.step()

    async def pad(self, name: str, value: float | None = None, *, player: int = 0) -> None:
        """Tap a gamepad's button, or set a button or axis to `value`: `pad("leftx", -0.5)`."""
        for level in (1.0, 0.0) if value is None else (value,):
            self._controls.pad(name, level, player)
            await self.step()

    async def unplug(self, *, player: int = 0) -> None:
        """Disconnect a gamepad. Using it again plugs it back in."""
        self._controls.unplug(player)
        await self.step()

    async def focus(self, focused: bool = True) -> None:
        """Give the window the focus, or take it away."""
        self._controls.focus(focused)
        await self.step()

    async def close_window(self) -> None:
        """Click the close button."""
        self._platform.send("on_close")
        await self.step()

    async def resize(self, width: int, height: int, *, scale: float = 1.0) -> None:
        """Resize the window, to zero too. A `scale` of 2 is a HiDPI screen."""
        points, pixels = (width, height), (round(width * scale), round(height * scale))
        self._platform.resize(points, pixels)
        await self.step()

    # Pictures.

    def screenshot(self) -> Image:
        """The last frame, as an RGB image."""
        if self._platform.offscreen is None:
            raise SceneError("Nothing is drawn without OpenGL. Use Pilot(gl=True), or gl_pilot.")
        if not self.frame:
            self.app.draw()
        return self._platform.offscreen.read()

    def assert_screenshot(
        self, expected: str | os.PathLike[str], *, tolerance: int = 4, max_different: float = 0.0
    ) -> None:
        """Compare the last frame with an image file.

        A pixel differs if a channel is off by more than `tolerance`, and a share `max_different`
        of them may. On failure, `.actual.png` and `.diff.png` files are written beside it.
        """
        compare(self.screenshot(), Path(expected), tolerance, max_different)

    @contextlib.contextmanager
    def record(self, path: str | os.PathLike[str], *, every: int = 3) -> Iterator[None]:
        """Write every third frame of the `with` block to a GIF."""
        self.screenshot()  # Without OpenGL, fail now.
        frames: list[Image] = []
        first = self.frame + 1

        def keep() -> None:
            if (self.frame - first) % every == 0:
                frames.append(self.screenshot().quantize(method=2))

        with self._recorder.after_frame.add(keep):
            yield
        write_gif(frames or [self.screenshot()], Path(path), every * FRAME)


def recorder_of(pilot: Pilot) -> Recorder:
    return pilot._recorder


def stepper_of(pilot: Pilot) -> Stepper:
    return pilot._stepper
