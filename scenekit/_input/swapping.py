"""Rebinding as a player expects it: no two actions share an input, and none is left without."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from scenekit._input.bindings import Binding, Chord, parse_binding
from scenekit._input.keymap import Actions
from scenekit._input.router import InputRouter, dispatcher_of

Trades: TypeAlias = dict[object, Chord | None]
"""For each input that an action takes, the one that it gives up for it, if it has one."""


class Clash(NamedTuple):
    action: str


class Rules(NamedTuple):
    swappable: Collection[str]
    sharing: Collection[str]  # These may have the same input as another action.
    players: int


def assign(
    router: InputRouter, action: str, text: str, player: int | None, rules: Rules
) -> list[str] | Clash:
    """Rebind `action`, and give its old inputs to the actions that had the new ones.

    It returns those actions. If one of them cannot swap, it changes nothing.
    """
    actions, new = dispatcher_of(router).shared.keymap.all_actions(), parse_binding(text)
    trades = _trades(actions, actions.bindings(action, player), new)
    usual = set(map(actions.identity, _chords(actions.usual[action])))
    swaps: dict[tuple[str, int | None], list[str]] = {}
    for whose in [player] if player is None or new.is_on_pad else range(rules.players):
        for other in actions.table:
            theirs = actions.bindings(other, whose)
            shared = trades.keys() & map(actions.identity, _chords(theirs))
            if other in rules.swappable and shared:
                traded = [_traded(actions, binding, trades) for binding in theirs]
                if "" in traded:
                    return Clash(other)
                swaps[other, whose] = traded
            elif shared - usual and other not in rules.sharing:  # The game may mean them to share.
                return Clash(other)
    for (name, whose), inputs in (*swaps.items(), ((action, player), text)):
        (router if whose is None else router.player(whose)).rebind(name, inputs)
    return list(dict.fromkeys(name for name, _ in swaps))


def _chords(bindings: Iterable[Binding]) -> Iterator[Chord]:
    return (chord for binding in bindings for chord in binding.chords)


def _trades(actions: Actions, own: Collection[Binding], new: Binding) -> Trades:
    had, taken = set(map(actions.identity, _chords(own))), list(map(actions.identity, new.chords))
    replaced = list(_chords(old for old in own if old.devices & new.devices))
    spare = [chord for chord in replaced if actions.identity(chord) not in taken]
    # Where it can, each direction gives up its own old input.
    pairs = zip(taken, replaced, strict=False)
    fair = {key: old for key, old in pairs if key not in had and old in spare}
    rest = (chord for chord in spare if chord not in fair.values())
    return {key: fair.get(key) or next(rest, None) for key in taken if key not in had}


def _traded(actions: Actions, binding: Binding, trades: Trades) -> str:
    """It is empty if a direction would be left with no input of its own."""
    chords = tuple(trades.get(actions.identity(chord), chord) for chord in binding.chords)
    if None in chords or len(set(chords)) < len(chords):
        return ""
    return binding.text if chords == binding.chords else "/".join(map(str, chords))
