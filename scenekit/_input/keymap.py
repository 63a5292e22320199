"""The inputs of each action, from the app's bindings, a context's own and the players' changes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from scenekit._base.errors import nearest
from scenekit._input import names
from scenekit._input.bindings import DEFAULTS, Binding, Chord, Table, merge
from scenekit._input.events import InputSource

MAX_CACHED = 64  # Scenes of one class share a table, and other contexts each bring their own.


class Change(NamedTuple):
    """What was rebound. With no `player` it is for all of them, and with no `devices` too."""

    action: str
    player: int | None = None
    devices: frozenset[str] = frozenset()


Changes: TypeAlias = dict[Change, tuple[Binding, ...]]
"""Oldest first. They are kept apart from the tables, since each context has a table of its own."""


class Trigger(NamedTuple):
    player: int
    action: str
    way: int  # Left, right, down or up. A button counts as right.


class Actions:
    """The actions that one context has."""

    def __init__(
        self, usual: Table, defaults: Changes, changes: Changes, place_of: Callable[[str], str]
    ) -> None:
        self.usual, self._defaults, self._place_of = usual, defaults, place_of
        kept = {change: new for change, new in defaults.items() if change not in changes}
        # One that was saved before the game changed an action's shape would cripple the action.
        self._changes = changes = {
            change: new
            for change, new in (kept | changes).items()
            if all(suits(binding, usual.get(change.action, ())) for binding in new)
        }
        self.table = {name: self._changed(name, None, own) for name, own in usual.items()}
        self.others = sorted({change.player for change in changes if change.player})
        self._indexes: dict[int, dict[object, list[tuple[frozenset[str], Trigger]]]] = {}

    def check(self, action: str) -> None:
        if action not in self.table:
            raise unknown_action(action, self.table)

    def bindings(self, action: str, player: int | None = None) -> tuple[Binding, ...]:
        """With no `player`, those that all of them start from."""
        self.check(action)
        common = self.table[action]
        if player is None:
            return common
        if player:
            own = tuple(binding for binding in common if binding.is_on_pad)
        else:
            theirs = [b for other in self.others for b in self.bindings(action, other)]
            for change, new in self._defaults.items():
                theirs += new if change.player and change.action == action else ()
            given = self._chords(binding for binding in theirs if not binding.is_on_pad)
            own = tuple(binding for binding in common if not self._chords([binding]) <= given)
        return self._changed(action, player, own)

    def _changed(
        self, action: str, player: int | None, bindings: tuple[Binding, ...]
    ) -> tuple[Binding, ...]:
        for change, new in self._changes.items():
            if change[:2] == (action, player):
                # The new ones take the place of the first that they replace.
                parts = (
                    new if not change.devices or change.devices & old.devices else (old,)
                    for old in bindings
                )
                bindings = tuple(dict.fromkeys(itertools.chain(*parts, new)))
        return bindings

    def identity(self, chord: Chord) -> object:
        """The same for a key's letter and for its position."""
        return chord.modifiers, self._place_of(chord.control)

    def overlap(self, some: Iterable[Binding], others: Iterable[Binding]) -> bool:
        return not self._chords(some).isdisjoint(self._chords(others))

    def _chords(self, bindings: Iterable[Binding]) -> set[object]:
        return {
            (chord.modifiers, self._place_of(control))
            for binding in bindings
            for chord in binding.chords
            for control in chord.controls
        }

    def triggered_by(
        self, source: InputSource, player: int, modifiers: frozenset[str]
    ) -> list[Trigger]:
        """`player` has the device. `ctrl+s` hides a plain `s`, and `question` hides `slash`."""
        if modifiers:
            modifiers -= {names.MODIFIER_OF.get(source.control)}
        matches = [
            (len(needed), name, trigger)
            for owner in ((player, *self.others) if source.pad is None else (player,))
            for name in source.names
            for needed, trigger in self._index(owner).get(name, ())
            if needed <= modifiers
        ]
        if len(matches) > 1:
            most = max(matches)[0]
            matches = [match for match in matches if match[0] == most]
            if any(name == source.typed for _, name, _ in matches):
                matches = [match for match in matches if match[1] != source.control]
        return [trigger for _, _, trigger in matches]

    def _index(self, player: int) -> Mapping[object, list[tuple[frozenset[str], Trigger]]]:
        if (index := self._indexes.get(player)) is None:
            index = self._indexes[player] = {}
            for action in self.table:
                for binding in self.bindings(action, player):
                    for way, chord in enumerate(binding.chords, start=len(binding.chords) == 1):
                        for control in chord.controls:
                            trigger = Trigger(player, action, way)
                            index.setdefault(control, []).append((chord.modifiers, trigger))
        return index


class Keymap:
    def __init__(self, shared: Table, place_of: Callable[[str], str]) -> None:
        self.changes: Changes = {}
        self.defaults: Changes = {}  # The game's own, beneath those of the players.
        self.shared, self._place_of = merge(DEFAULTS, shared), place_of
        self._declared = self.shared  # With those of every context so far.
        self._cache: dict[int, tuple[Table, Actions]] = {}

    def actions(self, own: Table) -> Actions:
        """For a context whose bindings are `own`, which from now on count as declared."""
        if (found := self._cache.get(id(own))) is None:
            if len(self._cache) > MAX_CACHED:
                self._cache.clear()
            self._declared = merge(self._declared, own)
            found = self._cache[id(own)] = own, self._resolve(own)
        return found[1]

    def all_actions(self) -> Actions:
        return self._resolve(self._declared)

    def alone(self, own: Table) -> Actions:
        """Without the app's bindings."""
        return Actions(own, self.defaults, self.changes, self._place_of)

    def change(self, changes: Changes) -> None:
        self.changes = changes
        self._cache.clear()

    def _resolve(self, own: Table) -> Actions:
        return self.alone(merge(self.shared, own))


def suits(binding: Binding, usual: Collection[Binding]) -> bool:
    return not usual or any(binding.shape == other.shape for other in usual)


def unknown_action(action: str, known: Mapping[str, object]) -> ValueError:
    advice = nearest(str(action), known) or f" The actions are: {', '.join(known)}."
    return ValueError(
        f"There is no action called {action!r}.{advice} Declare new ones in `bindings`."
    )
