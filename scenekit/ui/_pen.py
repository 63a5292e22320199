"""What a menu is painted with."""

from __future__ import annotations

import bisect
import functools
import re
from typing import Any, Literal, NamedTuple

from scenekit._app.theme import Theme
from scenekit._backend.ports import Easel
from scenekit._backend.sketch import Figure, Line, Patch, Sketch
from scenekit._backend.viewport import Rect
from scenekit._base.color import Color, rgba

MAX_TEXT = 2000  # Characters. No panel has room for more, so the rest is not even measured.
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BROKEN = re.compile(r"[\ud800-\udfff]")


class Box(NamedTuple):
    """A rectangle in scene pixels, from its bottom left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def top(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.top

    def inset(self, across: float, up: float) -> Box:
        """The same box, less `across` at each side and `up` at the top and the bottom."""
        return Box(self.x + across, self.y + up, self.width - 2 * across, self.height - 2 * up)


class Pen:
    """Draws for one frame. Boxes come in the order of their calls, then images, and then text."""

    def __init__(self, easel: Easel, theme: Theme, font: str | None) -> None:
        self.theme = theme
        self.text_size = 1.0
        """The menu's usual size of text, in scene pixels."""
        self._easel, self._font = easel, font
        self._scale, self._sketch = (1.0, 1.0), Sketch()
        self._width = functools.lru_cache(512)(lambda text, size: easel.measure(text, font, size))
        self._wrap = functools.lru_cache(256)(functools.partial(_wrap, self._width))

    def box(self, box: Box, color: Color, *, radius: float = 0, border: float = 0) -> None:
        """Fill `box`, or with `border` draw an outline of that width."""
        rect, scale = self._rect(box), self._scale[1]
        if min(rect[2:]) > 0:
            outline = border and max(1, round(border * scale))
            self._sketch.patches.append(Patch(rect, radius * scale, rgba(color), outline))

    def image(self, image: Any, box: Box) -> None:
        """Fit an image or animation of pyglet's, or an image of Pillow's, into `box`."""
        if not any(hasattr(image, name) for name in ("get_texture", "frames", "getbands")):
            raise TypeError(
                f"A menu cannot show {image!r:.60} as an image. Pass what `await self.assets.image"
                "(path)` gives, or an image of Pillow's."
            )
        # Rounding each edge would make the same picture differ in size from row to row.
        width, height = round(box.width * self._scale[0]), round(box.height * self._scale[1])
        if min(width, height, *getattr(image, "size", ())) > 0:
            self._sketch.figures.append(Figure((*self._rect(box)[:2], width, height), image))

    def text(
        self,
        text: str,
        box: Box,
        color: Color,
        *,
        size: float | None = None,
        align: Literal["left", "center", "right"] = "left",
    ) -> None:
        """Write one line, halfway up `box`. If it is too long, it ends in dots."""
        x, y, width, height = self._rect(box)
        pixels = self._pixels(size)
        for line in self._wrap(str(text)[:MAX_TEXT], pixels, width + 1, 1):
            spare = (width - self._width(line, pixels)) * _ALIGNMENTS[align]
            at = round(x + spare), y + height // 2
            self._sketch.lines.append(Line(line, self._font, pixels, *at, rgba(color)))

    def wrap(self, text: str, width: float, lines: int, *, size: float | None = None) -> list[str]:
        """Break `text` into at most that many lines of `width`."""
        limit = int(width * self._scale[0])
        return list(self._wrap(str(text)[:MAX_TEXT], self._pixels(size), limit, lines))

    def measure(self, text: str, *, size: float | None = None) -> float:
        """The width of one line."""
        return self._width(_plain(str(text)[:MAX_TEXT]), self._pixels(size)) / self._scale[0]

    def _pixels(self, size: float | None) -> int:
        return max(1, round((size or self.text_size) * self._scale[1]))

    def _rect(self, box: Box) -> Rect:
        across, up = self._scale
        x, y = round(box.x * across), round(box.y * up)
        return x, y, round(box.right * across) - x, round(box.top * up) - y


def prepare(pen: Pen, text_size: float, scale: tuple[float, float]) -> None:
    pen.text_size, pen._scale = text_size, scale


def show(pen: Pen) -> None:
    sketch, pen._sketch = pen._sketch, Sketch()
    pen._easel.draw(sketch, pen._scale)


def _plain(text: str) -> str:
    return _BROKEN.sub("?", _UNPRINTABLE.sub(" ", text))


def _wrap(width_of: Any, text: str, size: int, width: int, most: int) -> tuple[str, ...]:
    def fitting(text: str, end: str) -> int:
        if width_of(text + end, size) <= width:
            return len(text)
        counts = range(1, len(text) + 1)
        return bisect.bisect(counts, width, key=lambda n: width_of(text[:n] + end, size))

    lines: list[str] = []
    rest = text.strip() if most > 1 else text
    while rest.strip() and len(lines) < most - 1:
        line = _plain(rest.partition("\n")[0])
        if (count := max(1, fitting(line, ""))) < len(line):
            count = line.rfind(" ", 0, count + 1) if " " in line[1 : count + 1] else count
        lines.append(line[:count].rstrip())
        rest = rest[min(count, len(line)) :].lstrip(" ").removeprefix("\n")
    if most > 0 and (rest := _plain(rest)).strip():
        is_cut = width_of(rest, size) > width
        lines.append(rest[: fitting(rest, "...")].rstrip() + "..." if is_cut else rest)
    return tuple(lines)
