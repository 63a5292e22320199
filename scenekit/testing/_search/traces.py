"""Notes the changes that scenes make to the whole app, and that are still there after them."""

from __future__ import annotations

import attrs

from scenekit._input.context import listener_of
from scenekit._stack.entry import Entry
from scenekit._stack.operation import Operation
from scenekit.testing._checks.remains import Remains
from scenekit.testing._rig import Rig
from scenekit.testing._state import State, changes


@attrs.frozen(eq=False)
class Trace:
    scene: str
    before: State  # The settings when it entered, and when it left.
    after: State
    frame: int  # In which it was asked to leave.


class Traces:
    def __init__(self, rig: Rig, remains: Remains) -> None:
        self.left: list[Trace] = []
        self.lasting: dict[tuple[Trace, str], int] = {}  # With the number of moves until it showed.
        self._rig, self._remains = rig, remains
        self._before: dict[Entry, State] = {}
        self._asked: dict[int, int] = {}

    def settings(self) -> State:
        """What belongs to no scene. Those that a test can read are named as it would."""
        app = self._rig.app
        volumes = attrs.asdict(app.audio.volumes)
        owners = [listener_of(context).owner for context in app.input.contexts]
        return {
            **{f"app.audio.volumes.{name}": volume for name, volume in volumes.items()},
            "app.clock.scale": app.clock.scale,
            "app.clock.paused": app.clock.paused,
            "the number of the app's input contexts": sum(not isinstance(o, Entry) for o in owners),
            **self._remains.showing(),
        }

    def accepted(self, operation: Operation) -> None:
        self._asked[operation.serial] = self._rig.frame

    def entering(self, entry: Entry) -> None:
        self._before[entry] = self.settings()

    def exiting(self, entry: Entry) -> None:
        frame = min((self._asked[op.serial] for op in self._rig.recorder.in_flight()), default=0)
        self.left.append(Trace(entry.name, self._before.pop(entry, {}), self.settings(), frame))

    def at_rest(self, moves: int) -> None:
        now = self.settings()
        for trace in self.left if self._rig.controls.has_focus else ():
            for setting in changes(trace.before, trace.after):
                if now.get(setting) == trace.after.get(setting):
                    self.lasting.setdefault((trace, setting), moves)
