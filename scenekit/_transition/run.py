"""Plays one transition for the stack, and draws its frames."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Protocol

import attrs

from scenekit._activity import Activity
from scenekit._stack.runner import Runner
from scenekit._stack.visit import Status, Visit
from scenekit._transition.context import TransitionContext

if TYPE_CHECKING:
    from scenekit._graphics.canvas import Canvas
    from scenekit._graphics.picture import Picture
    from scenekit._graphics.viewport import Area, Viewport
    from scenekit._stack.operation import SceneOperation
    from scenekit._time.clock import GameClock
    from scenekit._transition.base import Transition


class Screen(Protocol):
    """What a run needs from the app."""

    clock: GameClock
    canvas: Canvas | None
    run: Run | None

    @property
    def viewport(self) -> Viewport: ...

    def visible(self) -> list[Visit]: ...

    def draw_scenes(self, visits: Sequence[Visit]) -> None: ...

    def draw_overlay(self) -> None: ...

    def can_be_moved(self) -> bool: ...

    def shown(self) -> Awaitable[None]: ...

    def expect_slow_frames(self) -> None: ...

    def hand_over(self, run: Run) -> None: ...


@attrs.frozen
class Handover:
    """What an interrupted run last showed, for the next one to start from."""

    coverage: float
    picture: Picture | None  # Stands in for the scenes until the next reveal.


class Run:
    def __init__(
        self, transition: Transition, op: SceneOperation, screen: Screen, older: Handover | None
    ) -> None:
        self.transition, self.op, self.screen = transition, op, screen
        self.clock, self.canvas = screen.clock, screen.canvas
        self.live = transition.live and transition.needs_from
        self.cleanups: list[Callable[[], object]] = []
        self.resizers: list[Callable[[], object]] = []
        self.covered_at: float | None = None
        self.old: Picture | None = None  # Until the reveal, it is shown in place of the scenes.
        self.new: Picture | None = None
        self._old_visits = screen.visible()
        self._drawn_at = self.area
        self._loading: asyncio.Task[BaseException | None] | None = None
        self.ctx = TransitionContext(self, op)
        if older:
            self.old, self.ctx.coverage = older.picture, older.coverage

    @property
    def area(self) -> Area:
        viewport = self.screen.viewport
        return viewport.whole if self.transition.cover_screen else viewport.scenes

    async def cover(self) -> None:
        ctx, screen = self.ctx, self.screen
        if self.transition.needs_from:
            await screen.shown()  # The frame that is copied.
        began = self.clock.time
        await self.transition.cover(ctx)
        self.covered_at = self.clock.time
        if not self.transition.needs_from or self.covered_at != began:
            await screen.shown()
        ctx.phase = "loading"
        self._loading = asyncio.create_task(self._while_loading())

    async def _while_loading(self) -> BaseException | None:
        activity = Activity("a transition's while_loading", None, self.op._stack)
        return await Runner().run(activity, lambda: self.transition.while_loading(self.ctx))

    async def reveal(self) -> None:
        await self._stop_loading()
        if self.canvas and self.transition.needs_to:
            self.canvas.activate()
            self.new = self.canvas.pictures.take(self.area)
        self.ctx.phase = "reveal"
        self.screen.expect_slow_frames()
        await self.transition.reveal(self.ctx)

    async def _stop_loading(self) -> None:
        if (task := self._loading) is not None:
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])
            self._loading = None
            if not task.cancelled() and (error := task.result()):
                raise error

    def close(self) -> list[Callable[[], object]]:
        return [self._stop_loading, self._leave_screen, *self.cleanups[::-1], self._free]

    def _leave_screen(self) -> None:
        try:
            self.screen.hand_over(self)
        finally:
            self.screen.run, self.ctx.phase = None, "done"

    def _free(self) -> None:
        self.cleanups.clear()
        self.resizers.clear()
        if self.canvas:
            from scenekit._graphics.batches import empty

            if "batch" in vars(self.ctx):
                empty(self.ctx.batch)
            self.canvas.pictures.give_back(self.old)
            self.canvas.pictures.give_back(self.new)
            self.old = self.new = None

    def draw(self, canvas: Canvas) -> None:
        """Draw the scenes and the effect, and the overlay too if it lies beneath the effect."""
        area, pictures = self.area, canvas.pictures
        if self.ctx.phase == "reveal":
            if self.old and self._draw_moved(canvas, self.old):
                return
            if self.live and self._old_visits and self._old_visits[-1].status is Status.AWAKE:
                self._draw_beneath(self._old_visits)
                self.old = pictures.capture(area, reuse=self.old)
            self._draw_beneath(self.screen.visible())
            if self.transition.needs_to:
                self.new = pictures.capture(area, reuse=self.new)
        elif self.old:
            self.screen.draw_scenes(())
            canvas.show(area, self.old)
        else:
            self._draw_beneath(self.screen.visible())
            if self.transition.needs_from:
                self.old = pictures.capture(area)
        if area != self._drawn_at:
            self._drawn_at = area
            for resize in self.resizers:
                resize()
        if "batch" in vars(self.ctx):
            canvas.draw_flat(area, self.ctx.batch)

    def _draw_moved(self, canvas: Canvas, old: Picture) -> bool:
        """Draw the new scene straight into its place, which saves a copy and most of a pass."""
        offsets = self.transition._offsets(self.ctx, self.area)
        if offsets is None or not self.screen.can_be_moved():
            return False
        with canvas.moved(*offsets[1]):
            self._draw_beneath(self.screen.visible())
        with canvas.moved(*offsets[0]):
            canvas.show(self.area, old)
        return True

    def _draw_beneath(self, visits: Sequence[Visit]) -> None:
        self.screen.draw_scenes(visits)
        if self.transition.placement == "above":
            self.screen.draw_overlay()
