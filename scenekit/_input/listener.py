"""The working side of an input context: what it has seen, and whom it tells."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeAlias

import attrs

from scenekit._backend.events import (
    DEVICE_EVENTS,
    MOUSE_EVENTS,
    NEWS_EVENTS,
    POINTED_EVENTS,
    TEXT_EVENTS,
)
from scenekit._backend.pyglet.objects import takes_text
from scenekit._base.registration import Registry
from scenekit._input.bindings import Table
from scenekit._input.devices import RELEASE_OF, Devices
from scenekit._input.events import InputEvent, InputSource
from scenekit._input.holds import Handler, Holds, Slot, slots_of
from scenekit._input.keymap import Actions, Keymap, Trigger
from scenekit._input.seats import APP_WIDE
from scenekit._input.situation import Known, Situation

# Runs a handler for an owner, with arguments. The flag is set for a made-up release.
Call: TypeAlias = Callable[[Any, Callable[..., object], tuple[Any, ...], bool], object]


class Shared:
    """What all the listeners of one router have in common."""

    frame = 0
    time = 0.0  # No pause or slow motion affects it.
    polled_from: int | None = None  # During a fixed step: the first frame whose presses it sees.

    def __init__(self, bindings: Table, dead_zone: float) -> None:
        self.devices = Devices(dead_zone)
        self.keymap = Keymap(bindings, self.devices.keyboard.place_of)
        self.situation = Situation(self.devices.players)
        self.call: Call = lambda owner, handler, args, is_made_up: handler(*args)
        self.refocus: Callable[[], None] = lambda: None

    def newcomer(self) -> Known:
        return self.situation.newcomer(is_first=not self.frame)


_UNPLACED = Shared({}, 0)


class _Press(NamedTuple):
    triggers: list[Trigger]
    event: InputEvent | None  # The press, if pyglet handlers saw it and so are owed a release.
    players: Collection[int] = ()  # Whose press it is.


class Listener:
    shared = _UNPLACED
    owner: Any = None  # On whose behalf its handlers run.
    seat = APP_WIDE
    is_focused = False
    vital: Collection[str] = ()  # An action that has been rebound onto one of these yields to it.
    known: Known | None = Known()  # `None` while it is up to date.
    _has_pointer = False  # Whether the pointer is within its seat's place.

    def __init__(self, own: Table, *, modal: bool = False) -> None:
        self.own, self.modal = own, modal
        self.holds = Holds()
        # Objects with pyglet handlers, each with the player whose events it wants.
        self.objects: Registry[tuple[object, int | None]] = Registry()
        self.scene: object = None  # The scene whose own context this is. It listens last.
        self.polled: set[str] = set()  # The actions that it has been asked about.
        self._seen: dict[InputSource, _Press] = {}

    @property
    def actions(self) -> Actions:
        return self.shared.keymap.actions(self.own)

    @property
    def is_text_field(self) -> bool:
        if not (self.modal and self.seat.serves(0)):
            return False
        return any(map(takes_text, self._objects((0,))))

    # Polling.

    def ways(self, action: str, player: int | None, *, down: bool = False) -> list[float]:
        """How hard an action is pushed left, right, down and up."""
        (actions := self.actions).check(action)
        self.polled.add(action)
        ways, devices = [0.0, 0.0, 0.0, 0.0], self.shared.devices
        for source, strength in devices.strengths.items() if self.is_focused else ():
            if not down or source in devices.down:
                press = self._seen.get(source)
                for trigger in press.triggers if press else self._triggers(source, actions):
                    is_wanted = trigger.action == action and player in (None, trigger.player)
                    if is_wanted and self.seat.serves(trigger.player):
                        ways[trigger.way] = max(ways[trigger.way], strength)
        return ways

    def has_edge(self, slot: Slot, *, release: bool) -> bool:
        self.actions.check(slot[1])
        self.polled.add(slot[1])
        shared = self.shared
        first = shared.frame if shared.polled_from is None else shared.polled_from
        return self.holds.edges.get((slot, release), -1) >= first

    def _triggers(self, source: InputSource, actions: Actions) -> list[Trigger]:
        devices = self.shared.devices
        player, modifiers = devices.players.number(source.pad), devices.down.get(source)
        triggers = actions.triggered_by(source, player, modifiers or frozenset())
        if self.vital and any(trigger.action in self.vital for trigger in triggers):
            rebound = {change.action for change in self.shared.keymap.changes}
            return [t for t in triggers if t.action in self.vital or t.action not in rebound]
        return triggers

    # Events other than presses and releases.

    def offer(self, event: InputEvent) -> bool:
        """As `_notify`, if it is for this seat."""
        kind = event.type
        if kind in DEVICE_EVENTS:
            player = self.shared.devices.players.number(event.args[0])
            if not self.seat.serves(player):
                return False
            if kind == "on_disconnect" and any(map(_minds_pads, self._objects((player,)))):
                self.shared.situation.unheard.discard(player)
            return self._notify(event, (player,))
        if kind == "on_deactivate":
            with self.shared.situation.answering():
                return self._notify(event, None)
        if kind not in POINTED_EVENTS and kind not in TEXT_EVENTS:
            return self._notify(event, None)
        if not self.seat.serves(0):
            return False
        if kind in TEXT_EVENTS or self.seat.place() is None:
            return self._notify(event, (0,))
        is_inside = kind != "on_mouse_leave" and self.seat.contains(*event.args[:2])
        if is_inside != self._has_pointer and kind in MOUSE_EVENTS:  # Its area has edges too.
            self._has_pointer = is_inside
            crossing = f"on_mouse_{'enter' if is_inside else 'leave'}"
            self._notify(InputEvent(crossing, event.args[:2]), (0,))
        if kind == "on_mouse_drag":  # It goes on outside, for whoever was pressed.
            is_inside = any(
                s.control.startswith("mouse:") and self.saw_press(s) for s in self._seen
            )
        return is_inside and kind != "on_mouse_enter" and self._notify(event, (0,))

    def catch_up(self) -> None:
        """Tell it what has changed while it had no focus."""
        situation = self.shared.situation
        for event, known in situation.since(self.known) if self.known else ():
            self.known = known
            if event.type != "on_deactivate" or situation.may_tell(self.owner):
                self.offer(event)
            if not self.is_focused:
                return
        self.known = None

    def _objects(self, players: Collection[int] | None) -> list[object]:
        found = [self.scene]
        if self.objects:
            found += (o for o, who in self.objects if who is None or not players or who in players)
        return found[::-1]

    def _notify(self, event: InputEvent, players: Collection[int] | None) -> bool:
        """Offer `event` to the pyglet handlers, newest first, until one returns `True`."""
        if event.type in POINTED_EVENTS and self.seat.place():
            event = attrs.evolve(event, args=(*self.seat.locate(*event.args[:2]), *event.args[2:]))
        is_release = event.type.endswith("release")
        for obj in self._objects(players):
            for name, args in (("handle_input", (event,)), (event.type, event.args)):
                if (handler := getattr(obj, name, None)) is not None:
                    is_made_up = event.synthetic and is_release
                    handled = self.shared.call(self.owner, handler, args, is_made_up)
                    if handled is True:
                        return True
                    if not (self.is_focused or is_release):  # It has navigated.
                        return event.type not in NEWS_EVENTS
        return False

    # Presses and releases.

    def saw_press(self, source: InputSource) -> bool:
        """Whether its pyglet handlers were given the press of a control that is down."""
        return source in self._seen and self._seen[source].event is not None

    def press(self, source: InputSource, event: InputEvent | None, *, is_typing: bool) -> bool:
        """Take a press, and say whether it is consumed."""
        actions = self.actions
        if is_typing:  # A text field's own bindings are meant for it, and the app's are not.
            actions = self.shared.keymap.alone(self.own if self.is_text_field else {})
        triggers = self._triggers(source, actions)
        players = {t.player for t in triggers} or {self.shared.devices.players.number(source.pad)}
        if not self._is_for_seat(source, players):
            self.hide(source)
            return False
        press = self._seen[source] = _Press([], event, players)
        if event is not None and self._notify(event, players):
            return True
        press.triggers.extend(t for t in triggers if self.seat.serves(t.player))
        consumed, called = False, list[Handler]()
        for slot in slots_of(press.triggers):
            if self.is_focused and self.holds.press(slot, source, self.shared.time):
                self._fire(slot, called, release=False)
            consumed |= bool(self.holds.handlers.get(slot))
        return consumed or not self.is_focused

    def _is_for_seat(self, source: InputSource, players: Collection[int]) -> bool:
        is_click = source.control.startswith("mouse:")
        if is_click and not self.seat.contains(*self.shared.situation.mouse):
            return False
        return any(map(self.seat.serves, players))

    def hide(self, source: InputSource) -> None:
        """This press was taken above, or is for another seat, so it is not even held here."""
        self._seen[source] = _Press([], None)

    def release(self, source: InputSource, event: InputEvent | None, *, synthetic: bool) -> None:
        if (press := self._seen.pop(source, None)) is None:
            return
        ended = self.holds.release(source) if press.triggers else ()
        if press.event is not None:
            self._notify(event or self._make_up_release(press.event), press.players)
        called: list[Handler] = []
        for slot in ended:
            self._fire(slot, called, release=True, synthetic=synthetic)

    def repeat(self, delay: float, interval: float) -> None:
        if self._seen:
            for handler in self.holds.repeats(self.shared.time, delay, interval):
                self.shared.call(self.owner, handler, (), False)

    def set_focus(self, focused: bool) -> None:
        if focused is not self.is_focused:
            self.is_focused = focused
            self.known = self.known or self.shared.situation.known()
            self.holds.edges.clear()
            for source in list(self._seen):
                self.release(source, None, synthetic=True)

    def _make_up_release(self, press: InputEvent) -> InputEvent:
        is_click = press.type == "on_mouse_press"
        args = (*self.shared.situation.mouse, *press.args[2:]) if is_click else press.args
        return InputEvent(RELEASE_OF[press.type], args, press.control, synthetic=True)

    def _fire(
        self, slot: Slot, called: list[Handler], *, release: bool, synthetic: bool = False
    ) -> None:
        """A handler of two actions that share an input is `called` only once for it."""
        before = called[:]
        self.holds.edges[slot, release] = self.shared.frame + 1
        for handling in self.holds.handlers.get(slot, ()):
            is_due = handling.release == release and handling.fn not in before
            if is_due and (release or self.is_focused):
                called.append(handling.fn)
                self.shared.call(self.owner, handling.fn, (), synthetic)


def _minds_pads(obj: object) -> bool:
    """Every scene has a `handle_input`, but that of the base class does nothing."""
    home = getattr(getattr(obj, "handle_input", None), "__module__", "scenekit.")
    return hasattr(obj, "on_disconnect") or not str(home).startswith("scenekit.")
