"""Runs Python's garbage collector while the screen is covered or still, and spares it otherwise.

A full collection walks every object, which for a large level takes several frames. What survives
one here is frozen, so that the automatic ones walk only what has been made since.
"""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator

from scenekit._base.heap import is_frozen
from scenekit._stack.operation import Operation
from scenekit._stack.scene import is_overlay

_MANY = 50_000  # Walking this many objects takes a good part of a frame.


class Collector:
    is_due = False  # Whether to collect once the next frame is on the screen.
    _is_in_charge = False
    _has_new_screen = False
    _must_thaw = False  # Whether much of what is frozen may be garbage.
    _frozen = _frozen_since = 0  # At the last full collection, and after it.

    @contextlib.contextmanager
    def in_charge(self) -> Iterator[None]:
        """A game that has frozen or disabled the collector itself is left to it."""
        self._is_in_charge = gc.isenabled() and not is_frozen()
        try:
            yield
        finally:
            if self._frozen:
                gc.unfreeze()
            self._is_in_charge = self.is_due = False

    def swapped(self, operation: Operation) -> None:
        """The next frame is a cover, a cut to another screen, or the first of a pause."""
        if self._is_in_charge and (plan := operation.plan):
            moved = (*plan.add, *(entry.scene for entry in plan.remove))
            self._has_new_screen |= not all(map(is_overlay, moved))
            is_pause = any(scene.pauses_below for scene in plan.add)
            is_still = is_pause or operation.request.kind in ("cover", "suspend")
            self.is_due |= self._has_new_screen or is_still

    def ended(self, operation: Operation) -> None:
        # Until now the operation itself has kept them alive.
        if self._is_in_charge and operation.committed and (plan := operation.plan):
            self._must_thaw |= not all(is_overlay(entry.scene) for entry in plan.remove)

    def collect(self) -> None:
        # Each freeze also catches a few objects that were about to die.
        if is_full := self._must_thaw or self._frozen_since >= self._frozen / 4:
            gc.unfreeze()
        gc.collect()
        count = len(gc.get_objects())
        # A menu is not worth freezing. It would outlive its closing, with all that it holds.
        if is_full or self._has_new_screen or count > _MANY:
            gc.freeze()
            gc.collect()  # Python times its full collections by how many objects the last one saw.
            self._frozen_since = 0 if is_full else self._frozen_since + count
            self._frozen = count if is_full else self._frozen
        self.is_due = self._must_thaw = self._has_new_screen = False
