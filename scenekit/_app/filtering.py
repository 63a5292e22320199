"""The filters that a scene or an app has added, and the picture that an overlay keeps."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from scenekit._backend.ports import Canvas, Picture, Renderer, Step
from scenekit._backend.viewport import Area
from scenekit._shaders.images import Uploads
from scenekit._stack.scope import Holding

if TYPE_CHECKING:
    from scenekit.filters import Filter

_ANY_AREA = Area((0, 0, 64, 64), (64, 64))


class Chain:
    """Filters, in the order in which they apply. `time` is their owner's."""

    def __init__(self, renderer: Renderer, time: Callable[[], float]) -> None:
        self.renderer, self.time = renderer, time
        self.links: list[_Link] = []

    def add(self, filter: Filter) -> Holding:
        """Raises if it does not compile."""
        self.links.append(link := _Link(self, filter))
        return link

    def steps(self, area: Area) -> list[Step]:
        return [step for link in self.links for step in link.steps(area)]


class _Link(Holding):
    def __init__(self, chain: Chain, filter: Filter) -> None:
        from scenekit import filters  # Late, since a game with no filters need not import them.

        if not isinstance(filter, filters.Filter):
            fix = (
                f"Write {filter.__name__}()."
                if isinstance(filter, type)
                else "Pass one such as Blur()."
            )
            raise TypeError(f"{filter!r} is not a filter from scenekit.filters. {fix}")
        self._chain, self._uploads = chain, Uploads(chain.renderer)
        self._steps = functools.partial(filters.steps_of, filter)
        for step in self._steps(_ANY_AREA, 0.0):
            chain.renderer.prepare(step)

    def steps(self, area: Area) -> list[Step]:
        uniform = self._uploads.uniform
        return [
            step._replace(values={name: uniform(value) for name, value in step.values.items()})
            for step in self._steps(area, self._chain.time())
        ]

    def undo(self) -> None:
        self._chain.links.remove(self)
        self._uploads.close()


class Backdrop:
    """What an overlay covers, as its filters leave it."""

    _taken: Picture | None = None
    _filtered: Picture | None = None
    _look: object = None  # Says what `_taken` shows.
    _steps: list[Step] | None = None  # Those that made `_filtered`.

    def __init__(self, renderer: Renderer, chain: Chain) -> None:
        self._renderer, self.chain = renderer, chain

    def has(self, look: object) -> bool:
        """Whether it can stand in for scenes that look so. `None` is for those that may move."""
        return look is not None and look == self._look

    def take(self, canvas: Canvas, area: Area, look: object) -> None:
        self._taken = canvas.capture(area, self._taken)
        self._look, self._steps = look, None

    def show_unfiltered(self, canvas: Canvas, area: Area) -> None:
        assert self._taken is not None
        canvas.show(area, self._taken, replace=True)

    def show(self, canvas: Canvas, area: Area, opacity: float) -> None:
        picture, steps = self._taken, self.chain.steps(area)
        assert picture is not None
        if self._look is not None and steps:
            if self._filtered is None or steps != self._steps:
                self._filtered = canvas.filter(area, picture, steps, self._filtered)
                self._steps = steps
            picture, steps = self._filtered, []
        canvas.show(area, picture, steps, opacity=opacity, replace=True)

    def forget(self) -> None:
        self._renderer.give_back(self._taken)
        self._renderer.give_back(self._filtered)
        self._taken = self._filtered = self._look = None
