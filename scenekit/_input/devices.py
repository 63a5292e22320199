"""What is down on the keyboard, the mouse and each gamepad."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from scenekit._input import names
from scenekit._input.events import Source
from scenekit._input.seats import Players

# A stick or trigger counts as a button. The gap keeps a trembling thumb from pressing it twice.
PRESS_AT, RELEASE_AT = 0.5, 0.35

RELEASE_OF = {
    "on_key_press": "on_key_release",
    "on_mouse_press": "on_mouse_release",
    "on_button_press": "on_button_release",
}


class Devices:
    """Every control has a strength from 0 to 1. A stick is four controls, one for each way."""

    def __init__(self, dead_zone: float) -> None:
        if not 0 <= dead_zone < 1:
            raise ValueError(f"dead_zone must be at least 0 and less than 1, not {dead_zone!r}.")
        self.dead_zone = dead_zone
        self.strengths: dict[Source, float] = {}  # Only those above zero.
        self.down: set[Source] = set()
        self.players = Players()

    def set(self, source: Source, strength: float) -> bool:
        """Record a strength, and say whether the control went down or up with it."""
        if strength > 0:
            self.strengths[source] = strength
        else:
            self.strengths.pop(source, None)
        was_down = source in self.down
        if was_down == (strength >= (RELEASE_AT if was_down else PRESS_AT)):
            return False
        self.down ^= {source}
        return True

    def modifiers(self, bits: int = 0) -> frozenset[str]:
        """The modifiers that are down, or that an event's `bits` say are."""
        held = [names.MODIFIER_OF[key] for _, key in self.down if key in names.MODIFIER_OF]
        if bits:
            held += [name for name, mask in names.MODIFIER_BITS.items() if bits & mask]
        return frozenset(held)

    def motions(self, event: str, args: tuple[Any, ...]) -> Iterator[tuple[Source, float]]:
        """The strengths, in order, that an event other than a press or release brings."""
        if event == "on_stick_motion":
            pad, stick, (x, y) = args
            # Round, so that diagonals are as easy to reach as straight lines.
            length = math.hypot(x, y)
            gain = self._past_dead_zone(length) / length if length else 0
            side = stick.removesuffix("stick")
            for axis, value in (("x", x * gain), ("y", y * gain)):
                yield (pad, f"pad:{side}{axis}-"), -value
                yield (pad, f"pad:{side}{axis}+"), value
        elif event == "on_dpad_motion":
            pad, (x, y) = args
            for way, value in (("left", -x), ("right", x), ("down", -y), ("up", y)):
                yield (pad, f"pad:{way}"), float(value > 0.3)
        elif event == "on_trigger_motion":
            pad, trigger, value = args
            yield (pad, f"pad:{trigger}"), self._past_dead_zone(value)
        elif event == "on_mouse_scroll" and args[3]:
            wheel = None, "mouse:wheelup" if args[3] > 0 else "mouse:wheeldown"
            yield from ((wheel, 1.0), (wheel, 0.0))

    def _past_dead_zone(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.dead_zone) / (1 - self.dead_zone)))


def button_of(event: str, args: tuple[Any, ...]) -> Source | None:
    """The control of a press or release."""
    if event in ("on_key_press", "on_key_release"):
        return None, names.key_name(args[0])
    if event in ("on_mouse_press", "on_mouse_release"):
        return None, names.MOUSE_NAMES.get(args[2], f"mouse:{args[2]}")
    if event in ("on_button_press", "on_button_release"):
        return args[0], f"pad:{args[1]}"
    return None
