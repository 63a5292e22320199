"""One listener's view of the input: its actions, its handlers and what it has seen."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from scenekit._errors import nearest
from scenekit._input import names
from scenekit._input.bindings import DEFAULTS, Binding, Chord, Inputs, Table, merge, parse_table
from scenekit._input.events import InputEvent, Source
from scenekit._registration import AppRegistration, Registry

if TYPE_CHECKING:
    from pyglet.math import Vec2

    from scenekit._input.router import InputRouter

Handler = Callable[[], object]


@attrs.define
class _Press:
    actions: list[str]
    event: InputEvent | None  # The press, if pyglet handlers saw it and so are owed a release.


class InputContext:
    """Maps actions to inputs, as in `InputContext({"jump": ["space", "pad:a"]})`.

    Its bindings add to the app's. It hears nothing until it is on a router. A `modal` context
    takes the focus from all beneath it.
    """

    def __init__(
        self, bindings: Mapping[str, Inputs] | None = None, *, modal: bool = False
    ) -> None:
        self.modal = modal
        self.is_focused = False
        """Whether events reach it now."""
        self._own = parse_table(bindings)
        self._router: InputRouter | None = None
        self._owner: Any = None  # On whose behalf the router's `call` runs our handlers.
        self._table: Table = {}  # With the app's bindings and the player's changes.
        self._table_for: Table | None = None
        self._handlers: dict[tuple[str, bool], Registry[Handler]] = {}
        self._listeners: Registry[object] = Registry()
        self._scene: object = None  # The scene whose own context this is. It listens last.
        self._seen: dict[Source, _Press] = {}
        self._edges: dict[tuple[str, bool], int] = {}  # The frame of each last press and release.

    def bind(self, action: str, inputs: Inputs) -> None:
        """Add inputs to an action, which may be a new one."""
        self._own, self._table_for = merge(self._own, parse_table({action: inputs})), None
        if self._router is not None:
            self._router._declare(self._own)

    def on(self, action: str, fn: Handler, *, release: bool = False) -> AppRegistration:
        """Call `fn()`, plain or async, when `action` is pressed, or else when it is released."""
        self._bindings(action)
        if not callable(fn):
            raise TypeError(f"on({action!r}) needs a function, not {fn!r}. Do not call it.")
        return self._handlers.setdefault((action, release), Registry()).add(fn)

    def add_handlers(self, listener: object) -> AppRegistration:
        """Send events to the `on_key_press`, `on_mouse_drag` and such of a pyglet handler."""
        return self._listeners.add(listener)

    def held(self, action: str) -> bool:
        """Whether an input of `action` is down."""
        bindings = self._bindings(action)
        return any(self._strength(action, c, down=True) for b in bindings for c in b.chords)

    def pressed(self, action: str) -> bool:
        """Whether `action` was pressed for this frame, even if it is up again."""
        return self._edge(action, release=False)

    def released(self, action: str) -> bool:
        """Whether `action` was released for this frame."""
        return self._edge(action, release=True)

    def axis(self, action: str) -> float:
        """From -1 to 1 for a pair such as `left/right` or a stick; 0 to 1 for a button."""
        return max(-1.0, min(1.0, self._sum(action)[0]))

    def vector(self, action: str, y_action: str | None = None) -> Vec2:
        """A direction no longer than 1, y up: from inputs such as `wasd`, or from two axes."""
        from pyglet.math import Vec2

        x, y = self._sum(action) if y_action is None else (self.axis(action), self.axis(y_action))
        length = max(1.0, math.hypot(x, y))
        return Vec2(x / length, y / length)

    def _sum(self, action: str) -> tuple[float, float]:
        ways = [0.0, 0.0, 0.0, 0.0]  # Left, right, down, up.
        for binding in self._bindings(action):
            for way, chord in enumerate(binding.chords, start=len(binding.chords) == 1):
                ways[way] = max(ways[way], self._strength(action, chord))
        return ways[1] - ways[0], ways[3] - ways[2]

    def _strength(self, action: str, chord: Chord, *, down: bool = False) -> float:
        if self._router is None or not self.is_focused:
            return 0.0
        devices, strongest = self._router._devices, 0.0
        for source, strength in devices.strengths.items():
            if source[1] in chord.controls and (not down or source in devices.down):
                press = self._seen.get(source)
                if action in press.actions if press else chord.modifiers <= devices.modifiers():
                    strongest = max(strongest, strength)
        return strongest

    def _edge(self, action: str, *, release: bool) -> bool:
        self._bindings(action)
        return (
            self._router is not None
            and self._edges.get((action, release), -1) >= self._router._frame
        )

    def _actions(self) -> Table:
        router = self._router
        if router is None:
            return merge(DEFAULTS, self._own)
        if self._table_for is not router._rebound:
            self._table, self._table_for = router._resolve(self._own), router._rebound
        return self._table

    def _bindings(self, action: str) -> tuple[Binding, ...]:
        try:
            return self._actions()[action]
        except KeyError:
            raise unknown_action(action, self._actions()) from None

    # What the router calls.

    def _notify(self, event: InputEvent) -> bool:
        """Offer `event` to the pyglet handlers, newest first, until one returns `True`."""
        assert self._router is not None
        for listener in (*reversed(list(self._listeners)), self._scene):
            for name, args in (("handle_input", (event,)), (event.type, event.args)):
                if (handler := getattr(listener, name, None)) is not None:
                    handled = self._router._call(self._owner, handler, args, event.synthetic)
                    if handled is True or not (self.is_focused or event.type.endswith("release")):
                        return True
        return False

    def _press(self, source: Source, event: InputEvent | None, modifiers: frozenset[str]) -> bool:
        """Take a press, and say whether it is consumed."""
        press = self._seen[source] = _Press([], event)
        if event is not None and self._notify(event):
            return True
        modifiers -= {names.MODIFIER_OF.get(source[1])}
        matches = [
            (len(chord.modifiers), action)
            for action, bindings in self._actions().items()
            for binding in bindings
            for chord in binding.chords
            if source[1] in chord.controls and chord.modifiers <= modifiers
        ]
        consumed = False
        # With ctrl down, `ctrl+s` hides a plain `s`.
        for action in dict.fromkeys(a for count, a in matches if count == max(matches)[0]):
            if self.is_focused:
                press.actions.append(action)
                self._fire(action, release=False)
                consumed |= any(self._handlers.get((action, edge)) for edge in (False, True))
        return consumed or not self.is_focused

    def _hide(self, source: Source) -> None:
        """Something above took this press, so it is not even held here."""
        self._seen[source] = _Press([], None)

    def _release(self, source: Source, event: InputEvent | None, *, synthetic: bool) -> None:
        if (press := self._seen.pop(source, None)) is None:
            return
        assert self._router is not None
        if press.event is not None:
            self._notify(event or self._router._make_up_release(press.event))
        for action in press.actions:
            self._fire(action, release=True, synthetic=synthetic)

    def _fire(self, action: str, *, release: bool, synthetic: bool = False) -> None:
        assert self._router is not None
        self._edges[action, release] = self._router._frame + 1
        for handler in self._handlers.get((action, release), ()):
            if release or self.is_focused:
                self._router._call(self._owner, handler, (), synthetic)

    def _set_focus(self, focused: bool) -> None:
        if focused is not self.is_focused:
            self.is_focused = focused
            self._edges.clear()
            for source in list(self._seen):
                self._release(source, None, synthetic=True)

    def _keep_edges(self) -> None:
        """No update ran in this frame, so its presses and releases count for the next."""
        if self._router is not None:
            frame = self._router._frame
            self._edges = {edge: frame + 1 for edge, at in self._edges.items() if at >= frame}


def unknown_action(action: str, known: Mapping[str, object]) -> ValueError:
    advice = nearest(str(action), known) or f" The actions are: {', '.join(known)}."
    return ValueError(
        f"There is no action called {action!r}.{advice} Declare new ones in `bindings`."
    )
