"""Which inputs a game is listening for just now."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scenekit._app.parts import objects_of
from scenekit._app.scene import AppScene
from scenekit._input import names
from scenekit._input.context import listener_of
from scenekit._input.listener import Listener
from scenekit._stack.entry import Entry
from scenekit.testing._moves import Move, move
from scenekit.testing._rig import Rig
from scenekit.testing._state import mentions

_USUAL_KEYS = ("enter", "escape", "space")
_USUAL_BUTTONS = ("pad:a", "pad:b", "pad:start")
_HANDLERS = {
    "keyboard": ("on_key_press", "on_key_release", "handle_input"),
    "pad": ("on_button_press", "on_button_release", "handle_input"),
    "mouse": ("on_mouse_press", "on_mouse_release", "handle_input"),
    "motion": ("on_mouse_motion", "on_mouse_drag"),
    "wheel": ("on_mouse_scroll",),
    "text": ("on_text",),
    "plug": ("on_connect", "on_disconnect"),
}


class Input(NamedTuple):
    control: str
    player: int = 0  # Whose gamepad it is on.

    @classmethod
    def of(cls, press: Move) -> Input:
        return cls(press.args[0], dict(press.options).get("player", 0))

    def press(self, hold: float = 0) -> Move:
        return move("press", self.control, hold=hold, player=self.player)

    def set(self, *, down: bool) -> Move:
        return move("key_down" if down else "key_up", self.control, player=self.player)

    def __str__(self) -> str:
        return self.control + (f" of player {self.player}" if self.player else "")


class Offer:
    def __init__(self, rig: Rig) -> None:
        self.actions: dict[Input, dict[str, None]] = {}  # With names such as "Title.accept".
        self.handled: set[str] = set()  # The kinds of event that have pyglet handlers.
        self.polled: set[Input] = set()  # Those that do more if they are held.
        self._effects: dict[Input, set[object]] = {}
        rig.core.make_inputs()
        for listener in map(listener_of, reversed(rig.app.input.contexts)):
            if listener.is_focused:
                self._add_actions(listener, rig.players.pads.values())
                self._add_handlers(listener)

    @property
    def inputs(self) -> list[Input]:
        return list(self.actions)

    @property
    def buttons(self) -> list[str]:
        """Those of the mouse that may do something, if it is in the right place."""
        bound = [i.control[6:] for i in self.actions if i.control in names.MOUSE_BUTTONS]
        return list(dict.fromkeys(["left"] * ("mouse" in self.handled) + bound))

    def distinct(self) -> list[Input]:
        """One input for each thing that an input can do."""
        return list(dict.fromkeys(self.plainest().values()))

    def plainest(self) -> dict[Input, Input]:
        """For each input, the first that does the same, on the keyboard if possible."""
        first: dict[frozenset[object], Input] = {}
        inputs = sorted(self.actions, key=lambda input: input.control.startswith("pad:"))
        return {i: first.setdefault(frozenset(self._effects[i]), i) for i in inputs}

    def _add(self, input: Input, effect: object, action: str | None = None) -> None:
        self._effects.setdefault(input, set()).add(effect)
        self.actions.setdefault(input, {}).update({action: None} if action else {})

    def _add_actions(self, listener: Listener, plugged: Iterable[int]) -> None:
        actions, owner = listener.actions, getattr(listener.owner, "name", "app")
        handled = [slot for slot, handlers in listener.holds.handlers.items() if handlers]
        players = {0, *plugged, *actions.others, *(p or 0 for p, _ in handled)}
        seated = [listener.seat.player] if listener.seat.player is not None else sorted(players)
        # A scene may poll for one only now and then.
        wanted: set[object] = {*(name for _, name in handled), *listener.polled, *listener.own}
        wanted.update(mentions(listener.scene))
        for action in filter(wanted.__contains__, actions.table):
            for player in seated:
                for binding in actions.bindings(action, player):
                    for way, chord in enumerate(binding.chords):
                        input = Input(str(chord), player * chord.control.startswith("pad:"))
                        self._add(input, (action, player, way), f"{owner}.{action}")
                        self.polled.update([input] * (action in listener.polled))

    def _add_handlers(self, listener: Listener) -> None:
        objects = [obj for obj in (listener.scene, *(o for o, _ in listener.objects)) if obj]
        kinds = {kind for kind in _HANDLERS for obj in objects if _handles(obj, kind)}
        self.handled |= kinds
        if isinstance(listener.owner, Entry) and listener.scene:
            objects += objects_of(listener.owner)[1:]
        words = [word for obj in objects for word in mentions(obj)] if kinds else []
        controls: list[str] = []
        if "keyboard" in kinds:
            controls += (*_keys_among(words), *_USUAL_KEYS)
        if "pad" in kinds:
            controls += (*_buttons_among(words), *_USUAL_BUTTONS)
        if "wheel" in kinds:
            controls += ("mouse:wheelup", "mouse:wheeldown")
        if "text" in kinds:
            controls += ("a", "backspace", "enter")
        for control in controls:
            input = Input(control, (listener.seat.player or 0) * control.startswith("pad:"))
            self._add(input, input)


def _handles(obj: object, kind: str) -> bool:
    methods = (getattr(obj, name, None) for name in _HANDLERS[kind])
    return any(m and getattr(m, "__func__", m) is not AppScene.handle_input for m in methods)


def _keys_among(words: Iterable[object]) -> Iterator[str]:
    """A handler names its keys as `key.SPACE`, as `32` or as `"space"`."""
    for word in words:
        name = names.KEY_NAMES.get(word) if isinstance(word, int) else str(word).lower().lstrip("_")
        if name in names.KEYS:
            yield name


def _buttons_among(words: Iterable[object]) -> Iterator[str]:
    for word in words:
        name = f"pad:{str(word).removeprefix('pad:')}"
        if name.removeprefix("pad:") in names.PAD_BUTTONS:
            yield name


def drag(start: tuple[int, ...], end: tuple[int, ...]) -> tuple[Move, ...]:
    button = Input("mouse:left")
    return move("move", *start), button.set(down=True), move("move", *end), button.set(down=False)


def spot(number: int, size: tuple[int, int]) -> tuple[int, int]:
    """The points of the window, in an order that soon comes near to all of it."""
    x, y = ((0.5 + number * step) % 1 for step in (0.7548776662, 0.5698402910))
    return int(x * size[0]), int(y * size[1])
