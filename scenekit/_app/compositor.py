"""Puts a frame together, from the bottom up: the layers, then the overlay."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scenekit._app.layer import Layer
from scenekit._backend.ports import Canvas, Picture, Renderer
from scenekit._backend.pyglet import objects, sprites
from scenekit._backend.viewport import Surface, Viewport
from scenekit._base.registration import AppRegistration, Registry
from scenekit._stack.scope import Cleanup, Release, Scope

if TYPE_CHECKING:
    from PIL.Image import Image
    from pyglet.graphics import Batch


class ScreenLayers:
    """The scenes, and one app-wide batch above them."""

    def __init__(self, compositor: Compositor) -> None:
        self._compositor, self._renderer = compositor, compositor.renderer

    @property
    def scenes(self) -> list[Any]:
        """The scenes that are being drawn, bottom first."""
        return [entry.scene for layer in self._compositor.layers for entry in layer.visible()]

    @property
    def overlay(self) -> Batch:
        """Drawn above every scene, in screen space. It lasts until the app quits."""
        return self._compositor.overlay()

    def on_resize(self, fn: Callable[[int, int], object]) -> AppRegistration:
        """Call `fn(width, height)` before the first frame at each new size."""
        return self._compositor.resizers.add(fn)


class Compositor:
    _is_painting = False

    def __init__(self, layers: list[Layer], surface: Surface, renderer: Renderer, scope: Scope):
        self.layers, self.renderer = layers, renderer
        self.resizers: Registry[Callable[[int, int], object]] = Registry()
        self._surface, self._scope = surface, scope
        self._overlay: Batch | None = None
        self._drawn_at = surface.viewport().scenes.size

    def overlay(self) -> Batch:
        if self._overlay is None:
            self.renderer.activate()
            self._overlay = batch = objects.make_batch()
            sprites.set_owner(batch, lambda: self.layers[0].clock)
            self._scope.hold(Cleanup(lambda: objects.empty_batch(batch), Release.BATCHES))
        return self._overlay

    def draw(self, *, blank: bool = False, into: Picture | None = None) -> None:
        viewport = self._surface.viewport()
        self.renderer.activate()
        if viewport.scenes.size != self._drawn_at:
            self._drawn_at = viewport.scenes.size
            for resize in self.resizers:
                self._scope.call("on_resize", resize, *self._drawn_at)
        for layer in self.layers:
            layer.tell_sizes()
            layer.drop_handover()
        if self._surface.has_area:
            paint = (lambda canvas: canvas.clear(viewport, None)) if blank else self.layers[0].draw
            self._paint(viewport, paint, into)

    def photograph(self) -> Image | None:
        """The main stack's topmost scene that is no overlay, drawn afresh and off the screen."""
        main, viewport = self.layers[0], self._surface.viewport()
        scenes = [e for e in main.visible()[:1] if not getattr(e.scene, "is_overlay", False)]
        if self._is_painting or not scenes or not self._surface.has_area:
            return None
        if (picture := self.renderer.take_picture(viewport.whole)) is None:
            return None
        try:
            main.tell_sizes()
            self._paint(viewport, lambda canvas: main.draw_scenes(canvas, scenes), picture)
            return picture.read(viewport.scenes)
        finally:
            self.renderer.give_back(picture)

    def _paint(
        self, viewport: Viewport, paint: Callable[[Canvas], None], into: Picture | None
    ) -> None:
        self._is_painting = True  # A scene's `draw` may save, and must not be drawn for that.
        try:
            self.renderer.draw(viewport, paint, into)
        finally:
            self._is_painting = False

    def draw_above_main(self, canvas: Canvas) -> None:
        for layer in self.layers[1:]:
            layer.draw(canvas)
        if self._overlay is not None:
            area = self._surface.viewport().scenes
            self._scope.call("overlay", canvas.draw_flat, area, self._overlay)
