"""The renderer of an app that has no window. Scenes live as usual, and nothing is drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from scenekit._backend.ports import GetBatch, Paint, Picture, Step, Steps
from scenekit._backend.sketch import Sketch
from scenekit._backend.tiles import Grid, Prop
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.color import Color
from scenekit._base.images import Pixels

if TYPE_CHECKING:
    from scenekit._base.fonts import FontFile


class BlankImage:
    """Stands in for a texture."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.anchor_x = self.anchor_y = 0.0


class _BlankStore:
    def add(self, pixels: Pixels, *, shared: bool) -> Steps[BlankImage]:
        yield from ()
        return BlankImage(pixels.width, pixels.height)

    def release(self, images: Sequence[Any], error: Callable[[], Exception]) -> None:
        pass

    def sweep(self) -> None:
        pass


class _Blank:
    """Stands in for a shape, a label or a pass."""

    text = ""
    y = width = content_width = content_height = 0

    def delete(self) -> None:
        pass


class _BlankEasel:
    def measure(self, text: str, font: str | None, size: int) -> float:
        return len(text) * size * 0.55

    def draw(self, sketch: Sketch, scale: tuple[float, float]) -> None:
        pass

    def close(self) -> None:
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

    def add_grid(self, batch: Any, order: int, grid: Grid) -> None:
        pass

    def add_props(self, batch: Any, order: int, props: Sequence[Prop]) -> Sequence[Any]:
        return [_Blank() for _ in props]

    def make_easel(self) -> _BlankEasel:
        return _BlankEasel()

    def max_side(self) -> int:
        return 16384

    def make_store(self) -> _BlankStore:
        return _BlankStore()

    def upload(self, pixels: Pixels) -> BlankImage:
        return BlankImage(pixels.width, pixels.height)

    def free(self, texture: Any) -> None:
        pass

    def install_font(self, font: FontFile) -> None:
        pass

    def close(self) -> None:
        pass
