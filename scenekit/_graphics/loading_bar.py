"""The default look of a `LoadingScene`."""

from __future__ import annotations

from pyglet.graphics import Batch, Group
from pyglet.shapes import Rectangle
from pyglet.text import Label

from scenekit._graphics.viewport import Size


class LoadingBar:
    def __init__(self, batch: Batch) -> None:
        self._track = Rectangle(0, 0, 0, 0, (44, 48, 68), batch=batch, group=Group(0))
        self._fill = Rectangle(0, 0, 0, 0, (110, 200, 255), batch=batch, group=Group(1))
        self._status = Label(
            anchor_x="center", anchor_y="bottom", color=(235, 238, 250), batch=batch
        )
        self._note = Label(
            anchor_x="center",
            anchor_y="top",
            align="center",
            multiline=True,
            width=1,
            color=(150, 158, 190),
            batch=batch,
        )
        self._size: Size | None = None

    def show(self, size: Size, progress: float, status: str, note: str) -> None:
        if size != self._size:
            self._size = size
            self._layout(*size)
        self._fill.width = self._track.width * progress
        for label, text in ((self._status, status), (self._note, note)):
            if label.text != text:
                label.text = text

    def _layout(self, width: int, height: int) -> None:
        unit, middle = max(8, min(width // 32, height // 30)), width // 2
        y = height * 2 // 5
        for bar in (self._track, self._fill):
            bar.position, bar.width, bar.height = (width // 4, y), width // 2, unit // 2
        self._status.font_size, self._note.font_size = unit, max(7, unit * 2 // 3)
        self._status.position = middle, y + unit, 0
        self._note.position, self._note.width = (middle, y - unit, 0), width * 4 // 5
