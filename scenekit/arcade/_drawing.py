"""Hands OpenGL back and forth between scenekit and arcade, within a frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs
from arcade.camera.default import ViewportProjector
from pyglet import gl
from pyglet.math import Mat4

from scenekit._backend.ports import Paint
from scenekit._backend.pyglet.canvas import COPY, Canvas
from scenekit._backend.pyglet.renderer import PygletRenderer
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.errors import log
from scenekit._stack.activity import current
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.scene import Scene, is_overlay
from scenekit.arcade._pixels import counts_pixels
from scenekit.arcade._stage import Stage
from scenekit.arcade._stay import Stay, stay_of

_ENLARGE = COPY._replace(sharp=False)


class ArcadeCanvas(Canvas):
    def draw_world(self, area: Area, view: Mat4 | None, draw: Callable[[], object]) -> None:
        scene = getattr(draw, "__self__", None)
        stay = stay_of(entry_of(scene)) if isinstance(scene, Scene) else None
        if stay is None:
            super().draw_world(area, view, draw)
        elif stay.is_showing:
            self._draw_showing(stay, area, view, draw)
            if stay.wants_still:
                stay.still, stay.wants_still = self.capture(area), False
        elif stay.still:
            self.show(area, stay.still)
        elif stay.heir and stay.heir.is_showing:
            self.draw_world(area, None, stay.heir.entry.scene.draw)  # type: ignore[attr-defined]
        elif not is_overlay(stay.entry.scene):
            self.wipe(area, stay.look.background[:3])

    def _draw_showing(
        self, stay: Stay, area: Area, view: Mat4 | None, draw: Callable[[], object]
    ) -> None:
        window = stay.stage.window
        if counts_pixels(window.ctx):
            ratio = window.get_pixel_ratio()
            exact = Area((0, 0, *(int(side * ratio) for side in area.size)), area.size)  # type: ignore[arg-type]
            if self._framebuffer or area.pixels != exact.pixels:
                self._draw_exactly(stay, area, exact, view, draw)
                return
        _draw_directly(self, stay, area, view, draw)

    def _draw_exactly(
        self, stay: Stay, area: Area, exact: Area, view: Mat4 | None, draw: Callable[[], object]
    ) -> None:
        """In a picture of the size that the game takes its window to have."""
        scene: Any = stay.entry.scene
        is_opaque = stay.pane.is_main and not is_overlay(scene)

        def paint(canvas: Any) -> None:
            if is_opaque:
                canvas.clear(Viewport(exact, exact), scene.clear_color)
            _draw_directly(canvas, stay, exact, view, draw)

        picture = self.paint(exact, paint, opaque=is_opaque, smooth=False)
        self.show(area, picture, [_ENLARGE], replace=is_opaque)
        stay.pane.renderer.give_back(picture)


def _draw_directly(
    canvas: Canvas, stay: Stay, area: Area, view: Mat4 | None, draw: Callable[[], object]
) -> None:
    whole = attrs.evolve(area, clip=None) if area.clip else area  # arcade's scissor box clips.
    canvas.draw_world(whole, view, lambda: _draw(stay, area, view, draw))


def _draw(stay: Stay, area: Area, view: Mat4 | None, draw: Callable[[], object]) -> None:
    stage, screen = stay.stage, stay.stage.screen
    if not stay.is_view:
        stay.look = stay.look.plain(stage.window, area.size)
    screen.area, screen.is_drawing = area, True
    screen.is_see_through = is_overlay(stay.entry.scene)
    stage.turn_to(stay)
    screen.use(force=True)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    if view is not None:
        _SceneCamera(stage.window, view).use()
    try:
        draw()
    finally:
        screen.use()
        screen.is_drawing = screen.is_see_through = False
        stage.leave_area()
        stage.turn_to(None)
        gl.glDisable(gl.GL_SCISSOR_TEST)


class _SceneCamera(ViewportProjector):
    """A scene's `view`, which must come back after `with camera.activate()`."""

    def __init__(self, window: Any, view: Mat4) -> None:
        super().__init__(context=window.ctx)
        self._window, self._view = window, view

    def use(self) -> None:
        super().use()
        self._window.view = self._view


class ArcadeRenderer(PygletRenderer):
    canvas_type = ArcadeCanvas
    stage: Stage | None = None

    def draw(self, viewport: Viewport, paint: Paint) -> None:
        if (stage := self.stage) is None or not self._is_open:
            super().draw(viewport, paint)
            return
        self.activate()
        ctx, actor = stage.window.ctx, stage.actor
        framebuffer, was_painting = ctx.active_framebuffer, stage.is_painting
        stage.is_painting = True
        stage.turn_to(None)
        stage.screen.use()
        gl.glDisable(gl.GL_SCISSOR_TEST)
        try:
            super().draw(viewport, paint)
        finally:
            stage.is_painting = was_painting
            stage.turn_to(actor)
            if (activity := current.get()) is None or not isinstance(activity.owner, Entry):
                stage.before_code(stage.usual())
            framebuffer.use(force=True)
            gl.glEnable(gl.GL_SCISSOR_TEST)
            ctx.gc()  # arcade does that only as the window flips.


def take_still(stay: Stay) -> None:
    """arcade never draws a view again once it is hidden, so a transition shows this instead."""
    if stay.stage.screen.is_drawing:
        stay.wants_still = True
        return
    scene: Any = stay.entry.scene
    area, is_opaque = stay.pane.viewport().scenes, not is_overlay(scene)

    def paint(canvas: Any) -> None:
        if is_opaque:
            canvas.wipe(area, (0, 0, 0))
        canvas.draw_world(area, None, scene.draw)

    def take(canvas: Any) -> None:
        smooth = not stay.pane.is_pixelated
        stay.still = canvas.paint(area, paint, opaque=is_opaque, smooth=smooth)

    try:
        stay.pane.paint_aside(take)
    except Exception:  # It may have let go of what it draws, just before `show_view`.
        log.debug("%s could not be drawn once more.", scene.name, exc_info=True)
