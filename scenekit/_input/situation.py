"""The state of the pointer, the window and the pads, for telling a context what it has missed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from scenekit._backend.events import MOUSE_EVENTS
from scenekit._input.events import InputEvent
from scenekit._input.seats import Players


class Known(NamedTuple):
    """What a context has been told."""

    losses: int = 0  # Counts the pads that have been unplugged.
    mouse: tuple[float, float] | None = None
    has_pointer: bool | None = None
    has_focus: bool | None = None  # `None` until the context has had input.


class Situation:
    mouse = (0.0, 0.0)
    has_pointer: bool | None = None  # Whether it is within the window, once that is known.
    has_focus = True
    # Whether a handler has acted on the loss of focus. The pause menu that it opened is not told,
    # or one with the same handler would open another, and so on without end.
    is_answered = False
    losses = 0

    def __init__(self, players: Players) -> None:
        self._players = players
        self._lost_at: dict[int, int] = {}  # The value of `losses` as each player's pad went.

    def follow(self, event: str, args: tuple[Any, ...]) -> None:
        if event in MOUSE_EVENTS:
            self.mouse, self.has_pointer = args[:2], event != "on_mouse_leave"
        elif event in ("on_activate", "on_deactivate"):
            self.has_focus, self.is_answered = event == "on_activate", False
        elif event == "on_connect":
            self._players.connect(args[0])
        elif event == "on_disconnect":
            self._lost_at[self._players.number(args[0])] = self.losses = self.losses + 1
            self._players.disconnect(args[0])

    @property
    def has_news(self) -> bool:
        return bool(self.has_pointer or self._players.gone or not self.has_focus)

    def known(self) -> Known:
        mouse = None if self.has_pointer is None else self.mouse
        return Known(self.losses, mouse, self.has_pointer, self.has_focus)

    def since(self, known: Known) -> Iterator[tuple[InputEvent, Known]]:
        """The events that bring `known` up to date, each with what is known after it."""
        is_moved = (known.mouse, known.has_pointer) != (self.mouse, self.has_pointer)
        if is_moved and (self.has_pointer or known.has_pointer):
            if known.has_pointer is False:
                yield _made_up("on_mouse_enter", *self.mouse), known
            known = known._replace(mouse=self.mouse, has_pointer=self.has_pointer)
            yield _made_up("on_mouse_motion", *self.mouse, 0, 0), known
            if not self.has_pointer:
                yield _made_up("on_mouse_leave", *self.mouse), known
        for player, pad in list(self._players.gone.items()):
            if self._lost_at[player] > known.losses:
                known = known._replace(losses=self._lost_at[player])
                yield _made_up("on_disconnect", pad), known
        had_focus = not self.is_answered if known.has_focus is None else known.has_focus
        if had_focus != self.has_focus:
            event = _made_up("on_activate" if self.has_focus else "on_deactivate")
            yield event, known._replace(has_focus=self.has_focus)


def _made_up(event: str, *args: object) -> InputEvent:
    return InputEvent(event, args, synthetic=True)
