"""The inputs of each action, from the app's bindings, a context's own and the player's changes."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from scenekit._base.errors import nearest
from scenekit._input.bindings import DEFAULTS, Binding, Chord, Table, merge

MAX_CACHED = 64  # Scenes of one class share a table, and other contexts each bring their own.


class Actions:
    """The actions that one context has."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def bindings(self, action: str) -> tuple[Binding, ...]:
        try:
            return self.table[action]
        except KeyError:
            raise unknown_action(action, self.table) from None

    def triggered_by(self, control: str, modifiers: frozenset[str]) -> list[str]:
        """With ctrl down, `ctrl+s` hides a plain `s`."""
        matches = [
            (len(chord.modifiers), action)
            for chord, action in self._by_control.get(control, ())
            if chord.modifiers <= modifiers
        ]
        return list(dict.fromkeys([a for count, a in matches if count == max(matches)[0]]))

    @functools.cached_property
    def _by_control(self) -> dict[str, list[tuple[Chord, str]]]:
        found: dict[str, list[tuple[Chord, str]]] = {}
        for action, bindings in self.table.items():
            for chord in (chord for binding in bindings for chord in binding.chords):
                for control in chord.controls:
                    found.setdefault(control, []).append((chord, action))
        return found


class Keymap:
    def __init__(self, shared: Table) -> None:
        self.rebound: Table = {}
        self._shared = merge(DEFAULTS, shared)
        self._declared = self._shared  # With those of every context so far.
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

    def rebind(self, rebound: Table) -> None:
        self.rebound = rebound
        self._cache.clear()

    def _resolve(self, own: Table) -> Actions:
        merged = merge(self._shared, own)
        return Actions({name: self.rebound.get(name, usual) for name, usual in merged.items()})


def unknown_action(action: str, known: Mapping[str, object]) -> ValueError:
    advice = nearest(str(action), known) or f" The actions are: {', '.join(known)}."
    return ValueError(
        f"There is no action called {action!r}.{advice} Declare new ones in `bindings`."
    )
