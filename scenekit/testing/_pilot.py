"""Plays a game from a test."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args

from scenekit._app.coordinator import SceneCoordinator
from scenekit._backend.pyglet.offscreen import explaining_lack_of_gl
from scenekit._backend.viewport import Size, check_size
from scenekit._base.errors import SceneError, check_seconds
from scenekit._base.pending import let_errors_surface
from scenekit.testing._checks.allowing import Allowed
from scenekit.testing._checks.focus import check_focus
from scenekit.testing._checks.leaks import Leaks
from scenekit.testing._checks.pausing import pause
from scenekit.testing._checks.remains import Remains
from scenekit.testing._checks.rest import rest
from scenekit.testing._faults import Failure, Interruption, Intruder, Visitor
from scenekit.testing._images import compare, write_gif
from scenekit.testing._moves import Move, move
from scenekit.testing._recorder import Recorder
from scenekit.testing._rig import Rig
from scenekit.testing._stepper import FRAME, Hang

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

SIZE = (640, 360)
_USE_GL = "Sprites, shapes and labels need OpenGL. Pass gl=True."


class Pilot:
    """An app with virtual time and scripted input. Use it with `async with`, which ends in `quit`.

    Leaving the block raises the error that ended the game, any that it would only have logged,
    and any leak.

    Args:
        size: The size of the window.
        gl: Draw with real OpenGL, offscreen. Without it, `draw` is never called.
        check_leaks: Fail if a task, timer, handler, asset or GL object outlives its scene.
        timeout: Game seconds after which a wait counts as a hang.
        allow: What `check` and `pause` are to let pass, such as `["sound: Title", "blur"]`.
        virtual_wall_clock: Make `time.time`, `monotonic` and `perf_counter` follow the frames,
            within the game's own modules.
        options: For `SceneCoordinator`. Saves go to a temporary folder unless `save_dir` is given.
            `window=` may be a class or function that opens the game's own, which implies `gl`.
    """

    app: SceneCoordinator

    def __init__(
        self,
        size: Size = SIZE,
        *,
        gl: bool = False,
        check_leaks: bool = True,
        timeout: float = 60.0,
        allow: Iterable[str] = (),
        virtual_wall_clock: bool = False,
        **options: Any,
    ) -> None:
        self._recorder: Recorder = options.pop("instrument", None) or Recorder()
        self.timeline: list[str] = self._recorder.timeline
        """Every hook and app state so far, as in `["boot", "load", "Title enter", "active"]`.
        A scene's `load` is listed only if it has one."""
        self._size, self._gl, self._options = check_size("size", size), gl, options
        self._timeout, self._check_leaks = check_seconds("timeout", timeout), check_leaks
        self._allowed, self._has_virtual_wall_clock = Allowed(allow), virtual_wall_clock
        self._undo = contextlib.ExitStack()

    async def __aenter__(self) -> Self:
        with contextlib.ExitStack() as undo:
            self._rig = rig = Rig(
                undo, self._recorder, self._size, self._options, gl=self._gl, timeout=self._timeout
            )
            self.app, self._stepper, self._platform = rig.app, rig.stepper, rig.platform
            self._controls, self._remains = rig.controls, Remains(rig, self._allowed, undo)
            self._leaks = (
                Leaks(rig.core, rig.recorder, rig.loop, undo) if self._check_leaks else None
            )
            if self._leaks:
                rig.after_settling = self._leaks.after_frame
            if self._has_virtual_wall_clock:
                rig.wall.stand_in(undo)
                rig.recorder.on_hook.add(rig.wall.watch_what_is_imported)
            self._undo = undo.pop_all()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._undo, explaining_lack_of_gl(None if self._gl else _USE_GL, error):
            await self._stepper.step(0)
            await self._quit()
            leaks = await self._leaks.after_quit() if self._leaks else None
            if not isinstance(error, Hang):  # Which says more than the timeout that follows it.
                self._recorder.raise_errors()
            if leaks and error is None:
                raise leaks

    async def quit(self) -> None:
        """Quit the game now, and wait until it has saved and exited."""
        await self._quit()
        self._recorder.raise_errors()

    async def _quit(self) -> None:
        self._recorder.to_fail.clear()  # No game can get over the failure of its last save.
        if self._leaks:
            self._leaks.before_quit()
        quitting = self.app.quit()
        if not await self._stepper.until(lambda: quitting.done, self._timeout + 600):
            self._rig.hang("quit()", self._timeout)
        await let_errors_surface()

    # Time.

    @property
    def frame(self) -> int:
        """How many frames have been stepped."""
        return self._rig.frame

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
        """Step frames until `condition()` is true. If the game crashes, this raises its error."""
        await self._until(condition, "The condition", timeout)

    async def _until(self, done: Callable[[], object], what: object, timeout: float | None) -> None:
        seconds = self._timeout if timeout is None else check_seconds("timeout", timeout)
        await self._rig.until(done, what, seconds)

    async def check(self) -> bool:
        """Let go of every key, let the game come to rest, and fail if it is in a bad way.

        Returns `False` if an async action is still unfinished, as when it waits for a dialog.
        """
        self._controls.let_go()
        is_at_rest = await rest(self._rig)
        self._recorder.raise_errors()
        self._remains.check()
        if is_at_rest:
            await check_focus(self._rig, self._allowed)
        return is_at_rest

    # Mishaps.

    async def pause(self, seconds: float) -> None:
        """Suspend the game for a while, and fail if a scene's timers run on meanwhile."""
        await pause(self._rig, check_seconds("pause(seconds)", seconds), self._allowed)

    def interrupt(self, how: Interruption) -> None:
        """Navigate, as some other part of a game might at any moment.

        `"replace"` and `"push"` bring a plain scene called Intruder, and a pushed one soon leaves
        again. `"back"` pops a scene if there are two, or else cancels what is in flight. A scene's
        own layers are left to that scene.
        """
        app = self.app
        in_flight = [op for op in self._recorder.in_flight() if op.runner.scene is None]
        if _one_of("interrupt", how, Interruption) != "back":
            app.replace(Intruder()) if how == "replace" else app.push(Visitor())
        elif app.scenes.count > 1 and all(op.request.scenes for op in in_flight):
            app.pop()
        elif in_flight and in_flight[0].plan:
            in_flight[0].cancel()

    def fail_next(self, what: Failure) -> None:
        """Make the next `"load"` of an asset fail, or the next `"save"` to `app.saves`."""
        self._recorder.to_fail.add(_one_of("fail_next", what, Failure))

    # Input. It takes the path of a real window's.

    @contextlib.contextmanager
    def _sending(self, input: Move) -> Iterator[None]:
        self._recorder.sending(input)
        yield
        self._recorder.sent(input)

    def key_down(self, name: str | int, *, player: int = 0) -> None:
        """Press and hold a key, chord or button: `space`, `ctrl+s`, `mouse:left`, `pad:a`.

        For a key that is down already, it is the keyboard's auto-repeat. `player` picks a gamepad.
        """
        with self._sending(move("key_down", name, player=player)):
            self._controls.set(name, down=True, player=player)

    def key_up(self, name: str | int, *, player: int = 0) -> None:
        """Let go of what `key_down` pressed."""
        with self._sending(move("key_up", name, player=player)):
            self._controls.set(name, down=False, player=player)

    async def press(self, name: str | int, *, hold: float = FRAME, player: int = 0) -> None:
        """Hold a key for `hold` seconds, let go, and step one more frame."""
        self.key_down(name, player=player)
        await self.advance(hold)
        self.key_up(name, player=player)
        await self.step()

    async def choose(self, label: str) -> None:
        """Go down to the row of that label in a menu that has input, and accept it.

        It first waits for any navigation in flight.
        """
        from scenekit.ui import Menu

        await self.until(
            lambda: not any(p.machine.is_navigating for p in self._rig.core.main.tree())
        )
        menus = [s for s in self.app.layers.scenes if isinstance(s, Menu) and s.is_focused]
        if not menus:
            raise SceneError(f"No menu has input, so {label!r} cannot be chosen. Open one first.")
        offers = [(menu, [row.label for row in menu.rows()]) for menu in reversed(menus)]
        menu, labels = next((offer for offer in offers if label in offer[1]), offers[0])
        if label not in labels:
            raise ValueError(f"{menu.name} has no row {label!r}. It has: {', '.join(labels)}.")
        menu.get_layout()  # It settles which row is selected.
        downs = ["menu_down"] * ((labels.index(label) - menu.selected) % len(labels))
        player = menu.layer.player or 0
        for action in (*downs, "accept"):
            await self.press(self.app.input.player(player).inputs(action)[0], player=player)

    async def type(self, text: str) -> None:
        """Send `text` to `on_text`, a character at a time, without pressing any key."""
        with self._sending(move("type", text)):
            for character in text:
                self._platform.send("on_text", character)
        await self.step()

    async def move(self, x: float, y: float) -> None:
        """Move the pointer, in window pixels from the bottom left. With a button down it drags."""
        self._point_at(x, y)
        await self.step()

    async def click(self, x: float, y: float, button: str = "left") -> None:
        """Move the pointer, in window pixels from the bottom left, and click."""
        self._point_at(x, y)
        await self.press("mouse:" + button.removeprefix("mouse:"))

    def _point_at(self, x: float, y: float) -> None:
        with self._sending(move("move", x, y)):
            self._controls.move(x, y)

    async def drop(self, x: float, y: float, *paths: str | os.PathLike[str]) -> None:
        """Drop files on the window, at window pixels from the bottom left."""
        self._platform.send("on_file_drop", x, y, [os.fspath(path) for path in paths])
        await self.step()

    async def pad(self, name: str, value: float | None = None, *, player: int = 0) -> None:
        """Tap a gamepad's button, or set a button or axis to `value`: `pad("leftx", -0.5)`."""
        for level in (1.0, 0.0) if value is None else (value,):
            with self._sending(move("pad", name, level, player=player)):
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


def _one_of(method: str, given: T, choices: object) -> T:
    if given not in get_args(choices):
        raise ValueError(f"{method}() takes one of {get_args(choices)}, not {given!r}.")
    return given


def recorder_of(pilot: Pilot) -> Recorder:
    return pilot._recorder


def remains_of(pilot: Pilot) -> Remains:
    return pilot._remains


def rig_of(pilot: Pilot) -> Rig:
    return pilot._rig
