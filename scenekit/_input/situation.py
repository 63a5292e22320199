"""The state of the pointer, the window and the pads, for telling a context what it has missed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple

from scenekit._backend.events import MOUSE_EVENTS
from scenekit._input.events import InputEvent
from scenekit._input.seats import Players

# A pause menu with the level's own `on_deactivate` would open another, and so on without end. So
# a scene that such a handler or its tasks ask for is not told. For one that is asked for in a
# roundabout way, only so many scenes that are still there are told.
_answering: ContextVar[object] = ContextVar("answering", default=None)
MAX_TOLD = 10


class Known(NamedTuple):
    """What a context has been told."""

    players: frozenset[int] = frozenset()  # Those whose pads are plugged in.
    mouse: tuple[float, float] | None = None
    has_pointer: bool | None = None
    has_focus: bool = True


class Situation:
    mouse = (0.0, 0.0)
    has_pointer: bool | None = None  # Whether it is within the window, once that is known.
    has_focus = True

    def __init__(self, players: Players) -> None:
        self._players = players
        self.unheard: set[int] = set()  # The players whose pads went with no handler to tell.
        self._told: list[Any] = []  # The owners that have caught up on this loss of focus.

    def follow(self, event: str, args: tuple[Any, ...]) -> None:
        if event in MOUSE_EVENTS:
            self.mouse, self.has_pointer = args[:2], event != "on_mouse_leave"
        elif event in ("on_activate", "on_deactivate"):
            self.has_focus, self._told = event == "on_activate", []
        elif event == "on_connect":
            self.unheard.discard(self._players.connect(args[0]))
        elif event == "on_disconnect":
            self.unheard.add(self._players.number(args[0]))
            self._players.disconnect(args[0])

    @property
    def has_news(self) -> bool:
        return bool(
            self.has_pointer or self._players.pads or self._players.gone or not self.has_focus
        )

    @property
    def _plugged(self) -> frozenset[int]:
        return frozenset(self._players.pads.values())

    @contextlib.contextmanager
    def answering(self) -> Iterator[None]:
        """Around the handlers of `on_deactivate`."""
        token = _answering.set(self._told)
        try:
            yield
        finally:
            _answering.reset(token)

    def may_tell(self, owner: Any) -> bool:
        self._told[:] = (other for other in (*self._told, owner) if other and other.is_open)
        return len(self._told) <= MAX_TOLD

    def newcomer(self, *, is_first: bool) -> Known:
        """What is no news to a scene that is asked for now. The game's first hears of every pad."""
        is_answer = _answering.get() is self._told
        players = frozenset() if is_first else self._plugged | self.unheard
        return Known(players, has_focus=not is_answer)

    def known(self) -> Known:
        mouse = None if self.has_pointer is None else self.mouse
        return Known(self._plugged, mouse, self.has_pointer, self.has_focus)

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
        for player in sorted(known.players ^ self._plugged):
            event = "on_disconnect" if player in known.players else "on_connect"
            known = known._replace(players=known.players ^ {player})
            yield _made_up(event, self._players.pad_of(player)), known
        if known.has_focus != self.has_focus:
            event = "on_activate" if self.has_focus else "on_deactivate"
            yield _made_up(event), known._replace(has_focus=self.has_focus)


def _made_up(event: str, *args: object) -> InputEvent:
    return InputEvent(event, args, synthetic=True)
