"""What is down on the keyboard, the mouse and each gamepad."""

from __future__ import annotations

import math
from typing import Any

from scenekit._input import names
from scenekit._input.events import InputSource
from scenekit._input.keyboard import Keyboard
from scenekit._input.seats import Players

# A stick or trigger counts as a button. The gap keeps a trembling thumb from pressing it twice.
PRESS_AT, RELEASE_AT = 0.5, 0.35

RELEASE_OF = {
    "on_key_press": "on_key_release",
    "on_mouse_press": "on_mouse_release",
    "on_button_press": "on_button_release",
}


class Wheel:
    """Makes notches of a trackpad's many small steps."""

    FIRST_NOTCH = 0.1  # What macOS reports for one slow click of a real wheel.
    REST = 0.08  # Seconds without a step, after which the next begins a new gesture.

    _way, _last, _left = 0.0, -math.inf, 0.0

    def is_notch(self, step: float, now: float) -> bool:
        way = math.copysign(1, step)
        if way != self._way or now - self._last > self.REST:
            self._left = self.FIRST_NOTCH
        self._way, self._last = way, now
        self._left -= abs(step)
        if self._left > 1e-6:
            return False
        self._left = max(self._left + 1, self.FIRST_NOTCH)
        return True


class Devices:
    """Every control has a strength from 0 to 1. A stick is four controls, one for each way."""

    def __init__(self, dead_zone: float) -> None:
        if not 0 <= dead_zone < 1:
            raise ValueError(f"dead_zone must be at least 0 and less than 1, not {dead_zone!r}.")
        self.dead_zone = dead_zone
        self.strengths: dict[InputSource, float] = {}  # Only those above zero.
        self.down: dict[InputSource, frozenset[str]] = {}  # With the modifiers of each press.
        self.keyboard, self.players, self._wheel = Keyboard(), Players(), Wheel()

    def set(self, source: InputSource, strength: float, bits: int = 0) -> bool:
        """Record a strength, and say whether the control went down or up with it."""
        if strength > 0:
            self.strengths[source] = strength
        else:
            self.strengths.pop(source, None)
        was_down = source in self.down
        if was_down == (strength >= (RELEASE_AT if was_down else PRESS_AT)):
            return False
        if was_down:
            del self.down[source]
        else:
            self.down[source] = self.keyboard.modifiers(bits)
        return True

    def motions(
        self, event: str, args: tuple[Any, ...], now: float
    ) -> list[tuple[InputSource, float]]:
        """The strengths, in order, that an event other than a press or release brings."""
        if event == "on_mouse_scroll" and args[3] and self._wheel.is_notch(args[3], now):
            wheel = InputSource(None, "mouse:wheelup" if args[3] > 0 else "mouse:wheeldown")
            return [(wheel, 1.0), (wheel, 0.0)]
        if event == "on_stick_motion":
            _, stick, (x, y) = args
            # Round, so that diagonals are as easy to reach as straight lines.
            length = math.hypot(x, y)
            gain = self._past_dead_zone(length) / length if length else 0
            side, x, y = stick.removesuffix("stick"), x * gain, y * gain
            ways = {f"{side}x-": -x, f"{side}x+": x, f"{side}y-": -y, f"{side}y+": y}
        elif event == "on_dpad_motion":
            x, y = args[1]
            ways = {"left": x < -0.3, "right": x > 0.3, "down": y < -0.3, "up": y > 0.3}
        elif event == "on_trigger_motion":
            ways = {args[1]: self._past_dead_zone(args[2])}
        else:
            return []
        # Weakest first, so that a flick from one side to the other is a release and a press.
        return [
            (InputSource(args[0], f"pad:{w}"), float(ways[w]))
            for w in sorted(ways, key=ways.__getitem__)
        ]

    def _past_dead_zone(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.dead_zone) / (1 - self.dead_zone)))


def button_of(event: str, args: tuple[Any, ...]) -> InputSource | None:
    """The control of a mouse's or gamepad's press or release."""
    if event in ("on_mouse_press", "on_mouse_release"):
        return InputSource(None, names.MOUSE_NAMES.get(args[2], f"mouse:{args[2]}"))
    if event in ("on_button_press", "on_button_release"):
        return InputSource(args[0], f"pad:{args[1]}")
    return None
