"""Sends each event down a stack of contexts."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from scenekit._backend.events import MOUSE_EVENTS, PAD_EVENTS, TEXT_EVENTS
from scenekit._base.errors import SceneError
from scenekit._input import names
from scenekit._input.bindings import Chord
from scenekit._input.context import InputContext, listener_of
from scenekit._input.devices import RELEASE_OF, button_of
from scenekit._input.events import InputEvent, Source
from scenekit._input.listener import Listener, Shared
from scenekit._input.seats import Seat


class Dispatcher:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.before_event: Callable[[], None] = lambda: None
        self._levels: dict[InputContext, tuple[float, ...]] = {}
        self._focused: list[Listener] = []  # Top first.
        self._window_focused = True
        self._last_key: Source | None = None
        self._capture: asyncio.Future[str] | None = None

    @property
    def contexts(self) -> list[InputContext]:
        return sorted(self._levels, key=self._levels.__getitem__)

    def adopt(self, context: InputContext) -> Listener:
        """Give it this router's bindings, and make its own known."""
        listener = listener_of(context)
        listener.shared = self.shared
        self.shared.keymap.actions(listener.own)
        return listener

    def place(self, context: InputContext, seat: Seat, owner: object = None) -> None:
        listener = self.adopt(context)
        listener.seat, listener.owner = seat, owner
        self._levels.pop(context, None)
        self._levels[context] = seat.level
        self._refocus()

    def remove(self, context: InputContext) -> None:
        if self._levels.pop(context, None) is not None:
            self._refocus()

    def _refocus(self) -> None:
        before, self._focused = self._focused, []
        modal: list[Seat] = []
        for listener in map(listener_of, reversed(self.contexts)):
            if not (modal and any(map(listener.seat.shares_with, modal))):
                self._focused.append(listener)
                modal += [listener.seat] * listener.modal
        for listener in before + self._focused:
            listener.set_focus(listener in self._focused)

    def dispatch(self, name: str, *args: Any) -> bool:
        self.before_event()
        if name in MOUSE_EVENTS:
            self.shared.mouse = args[:2]
        elif name in PAD_EVENTS and not self._window_focused:
            return False  # Gamepads report to background windows too.
        elif name in ("on_activate", "on_deactivate"):
            self._window_focused = name == "on_activate"
        elif name == "on_connect":
            self.shared.devices.players.number(args[0])
        if name in ("on_deactivate", "on_hide", "on_disconnect"):
            self._release_all(*args)

        if source := button_of(name, args):
            event = InputEvent(name, args, source[1])
            return self._change(source, float(name in RELEASE_OF), event)
        consumed = self._capture is None and self._broadcast(InputEvent(name, args))
        for source, strength in self.shared.devices.motions(name, args):
            consumed |= self._change(source, strength, None, consumed=consumed)
        if name == "on_disconnect":
            self.shared.devices.players.forget(args[0])
        return consumed

    def _broadcast(self, event: InputEvent) -> bool:
        # Text goes on repeating while a key is down, perhaps one pressed for another scene.
        repeating = self._last_key if event.type in TEXT_EVENTS else None
        for listener in self._focused:
            stale = repeating and not listener.saw_press(repeating)
            if listener.is_focused and not stale and listener.offer(event):
                return True
        return False

    def _change(
        self, source: Source, strength: float, event: InputEvent | None, *, consumed: bool = False
    ) -> bool:
        devices = self.shared.devices
        if not devices.set(source, strength):
            return False  # Auto-repeat, or a stick that has not moved far enough.
        is_down = source in devices.down
        modifiers = devices.modifiers(event.args[-1] if event and source[0] is None else 0)
        if event and event.type == "on_key_press":
            self._last_key = source
        elif source == self._last_key:
            self._last_key = None
        if self._capture is not None:
            _offer(self._capture, source[1], modifiers, is_down=is_down)
            consumed = True
        for listener in self._focused:
            if not is_down:
                listener.release(source, event, synthetic=False)
            elif listener.is_focused and (consumed or not listener.may_press(source)):
                listener.hide(source)
            elif listener.is_focused:
                consumed = listener.press(source, event, modifiers)
        return consumed

    def _release_all(self, *pads: object) -> None:
        devices = self.shared.devices
        for source in list(devices.strengths):
            if not pads or source[0] in pads:
                devices.set(source, 0)
                for listener in self._focused:
                    listener.release(source, None, synthetic=True)
        if not pads:
            self._last_key = None

    async def capture(self) -> str:
        if self._capture is not None:
            raise SceneError("capture() is already waiting for an input. Cancel that one first.")
        self._capture = asyncio.get_running_loop().create_future()
        try:
            return await self._capture
        finally:
            self._capture = None


def _offer(
    capture: asyncio.Future[str], control: str, modifiers: frozenset[str], *, is_down: bool
) -> None:
    # A modifier may begin a chord, so it counts by itself only when it comes up again.
    is_modifier = control in names.MODIFIER_OF
    if is_down != is_modifier and not capture.done():
        chorded = not is_modifier and not control.startswith("pad:")
        capture.set_result(str(Chord(control, modifiers if chorded else frozenset())))
