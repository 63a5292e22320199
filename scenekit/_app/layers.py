"""What is on the screen, from the bottom up: scenes, the overlay and a transition."""

from __future__ import annotations

import sys
from collections.abc import Awaitable, Callable, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

from scenekit._app.frames import Frames, tell_size
from scenekit._app.kit import kit_of
from scenekit._app.scene import AppScene, own_attribute
from scenekit._graphics.viewport import Resolution, Size, Viewport
from scenekit._registration import AppRegistration, Registry
from scenekit._stack.operation import NAVIGATIONS, Default, SceneOperation
from scenekit._stack.visit import Status, Visit
from scenekit._transition.run import Handover, Run

if TYPE_CHECKING:
    from pyglet.graphics import Batch

    from scenekit._graphics.canvas import Canvas
    from scenekit._stack.stack import SceneStack
    from scenekit._time.clock import GameClock
    from scenekit._transition.base import Transition


class ScreenLayers:
    """The scenes, and one app-wide batch above them."""

    def __init__(self, display: Display) -> None:
        self._display = display

    @property
    def scenes(self) -> list[Any]:
        """The scenes that are being drawn, bottom first."""
        return [visit.scene for visit in self._display.visible()]

    @property
    def overlay(self) -> Batch:
        """Drawn above every scene, in screen space. It lasts until the app quits."""
        from pyglet.graphics import Batch

        display = self._display
        if display.overlay is None:
            display.activate()
            display.overlay = Batch()
        return display.overlay

    def on_resize(self, fn: Callable[[int, int], object]) -> AppRegistration:
        """Call `fn(width, height)` before the first frame at each new size."""
        return self._display.resizers.add(fn)


