"""An app's input, as a game sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from scenekit._base.errors import check_seconds
from scenekit._base.registration import AppRegistration
from scenekit._input import rebinding
from scenekit._input.bindings import Inputs, parse_table
from scenekit._input.context import InputContext
from scenekit._input.dispatcher import Dispatcher
from scenekit._input.listener import Shared
from scenekit._input.rebinding import InputBindings
from scenekit._input.seats import APP_WIDE, check_player


class InputRouter(InputBindings):
    """A stack of contexts, and the players' changes to their bindings."""

    def __init__(
        self,
        bindings: Mapping[str, Inputs] | None = None,
        *,
        player_bindings: Mapping[int, Mapping[str, Inputs]] | None = None,
        dead_zone: float = 0.2,
    ) -> None:
        super().__init__(Dispatcher(Shared(parse_table(bindings), dead_zone)), None)
        self.set_repeat()
        self._keymap.defaults = rebinding.defaults(player_bindings or {})

    @property
    def mouse(self) -> tuple[float, float]:
        """Where the pointer last was, in the scenes' own pixels."""
        return self._dispatcher.shared.situation.mouse

    @property
    def gamepads(self) -> dict[int, Any]:
        """The pyglet `Controller` of each player who has one plugged in."""
        pads = self._dispatcher.shared.devices.players.pads
        return {pads[pad]: pad for pad in sorted(pads, key=pads.__getitem__)}

    @property
    def contexts(self) -> list[InputContext]:
        """The contexts that are on the router, bottom first."""
        return self._dispatcher.contexts

    def push(self, context: InputContext) -> AppRegistration:
        """Add an app-wide context. It is above the scenes', and live during transitions."""
        if not isinstance(context, InputContext):
            raise TypeError(f"{context!r} is not an InputContext.")
        self._dispatcher.place(context, APP_WIDE)
        return AppRegistration(lambda: self.remove(context))

    def remove(self, context: InputContext) -> None:
        """Take a context off, if it is on. It gets a release for each press that it saw."""
        self._dispatcher.remove(context)

    def dispatch(self, name: str, *args: Any) -> bool:
        """Route one pyglet event, such as `on_key_press`, and say whether it was consumed."""
        return self._dispatcher.dispatch(name, args)

    def set_repeat(self, *, delay: float = 0.4, interval: float = 0.1) -> None:
        """Set the seconds until a handler with `repeat=True` first repeats, and between repeats."""
        self._dispatcher.repeat = check_seconds("delay", delay), check_seconds("interval", interval)

    def player(self, number: int) -> InputBindings:
        """One player's bindings. They start as the app's, whose keys and mouse are player 0's."""
        return InputBindings(self._dispatcher, check_player(number))

    def player_of(self, gamepad: object) -> int:
        """Whose gamepad an event came from, even if it has just been unplugged."""
        return self._dispatcher.shared.devices.players.number(gamepad)

    def export_bindings(self) -> dict[str, list[str]]:
        """What `rebind` has changed, for every player, as plain data to save."""
        return rebinding.export(self._keymap.changes)

    def import_bindings(self, data: Mapping[str, Inputs] | None) -> None:
        """Put saved changes in place of the present ones. `None` restores the defaults."""
        self._keymap.change(rebinding.restore(data))


def dispatcher_of(router: InputRouter) -> Dispatcher:
    return router._dispatcher
