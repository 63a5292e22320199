"""One part of a game's view of the input: its actions and its handlers."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from scenekit._backend.pyglet import objects
from scenekit._base.registration import AppRegistration, Registry
from scenekit._input.bindings import Inputs, merge, parse_table
from scenekit._input.holds import Handler, Handling, check_edge
from scenekit._input.listener import Listener
from scenekit._input.seats import check_player

if TYPE_CHECKING:
    from pyglet.math import Vec2


class InputView:
    """The actions of a context, as everyone works them or as one player does."""

    def __init__(self, listener: Listener, player: int | None) -> None:
        self._listener, self._whose = listener, player

    def on(
        self, action: str, fn: Handler, *, release: bool = False, repeat: bool = False
    ) -> AppRegistration:
        """Call `fn()`, plain or async, when `action` is pressed, or else when it is released.

        With `repeat`, it is called again and again while the action is held.
        """
        self._listener.actions.check(action)
        check_edge(release=release, repeat=repeat)
        if not callable(fn):
            raise TypeError(f"on({action!r}) needs a function, not {fn!r}. Do not call it.")
        handlers = self._listener.holds.handlers.setdefault((self._whose, action), Registry())
        return handlers.add(Handling(fn, bool(release), repeat))

    def add_handlers(self, listener: object) -> AppRegistration:
        """Send events to the `on_key_press`, `on_mouse_drag` and such of a pyglet handler."""
        return self._listener.objects.add((listener, self._whose))

    def held(self, action: str) -> bool:
        """Whether an input of `action` is down."""
        return any(self._listener.ways(action, self._whose, down=True))

    def pressed(self, action: str) -> bool:
        """Whether `action` was pressed for this frame, even if it is up again."""
        return self._listener.has_edge((self._whose, action), release=False)

    def released(self, action: str) -> bool:
        """Whether `action` was released for this frame."""
        return self._listener.has_edge((self._whose, action), release=True)

    def axis(self, action: str) -> float:
        """From -1 to 1 for a pair such as `left/right` or a stick; 0 to 1 for a button."""
        return max(-1.0, min(1.0, self._sum(action)[0]))

    def vector(self, action: str, y_action: str | None = None) -> Vec2:
        """A direction no longer than 1, y up: from inputs such as `wasd`, or from two axes."""
        x, y = self._sum(action) if y_action is None else (self.axis(action), self.axis(y_action))
        length = max(1.0, math.hypot(x, y))
        return objects.vector(x / length, y / length)

    def _sum(self, action: str) -> tuple[float, float]:
        left, right, down, up = self._listener.ways(action, self._whose)
        return right - left, up - down


class InputContext(InputView):
    """Maps actions to inputs, as in `InputContext({"jump": ["space", "pad:a"]})`.

    Its bindings add to the app's. It hears nothing until it is on a router. A `modal` context
    takes the focus from all beneath it, and is a text field if it also handles `on_text`.
    """

    def __init__(
        self, bindings: Mapping[str, Inputs] | None = None, *, modal: bool = False
    ) -> None:
        own = {} if bindings is None else parse_table(bindings)
        super().__init__(Listener(own, modal=modal), None)

    @property
    def modal(self) -> bool:
        return self._listener.modal

    @modal.setter
    def modal(self, modal: bool) -> None:
        self._listener.modal = modal
        self._listener.shared.refocus()

    @property
    def is_focused(self) -> bool:
        """Whether events reach it now."""
        return self._listener.is_focused

    @property
    def mouse(self) -> tuple[float, float]:
        """Where the pointer last was, in the pixels of this context's scene."""
        return self._listener.seat.locate(*self._listener.shared.situation.mouse)

    def bind(self, action: str, inputs: Inputs) -> None:
        """Add inputs to an action, which may be a new one."""
        listener = self._listener
        listener.own = merge(listener.own, parse_table({action: inputs}))
        listener.shared.keymap.actions(listener.own)

    def player(self, number: int) -> InputView:
        """The same actions, for one player's gamepad and keys only."""
        return InputView(self._listener, check_player(number))


def listener_of(context: InputContext) -> Listener:
    return context._listener
