"""What an options screen does with the inputs of actions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import overload

from scenekit._input.bindings import Binding, Inputs, is_list, parse_inputs, parse_table
from scenekit._input.capture import Capture
from scenekit._input.dispatcher import Dispatcher
from scenekit._input.keymap import Changes

_OF_A_PLAYER = re.compile(r"player ([0-9]{1,9}): (.*)", re.DOTALL)


class InputBindings:
    """The inputs of each action, for all players or for one."""

    def __init__(self, dispatcher: Dispatcher, player: int | None) -> None:
        self._dispatcher, self._player = dispatcher, player
        self._keymap = dispatcher.shared.keymap

    @overload
    async def capture(self) -> str: ...
    @overload
    async def capture(self, *, cancel: Inputs) -> str | None: ...
    async def capture(self, *, cancel: Inputs = ()) -> str | None:
        """Wait for the next key, chord or button, and return its name. It triggers nothing.

        If it is one of `cancel`, the result is `None`.
        """
        return await self._dispatcher.wait_for(Capture(self._player, parse_inputs(cancel)))

    def inputs(self, action: str) -> list[str]:
        """The names of the inputs that stand for `action` now."""
        return [b.text for b in self._keymap.all_actions().bindings(action, self._player)]

    def clashes(self, inputs: Inputs) -> list[str]:
        """The actions that already use any of `inputs`. Keys clash with other players' too."""
        return self._users(parse_inputs(inputs))

    def rebind(self, action: str, inputs: Inputs) -> list[str]:
        """Change the inputs of `action`, in every context, and return the actions that clash.

        One input replaces those of its own device: the keyboard, the mouse or the gamepad.
        A list replaces them all.
        """
        actions, new = self._keymap.all_actions(), parse_inputs(inputs)
        present = actions.bindings(action, self._player)
        _check_shape(action, new, actions.usual[action])
        bindings = new if is_list(inputs) else _replace_device(present, new[0])
        changes = self._keymap.changes
        own = {**changes.get(self._player, {}), action: bindings}
        self._keymap.change({**changes, self._player: own})
        return self._users(new, apart_from=action)

    def _users(self, wanted: Iterable[Binding], apart_from: str | None = None) -> list[str]:
        actions, own = self._keymap.all_actions(), self._player
        keys = [binding for binding in wanted if binding.devices != {"pad"}]
        players = {0, *self._keymap.changes} - {own, None, own or 0}
        return [
            action
            for action in actions.table
            if (action != apart_from and actions.overlap(actions.bindings(action, own), wanted))
            or any(actions.overlap(actions.bindings(action, other), keys) for other in players)
        ]


def _check_shape(action: str, new: Iterable[Binding], usual: tuple[Binding, ...]) -> None:
    for binding in new:
        if usual and all(binding.shape != other.shape for other in usual):
            raise ValueError(
                f"Cannot bind {action!r} to {binding.text!r}, which is {binding.shape}. "
                f"It needs {usual[0].shape}, such as {usual[0].text!r}. An axis is written "
                "negative/positive, and a vector left/right/down/up."
            )


def _replace_device(present: tuple[Binding, ...], new: Binding) -> tuple[Binding, ...]:
    """`new` takes the place of the first that it replaces."""
    swapped = (new if binding.devices & new.devices else binding for binding in present)
    return tuple(dict.fromkeys((*swapped, new)))


def export(changes: Changes) -> dict[str, list[str]]:
    return {
        action if player is None else f"player {player}: {action}": [b.text for b in bindings]
        for player, table in changes.items()
        for action, bindings in table.items()
    }


def restore(data: Mapping[str, Inputs] | None) -> Changes:
    changes: Changes = {}
    for name, bindings in parse_table(data).items():
        match = _OF_A_PLAYER.fullmatch(str(name))
        player, action = (int(match[1]), match[2]) if match else (None, name)
        changes.setdefault(player, {})[action] = bindings
    return changes
