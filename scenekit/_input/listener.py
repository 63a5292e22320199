"""The working side of an input context: what it has seen, and whom it tells."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import attrs

from scenekit._backend.events import DEVICE_EVENTS, MOUSE_EVENTS, TEXT_EVENTS
from scenekit._base.registration import Registry
from scenekit._input import names
from scenekit._input.bindings import Chord, Table
from scenekit._input.devices import RELEASE_OF, Devices
from scenekit._input.events import InputEvent, Source
from scenekit._input.keymap import Actions, Keymap
from scenekit._input.seats import APP_WIDE

Handler: TypeAlias = Callable[[], object]
# Runs a handler for an owner, with arguments. The flag is set for a made-up release.
Call: TypeAlias = Callable[[Any, Callable[..., object], tuple[Any, ...], bool], object]


class Shared:
    """What all the listeners of one router have in common."""

    def __init__(self, keymap: Keymap, devices: Devices, call: Call) -> None:
        self.keymap, self.devices, self.call = keymap, devices, call
        self.frame = 0
        self.mouse = (0.0, 0.0)


_UNPLACED = Shared(Keymap({}), Devices(0), lambda *_: None)


class _Press(NamedTuple):
    actions: list[str]
    event: InputEvent | None  # The press, if pyglet handlers saw it and so are owed a release.


class Listener:
    shared = _UNPLACED
    owner: Any = None  # On whose behalf its handlers run.
    seat = APP_WIDE
    is_focused = False
    _has_pointer = False  # Whether the pointer is within its seat's place.

    def __init__(self, own: Table, *, modal: bool = False) -> None:
        self.own, self.modal = own, modal
        self.handlers: dict[tuple[str, bool], Registry[Handler]] = {}
        self.objects: Registry[object] = Registry()  # With pyglet handlers.
        self.scene: object = None  # The scene whose own context this is. It listens last.
        self._seen: dict[Source, _Press] = {}
        self._edges: dict[tuple[str, bool], int] = {}  # The frame of each last press and release.

    @property
    def actions(self) -> Actions:
        return self.shared.keymap.actions(self.own)

    # Polling.

    def strength(self, action: str, chord: Chord, *, down: bool = False) -> float:
        if not self.is_focused:
            return 0.0
        devices, strongest = self.shared.devices, 0.0
        for source, strength in devices.strengths.items():
            if (
                source[1] in chord.controls
                and (not down or source in devices.down)
                and self._hears(source[0])
            ):
                press = self._seen.get(source)
                if action in press.actions if press else chord.modifiers <= devices.modifiers():
                    strongest = max(strongest, strength)
        return strongest

    def has_edge(self, action: str, *, release: bool) -> bool:
        self.actions.bindings(action)
        return self._edges.get((action, release), -1) >= self.shared.frame

    def forget_edges(self) -> None:
        self._edges.clear()

    def keep_edges(self) -> None:
        """No update ran in this frame, so its presses and releases count for the next."""
        frame = self.shared.frame
        self._edges = {edge: frame + 1 for edge, at in self._edges.items() if at >= frame}

    # Events.

    def saw_press(self, source: Source) -> bool:
        """Whether its pyglet handlers were given the press of a control that is down."""
        return source in self._seen and self._seen[source].event is not None

    def _hears(self, pad: object) -> bool:
        player = self.seat.player
        return player is None or player == self.shared.devices.players.number(pad)

    def may_press(self, source: Source) -> bool:
        if source[1].startswith("mouse:") and not self.seat.contains(*self.shared.mouse):
            return False
        return self._hears(source[0])

    def offer(self, event: InputEvent) -> bool:
        """As `_notify`, for an event that is no press or release, if it is for this seat."""
        kind = event.type
        if kind in DEVICE_EVENTS:
            return self._hears(event.args[0]) and self._notify(event)
        if not self._hears(None) and kind in (*MOUSE_EVENTS, *TEXT_EVENTS):
            return False
        if kind not in MOUSE_EVENTS or self.seat.place() is None:
            return self._notify(event)
        is_inside = kind != "on_mouse_leave" and self.seat.contains(*event.args[:2])
        if is_inside != self._has_pointer:  # Its area has edges, as a window does.
            self._has_pointer = is_inside
            self._notify(
                InputEvent(f"on_mouse_{'enter' if is_inside else 'leave'}", event.args[:2])
            )
        if kind == "on_mouse_drag":  # It goes on outside, for whoever was pressed.
            is_inside = any(s[1].startswith("mouse:") and self.saw_press(s) for s in self._seen)
        return is_inside and kind != "on_mouse_enter" and self._notify(event)

    def _notify(self, event: InputEvent) -> bool:
        """Offer `event` to the pyglet handlers, newest first, until one returns `True`."""
        if event.type in MOUSE_EVENTS and self.seat.place():
            event = attrs.evolve(event, args=(*self.seat.locate(*event.args[:2]), *event.args[2:]))
        for obj in (*reversed(list(self.objects)), self.scene) if self.objects else (self.scene,):
            for name, args in (("handle_input", (event,)), (event.type, event.args)):
                if (handler := getattr(obj, name, None)) is not None:
                    handled = self.shared.call(self.owner, handler, args, event.synthetic)
                    if handled is True or not (self.is_focused or event.type.endswith("release")):
                        return True
        return False

    def press(self, source: Source, event: InputEvent | None, modifiers: frozenset[str]) -> bool:
        """Take a press, and say whether it is consumed."""
        press = self._seen[source] = _Press([], event)
        if event is not None and self._notify(event):
            return True
        if modifiers:
            modifiers -= {names.MODIFIER_OF.get(source[1])}
        consumed = False
        for action in self.actions.triggered_by(source[1], modifiers):
            if self.is_focused:
                press.actions.append(action)
                self._fire(action, release=False)
                consumed |= any(self.handlers.get((action, edge)) for edge in (False, True))
        return consumed or not self.is_focused

    def hide(self, source: Source) -> None:
        """This press was taken above, or is for another seat, so it is not even held here."""
        self._seen[source] = _Press([], None)

    def release(self, source: Source, event: InputEvent | None, *, synthetic: bool) -> None:
        if (press := self._seen.pop(source, None)) is None:
            return
        if press.event is not None:
            self._notify(event or self._make_up_release(press.event))
        for action in press.actions:
            self._fire(action, release=True, synthetic=synthetic)

    def set_focus(self, focused: bool) -> None:
        if focused is not self.is_focused:
            self.is_focused = focused
            self._edges.clear()
            for source in list(self._seen):
                self.release(source, None, synthetic=True)

    def _make_up_release(self, press: InputEvent) -> InputEvent:
        is_click = press.type == "on_mouse_press"
        args = (*self.shared.mouse, *press.args[2:]) if is_click else press.args
        return InputEvent(RELEASE_OF[press.type], args, press.control, synthetic=True)

    def _fire(self, action: str, *, release: bool, synthetic: bool = False) -> None:
        self._edges[action, release] = self.shared.frame + 1
        for handler in self.handlers.get((action, release), ()):
            if release or self.is_focused:
                self.shared.call(self.owner, handler, (), synthetic)
