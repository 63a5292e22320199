"""Finds room for rectangles on square pages, and takes it back."""

from __future__ import annotations

import bisect


class _Line:
    """A length that is handed out in pieces. Neighbouring gaps join up again."""

    def __init__(self, length: int) -> None:
        self._length, self._gaps = length, [(0, length)]

    @property
    def is_unused(self) -> bool:
        return self._gaps == [(0, self._length)]

    @property
    def longest_gap(self) -> int:
        return max((end - start for start, end in self._gaps), default=0)

    def take(self, length: int) -> int | None:
        for index, (start, end) in enumerate(self._gaps):
            if end - start >= length:
                self._gaps[index : index + 1] = [(start + length, end)] * (start + length < end)
                return start
        return None

    def give_back(self, start: int, length: int) -> None:
        gaps, end = self._gaps, start + length
        index = bisect.bisect(gaps, (start, end))
        if index < len(gaps) and gaps[index][0] == end:
            end = gaps.pop(index)[1]
        if index and gaps[index - 1][1] == start:
            start = gaps.pop(index := index - 1)[0]
        gaps.insert(index, (start, end))


class Page(_Line):
    """Its pieces are shelves."""


class Shelf(_Line):
    """A strip across a page, for rectangles of about one height."""

    def __init__(self, page: Page, y: int, width: int, height: int) -> None:
        super().__init__(width)
        self.page, self.y, self.height = page, y, height


class Packer:
    def __init__(self, side: int) -> None:
        self._side = side
        self._pages: list[Page] = []
        self._shelves: dict[int, dict[Shelf, None]] = {}  # By height, those that have room.

    def take(self, width: int, height: int) -> tuple[Shelf, int]:
        """A shelf, and the place along it."""
        step = max(4, 1 << height.bit_length() >> 4)
        shelves = self._shelves.setdefault(rounded := -(-height // step) * step, {})
        for shelf in list(shelves):
            if (x := shelf.take(width)) is not None:
                return shelf, x
            if shelf.longest_gap < min(width, height):
                del shelves[shelf]
        shelves[shelf := self._add_shelf(rounded)] = None
        return shelf, shelf.take(width) or 0

    def _add_shelf(self, height: int) -> Shelf:
        for page in self._pages:
            if (y := page.take(height)) is not None:
                return Shelf(page, y, self._side, height)
        self._pages.append(page := Page(self._side))
        return Shelf(page, page.take(height) or 0, self._side, height)

    def give_back(self, shelf: Shelf, x: int, width: int) -> bool:
        """Say whether that was the last place on its page, which is then forgotten."""
        shelves = self._shelves[shelf.height]
        shelf.give_back(x, width)
        shelves[shelf] = None
        if shelf.is_unused:
            del shelves[shelf]
            shelf.page.give_back(shelf.y, shelf.height)
            if shelf.page.is_unused:
                self._pages.remove(shelf.page)
                return True
        return False
