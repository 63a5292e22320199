"""An undisturbed run of a scenario, which finds where to interrupt it, and how."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from scenekit.testing._inputs import Input, Offer
from scenekit.testing._moves import Move, move
from scenekit.testing._search.trial import END, Game, Screen, Trial
from scenekit.testing._state import State, changes, outline_of

_REPEATS = 2  # A value that keeps changing counts so many times, and once more at its last change.
_LONG = 8  # Frames. A longer stretch is tried in its middle too.


class Point(NamedTuple):
    """How things stood there."""

    frame: int
    inputs_sent: int
    screen: Screen | None = None  # Unless it is changing.
    inputs: Sequence[Input] = ()
    polled: Container[Input] = ()
    hears_clicks: bool = False
    hears_keys: bool = False
    pads: Sequence[int] = ()
    can_go_back: bool = False
    asks_before_closing: bool = False


class Sent(NamedTuple):
    input: Move
    frame: int
    screen: Screen


class Survey(Trial):
    minds_pads = False

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.points: dict[str, Point] = {}
        self.inputs: list[Sent] = []
        self.clicks: dict[Move, None] = {}
        self._course: object = None
        self._state: State = {}
        self._turns: set[int] = set()  # The frames at which something happened.
        self._changes: dict[str, list[int]] = collections.defaultdict(list)

    def sending(self, input: Move) -> None:
        super().sending(input)
        self._screen_before = self.screen()

    def sent(self, input: Move) -> None:
        if not self.has_stopped:
            name = input.args[0] if input.method == "key_down" else None
            if str(name).startswith("mouse:") and "wheel" not in str(name):
                button = [str(name)[6:]] * (name != "mouse:left")
                click = move("click", *self.rig.controls.pointer, *button)
                self.clicks[click] = None
            self.inputs.append(Sent(input, self.rig.frame, self._screen_before))
        super().sent(input)

    def passing(self, point: str) -> None:
        rig, kind = self.rig, point.split()[0]
        if kind in ("save", "asset"):
            self.points[point] = Point(rig.frame, len(self.inputs))
            return
        offer, in_flight = Offer(rig), self.in_flight()
        self.minds_pads |= "plug" in offer.handled
        self.points[point] = Point(
            rig.frame,
            len(self.inputs),
            None if in_flight else self.screen(),
            offer.distinct(),
            offer.polled,
            bool(offer.buttons),
            "keyboard" in offer.handled,
            sorted(rig.players.pads.values()),
            bool(in_flight) or rig.app.scenes.count > 1,
            rig.app.on_close_request is not None,
        )
        if kind == "frame":
            self._compare_with_last_frame()

    def _compare_with_last_frame(self) -> None:
        rig = self.rig
        runs = (pane.run for pane in rig.core.main.tree())
        course = (
            (len(self.timeline), len(self.inputs), rig.platform.measure(), rig.controls.has_focus),
            [(op.serial, op.phase) for op in self.in_flight()],
            [run and run.ctx.phase for run in runs],
            rig.app.input.contexts,
        )
        state = outline_of(rig)
        if course != self._course:
            self._close_stretch()
            self._turns.add(rig.frame)
        for path in changes(self._state, state):
            self._changes[path].append(rig.frame)
        self._course, self._state = course, state

    def _close_stretch(self) -> None:
        for frames in self._changes.values():
            self._turns.update(frames[:_REPEATS], frames[-1:])
        self._changes.clear()

    def points_that_differ(self) -> Iterator[str]:
        """Of the frames in which nothing happens, the first, the middle and the last."""
        self._close_stretch()
        frames = {0, 1}
        for start, end in itertools.pairwise(sorted({0, *self._turns, self.points[END].frame + 1})):
            frames |= {start, end - 1, (start + end) // 2 if end - start > _LONG else start}
        for name, point in self.points.items():
            if not name.startswith("frame") or point.frame in frames:
                yield name
