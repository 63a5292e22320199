"""Opens gamepads as they are plugged in, and passes their events on."""

from __future__ import annotations

import contextlib
import functools
import importlib
import io
import sys
import weakref
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.events import PAD_EVENTS
from scenekit._backend.ports import Send
from scenekit._backend.pyglet.window import push_handlers
from scenekit._base.errors import log
from scenekit._base.heap import instances_of
from scenekit._base.patching import patch

_retired: weakref.WeakSet[Any] = weakref.WeakSet()  # The managers of apps that have ended.


class Gamepads:
    """It shares them with the game, whose own handlers see every event too.

    A process can have only one working manager: on Windows and macOS, a second silences the first.
    """

    def __init__(self, send: Send, undo: ExitStack) -> None:
        self._send, self._undo = send, undo
        self._pads: dict[Any, ExitStack] = {}
        undo.callback(self._close_pads)

    def open(self) -> None:
        if pyglet.options.headless:  # Nobody is playing.
            return
        try:
            self.follow(_games_manager() or self._make_manager())
        except Exception as error:  # A driver may raise anything, and a container has no devices.
            (log.info if isinstance(error, OSError) else log.warning)("Gamepads are off: %r", error)

    def _make_manager(self) -> Any:
        manager: Any = pyglet.input.ControllerManager()
        twins = [manager]

        def share(_: object, twin: object, *args: object, **kwargs: object) -> None:
            vars(manager).update({**vars(twin), **vars(manager)})  # A subclass's attributes.
            twin.__dict__ = manager.__dict__
            twins.append(twin)  # On Linux, the first to be freed closes the file that they share.

        def retire() -> None:
            _retired.update(twins)
            # On Linux it has added itself to what the event loop polls.
            getattr(pyglet.app.platform_event_loop, "select_devices", set()).discard(manager)

        patch(self._undo, type(manager), "__init__", share)  # For one that the game makes later.
        self._undo.callback(retire)
        return manager

    def follow(self, manager: Any) -> None:
        push_handlers(manager, self._undo, on_connect=self._add, on_disconnect=self._remove)
        for pad in manager.get_controllers():
            self._add(pad)

    def _add(self, pad: Any) -> None:
        if pad in self._pads:
            return
        undo = ExitStack()
        try:
            pad.open()
        except Exception as error:
            if not getattr(getattr(pad, "device", None), "is_open", False):  # By the game.
                log.warning("Cannot open the gamepad %s: %r", pad.name, error)
                return
        else:
            undo.callback(_close, pad)
            for method in ("open", "close"):  # The game may think that the pad is its own.
                patch(undo, pad, method, lambda *args, **kwargs: None)
        push_handlers(pad, undo, **{e: functools.partial(self._pass_on, e) for e in PAD_EVENTS})
        self._pads[pad] = undo
        self._send("on_connect", pad)

    def _pass_on(self, event: str, *args: object) -> None:
        self._send(event, *args)

    def _remove(self, pad: Any) -> None:
        if pad in self._pads:
            self._pads.pop(pad).close()
            self._send("on_disconnect", pad)

    def _close_pads(self) -> None:
        while self._pads:
            self._pads.popitem()[1].close()


def hide_devices(undo: ExitStack) -> None:
    """A game that looks for gamepads itself finds none, even on a machine where looking fails."""
    devices = importlib.import_module("pyglet.input")

    def make_empty(real: object, manager: Any, *args: object, **kwargs: object) -> None:
        manager._devices_file = io.StringIO()  # On Linux, it closes this as it is freed.
        _retired.add(manager)

    patch(undo, devices.ControllerManager, "__init__", make_empty)
    patch(undo, devices.ControllerManager, "get_controllers", lambda *args: [])
    for name in ("get_controllers", "get_joysticks"):
        patch(undo, devices, name, lambda *args, **kwargs: [])


def _close(pad: Any) -> None:
    with contextlib.suppress(Exception):  # It may be unplugged.
        pad.close()


def _games_manager() -> Any:
    """One that the game has made and not passed in. pyglet keeps no list of them."""
    if (module := sys.modules.get("pyglet.input")) is None:
        return None
    return next((m for m in instances_of(module.ControllerManager) if m not in _retired), None)
