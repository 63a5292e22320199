"""Sends each event down a stack of contexts."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from scenekit._errors import SceneError
from scenekit._input import names
from scenekit._input.bindings import (
    DEFAULTS,
    Chord,
    Inputs,
    Table,
    merge,
    parse_inputs,
    parse_table,
)
from scenekit._input.context import InputContext, unknown_action
from scenekit._input.devices import RELEASE_OF, Devices, button_of
from scenekit._input.events import MOUSE_EVENTS, PAD_EVENTS, TEXT_EVENTS, InputEvent, Source
from scenekit._registration import AppRegistration

# Runs a handler for an owner, with arguments. The flag is set for a made-up release.
Call: TypeAlias = Callable[[Any, Callable[..., object], tuple[Any, ...], bool], object]

# From the bottom: a scene's own context, those registered for a scene, and app-wide ones.
SCENE, REGISTERED, APP = range(3)


class InputRouter:
    """A stack of contexts, and the player's changes to their bindings."""

    def __init__(
        self, bindings: Mapping[str, Inputs] | None = None, *, dead_zone: float = 0.2
    ) -> None:
        self.mouse = (0.0, 0.0)
        """Where the pointer last was, in the scenes' own pixels."""
        self._devices = Devices(dead_zone)
        self._shared = merge(DEFAULTS, parse_table(bindings))
        self._declared = self._shared  # With those of every context so far, for `clashes`.
        self._rebound: Table = {}  # Replaced, never changed, so contexts can tell by identity.
        self._levels: dict[InputContext, int] = {}
        self._focused: list[InputContext] = []  # Top first.
        self._call: Call = lambda owner, handler, args, synthetic: handler(*args)
        self._before_event: Callable[[], None] = lambda: None
        self._frame = 0
        self._window_focused = True
        self._last_key: Source | None = None
        self._capture: asyncio.Future[str] | None = None

    @property
    def contexts(self) -> list[InputContext]:
        """The contexts that are on the router, bottom first."""
        return sorted(self._levels, key=self._levels.__getitem__)

    def push(self, context: InputContext) -> AppRegistration:
        """Add an app-wide context. It is above the scenes', and live during transitions."""
        self._place(context, APP)
        return AppRegistration(lambda: self.remove(context))

    def remove(self, context: InputContext) -> None:
        """Take a context off, if it is on. It gets a release for each press that it saw."""
        if self._levels.pop(context, None) is not None:
            self._refocus()

    def _place(self, context: InputContext, level: int, owner: object = None) -> None:
        if not isinstance(context, InputContext):
            raise TypeError(f"{context!r} is not an InputContext.")
        self._adopt(context)
        context._owner = owner
        self._levels.pop(context, None)
        self._levels[context] = level
        self._refocus()

    def _adopt(self, context: InputContext) -> None:
        if context._router is not self:
            context._router = self
            self._declare(context._own)

    def _declare(self, table: Table) -> None:
        if table:
            self._declared = merge(self._declared, table)

    def _refocus(self) -> None:
        before, self._focused = self._focused, []
        for context in reversed(self.contexts):
            self._focused.append(context)
            if context.modal:
                break
        for context in (*before, *self._focused):
            context._set_focus(context in self._focused)

    # Events.

    def dispatch(self, name: str, *args: Any) -> bool:
        """Route one pyglet event, such as `on_key_press`, and say whether it was consumed."""
        self._before_event()
        if name in MOUSE_EVENTS:
            self.mouse = args[:2]
        elif name in PAD_EVENTS and not self._window_focused:
            return False  # Gamepads report to background windows too.
        elif name in ("on_activate", "on_deactivate"):
            self._window_focused = name == "on_activate"
        if name in ("on_deactivate", "on_hide", "on_disconnect"):
            self._release_all(*args)

        if source := button_of(name, args):
            event = InputEvent(name, args, source[1])
            return self._change(source, float(name in RELEASE_OF), event)
        consumed = self._capture is None and self._broadcast(InputEvent(name, args))
        for source, strength in self._devices.motions(name, args):
            consumed |= self._change(source, strength, None, consumed=consumed)
        return consumed

    def _broadcast(self, event: InputEvent) -> bool:
        # Text goes on repeating while a key is down, perhaps one pressed for another scene.
        repeating = self._last_key if event.type in TEXT_EVENTS else None
        for context in self._focused:
            press = context._seen.get(repeating) if repeating else None
            stale = repeating and not (press and press.event)
            if context.is_focused and not stale and context._notify(event):
                return True
        return False

    def _change(
        self, source: Source, strength: float, event: InputEvent | None, *, consumed: bool = False
    ) -> bool:
        if not self._devices.set(source, strength):
            return False  # Auto-repeat, or a stick that has not moved far enough.
        is_down = source in self._devices.down
        bits = event.args[-1] if event and source[0] is None else 0
        modifiers = self._devices.modifiers(bits)
        if event and event.type == "on_key_press":
            self._last_key = source
        elif source == self._last_key:
            self._last_key = None
        consumed |= self._offer_to_capture(source[1], modifiers, is_down=is_down)
        for context in self._focused:
            if not is_down:
                context._release(source, event, synthetic=False)
            elif context.is_focused and consumed:
                context._hide(source)
            elif context.is_focused:
                consumed = context._press(source, event, modifiers)
        return consumed

    def _release_all(self, *pads: object) -> None:
        for source in list(self._devices.strengths):
            if not pads or source[0] in pads:
                self._devices.set(source, 0)
                for context in self._focused:
                    context._release(source, None, synthetic=True)
        if not pads:
            self._last_key = None

    def _make_up_release(self, press: InputEvent) -> InputEvent:
        args = (*self.mouse, *press.args[2:]) if press.type == "on_mouse_press" else press.args
        return InputEvent(RELEASE_OF[press.type], args, press.control, synthetic=True)

    # Rebinding.

    async def capture(self) -> str:
        """Wait for the next key, chord or button, and return its name. It triggers nothing."""
        if self._capture is not None:
            raise SceneError("capture() is already waiting for an input. Cancel that one first.")
        self._capture = asyncio.get_running_loop().create_future()
        try:
            return await self._capture
        finally:
            self._capture = None

    def _offer_to_capture(self, control: str, modifiers: frozenset[str], *, is_down: bool) -> bool:
        if self._capture is None:
            return False
        # A modifier may begin a chord, so it counts by itself only when it comes up again.
        is_modifier = control in names.MODIFIER_OF
        if is_down != is_modifier and not self._capture.done():
            chorded = not is_modifier and not control.startswith("pad:")
            self._capture.set_result(str(Chord(control, modifiers if chorded else frozenset())))
        return True

    def inputs(self, action: str) -> list[str]:
        """The names of the inputs that stand for `action` now."""
        table = self._resolve(self._declared)
        if action not in table:
            raise unknown_action(action, table)
        return [binding.text for binding in table[action]]

    def clashes(self, inputs: Inputs) -> list[str]:
        """The actions that already use any of `inputs`."""
        wanted = [chord for binding in parse_inputs(inputs) for chord in binding.chords]
        return [
            action
            for action, bindings in self._resolve(self._declared).items()
            if any(c.overlaps(w) for b in bindings for c in b.chords for w in wanted)
        ]

    def rebind(self, action: str, inputs: Inputs) -> list[str]:
        """Make `inputs` the only ones for `action`, everywhere. Returns the actions that clash."""
        self.inputs(action)
        self._rebound = {**self._rebound, action: parse_inputs(inputs)}
        return [other for other in self.clashes(self.inputs(action)) if other != action]

    def export_bindings(self) -> dict[str, list[str]]:
        """What `rebind` has changed, as plain data to save."""
        return {action: [b.text for b in bindings] for action, bindings in self._rebound.items()}

    def import_bindings(self, data: Mapping[str, Inputs] | None) -> None:
        """Put saved changes in place of the present ones. `None` restores the defaults."""
        self._rebound = parse_table(data)

    def _resolve(self, own: Table) -> Table:
        return {
            action: self._rebound.get(action, bindings)
            for action, bindings in merge(self._shared, own).items()
        }
