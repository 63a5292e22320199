"""Where in the window the scenes are drawn, and at what scale."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import attrs

Size: TypeAlias = tuple[int, int]
Rect: TypeAlias = tuple[int, int, int, int]  # x, y, width, height
Fit: TypeAlias = Literal["letterbox", "expand"]


@attrs.frozen
class Area:
    """A rectangle of the framebuffer, and the scene pixels that it spans."""

    pixels: Rect
    size: Size
    clip: Rect | None = None  # For a part of another area: what it may draw on, even by a clear.

    @property
    def is_hidden(self) -> bool:
        return self.clip is not None and 0 in self.clip[2:]

    def part(self, x: int, y: int, width: int, height: int) -> Area:
        """A rectangle of its scene pixels. Parts that touch there leave no gap on the screen."""
        left, bottom, across, up = self.pixels
        x0, x1 = (left + round(edge * across / self.size[0]) for edge in (x, x + width))
        y0, y1 = (bottom + round(edge * up / self.size[1]) for edge in (y, y + height))
        left, bottom, across, up = self.clip or self.pixels
        corner = max(x0, left), max(y0, bottom)
        seen = max(0, min(x1, left + across) - corner[0]), max(0, min(y1, bottom + up) - corner[1])
        pixels = x0, y0, max(1, x1 - x0), max(1, y1 - y0)
        return Area(pixels, (max(1, width), max(1, height)), (*corner, *seen))

    def cropped(self) -> Area:
        """As much of it as can be seen."""
        if self.clip in (None, self.pixels) or self.is_hidden:
            return self
        assert self.clip is not None
        width, height = (
            max(1, round(self.size[n] * self.clip[2 + n] / self.pixels[2 + n])) for n in (0, 1)
        )
        return Area(self.clip, (width, height), self.clip)


@attrs.frozen
class Viewport:
    scenes: Area
    whole: Area  # With the bars that a virtual resolution leaves.
    pixels_per_point: float = 1.0  # pyglet gives mouse positions in points.
    pixelation: Pixelation | None = None

    @property
    def drawn(self) -> Viewport:
        """The one that the scenes are drawn in."""
        return self.pixelation.small if self.pixelation else self

    def position(self, x: float, y: float) -> tuple[float, float]:
        """A mouse position, in scene pixels."""
        left, bottom, _, _ = self.scenes.pixels
        return self.distance(x - left / self.pixels_per_point, y - bottom / self.pixels_per_point)

    def distance(self, dx: float, dy: float) -> tuple[float, float]:
        (_, _, width, height), size = self.scenes.pixels, self.scenes.size
        return (
            dx * self.pixels_per_point * size[0] / width,
            dy * self.pixels_per_point * size[1] / height,
        )


@attrs.frozen
class Pixelation:
    """A picture with one pixel for each of the scenes', which is then enlarged."""

    small: Viewport
    enlarged: Area  # It may overhang the window, so that the bars share the scenes' grid.

    @classmethod
    def of(cls, scenes: Area, window: Size) -> Pixelation:
        (left, bottom, across, up), (width, height) = scenes.pixels, scenes.size
        x = math.ceil((window[0] - left - across) * width / across)
        y = math.ceil((window[1] - bottom - up) * height / up)
        size = width + 2 * x, height + 2 * y
        small = Viewport(Area((x, y, width, height), scenes.size), Area((0, 0, *size), size))
        return cls(small, Area(scenes.part(-x, -y, *size).pixels, size))


def check_size(name: str, size: Size) -> Size:
    if not (
        isinstance(size, tuple | list)
        and len(size) == 2
        and all(isinstance(side, int) and side > 0 for side in size)
    ):
        raise ValueError(f"{name} must be two whole numbers above zero, not {size!r}.")
    return size[0], size[1]


@attrs.frozen
class Resolution:
    """How a game wants its pixels mapped to any window."""

    virtual_size: Size | None = None
    fit: Fit = "letterbox"
    integer_scale: bool = False
    pixelated: bool = False

    def __attrs_post_init__(self) -> None:
        if self.virtual_size is not None:
            check_size("virtual_size", self.virtual_size)
        elif self.pixelated:
            raise ValueError(
                "pixelated=True needs a size to draw at, as in virtual_size=(320, 180)."
            )
        if self.fit not in ("letterbox", "expand"):
            raise ValueError(f"fit must be 'letterbox' or 'expand', not {self.fit!r}.")

    def viewport(self, points: Size, pixels: Size) -> Viewport:
        density = pixels[0] / points[0]
        if self.virtual_size is None:
            area = Area((0, 0, *pixels), points)
            return Viewport(area, area, density)
        width, height = self.virtual_size
        scale = min(pixels[0] / width, pixels[1] / height)
        if self.integer_scale and scale >= 1:
            scale = math.floor(scale)
        whole = round(pixels[0] / scale), round(pixels[1] / scale)
        if self.fit == "expand":
            width, height = (int(side / scale + 1e-9) for side in pixels)
        across, up = max(1, round(width * scale)), max(1, round(height * scale))
        if self.fit == "expand" and not self.integer_scale:
            across, up = pixels
        rect = (pixels[0] - across) // 2, (pixels[1] - up) // 2, across, up
        scenes = Area(rect, (width, height))
        pixelation = Pixelation.of(scenes, pixels) if self.pixelated else None
        return Viewport(scenes, Area((0, 0, *pixels), whole), density, pixelation)


class Surface:
    """The viewport of a window as it changes size."""

    def __init__(self, measure: Callable[[], tuple[Size, Size]], resolution: Resolution) -> None:
        self.resolution, self._measure = resolution, measure
        self._measured = (1, 1), (1, 1)
        self._viewport = resolution.viewport(*self._measured)

    def set_virtual_size(self, size: Size) -> None:
        self.resolution = attrs.evolve(self.resolution, virtual_size=size)
        self._measured = (0, 0), (0, 0)

    def viewport(self) -> Viewport:
        """A window with no area keeps its last one, so that no game divides by zero."""
        if (measured := self._measure()) != self._measured:
            self._measured = measured
            if self.has_area:
                self._viewport = self.resolution.viewport(*measured)
        return self._viewport

    @property
    def has_area(self) -> bool:
        return min(*self._measured[0], *self._measured[1]) > 0
