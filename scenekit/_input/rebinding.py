"""What an options screen does with the inputs of actions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import overload

from scenekit._input.bindings import (
    Binding,
    Inputs,
    is_list,
    parse_inputs,
    parse_table,
)
from scenekit._input.capture import Capture
from scenekit._input.dispatcher import Dispatcher
from scenekit._input.keymap import Change, Changes, suits
from scenekit._input.labels import describe
from scenekit._input.seats import check_player

# A change is stored under a name such as "jump", or "player 1: jump (keyboard)".
_DEVICE = "(?:keyboard|mouse|pad)"
_STORED = re.compile(rf"(?s)(?:player ([0-9]{{1,9}}): )?(.*?)(?: \(({_DEVICE}(?: {_DEVICE})*)\))?")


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
        held = self._dispatcher.shared.devices.keyboard.modifiers()
        return await self._dispatcher.wait_for(Capture(self._player, parse_inputs(cancel), held))

    def inputs(self, action: str) -> list[str]:
        """The names of the inputs that stand for `action` now."""
        return [b.text for b in self._keymap.all_actions().bindings(action, self._player)]

    def describe(self, action: str) -> list[str]:
        """The same inputs as a player would call them, such as `["Space", "Pad A"]`.

        With no player named, they are player 0's, who may have rebound them for themselves.
        """
        label_of = self._dispatcher.shared.devices.keyboard.label_of
        bindings = self._keymap.all_actions().bindings(action, self._player or 0)
        return [describe(binding, label_of) for binding in bindings]

    def clashes(self, inputs: Inputs) -> list[str]:
        """The actions that already use any of `inputs`. Keys clash with other players' too."""
        return self._users(parse_inputs(inputs))

    def rebind(self, action: str, inputs: Inputs) -> list[str]:
        """Change the inputs of `action`, in every context, and return the actions that clash.

        One input replaces those of its own device: the keyboard, the mouse or the gamepad.
        A list replaces them all.
        """
        actions, new = self._keymap.all_actions(), parse_inputs(inputs)
        actions.check(action)
        _check_shape(action, new, actions.usual[action])
        devices = frozenset() if is_list(inputs) else frozenset(new[0].devices)
        change = Change(action, self._player, devices)
        kept = {
            older: bindings
            for older, bindings in self._keymap.changes.items()
            if older != change and (devices or older[:2] != change[:2])
        }
        self._keymap.change({**kept, change: new})
        return self._users(new, apart_from=action)

    def _users(self, wanted: Iterable[Binding], apart_from: str | None = None) -> list[str]:
        actions, own = self._keymap.all_actions(), self._player
        keys = [binding for binding in wanted if not binding.is_on_pad]
        players = {0, *actions.others} - {own or 0}
        return [
            action
            for action in actions.table
            if (action != apart_from and actions.overlap(actions.bindings(action, own), wanted))
            or any(actions.overlap(actions.bindings(action, other), keys) for other in players)
        ]


def _check_shape(action: str, new: Iterable[Binding], usual: tuple[Binding, ...]) -> None:
    for binding in new:
        if len(set(binding.chords)) < len(binding.chords):
            raise ValueError(
                f"Cannot bind {action!r} to {binding.text!r}. Each direction needs its own input."
            )
        if not suits(binding, usual):
            raise ValueError(
                f"Cannot bind {action!r} to {binding.text!r}, which is {binding.shape}. "
                f"It needs {usual[0].shape}, such as {usual[0].text!r}. An axis is written "
                "negative/positive, and a vector left/right/down/up."
            )


def defaults(player_bindings: Mapping[int, Mapping[str, Inputs]]) -> Changes:
    """Each replaces the inputs of its own devices, so a player who is given keys keeps a pad."""
    return {
        Change(action, check_player(player), frozenset().union(*(b.devices for b in new))): new
        for player, bindings in player_bindings.items()
        for action, new in parse_table(bindings).items()
    }


def export(changes: Changes) -> dict[str, list[str]]:
    data = {}
    for (action, player, devices), bindings in changes.items():
        name = action if player is None else f"player {player}: {action}"
        name = f"{name} ({' '.join(sorted(devices))})" if devices else name
        data[name] = [binding.text for binding in bindings]
    return data


def restore(data: Mapping[str, Inputs] | None) -> Changes:
    changes: Changes = {}
    for name, bindings in parse_table(data).items():
        match = _STORED.fullmatch(str(name))
        assert match is not None
        player = int(match[1]) if match[1] else None
        changes[Change(match[2], player, frozenset((match[3] or "").split()))] = bindings
    return changes
