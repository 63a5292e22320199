"""A platform whose time, size and events come from a program, and not from a player."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from typing import Any

import pyglet.clock

from scenekit._backend.events import DEVICE_EVENTS
from scenekit._backend.ports import Backend, Output, Send, Timing
from scenekit._backend.pyglet import library
from scenekit._backend.pyglet.offscreen import Offscreen
from scenekit._backend.pyglet.platform import WindowlessPlatform, make_renderer
from scenekit._backend.pyglet.window import listen
from scenekit._backend.viewport import Size


class _Silence:
    def play(self, gain: float) -> None:
        pass

    def pause(self) -> None:
        pass

    def close(self) -> None:
        pass


class ScriptedPlatform(WindowlessPlatform):
    """pyglet's global clock follows `timing` until `undo` closes."""

    def __init__(
        self, size: Size, timing: Timing, undo: ExitStack, *, gl: bool, window: Any = None
    ) -> None:
        super().__init__(size)
        self.window = window
        undo.callback(pyglet.clock.set_default, pyglet.clock.get_default())
        self._clock = pyglet.clock.Clock(timing.now)
        self._clock.tick()
        pyglet.clock.set_default(self._clock)
        if gl or window is not None:
            library.current.unplug_devices(undo)
        self.offscreen = Offscreen(size, window) if gl or callable(window) else None
        if self.offscreen:
            if self.offscreen.window is not window:  # One that is passed in stays open.
                undo.callback(self.offscreen.close)
            self.window = self.offscreen.window
        self.backend = Backend(self, make_renderer(self.window), timing)

    def resize(self, points: Size, pixels: Size) -> None:
        self._measured = points, pixels
        if self.offscreen:
            self.offscreen.resize(points, pixels)

    def connect(self, send: Send, gamepads: object, undo: ExitStack) -> None:
        super().connect(send, gamepads, undo)
        self._send, self._has_pads = send, gamepads is not False
        if self.window is not None:
            listen(self.window, send, undo)

    def send(self, event: str, *args: object) -> None:
        """Through the window if there is one, so that the game's own handlers on it see it too."""
        if self.window is not None and event not in DEVICE_EVENTS:
            self.window.dispatch_event(event, *args)
        elif self._has_pads or event not in DEVICE_EVENTS:
            self._send(event, *args)

    def pump(self) -> None:
        # A sound driver's thread may be half-way through importing it.
        if loop := getattr(sys.modules.get("pyglet.app"), "platform_event_loop", None):
            loop.dispatch_posted_events()
        self._clock.tick()

    def output(self, sound: Any, *, loop: bool, pitch: float) -> Output:
        return _Silence()  # A device could not keep up with its time.
