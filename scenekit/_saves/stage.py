"""What a store knows of the game that is being played, and which slot that game belongs to."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from scenekit._stack.entry import Entry

if TYPE_CHECKING:
    from PIL.Image import Image


class Stage(Protocol):
    def entries(self) -> Sequence[Entry]:
        """The scenes that the player's place is among, bottom first."""

    @property
    def is_between_scenes(self) -> bool:
        """Whether a picture would have a hole in it just now."""

    def picture(self, *, of_place: bool) -> Image | None:
        """With `of_place`, there is none unless a restorable scene is on the stack."""


class _Claim(NamedTuple):
    game: Hashable
    others: frozenset[Entry]  # Restorable scenes of another game, which must leave first.


class Follower:
    """Says which saved game the scenes on the stack belong to, so that only it gets their place.

    That is the last one that was opened with `place=True`, once its opener has arrived and the
    game before it has left. A restorable scene brings its game along, whatever is beneath it.
    """

    _game: Hashable = None

    def __init__(self) -> None:
        self._claims: dict[Entry | None, _Claim] = {}  # By the opener, if that is still to arrive.

    def claim(self, game: Hashable, opener: Entry | None, entries: Sequence[Entry]) -> None:
        arriving = opener if opener and opener.depth is None else None
        is_free = self.among(entries) in (None, game) or (arriving and arriving.scene.restorable)
        others = () if is_free else (entry for entry in entries if entry.scene.restorable)
        self._claims.pop(arriving, None)
        self._claims[arriving] = _Claim(game, frozenset(others))

    def among(self, entries: Sequence[Entry]) -> Hashable:
        """`entries` may be a stack that is not committed yet, and may never be."""
        found, older = self._game, list[Entry | None]()
        for opener, (game, others) in list(self._claims.items()):
            has_arrived = opener is None or opener.depth is not None
            if (has_arrived or opener in entries) and others.isdisjoint(entries):
                found = game
                if has_arrived and all(entry.depth is None for entry in others):
                    self._game = game
                    for settled in (opener, *older):
                        self._claims.pop(settled, None)
            elif opener is None:
                older.append(opener)
            elif not opener.is_in_use:
                del self._claims[opener]
        return found
