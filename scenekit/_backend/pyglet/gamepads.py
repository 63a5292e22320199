"""Opens gamepads as they are plugged in, and passes their events on."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import pyglet

from scenekit._backend.events import PAD_EVENTS
from scenekit._base.errors import log


class Gamepads:
    def __init__(self, dispatch: Callable[..., object]) -> None:
        self._dispatch = dispatch
        self._handlers = {event: functools.partial(dispatch, event) for event in PAD_EVENTS}
        self._pads: list[Any] = []
        self._manager: Any = None

    def open(self) -> None:
        if pyglet.options.headless:  # `pyglet.input` cannot be imported then.
            return
        try:
            self._manager = pyglet.input.ControllerManager()
        except OSError as error:  # A container has no input devices at all.
            log.info("Gamepads are off: %s", error)
            return
        self._manager.push_handlers(self)
        for pad in self._manager.get_controllers():
            self.on_connect(pad)

    def on_connect(self, pad: Any) -> None:
        try:
            pad.open()
        except (OSError, pyglet.input.DeviceException) as error:
            log.warning("Cannot open the gamepad %s: %s", pad.name, error)
            return
        pad.push_handlers(**self._handlers)
        self._pads.append(pad)
        self._dispatch("on_connect", pad)

    def on_disconnect(self, pad: Any) -> None:
        if pad in self._pads:
            self._forget(pad)
            self._dispatch("on_disconnect", pad)

    def _forget(self, pad: Any) -> None:
        self._pads.remove(pad)
        pad.remove_handlers(**self._handlers)
        with contextlib.suppress(OSError):  # It may be unplugged.
            pad.close()

    def close(self) -> None:
        for pad in self._pads[:]:
            self._forget(pad)
        if self._manager is not None:
            self._manager.remove_handlers(self)
            # On Linux it has added itself to what the event loop polls.
            getattr(pyglet.app.platform_event_loop, "select_devices", set()).discard(self._manager)
