"""Puts a frame together, from the bottom up: the main stack, the app's layers and the overlay."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from scenekit._app.filtering import Chain
from scenekit._app.painting import bare_scene, draw_scene
from scenekit._app.pane import Pane
from scenekit._backend.ports import Canvas, Paint, Picture, Step
from scenekit._backend.pyglet import objects, sprites
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.errors import SceneError
from scenekit._base.registration import Registry
from scenekit._stack.entry import ENTERED, Entry
from scenekit._stack.scene import is_overlay
from scenekit._stack.scope import Cleanup, Release, Scope

if TYPE_CHECKING:
    from PIL.Image import Image
    from pyglet.graphics import Batch


_MASKED = """#version 330 core
in vec2 sk_uv;
out vec4 result;
uniform sampler2D sk_picture, mask;
void main() { result = texture(sk_picture, sk_uv) * texture(mask, sk_uv).a; }
"""


class Compositor:
    _is_painting = False

    def __init__(self, main: Pane, scope: Scope) -> None:
        self.main, self.renderer = main, main.renderer
        self.resizers: Registry[Callable[[int, int], object]] = Registry()
        self.filters = Chain(main.renderer, lambda: main.clock.time)
        self._surface, self._scope = main.services.surface, scope
        self._overlay: Batch | None = None
        self._drawn_at = main.size
        main.draw_overlay = self._draw_overlay

    def overlay(self) -> Batch:
        if self._overlay is None:
            self.renderer.activate()
            self._overlay = batch = objects.make_batch()
            sprites.set_owner(batch, lambda: self.main.clock)
            self._scope.hold(Cleanup(lambda: objects.empty_batch(batch), Release.BATCHES))
        return self._overlay

    def is_overlay(self, batch: object) -> bool:
        return batch is not None and batch is self._overlay

    def draw(self, *, blank: bool = False) -> None:
        viewport = self._prepare()
        if self._surface.has_area:
            self._paint(
                (lambda canvas: canvas.clear(viewport, None)) if blank else self._draw_frame
            )

    def _prepare(self) -> Viewport:
        self.renderer.activate()
        viewport = self._surface.viewport()
        if (size := viewport.scenes.size) != self._drawn_at:
            self._drawn_at = size
            for resize in self.resizers:
                self._scope.call("on_resize", resize, *size)
        for pane in (self.main, *self.main.above()):
            pane.prepare(pane.visible())
        return viewport

    def _paint(self, paint: Paint) -> None:
        self._is_painting = True  # A scene's `draw` may save, and must not be drawn for that.
        try:
            self.main.paint_aside(paint)
        finally:
            self._is_painting = False

    def _draw_frame(self, canvas: Canvas) -> None:
        viewport = self._surface.viewport()
        if pixelation := viewport.pixelation:
            small = canvas.paint(
                pixelation.small.whole, self._draw_layers, opaque=True, smooth=False
            )
            canvas.show(pixelation.enlarged, small)
            self.renderer.give_back(small)
        else:
            self._draw_layers(canvas)
        if self.filters.links:
            self._scope.call("filters", self._filter, canvas, viewport.scenes)

    def _draw_layers(self, canvas: Canvas) -> None:
        self.main.draw(canvas)
        self._draw_app_layers(canvas)
        if not ((run := self.main.run) and run.scenery.takes_overlay):
            self._draw_overlay(canvas)
        elif not objects.is_empty(self._overlay) and any(p.visible() for p in self.main.above()):
            self._draw_overlay_on_app_layers(canvas)

    def _draw_app_layers(self, canvas: Canvas) -> None:
        for pane in self.main.above():
            pane.draw(canvas)

    def _draw_overlay_on_app_layers(self, canvas: Canvas) -> None:
        """An effect has hidden the overlay, but a cursor must not sink beneath a console."""
        area = self.main.viewport().scenes
        mask = canvas.paint(area, self._draw_app_layers, opaque=False)
        overlay = canvas.paint(area, self._draw_overlay, opaque=False)
        canvas.show(area, overlay, [Step(_MASKED, "overlay", {"mask": mask.texture})])
        self.renderer.give_back(overlay)
        self.renderer.give_back(mask)

    def _draw_overlay(self, canvas: Canvas) -> None:
        if self._overlay is not None:
            area = self.main.viewport().scenes
            self._scope.call("overlay", canvas.draw_flat, area, self._overlay)

    def _filter(self, canvas: Canvas, area: Area) -> None:
        if steps := self.filters.steps(area):
            picture = canvas.capture(area)
            try:
                canvas.show(area, picture, steps, replace=True)
            finally:
                self.renderer.give_back(picture)

    # Pictures that are drawn afresh, and off the screen.

    def screenshot(self, entry: Entry | None) -> Image:
        if entry is None:
            image = self._read(self._prepare().whole, self._draw_frame)
        elif entry.state in ENTERED:
            image = self._portrait(entry)
        else:
            raise SceneError(
                f"{entry.name} can be drawn only from the end of its enter() until its exit(). "
                "Take the screenshot from a task or an action in between."
            )
        if image is None:
            raise SceneError(
                "screenshot() needs a window to draw with. In a test, use Pilot(gl=True)."
            )
        return image

    def thumbnail(self) -> Image | None:
        """The main stack's topmost scene that is no overlay."""
        entry = bare_scene(self.main)
        return self._portrait(entry, is_bare=True) if entry and not self._is_painting else None

    @property
    def is_between_scenes(self) -> bool:
        """Whether a thumbnail would miss a scene that a layer is just swapping."""
        panes = (pane for pane in self.main.tree() if pane.owner and pane.machine.running)
        return any(e.state not in ENTERED for pane in panes for e in pane.machine.entries[-1:])

    def _portrait(self, entry: Entry, *, is_bare: bool = False) -> Image | None:
        pane = cast("Pane", entry.machine and entry.machine.host)
        self.renderer.activate()
        pane.prepare([entry])

        def paint(canvas: Canvas) -> None:
            canvas.wipe(area, (0, 0, 0))
            draw_scene(pane, canvas, entry, is_bottom=not is_overlay(entry.scene), is_bare=is_bare)

        with pane.whole():
            area = pane.viewport().scenes
            return self._read(area, paint, smooth=not pane.is_pixelated)

    def _read(self, area: Area, paint: Paint, *, smooth: bool = True) -> Image | None:
        taken: list[Picture] = []
        self._paint(
            lambda canvas: taken.append(canvas.paint(area, paint, opaque=True, smooth=smooth))
        )
        for picture in taken:
            self.renderer.give_back(picture)
            return picture.read()
        return None
