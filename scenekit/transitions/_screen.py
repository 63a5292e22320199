"""What transitions need of the layer that they play on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from scenekit._backend.ports import Canvas, Paint, Renderer
from scenekit._backend.viewport import Size, Viewport
from scenekit._base.registration import AppRegistration
from scenekit._stack.entry import Entry
from scenekit._time.clock import GameClock
from scenekit._time.frames import Frames


class Screen(Protocol):
    clock: GameClock
    frames: Frames
    renderer: Renderer
    is_main: bool
    is_pixelated: bool

    @property
    def size(self) -> Size: ...

    def viewport(self) -> Viewport: ...

    def visible(self) -> list[Entry]: ...

    def draw_scenes(
        self, canvas: Canvas, entries: Sequence[Entry], above: Mapping[Entry, float] | None = None
    ) -> None:
        """Draw from the ground up. `above` are overlays that filter them, with how strongly."""

    def draw_overlays(self, canvas: Canvas, entries: Sequence[Entry]) -> None:
        """Draw them alone, with no ground and no filter on what they cover."""

    def draw_overlay(self, canvas: Canvas) -> None:
        """Draw the app's overlay."""

    def filters_beneath(self, entry: Entry) -> bool: ...

    def paint_aside(self, paint: Paint) -> None:
        """Call `paint` with the window, between two frames."""

    def bars_batch(self, entry: Entry) -> Any:
        """A batch just beneath the scene's `screen`."""

    def on_resize(self, entry: Entry, fn: Callable[[], object]) -> AppRegistration: ...
