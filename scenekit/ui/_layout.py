"""Where the parts of a menu go, in any amount of room. All lengths follow the size of its text."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import NamedTuple

from scenekit.ui._pen import Box, Pen
from scenekit.ui._rows import Button, Choice, Row, Slider, Toggle

LINE = 1.35  # The distance between lines of text.
_IMAGE, _DETAIL, _HINT = map(operator.attrgetter, ("image", "detail", "hint"))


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


def text_size_for(scene: tuple[int, int], room: Box) -> float:
    """Every menu of a game has one size, unless it has been given very little room."""
    return max(9.0, min(scene[0] / 20, scene[1] / 26, room.width / 12, room.height / 6))


def small_size(pen: Pen) -> float:
    """A size that the theme has fixed may be the only one at which its font is sharp."""
    return pen.theme.text_size or max(9.0, pen.text_size * 0.78)


class Frame:
    """The panel around `rows`, before it is known how far they are scrolled."""

    def __init__(self, pen: Pen, room: Box, title: str, note: str, rows: Sequence[Row]) -> None:
        self._pen, self._rows = pen, rows
        em = self._em = pen.text_size
        is_roomy = room.height >= 24 * em
        pad, margin = em * (0.9 if is_roomy else 0.6), em / 2
        width = max(1, min(room.width - 2 * margin, pen.theme.width * em))
        x, inner = room.center[0] - width / 2, max(1, width - 2 * pad)

        is_tall = self._is_tall = any(map(_DETAIL, rows))
        self._has_images = any(image is not None for image in map(_IMAGE, rows))
        self._pitch = pitch = round(em * (3.6 if is_tall else 2.0 if is_roomy else 1.75))
        self._image_width = pitch * (1.5 if is_tall else 1) * self._has_images

        # The rows come first: the title and the note make do with what a few of them leave.
        spare = room.height - 2 * (margin + pad) - pitch * min(len(rows), 3 - is_tall)
        large, small = em * (2 if pen.theme.text_size else 1.45), small_size(pen)
        is_large = spare >= 3 * large and pen.measure(title, size=large) <= inner
        size = large if is_large else em
        most = max(1, int((spare - em - 2 * LINE * small * bool(note)) / (LINE * size)))
        titles = pen.wrap(title, inner, most, size=size)
        head = len(titles) * LINE * size + em / 2 * bool(titles and rows)
        notes = pen.wrap(
            note, inner, max(1, int((spare - head - em / 2) / (LINE * small))), size=small
        )
        lines = max(len(notes), 2 * any(map(_HINT, rows)))  # So that hints do not move the rows.
        foot = lines and lines * LINE * small + em / 2

        left = room.height - 2 * (margin + pad) - head - foot
        self.capacity = min(len(rows), max(1, int(left // pitch)))
        height = 2 * pad + head + self.capacity * pitch + foot
        # A passing note hangs beneath, and moves the rows only if it must.
        steady = height - (0 if any(map(_HINT, rows)) or not rows else foot)
        top = min(room.top - margin, max(room.center[1] + steady / 2, room.y + margin + height))
        self._panel = Box(x, top - height, width, height)
        rows_top = round(top - pad - head)
        self._list = Box(x + pad, rows_top - self.capacity * pitch, inner, self.capacity * pitch)
        self._title = self._stack(titles, top - pad, size)
        self._note = self._stack(
            notes, self._list.y - (foot - len(notes) * LINE * small + em / 2) / 2, small
        )

    def _stack(self, lines: list[str], top: float, size: float) -> list[Words]:
        box, step = self._list, LINE * size
        return [
            Words(text, Box(box.x, top - (n + 1) * step, box.width, step), size)
            for n, text in enumerate(lines)
        ]

    def scrolled(self, first: int, selected: int) -> Layout:
        em, box, count = self._em, self._list, len(self._rows)
        track = thumb = None
        if self.capacity < count:
            track = Box(box.right - em / 2, box.y, em, box.height)
            length = min(box.height, max(em, box.height * self.capacity / count))
            y = box.top - length - (box.height - length) * first / (count - self.capacity)
            thumb = Box(track.x, y, track.width, length)
            box = box._replace(width=box.width - em / 2)
        rows = self._rows[first : first + self.capacity]
        is_plain = not self._has_images and all(map(_is_plain, self._rows))
        shown = [
            self._place(
                row,
                first + n,
                first + n == selected,
                Box(box.x, box.top - (n + 1) * self._pitch, box.width, self._pitch),
                is_plain,
            )
            for n, row in enumerate(rows)
        ]
        return Layout(self._panel, self._title, shown, self._note, track, thumb)

    def _place(
        self, row: Row, number: int, is_selected: bool, box: Box, is_plain: bool
    ) -> RowLayout:
        em, pen = self._em, self._pen
        inner = box.inset(em * 0.6, 0)
        picture = self._image_width
        image = Box(box.x, box.y, picture, box.height).inset(
            *[em * 0.35 if picture > 2.5 * em else 0] * 2
        )
        left = box.x + picture + em * 0.2 if picture else inner.x
        room, control, value = inner.right - left, 0.0, 0.0
        if isinstance(row, Slider):
            # The track must not move while it is dragged, so the text's room ignores the value.
            control, value = room * 0.36, min(room * 0.25, em * 3.9)
        elif isinstance(row, Toggle):
            control = em * 2
        elif isinstance(row, Choice):
            control = room * 0.52
        elif row.text:
            value = min(
                pen.measure(row.text) + 1, max(room / 2, room - pen.measure(row.label) - em)
            )
        is_plain |= self._is_tall and _is_plain(row) and row.image is None
        width = 0 if is_plain else max(1, room - control - value - em / 2 * bool(control or value))
        return RowLayout(
            row,
            number,
            is_selected,
            box,
            image,
            Box(left, box.y, width, box.height),
            Box(inner.right - value - control, box.y, control, box.height),
            Box(inner.right - value, box.y, value, box.height),
        )


def _is_plain(row: Row) -> bool:
    return isinstance(row, Button) and row.value == "" and not row.detail
