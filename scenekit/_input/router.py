"""An app's input, as a game sees it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from scenekit._base.registration import AppRegistration
from scenekit._input.bindings import Inputs, parse_inputs, parse_table
from scenekit._input.context import InputContext
from scenekit._input.devices import Devices
from scenekit._input.dispatcher import Dispatcher
from scenekit._input.keymap import Keymap
from scenekit._input.listener import Shared
from scenekit._input.seats import APP_WIDE


class InputRouter:
    """A stack of contexts, and the player's changes to their bindings."""

    def __init__(
        self, bindings: Mapping[str, Inputs] | None = None, *, dead_zone: float = 0.2
    ) -> None:
        self._keymap = Keymap(parse_table(bindings))
        self._dispatcher = Dispatcher(
            Shared(self._keymap, Devices(dead_zone), lambda _, handler, args, __: handler(*args))
        )

    @property
    def mouse(self) -> tuple[float, float]:
        """Where the pointer last was, in the scenes' own pixels."""
        return self._dispatcher.shared.mouse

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
        return self._dispatcher.dispatch(name, *args)

    async def capture(self) -> str:
        """Wait for the next key, chord or button, and return its name. It triggers nothing."""
        return await self._dispatcher.capture()

    def inputs(self, action: str) -> list[str]:
        """The names of the inputs that stand for `action` now."""
        return [binding.text for binding in self._keymap.all_actions().bindings(action)]

    def clashes(self, inputs: Inputs) -> list[str]:
        """The actions that already use any of `inputs`."""
        wanted = [chord for binding in parse_inputs(inputs) for chord in binding.chords]
        return [
            action
            for action, bindings in self._keymap.all_actions().table.items()
            if any(c.overlaps(w) for b in bindings for c in b.chords for w in wanted)
        ]

    def rebind(self, action: str, inputs: Inputs) -> list[str]:
        """Make `inputs` the only ones for `action`, everywhere. Returns the actions that clash."""
        self.inputs(action)
        self._keymap.rebind({**self._keymap.rebound, action: parse_inputs(inputs)})
        return [other for other in self.clashes(self.inputs(action)) if other != action]

    def export_bindings(self) -> dict[str, list[str]]:
        """What `rebind` has changed, as plain data to save."""
        rebound = self._keymap.rebound
        return {action: [b.text for b in bindings] for action, bindings in rebound.items()}

    def import_bindings(self, data: Mapping[str, Inputs] | None) -> None:
        """Put saved changes in place of the present ones. `None` restores the defaults."""
        self._keymap.rebind(parse_table(data))


def dispatcher_of(router: InputRouter) -> Dispatcher:
    return router._dispatcher
