"""Waiting for the input that a player chooses for an action."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable

from scenekit._input import names
from scenekit._input.bindings import Binding, Chord
from scenekit._input.events import InputSource


class Capture:
    """With a `player`, the other players' gamepads carry on as usual.

    The modifiers that are `held` as it begins may be another player's, and are no part of a chord.
    """

    def __init__(self, player: int | None, cancel: Iterable[Binding], held: frozenset[str]) -> None:
        self.player, self._held = player, held
        self.result: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._cancel = [chord for binding in cancel for chord in binding.chords]
        self._modifiers: set[InputSource] = set()  # Those that were pressed since it began.

    def wants(self, pad: object, player: int) -> bool:
        return pad is None or self.player in (None, player)

    def press(self, source: InputSource, modifiers: frozenset[str]) -> None:
        if source.control in names.MODIFIER_OF:  # It may begin a chord, so its release decides.
            self._modifiers.add(source)
            self._held -= {names.MODIFIER_OF[source.control]}
        else:
            self._finish(source, modifiers - self._held if source.pad is None else frozenset())

    def release(self, source: InputSource) -> None:
        if source in self._modifiers:
            self._finish(source, frozenset())

    def _finish(self, source: InputSource, modifiers: frozenset[str]) -> None:
        is_cancelled = any(
            chord.modifiers <= modifiers and not set(chord.controls).isdisjoint(source.names)
            for chord in self._cancel
        )
        name = (source.is_borrowed and source.position) or source.control
        if not self.result.done():
            self.result.set_result(None if is_cancelled else str(Chord(name, modifiers)))
