"""Plays transitions for one stack, and draws their frames."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from scenekit._backend.ports import Canvas, Picture, Renderer
from scenekit._backend.pyglet import objects
from scenekit._backend.viewport import Area, Viewport
from scenekit._stack.entry import Entry, State
from scenekit._stack.operation import Operation, SceneOperation
from scenekit._stack.runner import Runner
from scenekit._stack.scope import Cleanup, Release, Scope
from scenekit._time.clock import GameClock
from scenekit._time.frames import Frames
from scenekit.transitions._base import Transition
from scenekit.transitions._context import TransitionContext

if TYPE_CHECKING:
    from pyglet.graphics import Batch


class Screen(Protocol):
    """Where a stack is shown."""

    clock: GameClock
    frames: Frames
    renderer: Renderer
    viewport: Callable[[], Viewport]
    draw_above: Callable[[Canvas], None]

    def visible(self) -> list[Entry]: ...

    def draw_scenes(self, canvas: Canvas, entries: Sequence[Entry]) -> None: ...


class Handover(NamedTuple):
    """What an interrupted run last showed, for the next one to start from."""

    coverage: float
    picture: Picture | None  # Stands in for the scenes until the next reveal.


class Player:
    def __init__(self, screen: Screen) -> None:
        self.run: Run | None = None
        self._screen = screen
        self._handover: Handover | None = None

    def play(self, transition: Transition, operation: Operation, runner: Runner) -> Run:
        self.run = Run(transition, operation, runner, self._screen, self._run_ended)
        if self._handover:
            (self.run.ctx.coverage, self.run.old), self._handover = self._handover, None
        return self.run

    def drop_handover(self) -> None:
        """It is good only until the next frame."""
        if self._handover:
            self._screen.renderer.give_back(self._handover.picture)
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
        ended: Callable[[Handover | None], None],
    ) -> None:
        self.transition, self.screen, self.clock = transition, screen, screen.clock
        self.live = transition.live and transition.needs_from
        self.scope: Scope = _RunScope("a transition", runner)
        self.resizers: list[Callable[[], object]] = []
        self.covered_at: float | None = None
        self.old: Picture | None = None  # Until the reveal, it is shown in place of the scenes.
        self.new: Picture | None = None
        self._ended = ended
        self._batch: Batch | None = None
        self._old_entries = screen.visible()
        self._drawn_at = self.area
        self.ctx = TransitionContext(self, SceneOperation(operation))
        self.scope.hold(Cleanup(self._free, Release.ASSETS))

    @property
    def area(self) -> Area:
        viewport = self.screen.viewport()
        return viewport.whole if self.transition.cover_screen else viewport.scenes

    def batch(self) -> Batch:
        if self._batch is None:
            self.screen.renderer.activate()
            self._batch = batch = objects.make_batch()
            self.scope.hold(Cleanup(lambda: objects.empty_batch(batch), Release.BATCHES))
        return self._batch

    async def cover(self) -> None:
        frames = self.screen.frames
        if self.transition.needs_from:
            await frames.shown()  # The frame that is copied.
        began = self.clock.time
        await self.transition.cover(self.ctx)
        self.covered_at = self.clock.time
        if not self.transition.needs_from or self.covered_at != began:
            await frames.shown()
        self.ctx.phase = "loading"

    async def while_loading(self) -> None:
        await self.transition.while_loading(self.ctx)

    async def reveal(self) -> None:
        if self.transition.needs_to:
            self.new = self.screen.renderer.take_picture(self.area)
        self.ctx.phase = "reveal"
        self.screen.frames.expect_slow_frames()
        await self.transition.reveal(self.ctx)

    def leave_screen(self, successor: object) -> None:
        if self.ctx.phase == "done":
            return
        handover = None
        try:
            if isinstance(successor, Transition):
                handover = self._hand_over(successor)
        finally:
            self.ctx.phase = "done"
            self._ended(handover)

    def _hand_over(self, successor: Transition) -> Handover:
        coverage, picture = self.ctx.coverage, None
        if successor._continues(self.transition):
            if self.ctx.phase != "reveal":
                picture, self.old = self.old, None
            return Handover(coverage, picture)
        viewport = self.screen.viewport()

        def paint(canvas: Canvas) -> None:
            nonlocal coverage, picture
            self._draw_effect(canvas)
            area = viewport.whole if successor.cover_screen else viewport.scenes
            coverage, picture = 0.0, canvas.capture(area)

        self.screen.renderer.draw(viewport, paint)
        return Handover(coverage, picture)

    def _free(self) -> None:
        self.resizers.clear()
        self.screen.renderer.give_back(self.old)
        self.screen.renderer.give_back(self.new)
        self.old = self.new = None

    def draw(self, canvas: Canvas) -> None:
        """Draw the scenes, the effect and what is above the stack, in the effect's order."""
        self._draw_effect(canvas)
        if self.transition.placement != "above":
            self.screen.draw_above(canvas)

    def _draw_effect(self, canvas: Canvas) -> None:
        area = self.area
        if self.ctx.phase == "reveal":
            if self.live and self._old_entries and self._old_entries[-1].state is State.AWAKE:
                self._draw_beneath(canvas, self._old_entries)
                self.old = canvas.capture(area, self.old)
            self._draw_beneath(canvas, self.screen.visible())
            if self.transition.needs_to:
                self.new = canvas.capture(area, self.new)
        elif self.old:
            self.screen.draw_scenes(canvas, ())
            canvas.show(area, self.old)
        else:
            self._draw_beneath(canvas, self.screen.visible())
            if self.transition.needs_from:
                self.old = canvas.capture(area)
        if area != self._drawn_at:
            self._drawn_at = area
            for resize in self.resizers:
                resize()
        if self._batch is not None:
            canvas.draw_flat(area, self._batch)

    def _draw_beneath(self, canvas: Canvas, entries: Sequence[Entry]) -> None:
        self.screen.draw_scenes(canvas, entries)
        if self.transition.placement == "above":
            self.screen.draw_above(canvas)
