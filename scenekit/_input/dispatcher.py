"""Sends each event down a stack of contexts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenekit._backend.events import KEY_EVENTS, PAD_EVENTS, TEXT_EVENTS, Key
from scenekit._base.errors import SceneError
from scenekit._input.capture import Capture
from scenekit._input.context import InputContext, listener_of
from scenekit._input.devices import RELEASE_OF, button_of
from scenekit._input.echo import Echo
from scenekit._input.events import InputEvent, InputSource
from scenekit._input.listener import Listener, Shared
from scenekit._input.names import EDITING_KEYS
from scenekit._input.seats import Seat

_CAPTURED = (*TEXT_EVENTS, *PAD_EVENTS, "on_mouse_scroll")


class Dispatcher:
    repeat: tuple[float, float]  # The delay, and the interval after it.

    def __init__(self, shared: Shared) -> None:
        self.shared, shared.refocus = shared, self._refocus
        self.before_event: Callable[[], None] = lambda: None
        self._levels: dict[InputContext, tuple[float, ...]] = {}
        self._focused: list[Listener] = []  # Top first.
        self._echo = Echo()
        self._captures: list[Capture] = []

    # The stack.

    @property
    def contexts(self) -> list[InputContext]:
        return sorted(self._levels, key=self._levels.__getitem__)

    def adopt(self, context: InputContext) -> Listener:
        """Give it this router's bindings, and make its own known."""
        listener = listener_of(context)
        if listener.shared is not self.shared:
            listener.shared, listener.known = self.shared, self.shared.newcomer()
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

    # Frames and events.

    def begin_frame(self, dt: float) -> None:
        self.shared.frame += 1
        self.shared.time += dt
        self._echo.new_frame()
        if self.shared.situation.has_news:
            self.before_event()
        self._catch_up()
        if self.shared.devices.down and not self.shared.devices.keyboard.hides_releases:
            for listener in self._focused:
                listener.repeat(*self.repeat)

    def _catch_up(self) -> None:
        # Not as a context gains the focus: that is inside a navigation, and handlers may navigate.
        for listener in self._focused:
            if listener.known and listener.is_focused:
                listener.catch_up()

    def dispatch(self, name: str, args: tuple[Any, ...], key: Key | None = None) -> bool:
        self.before_event()
        self._catch_up()
        situation, devices = self.shared.situation, self.shared.devices
        if name in KEY_EVENTS:
            return self._key(name, args[0], args[1], key)
        if name in PAD_EVENTS and not situation.has_focus:
            return False  # Gamepads report to background windows too.
        situation.follow(name, args)
        if name in ("on_deactivate", "on_hide", "on_disconnect"):
            self._release_all(*args)
        if source := button_of(name, args):
            event = InputEvent(name, args, source.control)
            return self._change(source, float(name in RELEASE_OF), event)
        consumed = self._broadcast(InputEvent(name, args))
        for source, strength in devices.motions(name, args, self.shared.time):
            consumed |= self._change(source, strength, None, consumed=consumed)
        return consumed

    def _key(self, name: str, symbol: int | None, bits: int, key: Key | None) -> bool:
        keyboard, consumed = self.shared.devices.keyboard, False
        for source, own_symbol, is_down in keyboard.strokes(name, symbol, bits, key):
            is_typing = False
            if is_down:
                types = keyboard.types(source, keyboard.modifiers(bits))
                self._echo.pressed(source, types=types)
                if types or source.control in EDITING_KEYS:
                    is_typing = any(listener.is_text_field for listener in self._focused)
            else:
                self._echo.released(source)
            event = InputEvent(KEY_EVENTS[not is_down], (own_symbol, bits), source.control)
            consumed = self._change(source, float(is_down), event, is_typing=is_typing)
        return consumed

    def _broadcast(self, event: InputEvent) -> bool:
        key = self._echo.key_of(event) if event.type in TEXT_EVENTS else None
        pad = event.args[0] if event.type in PAD_EVENTS else None
        if self._captures and event.type in _CAPTURED and self._capture_of(pad):
            return False
        for listener in self._focused:
            # Text goes on repeating while a key is down, perhaps one pressed for another scene.
            stale = key and not listener.saw_press(key)
            if listener.is_focused and not stale and listener.offer(event):
                return True
        return False

    def _change(
        self,
        source: InputSource,
        strength: float,
        event: InputEvent | None,
        *,
        consumed: bool = False,
        is_typing: bool = False,
    ) -> bool:
        devices = self.shared.devices
        if not devices.set(source, strength, event.args[-1] if event and source.pad is None else 0):
            return False  # A stick that has not moved far enough.
        modifiers = devices.down.get(source)
        if self._captures and (capture := self._capture_of(source.pad)):
            capture.release(source) if modifiers is None else capture.press(source, modifiers)
            consumed = True
        for listener in self._focused:
            if modifiers is None:
                listener.release(source, event, synthetic=False)
            elif listener.is_focused and consumed:
                listener.hide(source)
            elif listener.is_focused:
                consumed = listener.press(source, event, is_typing=is_typing)
        return consumed

    def _release_all(self, *pads: object) -> None:
        devices = self.shared.devices
        if not pads:
            devices.keyboard.forget()
        for source in list(devices.strengths):
            if not pads or source.pad in pads:
                devices.set(source, 0)
                self._echo.released(source)
                for listener in self._focused:
                    listener.release(source, None, synthetic=True)

    # Rebinding.

    async def wait_for(self, capture: Capture) -> str | None:
        if any(other.player == capture.player for other in self._captures):
            raise SceneError("capture() is already waiting for an input. Cancel that one first.")
        self._captures.append(capture)
        try:
            return await capture.result
        finally:
            self._captures.remove(capture)

    def _capture_of(self, pad: object) -> Capture | None:
        player = self.shared.devices.players.number(pad)
        return next((capture for capture in self._captures if capture.wants(pad, player)), None)