class Display:
    def __init__(
        self, own: Visit, frames: Frames, clock: GameClock, window: Any, size: Size, fit: Resolution
    ) -> None:
        assert own.stack is not None
        self.clock = clock
        self.has_virtual_size = fit.virtual_size is not None
        self.canvas: Canvas | None = None
        self.run: Run | None = None
        self.overlay: Batch | None = None
        self.resizers: Registry[Callable[[int, int], object]] = Registry()
        self.measure: Callable[[], tuple[Size, Size]] = lambda: (size, size)
        """The window's size, in points and in pixels."""
        self._own, self._frames, self._resolution = own, frames, fit
        self._stack: SceneStack = own.stack
        self._handover: Handover | None = None
        self._measured = size, size
        self._viewport = fit.viewport(size, size)
        if window is not None:
            from scenekit._graphics.canvas import Canvas

            self.canvas = Canvas(window)
            self.measure = lambda: (window.get_size(), window.get_framebuffer_size())
            self._stack.stage.runner.before_step = self.canvas.activate
        self._drawn_at = self.viewport.scenes.size

    @property
    def viewport(self) -> Viewport:
        """A window with no area keeps its last one, so that no game divides by zero."""
        if (measured := self.measure()) != self._measured:
            self._measured = measured
            if self._has_area():
                self._viewport = self._resolution.viewport(*measured)
        return self._viewport

    def _has_area(self) -> bool:
        return min(*self._measured[0], *self._measured[1]) > 0

    def activate(self) -> None:
        if self.canvas:
            self.canvas.activate()

    def visible(self) -> list[Visit]:
        found = []
        for visit in reversed(self._stack.stage.visits):
            if visit.status in (Status.AWAKE, Status.SUSPENDED):
                found.append(visit)
            if not getattr(visit.scene, "is_overlay", False):
                break
        return found[::-1]

    def draw(self) -> None:
        began = perf_counter()
        size = self.viewport.scenes.size
        self.activate()
        if size != self._drawn_at:
            self._drawn_at = size
            for resize in self.resizers:
                self._own.call("on_resize", resize, *size)
        for visit in self.visible():
            tell_size(visit.kit or kit_of(visit.scene), size)
        self._drop_handover()
        if (canvas := self.canvas) and canvas.is_open and self._has_area():
            self._warm_up(canvas)
            with canvas.borrowed(self._viewport):
                self._compose(canvas)
            if canvas.take_cold():
                self.expect_slow_frames()
        self._frames.work += perf_counter() - began
        self._frames.mark_shown(self._frames.count)

    def _warm_up(self, canvas: Canvas) -> None:
        """Just after the first frame, where a stall is not seen, rather than in a transition."""
        frames = self._frames
        if frames.count == 2 and not frames.repeatable and "scenekit.transitions" in sys.modules:
            canvas.pictures.warm_up()
            self.expect_slow_frames()

    def _compose(self, canvas: Canvas) -> None:
        if self._stack.host.crashed:  # Drawing it might only raise again.
            self.draw_scenes(())
            return
        if (run := self.run) is None:
            self.draw_scenes(self.visible())
        else:
            self._own.call("transition", run.draw, canvas)
        if run is None or run.transition.placement != "above":
            self.draw_overlay()

    def draw_scenes(self, visits: Sequence[Visit]) -> None:
        assert self.canvas is not None
        if not visits:
            self.canvas.clear(self._viewport, None)
        for visit in visits:
            visit.call("draw", self._draw_scene, self.canvas, visit.scene, visit is visits[0])

    def _draw_scene(self, canvas: Canvas, scene: Any, is_bottom: bool) -> None:
        area, color = self._viewport.scenes, scene.clear_color
        if is_bottom:
            canvas.clear(self._viewport, color)
        else:
            canvas.clear_depth()
            if color is not None and tuple(color[3:]) not in ((), (255,)):
                canvas.tint(area, color)
        canvas.look_at(area, own_attribute(scene, "view"))
        scene.draw()
        if (screen := own_attribute(scene, "screen")) is not None:
            canvas.draw_flat(area, screen)

    def can_be_moved(self) -> bool:
        """Whether all on screen is drawn by pyglet's own code, and so obeys the viewport."""
        batches = [self.overlay]
        for visit in self.visible():
            scene: Any = visit.scene
            if getattr(scene.draw, "__func__", None) is not AppScene.draw or kit_of(scene).nodes:
                return False
            batches += own_attribute(scene, "batch"), own_attribute(scene, "screen")
        groups = (group for batch in batches for group in getattr(batch, "group_map", [batch]))
        return all(g is None or type(g).__module__.startswith("pyglet.") for g in groups)

    def draw_overlay(self) -> None:
        if self.canvas and self.overlay is not None:
            self._own.call("overlay", self.canvas.draw_flat, self._viewport.scenes, self.overlay)

    # Transitions.

    def play(self, transition: Transition, operation: SceneOperation) -> Run:
        older, self._handover = self._handover, None
        self.run = Run(transition, operation, self, older)
        return self.run

    def shown(self) -> Awaitable[None]:
        return self._frames.shown()

    def expect_slow_frames(self) -> None:
        self._frames.expect_slow_frames()

    def hand_over(self, run: Run) -> None:
        """If `run` was cut short for another effect, keep what it showed."""
        self._drop_handover()
        waiting = (op for op in self._stack.queue.pending[1:] if op.kind in NAVIGATIONS)
        successor = next((op for op in waiting if not op._hurried), None)
        if successor is None or (run.op.committed and not run.op._hurried):
            return
        transition = successor._transition
        if transition is Default.TRANSITION and successor._scene is not None:
            transition = successor._scene.default_transition
        if transition is None:
            return
        canvas = self.canvas
        continues = transition is not Default.TRANSITION and transition._continues(run.transition)
        if canvas is None or not canvas.is_open or (continues and run.ctx.phase == "reveal"):
            self._handover = Handover(run.ctx.coverage, None)
        elif continues:
            self._handover, run.old = Handover(run.ctx.coverage, run.old), None
        else:
            viewport = self.viewport
            whole = transition is not Default.TRANSITION and transition.cover_screen
            with canvas.borrowed(viewport):
                run.draw(canvas)
                picture = canvas.pictures.capture(viewport.whole if whole else viewport.scenes)
            self._handover = Handover(0.0, picture)

    def _drop_handover(self) -> None:
        if self._handover and self.canvas:
            self.canvas.pictures.give_back(self._handover.picture)
        self._handover = None

    def close(self) -> None:
        self._drop_handover()
        if self.overlay is not None:
            from scenekit._graphics.batches import empty

            empty(self.overlay)
        if self.canvas:
            self.canvas.close()
