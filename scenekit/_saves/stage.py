"""What a store knows of the game that is being played, and which slot that game belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from scenekit._stack.entry import Entry

if TYPE_CHECKING:
    from PIL.Image import Image


class Stage(Protocol):
    def entries(self) -> Sequence[Entry]:
        """The scenes that the player's place is among, bottom first."""

    def picture(self, *, of_place: bool) -> Image | None:
        """With `of_place`, there is none unless a restorable scene is on the stack."""


class Follower:
    """The one open slot whose place follows the stack: the last that was opened to do so.

    Otherwise, playing a second slot would overwrite the place of the first.
    """

    _slot: str | None = None

    def __init__(self) -> None:
        self._claims: dict[Entry, str] = {}  # By scenes that are still to arrive.

    def claim(self, slot: str, entry: Entry | None) -> None:
        self.among([each for each in self._claims if each.depth is not None])
        if entry is not None and entry.depth is None:
            self._claims[entry] = slot
        else:
            self._slot = slot

    def among(self, entries: Sequence[Entry]) -> str | None:
        found = self._slot
        for entry, slot in list(self._claims.items()):
            if entry in entries:
                found = slot
                if entry.depth is not None:
                    self._slot = self._claims.pop(entry)
            elif not entry.is_in_use:
                del self._claims[entry]
        return found
