"""Progress over work whose total is not known in advance."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from scenekit._base.errors import check_seconds

UNANNOUNCED = 2.0  # The weight of work that may still be asked for, so that there is room for it.


class Progress:
    """Each step takes its share of what is left, so new work slows it down but cannot undo it."""

    def __init__(self) -> None:
        self.value = 0.0
        self.left = 0.0
        self.open_steps = 0
        self.failed = False
        self.is_complete: Callable[[], bool] = lambda: not (self.open_steps or self.failed)

    def advance(self, weight: float) -> None:
        self.value = min(0.999, self.value + (1 - self.value) * weight / (self.left + UNANNOUNCED))
        self.left -= weight


class LoadStep:
    """A piece of a scene's own loading. It is complete when its `with` block ends."""

    def __init__(self, progress: Progress, weight: float) -> None:
        self._progress, self._weight = progress, check_seconds("A step's weight", weight)
        self._share = 0.0
        self._open = True
        progress.left += weight
        progress.open_steps += 1

    def update(self, share: float) -> None:
        """Say how much of this step is done, from 0 to 1."""
        if self._open and (share := min(share, 1.0)) > self._share:
            self._progress.advance(self._weight * (share - self._share))
            self._share = share

    def end(self, *, succeeded: bool = True) -> None:
        """End the step, as leaving its `with` block does."""
        if succeeded:
            self.update(1.0)
        if self._open:
            self._open = False
            self._progress.left -= self._weight * (1 - self._share)
            self._progress.open_steps -= 1
            self._progress.failed |= not succeeded

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        self.end(succeeded=kind is None)
