"""Rebinding as a player expects it: no two actions share an input, and none is left without."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from scenekit._input.bindings import Binding, Chord, parse_binding
from scenekit._input.router import InputRouter, dispatcher_of


class Clash(NamedTuple):
    action: str


def assign(
    router: InputRouter,
    action: str,
    text: str,
    player: int | None,
    among: Collection[str],
    players: int,
) -> list[str] | Clash:
    """Rebind `action`, and give its old inputs to those of `among` that had the new ones.

    It returns those actions. If there is nothing to give in return, it changes nothing.
    """
    actions, new = dispatcher_of(router).shared.keymap.all_actions(), parse_binding(text)

    def is_same(one: Chord, other: Chord) -> bool:
        return actions.overlap([Binding("", (one,))], [Binding("", (other,))])

    own = actions.bindings(action, player)
    had = [chord for old in own for chord in old.chords]
    wanted = [chord for chord in new.chords if not any(is_same(chord, old) for old in had)]
    spare = [
        chord
        for old in own
        if old.devices & new.devices
        for chord in old.chords
        if not any(is_same(chord, kept) for kept in new.chords)
    ]
    # Where it can, each direction gives up its own old input.
    first = next((old.chords for old in own if old.devices & new.devices), ())
    fair = {a: b for a, b in zip(new.chords, first, strict=False) if a in wanted and b in spare}
    rest = (chord for chord in spare if chord not in fair.values())
    given = {chord: fair.get(chord) or next(rest, None) for chord in wanted}

    swaps: dict[tuple[str, int | None], list[str]] = {}
    for whose in [player] if player is None or new.is_on_pad else range(players):
        for other in among:
            theirs = actions.bindings(other, whose)
            if (other, whose) == (action, player) or not actions.overlap(
                theirs, [Binding("", tuple(wanted))]
            ):
                continue
            swaps[other, whose] = []
            for binding in theirs:
                chords = [
                    next((given[c] for c in wanted if is_same(c, old)), old)
                    for old in binding.chords
                ]
                if None in chords or len(set(chords)) < len(chords):
                    return Clash(other)
                is_changed = tuple(chords) != binding.chords
                swaps[other, whose].append(
                    "/".join(map(str, chords)) if is_changed else binding.text
                )

    for (name, whose), inputs in (*swaps.items(), ((action, player), text)):
        (router if whose is None else router.player(whose)).rebind(name, inputs)
    return list(dict.fromkeys(name for name, _ in swaps))
