"""Plays transitions for one stack."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from scenekit._backend.ports import Canvas, Picture
from scenekit._backend.pyglet import objects
from scenekit._backend.viewport import Area
from scenekit._shaders.images import Uploads
from scenekit._stack.entry import Entry, State
from scenekit._stack.operation import Operation, SceneOperation
from scenekit._stack.request import Plan
from scenekit._stack.runner import Runner
from scenekit._stack.scope import Cleanup, Release, Scope
from scenekit.transitions._base import Transition
from scenekit.transitions._context import TransitionContext
from scenekit.transitions._screen import Screen

if TYPE_CHECKING:
    from pyglet.graphics import Batch


Base: TypeAlias = list[Entry] | None
"""If an effect moves only overlays, the scenes of their layer that stay where they are."""


class Handover(NamedTuple):
    """What an interrupted run last showed, for the next one to start from."""

    coverage: float
    picture: Picture | None  # Stands in for the scenes above `base` until the next reveal.
    base: Base


class Player:
    def __init__(self, screen: Screen) -> None:
        self.run: Run | None = None
        self._screen = screen
        self._handover: Handover | None = None

    def play(self, transition: Transition, operation: Operation, runner: Runner) -> Run:
        assert operation.plan is not None
        screen, handover, self._handover = self._screen, self._handover, None
        base = handover.base if handover else _base_of(operation.plan, screen)
        self.run = Run(transition, operation, runner, screen, base, self._run_ended)
        if handover:
            self.run.ctx.coverage, self.run.old = handover.coverage, handover.picture
        return self.run

    def drop_handover(self) -> None:
        """It is good only until the next frame."""
        if self._handover:
            self._screen.renderer.give_back(self._handover.picture)
            self._handover = None

    def _run_ended(self, handover: Handover | None) -> None:
        self.drop_handover()
        self.run, self._handover = None, handover


def _base_of(plan: Plan, screen: Screen) -> Base:
    moved, effect = (*plan.add, *(entry.scene for entry in plan.remove)), plan.transition
    if not (moved and all(getattr(scene, "is_overlay", False) for scene in moved)):
        return None
    base = [e for e in screen.visible() if e.depth is not None and e.depth < plan.keep]
    mixes = isinstance(effect, Transition) and effect._mixes
    return base if (mixes if base else not screen.is_main) else None


class _RunScope(Scope):
    def describe(self, what: str) -> str:
        return f"a transition's {what}"


class Run:
    """One that is `see_through` has something showing beneath it: its `base`, or a lower layer.

    Its pictures are then transparent where the scenes draw nothing.
    """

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
        self.see_through = bool(base) or not screen.is_main
        self.needs_to = transition.needs_to or (self.see_through and transition._mixes)
        self.scope: Scope = _RunScope("a transition", runner)
        self.resizers: list[Callable[[], object]] = []
        self.uploads = Uploads(screen.renderer)
        self.covered_at: float | None = None
        self.old: Picture | None = None  # Until the reveal, it is shown in place of the scenes.
        self.new: Picture | None = None
        self._base, self._ended = base, ended
        self._batch: Batch | None = None
        self._old_entries = self._moving()
        self._retakes_old = False
        self._drawn_at = self.area
        self.ctx = TransitionContext(self, SceneOperation(operation))
        self.scope.hold(Cleanup(self._free, Release.ASSETS))

    @property
    def area(self) -> Area:
        return self._area_for(self.transition, self._base)

    def _area_for(self, transition: Transition, base: Base) -> Area:
        viewport = self.screen.viewport()
        return viewport.whole if transition.cover_screen and not base else viewport.scenes

    @property
    def hides_overlay(self) -> bool:
        """Whether it draws the app's overlay itself, beneath the effect."""
        return not self.see_through and self.ctx.placement == "above"

    def batch(self) -> Batch:
        if self._batch is None:
            self.screen.renderer.activate()
            self._batch = batch = objects.make_batch()
            self.scope.hold(Cleanup(lambda: objects.empty_batch(batch), Release.BATCHES))
        return self._batch

    async def cover(self) -> None:
        frames = self.screen.frames
        self._retakes_old = self.live_cover and self.transition.needs_from and self.old is None
        if self.transition.needs_from:
            await frames.shown()  # The frame that is copied.
        began = self.clock.time
        await self.transition.cover(self.ctx)
        self.covered_at = self.clock.time
        if not self.transition.needs_from or self.covered_at != began:
            await frames.shown()
        self.ctx.phase, self._retakes_old = "loading", False

    async def while_loading(self) -> None:
        await self.transition.while_loading(self.ctx)

    async def reveal(self) -> None:
        if self.needs_to:
            self.new = self.screen.renderer.take_picture(self.area, opaque=not self.see_through)
        self.ctx.phase = "reveal"
        self.screen.frames.expect_slow_frames()
        await self.transition.reveal(self.ctx)

    def leave_screen(self, successor: Plan | None) -> None:
        if self.ctx.phase == "done":
            return
        handover = None
        try:
            if successor and isinstance(successor.transition, Transition):
                handover = self._hand_over(successor.transition, _base_of(successor, self.screen))
        finally:
            self.ctx.phase = "done"
            self._ended(handover)

    def _hand_over(self, successor: Transition, base: Base) -> Handover:
        coverage, picture, screen = self.ctx.coverage, None, self.screen
        if successor._continues(self.transition):
            if self.ctx.phase != "reveal":
                picture, self.old = self.old, None
            return Handover(coverage, picture, None if self.screen.is_main else self._base)
        # Only what stands still in both effects can be left out of the picture.
        base = None if base is None or self._base is None else base[: len(self._base)]
        area = self._area_for(successor, base)

        def draw(canvas: Canvas) -> None:
            if self._base and len(base or ()) < len(self._base):
                self._draw_base(canvas, len(base or ()))
            self._draw_effect(canvas)

        def paint(canvas: Canvas) -> None:
            nonlocal coverage, picture
            if screen.is_main and not (base or screen.is_pixelated):
                draw(canvas)
                coverage, picture = 0.0, canvas.capture(area)
            else:
                opaque, smooth = screen.is_main and not base, not screen.is_pixelated
                coverage, picture = 0.0, canvas.paint(area, draw, opaque=opaque, smooth=smooth)

        screen.paint_aside(paint)
        return Handover(coverage, picture, base)

    def _free(self) -> None:
        self.resizers.clear()
        self.uploads.close()
        self.screen.renderer.give_back(self.old)
        self.screen.renderer.give_back(self.new)
        self.old = self.new = None

    # A frame.

    def draw(self, canvas: Canvas) -> None:
        if self._base is not None:
            self._draw_base(canvas)
        self._draw_effect(canvas)

    def _moving(self) -> list[Entry]:
        return [entry for entry in self.screen.visible() if entry not in (self._base or ())]

    def _draw_base(self, canvas: Canvas, start: int = 0) -> None:
        """An overlay's filters on what it covers do not move with it. They fade."""
        shown = 1 - self.ctx.coverage if self.ctx.phase == "reveal" else 0.0
        opacities = dict.fromkeys(self._old_entries, 1 - shown)
        for entry in self._moving() if shown else ():
            opacities[entry] = opacities.get(entry, 0) + shown
        base = [entry for entry in self.screen.visible() if entry in (self._base or [])[start:]]
        if start:
            self.screen.draw_overlays(canvas, base)
        else:
            self.screen.draw_scenes(canvas, base, opacities)

    def _draw_effect(self, canvas: Canvas) -> None:
        area, transition = self.area, self.transition
        if self.ctx.phase == "reveal":
            if self.live and self._old_entries and self._old_entries[-1].state is State.AWAKE:
                self.old = self._take(canvas, self._old_entries, self.old)
            if self.needs_to:
                self.new = self._take(canvas, self._moving(), self.new)
            else:
                self._draw_scenes(canvas, self._moving())
        elif self.old is None and not transition.needs_from:
            self._draw_scenes(canvas, self._moving())
        else:
            is_fresh = self.old is None or self._retakes_old
            if is_fresh:
                self.old = self._take(canvas, self._moving(), self.old)
            assert self.old is not None
            if self.see_through:
                is_in_effect = self._batch and transition.needs_from and not transition._overlaps
                if not is_in_effect:
                    canvas.show(area, self.old)
            elif not is_fresh:
                self.screen.draw_scenes(canvas, ())
                canvas.show(area, self.old)
        if area != self._drawn_at:
            self._drawn_at = area
            for resize in self.resizers:
                resize()
        if self._batch is not None:
            canvas.draw_flat(area, self._batch)

    def _take(self, canvas: Canvas, entries: list[Entry], into: Picture | None) -> Picture:
        if self.see_through:
            return canvas.paint(
                self.area, lambda own: self._draw_scenes(own, entries), into, opaque=False
            )
        self._draw_scenes(canvas, entries)  # In place, where any library's drawing works.
        return canvas.capture(self.area, into)

    def _draw_scenes(self, canvas: Canvas, entries: list[Entry]) -> None:
        if self._base is not None:
            self.screen.draw_overlays(canvas, entries)
        else:
            self.screen.draw_scenes(canvas, entries)
        if self.hides_overlay:
            self.screen.draw_overlay(canvas)
