"""The default look of a `LoadingScene`."""

from __future__ import annotations

from scenekit._backend.ports import GetBatch, Renderer
from scenekit._backend.viewport import Size


class LoadingBar:
    def __init__(self, renderer: Renderer, batch: GetBatch) -> None:
        self._track = renderer.add_box(batch, 0, (44, 48, 68))
        self._fill = renderer.add_box(batch, 1, (110, 200, 255))
        self._status = renderer.add_label(
            batch, 0, anchor_x="center", anchor_y="bottom", color=(235, 238, 250)
        )
        self._note = renderer.add_label(
            batch,
            0,
            anchor_x="center",
            anchor_y="top",
            align="center",
            multiline=True,
            width=1,
            color=(150, 158, 190),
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
        self._note.position, self._note.width = (middle, y - unit, 0), max(1, width * 4 // 5)
