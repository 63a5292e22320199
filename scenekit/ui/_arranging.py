"""Where the parts of a menu go, in any amount of room. All lengths follow the size of its text."""

from __future__ import annotations

import heapq
import operator
from collections.abc import Iterable, Sequence

from scenekit.ui._layout import Layout, RowLayout, Words
from scenekit.ui._pen import Box, Pen
from scenekit.ui._rows import Button, Choice, Row, Slider, Toggle

LINE = 1.35  # The distance between lines of text.
_IMAGE, _DETAIL, _HINT = map(operator.attrgetter, ("image", "detail", "hint"))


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

        short, tall = self._heights = round(em * (2.0 if is_roomy else 1.75)), round(em * 3.5)
        talls = self._talls = sum(map(bool, map(_DETAIL, rows)))
        self._has_images = any(image is not None for image in map(_IMAGE, rows))
        whole, pitch = talls * tall + (len(rows) - talls) * short, tall if talls else short

        # The rows come first: the title and the note make do with what a few of them leave.
        free = room.height - 2 * (margin + pad)
        spare = free - min(whole, max(pitch, min(3 * short, free / 2)))
        hints = heapq.nlargest(3, set(map(_HINT, rows)) - {""}, key=_bulk)
        small = small_size(pen)
        titles, size = self._fit_title(title, inner, spare, 2 * LINE * small * bool(note or hints))
        head = len(titles) * LINE * size + em / 2 * bool(titles and rows)
        most = int((spare - head - em / 2) // (LINE * small))
        notes, *others = (pen.wrap(text, inner, most, size=small) for text in (note, *hints))
        lines = max(map(len, (notes, *others)))  # So that hints do not move the rows.
        foot = lines and lines * LINE * small + em / 2

        length = whole if whole <= free - head - foot else max(pitch, free - head - foot)
        if not 0 < talls < len(rows):
            length -= length % pitch
        height = 2 * pad + head + length + foot
        # A passing note hangs beneath, and moves the rows only if it must.
        steady = height - (foot if rows and not hints else 0)
        top = min(room.top - margin, max(room.center[1] + steady / 2, room.y + margin + height))
        self._panel = Box(x, top - height, width, height)
        self.list = Box(x + pad, round(top - pad - head - length), inner, length)
        self._title = self._stack(titles, top - pad, size)
        unused = (lines - len(notes)) * LINE * small
        self._note = self._stack(notes, self.list.y - (em + unused) / 2, small)

    def _fit_title(
        self, title: str, width: float, spare: float, foot: float
    ) -> tuple[list[str], float]:
        pen, em = self._pen, self._em
        large = em * (2 if pen.theme.text_size else 1.45)
        if (
            spare - foot >= 2 * large
            and "\n" not in title
            and pen.measure(title, size=large) <= width
        ):
            return pen.wrap(title, width + 1, 1, size=large), large
        most = max(spare >= 2 * em, int((spare - foot - em) // (LINE * em)))
        return pen.wrap(title, width, most), em

    def _stack(self, lines: list[str], top: float, size: float) -> list[Words]:
        box, step = self.list, LINE * size
        return [
            Words(text, Box(box.x, top - (n + 1) * step, box.width, step), size)
            for n, text in enumerate(lines)
        ]

    def _fitting(self, numbers: Iterable[int]) -> list[int]:
        """As many of these rows as the list has room for."""
        found, left = [], self.list.height
        for number in numbers:
            if (left := left - self._height(number)) < 0:
                break
            found.append(number)
        return found

    def _height(self, number: int) -> int:
        return self._heights[bool(self._rows[number].detail)]

    def first_for(self, last: int) -> int:
        """The topmost row in view while `last` is the lowest."""
        return min(self._fitting(range(last, -1, -1)), default=0)

    def scrolled(self, first: int, selected: int) -> Layout:
        em, box, count = self._em, self.list, len(self._rows)
        track = thumb = None
        if furthest := self.first_for(count - 1):
            track = Box(box.right - em / 2, box.y, em, box.height)
            length = min(box.height, max(em, box.height * (count - furthest) / count))
            y = box.top - length - (box.height - length) * first / furthest
            thumb = Box(track.x, y, track.width, length)
            box = box._replace(width=box.width - em / 2)
        # Plain buttons are centred, unless that would put them out of line with their like.
        centres = self._talls or (not self._has_images and all(map(_is_plain, self._rows)))
        shown, y = [], box.top
        for number in self._fitting(range(first, count)):
            y -= (height := self._height(number))
            own, row = Box(box.x, y, box.width, height), self._rows[number]
            parts = self._divide(row, own, is_centred=bool(centres) and _is_plain(row))
            shown.append(RowLayout(row, number, number == selected, own, *parts))
        return Layout(self._panel, self._title, shown, self._note, track, thumb)

    def _divide(self, row: Row, box: Box, *, is_centred: bool) -> tuple[Box, Box, Box, Box]:
        """The places of its image, its label, its control and its value."""
        em, pen = self._em, self._pen
        inner, edge = box.inset(em * 0.6, 0), em * 0.35 * bool(row.detail)
        picture = box.height * (1.5 if row.detail else 1) * self._has_images
        left = box.x + picture + em * 0.2 if picture else inner.x
        room, control, value = inner.right - left, 0.0, 0.0
        if isinstance(row, Slider | Toggle):
            # A track must not move while it is dragged, so the text's room ignores the value.
            control = room * 0.36 if isinstance(row, Slider) else em * 2
            value = min(room * 0.25, em * 3.9)
        elif isinstance(row, Choice):
            control = room * 0.52
        elif row.text:
            beside_label = room - pen.measure(row.label) - em
            value = min(pen.measure(row.text) + 1, max(room / 2, beside_label))
        label = (
            0 if is_centred else max(1, room - control - value - em / 2 * bool(control or value))
        )
        return (
            Box(box.x, box.y, picture, box.height).inset(edge, edge),
            Box(left, box.y, label, box.height),
            Box(inner.right - value - control, box.y, control, box.height),
            Box(inner.right - value, box.y, value, box.height),
        )


def _is_plain(row: Row) -> bool:
    return isinstance(row, Button) and row.value == "" and not row.detail and row.image is None


def _bulk(text: str) -> int:
    """A guess at the room that it takes. Wrapping every hint of a long list would be slow."""
    return len(text := str(text)) + 60 * text.count("\n")
