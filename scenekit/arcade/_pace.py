"""A window's `update_rate`, in a loop that has a rate of its own."""

from __future__ import annotations

from typing import Any

from scenekit.arcade._private import update_rate

MOST_UPDATES = 16  # In one frame.


class Pace:
    _due = _waited = 0.0

    def __init__(self, window: Any) -> None:
        self._window = window

    def steps(self, dt: float, frame: float) -> list[float]:
        """The `delta_time` of each update that is due, in a loop whose frames last `frame`.

        As under arcade, a late frame is not made up for, since many games move by the update.
        """
        rate = max(update_rate(self._window), 1e-9)
        is_slower = rate > frame
        self._due += (dt if is_slower else frame) / rate
        self._waited += dt
        if not (due := int(self._due + 1e-6)):
            return []
        count = 1 if is_slower else min(due, MOST_UPDATES)
        step, self._waited, self._due = self._waited / count, 0.0, self._due - due
        return [step] * count
