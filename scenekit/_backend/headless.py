"""The renderer of an app that has no window. Scenes live as usual, and nothing is drawn."""

from __future__ import annotations

from typing import Any

from scenekit._backend.ports import GetBatch, Paint, Picture, Step
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.color import Color
from scenekit._base.images import Pixels


class BlankImage:
    """Stands in for a texture."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.anchor_x = self.anchor_y = 0.0


class _Blank:
    """Stands in for a shape, a label or a pass."""

    text = ""
    y = width = content_width = content_height = 0

    def delete(self) -> None:
        pass


class HeadlessRenderer:
    has_gl = False

    def activate(self) -> None:
        pass

    def draw(self, viewport: Viewport, paint: Paint) -> None:
        pass

    def take_picture(self, area: Area, *, opaque: bool) -> None:
        return None

    def give_back(self, picture: Picture | None) -> None:
        pass

    def take_cold(self) -> bool:
        return False

    def add_pass(self, batch: GetBatch, fragment: str, name: str) -> Any:
        return _Blank()

    def prepare(self, step: Step) -> None:
        pass

    def add_box(self, batch: GetBatch, order: int, color: Color) -> Any:
        return _Blank()

    def add_disc(self, batch: GetBatch, x: float, y: float, radius: float, color: Color) -> Any:
        return _Blank()

    def add_label(self, batch: GetBatch, order: int, **style: Any) -> Any:
        return _Blank()

    def max_side(self) -> int:
        return 16384

    def upload(self, pixels: Pixels, *, nearest: bool = False) -> BlankImage:
        return BlankImage(pixels.width, pixels.height)

    def free(self, texture: Any) -> None:
        pass

    def install_font(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass
