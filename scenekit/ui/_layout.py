"""Where the parts of a menu are, for drawing them and for the mouse."""

from __future__ import annotations

from typing import NamedTuple

from scenekit.ui._pen import Box
from scenekit.ui._rows import Row


class RowLayout(NamedTuple):
    """One row that can be seen."""

    row: Row
    number: int
    """Its place in the list that `rows` gave."""
    is_selected: bool
    box: Box
    image: Box
    label: Box
    """It has no width if the label is to be centred in the row."""
    control: Box
    """A slider's track, a toggle's switch, or a choice with an arrow in each half."""
    value: Box


class Words(NamedTuple):
    text: str
    box: Box
    size: float


class Layout(NamedTuple):
    """Where everything is in this frame."""

    panel: Box
    title: list[Words]
    """Each line has a `text`, a `box` and a `size`, and so have those of `note`."""
    rows: list[RowLayout]
    note: list[Words]
    scroll_track: Box | None
    """`None` if all the rows fit."""
    scroll_thumb: Box | None

    def row_at(self, x: float, y: float) -> RowLayout | None:
        return next((shown for shown in self.rows if shown.box.contains(x, y)), None)
