"""The working side of one stay of a menu: what is selected and in view, and what input does."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

from scenekit._app.hosts import host_of
from scenekit._input.context import listener_of
from scenekit._stack.entry import entry_of
from scenekit.ui._arranging import Frame, text_size_for
from scenekit.ui._layout import Layout
from scenekit.ui._pen import Box, Pen, prepare
from scenekit.ui._rows import Button, Row, Setting

if TYPE_CHECKING:
    from scenekit._app.pane import Pane
    from scenekit.ui._menu import Menu


class Driver:
    first = furthest = 0  # The topmost row in view, and that when it is scrolled to the end.
    _followed: object = None  # What the view last scrolled to.
    moves = 0  # How often the selection has gone to another row.
    _before: tuple[Sequence[Row], int] | None = None  # The rows and the selection, as last seen.
    is_shaded = False  # Whether a menu beneath it dims the game already.

    def __init__(self, menu: Menu[Any], pen: Pen, sounds: dict[str, Any]) -> None:
        self.menu, self.pen, self._sounds = menu, pen, sounds
        self._runners: dict[int, Callable[..., object]] = {}

    def rows(self) -> Sequence[Row]:
        """The menu's rows as they are now. The selection is kept on one of them."""
        menu, rows = self.menu, self._check(self.menu.rows())
        number = menu.selected
        if self._before is None:
            if rows and not number:
                number = next((n for n, row in enumerate(rows) if row.enabled), 0)
        elif len(self._before[0]) != len(rows) and self._before[1] == number:
            found = _find_again(*self._before, rows)
            self.moves += found is None
            number = number if found is None else found
        if rows:
            menu.selected = number = max(0, min(number, len(rows) - 1))
            self._before = rows[:], number
        return rows

    def _check(self, given: Any) -> Sequence[Row]:
        rows = given if isinstance(given, list) else None
        if rows is None and hasattr(given, "__iter__"):
            rows = list(given)
        if rows is not None and all(issubclass(kind, Row) for kind in set(map(type, rows))):
            return rows
        if inspect.iscoroutine(given):
            given.close()
        wrong = next(row for row in rows if not isinstance(row, Row)) if rows else given
        raise TypeError(
            f"{self.menu.name}.rows() must be a plain def that returns a list of Button, Toggle, "
            f"Slider and Choice, but it gave {wrong!r:.60}."
        )

    def layout(self) -> Layout:
        menu, pen, rows = self.menu, self.pen, self.rows()
        area = cast("Pane", host_of(menu, "layout")).viewport().scenes
        (width, height), (x, y, across, up) = area.size, menu.menu_area
        room = Box(x * width, y * height, across * width, up * height)
        size = pen.theme.text_size or text_size_for(area.size, room)
        prepare(pen, size, (area.pixels[2] / width, area.pixels[3] / height))
        number = menu.selected
        note = menu.note or (rows[number].hint if rows else "")
        frame = Frame(pen, room, str(menu.title), note, rows)
        if rows and self._followed != (number, frame.list.height):
            self._followed = number, frame.list.height
            self.first = max(frame.first_for(number), min(self.first, number))
        self.furthest = frame.first_for(len(rows) - 1)
        self.first = max(0, min(self.first, self.furthest))
        return frame.scrolled(self.first, number)

    # What the player does.

    def select(self, number: int) -> None:
        if number != self.menu.selected:
            self.menu.selected = number
            self.moves += 1
            self.rows()  # It notes which row that is.
            self._play("move")

    def move(self, by: int, *, wrap: bool) -> None:
        if count := len(self.rows()):
            number = self.menu.selected + by
            self.select(number % count if wrap else max(0, min(number, count - 1)))

    def scroll_to(self, first: int) -> None:
        """The selection stays in view, so that `accept` never presses a row that is hidden."""
        self.first = first
        if shown := self.layout().rows:
            self.select(max(shown[0].number, min(self.menu.selected, shown[-1].number)))

    def use(self, how: Callable[[Any], object], kind: type[Row] = Row) -> None:
        """Call `how` with the selected row, as a handler of the menu's, if that is of `kind`."""
        rows, number = self.rows(), self.menu.selected
        if rows and isinstance(row := rows[number], kind) and row.enabled:
            # One for each row, since an async handler does not start again while it is running.
            runner: Callable[..., object] = functools.partial(self._use)
            if not isinstance(row, Setting):  # Every change of a value counts.
                runner = self._runners.setdefault(number, runner)
            vars(runner)["__name__"] = f"{type(row).__name__}({row.label!r:.40})"
            listener_of(self.menu.input).shared.call(entry_of(self.menu), runner, (row, how), False)

    def _use(self, row: Row, how: Callable[[Any], object]) -> object:
        if not isinstance(row, Setting):
            self._play("accept" if isinstance(row, Button) else "move")
            return how(row)
        before, result = row.value, how(row)
        if row.value != before:
            self._play("move")
        return result

    def _play(self, name: str) -> None:
        if sound := self._sounds.get(name):  # It is the app's, to outlive a menu that closes.
            host_of(self.menu, "audio").services.app.audio.play(sound)


def _find_again(before: Sequence[Row], number: int, rows: Sequence[Row]) -> int | None:
    """Where a row is now that others have come or gone: itself, or else its label's like."""
    row = before[number]
    if row in rows:
        return rows.index(row)
    rank = sum(other.label == row.label for other in before[:number])
    same = [n for n, other in enumerate(rows) if other.label == row.label]
    return same[min(rank, len(same) - 1)] if same else None
