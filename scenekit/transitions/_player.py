"""Plays transitions for one stack."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from scenekit._backend.ports import Canvas, Picture
from scenekit._backend.pyglet import objects
from scenekit._backend.viewport import Area
from scenekit._shaders.images import Uploads
from scenekit._stack.operation import Operation, SceneOperation
from scenekit._stack.request import Plan
from scenekit._stack.runner import Runner
from scenekit._stack.scope import Cleanup, Release, Scope
from scenekit.transitions._base import Transition
from scenekit.transitions._context import TransitionContext
from scenekit.transitions._scenery import Base, Scenery, area_of, base_of
from scenekit.transitions._screen import Screen

if TYPE_CHECKING:
    from pyglet.graphics import Batch


class Handover(NamedTuple):
    """What an interrupted run last showed, for the next one to start from."""

    coverage: float
    picture: Picture | None  # Stands in for the scenes above `base` until the next reveal.
    base: Base
    ground: Picture | None = None  # The same for `base`, if overlays were filtering it.


class Player:
    def __init__(self, screen: Screen) -> None:
        self.run: Run | None = None
        self._screen = screen
        self._handover: Handover | None = None

    def play(self, transition: Transition, operation: Operation, runner: Runner) -> Run:
        assert operation.plan is not None
        screen, handover, self._handover = self._screen, self._handover, None
        base = handover.base if handover else base_of(operation.plan, screen)
        self.run = Run(transition, operation, runner, screen, base, self._run_ended)
        if handover:
            self.run.ctx.coverage = handover.coverage
            self.run.scenery.inherit(handover.picture, handover.ground)
        return self.run

    def drop_handover(self) -> None:
        """It is good only until the next frame."""
        if self._handover:
            self._screen.renderer.give_back(self._handover.picture)
            self._screen.renderer.give_back(self._handover.ground)
            self._handover = None

    def _run_ended(self, handover: Handover | None) -> None:
        self.drop_handover()
        self.run, self._handover = None, handover


class _RunScope(Scope):
    def describe(self, what: str) -> str:
        return f"a transition's {what}"


class Run:
    def __init__(
        self,
        transition: Transition,
        operation: Operation,
        runner: Runner,
        screen: Screen,
        base: Base,
        ended: Callable[[Handover | None], None],
    ) -> None:
        self.transition, self.screen, self.clock = transition, screen, screen.clock
        self.live = transition.live and transition._overlaps and not operation.cover
        self.live_cover = transition.live and not transition._overlaps
        self.scenery = Scenery(transition, screen, base)
        self.scope: Scope = _RunScope("a transition", runner)
        self.resizers: list[Callable[[], object]] = []
        self.uploads = Uploads(screen.renderer)
        self.covered_at: float | None = None
        self._ended = ended
        self._batch: Batch | None = None
        self._drawn_at = self.area
        self.ctx = TransitionContext(self, SceneOperation(operation))
        self.scope.hold(Cleanup(self._free, Release.ASSETS))

    @property
    def area(self) -> Area:
        return self.scenery.area

    def batch(self) -> Batch:
        if self._batch is None:
            self.screen.renderer.activate()
            self._batch = batch = objects.make_batch()
            self.scope.hold(Cleanup(lambda: objects.empty_batch(batch), Release.BATCHES))
        return self._batch

    def has_batch(self, batch: object) -> bool:
        return batch is self._batch

    async def cover(self) -> None:
        frames, scenery = self.screen.frames, self.scenery
        scenery.retakes_old = self.live_cover and self.transition.needs_from
        if self.transition.needs_from:
            await frames.shown()  # The frame that is copied.
        began = self.clock.time
        await self.transition.cover(self.ctx)
        self.covered_at = self.clock.time
        if not self.transition.needs_from or self.covered_at != began:
            await frames.shown()
        self.ctx.phase, scenery.retakes_old = "loading", False

    async def while_loading(self) -> None:
        await self.transition.while_loading(self.ctx)

    async def reveal(self) -> None:
        if (scenery := self.scenery).needs_to:
            scenery.new = self.screen.renderer.take_picture(
                self.area, opaque=not scenery.see_through
            )
        self.ctx.phase = "reveal"
        self.screen.frames.expect_slow_frames()
        await self.transition.reveal(self.ctx)

    def leave_screen(self, successor: Plan | None) -> None:
        if self.ctx.phase == "done":
            return
        handover = None
        try:
            if successor and isinstance(successor.transition, Transition):
                handover = self._hand_over(successor.transition, base_of(successor, self.screen))
        finally:
            self.ctx.phase = "done"
            self._ended(handover)

    def _hand_over(self, successor: Transition, base: Base) -> Handover:
        screen, scenery, picture = self.screen, self.scenery, None
        is_reveal = self.ctx.phase == "reveal"
        has_all = (base or []) == (scenery.base or []) and not (is_reveal and successor.needs_from)
        if has_all and successor._continues(self.transition):
            if not is_reveal:
                picture, scenery.old = scenery.old, None
            return Handover(self.ctx.coverage, picture, base)
        # Only what stands still in both effects can be left out of the picture.
        base = None if base is None or scenery.base is None else base[: len(scenery.base)]
        area, kept = area_of(successor, screen, base), len(base or ())

        def draw(canvas: Canvas) -> None:
            if kept < len(scenery.base or ()):
                scenery.draw_base(canvas, self._shown, kept)
            self._draw_effect(canvas)

        def paint(canvas: Canvas) -> None:
            nonlocal picture
            if screen.is_main and not (base or screen.is_pixelated):
                draw(canvas)
                picture = canvas.capture(area)
            else:
                opaque, smooth = screen.is_main and not base, not screen.is_pixelated
                picture = canvas.paint(area, draw, opaque=opaque, smooth=smooth)

        screen.paint_aside(paint)
        ground = None
        if base == scenery.base:
            ground, scenery.ground = scenery.ground, None
        return Handover(0.0 if picture else self.ctx.coverage, picture, base, ground)

    def _free(self) -> None:
        self.resizers.clear()
        self.uploads.close()
        self.scenery.free()

    # A frame.

    @property
    def _shown(self) -> float:
        """How much of the new scenes can be seen."""
        return 1 - self.ctx.coverage if self.ctx.phase == "reveal" else 0.0

    def draw(self, canvas: Canvas) -> None:
        self.scenery.draw_base(canvas, self._shown)
        self._draw_effect(canvas)

    def _draw_effect(self, canvas: Canvas) -> None:
        area, scenery, transition = self.area, self.scenery, self.transition
        scenery.takes_overlay = not scenery.see_through and self.ctx.placement == "above"
        if self.ctx.phase == "reveal":
            scenery.draw_new(canvas, is_live=self.live)
        else:
            moves_old = transition.needs_from and not transition._overlaps
            scenery.draw_old(canvas, is_in_effect=moves_old and self._batch is not None)
        if area != self._drawn_at:
            self._drawn_at = area
            for resize in self.resizers:
                resize()
        if self._batch is not None:
            canvas.draw_flat(area, self._batch)
