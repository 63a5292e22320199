"""pyglet as the platform of an app, with a window or without."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.headless import HeadlessRenderer
from scenekit._backend.ports import Backend, Guard, Output, Quit, Renderer, Send, Timing
from scenekit._backend.pyglet import cocoa, library, pump, system, win32, x11
from scenekit._backend.pyglet.gamepads import Gamepads
from scenekit._backend.pyglet.offscreen import prepare_pyglet
from scenekit._backend.pyglet.window import listen, push_handlers
from scenekit._backend.viewport import Size

# Each adds to a window's events what pyglet leaves out on that system.
_ADAPTERS = {
    "pyglet.window.xlib": x11.adapt,
    "pyglet.window.win32": win32.adapt,
    "pyglet.window.cocoa": cocoa.adapt,
}


def make_backend(window: Any, size: Size) -> Backend:
    """`size` is for an app with no window."""
    platform = WindowlessPlatform(size) if window is None else WindowPlatform(window, size)
    return Backend(platform, make_renderer(window), Timing())


def make_renderer(window: Any) -> Renderer:
    return HeadlessRenderer() if window is None else library.current.make_renderer(window)


class WindowlessPlatform:
    """It still serves pyglet's clock, its posted events and any windows of the game's own."""

    window: Any = None
    fullscreen = False

    def __init__(self, size: Size) -> None:
        self._measured = size, size

    def measure(self) -> tuple[Size, Size]:
        if self.window is not None and self.window.context is not None:  # macOS raises otherwise.
            self._measured = self.window.get_size(), self.window.get_framebuffer_size()
        return self._measured

    def connect(self, send: Send, gamepads: object, undo: ExitStack) -> None:
        if not isinstance(gamepads, bool):
            Gamepads(send, undo).follow(gamepads)

    def start(self, draw: Callable[[], None], quit_all: Quit, undo: ExitStack) -> None:
        self._draw = draw
        pump.start(quit_all, undo)

    def pump(self) -> None:
        pump.pump()

    def while_stalled(self, frame: Callable[[bool], None], undo: ExitStack) -> None:
        pump.while_stalled(frame, undo)

    def present(self, dt: float, guard: Guard) -> None:
        if self.window is None or self.window.context is None:
            self._draw()  # Transitions wait for frames, seen or not.
        for window in list(pyglet.app.windows):
            if window.visible or window is self.window:
                guard("on_draw", window.draw, dt)

    def has_ended(self) -> bool:
        return pump.exit_requested()

    def animation(self, frames: Sequence[tuple[Any, float]], *, loop: bool) -> Any:
        from pyglet.image.animation import Animation, AnimationFrame

        made = [AnimationFrame(image, seconds) for image, seconds in frames]
        if not loop:
            made[-1].duration = None
        return Animation(made)

    def sound_type(self, *, streamed: bool) -> Callable[[Any], Any]:
        prepare_pyglet()  # Its players import OpenGL, for video.
        from scenekit._backend.pyglet import sound

        return sound.Track if streamed else sound.Sound

    def output(self, sound: Any, *, loop: bool, pitch: float) -> Output:
        from scenekit._backend.pyglet.sound import PlayerOutput

        return PlayerOutput(sound, loop=loop, pitch=pitch)


class WindowPlatform(WindowlessPlatform):
    def __init__(self, window: Any, size: Size) -> None:
        super().__init__(size)
        self.window = window
        self._frames = 0

    @property
    def fullscreen(self) -> bool:
        return bool(self.window.fullscreen)

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        self.window.set_fullscreen(fullscreen)

    def connect(self, send: Send, gamepads: object, undo: ExitStack) -> None:
        super().connect(send, gamepads, undo)
        self._gamepads = Gamepads(send, undo) if gamepads is True else None
        if sys.platform == "darwin":
            cocoa.measure_in_points(self.window, undo)
        for cls in type(self.window).__mro__:
            if adapt := _ADAPTERS.get(cls.__module__):
                send = adapt(self.window, send, undo)
        listen(self.window, send, undo)

    def start(self, draw: Callable[[], None], quit_all: Quit, undo: ExitStack) -> None:
        super().start(draw, quit_all, undo)
        push_handlers(self.window, undo, on_draw=draw)
        system.on_logout(self.window, quit_all.now, undo)

    def pump(self) -> None:
        super().pump()
        self._frames += 1
        if self._frames == 3 and self._gamepads:  # It is slow, so the first frames go first.
            self._gamepads.open()

    def has_ended(self) -> bool:
        return super().has_ended() or self.window.context is None
