"""What the mouse does in a menu."""

from __future__ import annotations

import enum
import math
import weakref
from typing import NamedTuple

from scenekit._input.context import listener_of
from scenekit._input.events import InputEvent
from scenekit.ui._driver import Driver
from scenekit.ui._layout import Layout, RowLayout
from scenekit.ui._rows import Choice, Slider

DOUBLE_CLICK = 0.4  # The seconds between the presses of a double click, at most.


class _Click(NamedTuple):
    time: float
    at: tuple[float, float]
    pointer: weakref.ref[Pointer]


_last_clicks: weakref.WeakKeyDictionary[object, _Click] = weakref.WeakKeyDictionary()  # By app.


class _Grip(enum.Enum):
    """What the left button went down on."""

    ROW = enum.auto()
    SLIDER = enum.auto()
    SCROLL_BAR = enum.auto()


class Pointer:
    _grip: _Grip | None = None
    _moves = 0  # The driver's count at the press. If it is the same, so is the selected row.
    _wheel = 0.0  # A trackpad's small steps add up.

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def handle_input(self, event: InputEvent) -> bool:
        """What happens on the panel goes no further, to a level that plays on beneath it."""
        if not event.type.startswith("on_mouse_"):
            return False
        if event.synthetic:  # A pointer that rests where a menu opens has chosen nothing.
            self._grip = None
            return False
        layout, (x, y) = self._driver.layout(), event.args[:2]
        shown, had_grip = layout.row_at(x, y), self._grip is not None
        match event.type, event.control:
            case "on_mouse_motion", _ if shown:
                self._driver.select(shown.number)
            case "on_mouse_press", "mouse:left" if not self._is_stray(x, y):
                self._press(layout, shown, x, y)
                self._drag(layout, x, y)
            case "on_mouse_press", "mouse:left":
                self._grip = None
            case "on_mouse_drag", _:
                self._drag(layout, x, y)
            case "on_mouse_release", "mouse:left":
                self._release(shown, x)
            case "on_mouse_scroll", _ if layout.scroll_track:
                rows, self._wheel = divmod(self._wheel + event.args[3] + 0.5, 1)
                self._wheel -= 0.5
                self._driver.scroll_to(self._driver.first - int(rows))
                if under := self._driver.layout().row_at(x, y):
                    self._driver.select(under.number)
                return True
            case _:
                return False
        return had_grip or layout.panel.contains(x, y)

    def _is_stray(self, x: float, y: float) -> bool:
        """Whether a press is the second half of a double click that began in another menu."""
        shared, reach = listener_of(self._driver.menu.input).shared, self._driver.pen.text_size / 2
        last = _last_clicks.get(shared)
        is_double = (
            last and shared.time - last.time < DOUBLE_CLICK and math.dist(last.at, (x, y)) < reach
        )
        if last and is_double and last.pointer() is not self:
            return True
        _last_clicks[shared] = _Click(shared.time, (x, y), weakref.ref(self))
        return False

    def _is_held(self, shown: RowLayout) -> bool:
        return shown.is_selected and self._driver.moves == self._moves

    def _press(self, layout: Layout, shown: RowLayout | None, x: float, y: float) -> None:
        self._grip = None
        if layout.scroll_track and layout.scroll_track.contains(x, y):
            self._grip = _Grip.SCROLL_BAR
        elif shown:
            self._driver.select(shown.number)
            track = shown.control.inset(-self._driver.pen.text_size / 2, 0)
            is_on_track = isinstance(shown.row, Slider) and track.contains(x, y)
            self._grip, self._moves = _Grip.SLIDER if is_on_track else _Grip.ROW, self._driver.moves

    def _drag(self, layout: Layout, x: float, y: float) -> None:
        driver, track, thumb = self._driver, layout.scroll_track, layout.scroll_thumb
        if self._grip is _Grip.SCROLL_BAR and track and thumb:
            fraction = (track.top - thumb.height / 2 - y) / max(1, track.height - thumb.height)
            driver.scroll_to(round(fraction * driver.furthest))
        elif self._grip is _Grip.SLIDER:
            for shown in layout.rows:
                if self._is_held(shown):
                    along = max(0, min(1, (x - shown.control.x) / max(1, shown.control.width)))
                    driver.use(lambda row: row.slide(along), Slider)  # noqa: B023  It runs now.

    def _release(self, shown: RowLayout | None, x: float) -> None:
        grip, self._grip = self._grip, None
        if grip is _Grip.ROW and shown and self._is_held(shown):
            if isinstance(shown.row, Choice) and shown.control.x <= x < shown.control.center[0]:
                self._driver.use(lambda row: row.turn(-1))
            else:
                self._driver.use(lambda row: row.press())
