"""One run of a game: its scenario as far as some point, then other moves, and then quitting."""

from __future__ import annotations

import asyncio
import collections
import contextvars
import inspect
import math
import random
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any, NamedTuple, TypeAlias

from scenekit._backend.viewport import Size
from scenekit._base.errors import EXITS
from scenekit._stack.activity import Activity, Role, current
from scenekit._stack.entry import Entry
from scenekit._stack.operation import Operation
from scenekit._stack.scene import is_hud
from scenekit.testing._checks.rest import has_paused_work
from scenekit.testing._inputs import Input
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._pilot import Pilot, remains_of, rig_of
from scenekit.testing._rig import Rig
from scenekit.testing._search.invariant import Broken, breach
from scenekit.testing._search.referee import Referee
from scenekit.testing._search.traces import Traces
from scenekit.testing._state import State, attributes, state_of

Scenario: TypeAlias = Callable[[Pilot], object]
Screen: TypeAlias = tuple[str, ...]

END = "end"
QUIT = move("quit")
_INPUTS = ("press", "key_down", "click", "move", "pad", "type")


class ExploreFailure(AssertionError):
    """`explore` or `monkey` broke the game.

    From `explore`, `case` is what to pass as `only=`. From `monkey`, it is the code of a test.
    """

    def __init__(self, message: str, case: str) -> None:
        super().__init__(message)
        self.case = case


class Game(NamedTuple):
    scenario: Scenario
    invariant: Scenario | None
    options: dict[str, Any]
    saves: str | None = None  # A folder that outlasts the Pilot.
    pauses_take_time: bool = True  # On the wall clock.


class Trial(Referee):
    """It is also the instrument of its app. `stop_at` is a point such as `frame 3` or `wait 1`."""

    rig: Rig
    error: BaseException | None = None
    place = ""  # More about that point.
    changes = 0  # Grows whenever the screen changes.
    has_stopped = has_saved = used_random = False
    size: Size  # Of the window, when the scenario stopped.
    _was_set_up = False  # Whether the scenario got past its first navigation.
    _uncovering = math.inf  # From a stack of so many scenes.

    def __init__(
        self, game: Game, stop_at: str = END, seed: int = 0, earlier: Trial | None = None
    ) -> None:
        """`earlier` is the session whose saves this one starts with."""
        super().__init__()
        self.game, self.stop_at, self.seed, self.earlier = game, stop_at, seed, earlier
        options = {"virtual_wall_clock": True, "save_dir": game.saves, **game.options}
        self.pilot = Pilot(**options, instrument=self)
        self.made: list[Move] = []  # Every move since the scenario.
        self.frames: list[int] = []  # The one at which each began.
        # After so many moves, from a pause on, if the game has read the wall clock.
        self.states: dict[int, State] = {}
        self._has_paused = False
        self._labels: dict[Entry, str] = {}
        self._counts: collections.Counter[str] = collections.Counter()
        self._test = Activity("the test", None)
        self.before_frame.add(self._reach_start)
        self._at_frames = self.after_frame.add(lambda: self.reach("frame"))

    async def run(self, then: Callable[[], Awaitable[object]]) -> None:
        """`then` takes over from the scenario. Whatever goes wrong is left in `error`."""
        self._then, self._loop = then, asyncio.get_running_loop()
        with ExitStack() as undo:
            undo.callback(random.setstate, random.getstate())
            random.seed(self.seed)
            seeded = random.getstate()
            try:
                async with self.pilot:
                    self.rig = rig_of(self.pilot)
                    self.traces = Traces(self.rig, remains_of(self.pilot))
                    self.rig.wall.stops_in_pauses = not self.game.pauses_take_time
                    self.rig.wall.also_in(getattr(self.game.scenario, "__globals__", {}))
                    await self._play()
                self.check_at_end()
            except (asyncio.CancelledError, *EXITS):
                raise
            except BaseException as error:
                self.error = error
            self.used_random = random.getstate() != seeded

    async def _play(self) -> None:
        async def scenario() -> None:
            current.set(self._test)
            if self.earlier:
                self.rig.stepper.patience = 0
            try:
                if inspect.isawaitable(playing := self.game.scenario(self.pilot)):
                    await playing
                await self.pilot.step(0)
                self._was_set_up = True
            except (asyncio.CancelledError, *EXITS):
                raise
            except BaseException:
                if not self.earlier or self.rig.app.failure or self.rig.core.machine.shutdown:
                    raise  # Otherwise it just did not expect to find saves.
            self.reach(END)

        self._scenario = asyncio.create_task(scenario())
        try:
            await self._scenario
        except BaseException as error:
            is_stop = isinstance(error, asyncio.CancelledError) and self.has_stopped
            if not is_stop or getattr(asyncio.current_task(), "cancelling", int)():
                if self.has_stopped:
                    self._sequel.cancel()
                    await asyncio.wait([self._sequel])
                raise
        assert self.has_stopped, "The scenario took another course this time. Make it repeatable."
        await self._sequel

    # The points at which the scenario can be stopped.

    def reach(self, kind: str, place: str = "") -> bool:
        """Says whether the scenario has just been stopped."""
        return self._is_stop(kind, place) and self._stop()

    def _is_stop(self, kind: str, place: str, *, is_counted: bool = True) -> bool:
        if self.has_stopped:
            return False
        self._counts[kind] += is_counted
        point = kind if kind == END else f"{kind} {self._counts[kind]}"
        self.passing(point)
        if point == self.stop_at:
            self.place = place
        return point == self.stop_at

    def passing(self, point: str) -> None:
        """The scenario has come to a point. For a save, this is called on the worker thread."""

    def _stop(self) -> bool:
        self.has_stopped, self.size = True, self.rig.platform.measure()[0]
        self._test.retired = True  # So that stopping it cancels none of its operations.
        self._at_frames.dispose()
        self._scenario.cancel()
        self._sequel = self._loop.create_task(self._follow(), context=contextvars.Context())
        return True

    async def _follow(self) -> None:
        with self.rig.hurried():
            await self._then()
        await self.do(QUIT)

    def _reach_start(self) -> None:
        if "frame" not in self._counts:
            self._was_set_up = bool(self.rig.core.machine.entries)
            if self._is_stop("frame", "", is_counted=False) and self._stop():
                self._leave_scenario()

    def _leave_scenario(self) -> None:
        if asyncio.current_task() is self._scenario:
            raise asyncio.CancelledError  # It must not get as far as its next `await`.

    def sending(self, input: Move) -> None:
        self._reach_start()
        self._was_set_up |= not self.has_stopped

    def sent(self, input: Move) -> None:
        is_press = input.method == "key_down" or (input.method == "pad" and input.args[1])
        if is_press and self.reach("input", f" (straight after {input})"):
            self._leave_scenario()

    def waiting(self, activity: Activity) -> None:
        if isinstance(activity.owner, Entry) or activity.role is Role.SAVE:
            self.reach("wait", f" (in {activity})")

    def asset_arrived(self, path: str) -> None:
        if self.reach("asset", f" ({path})"):
            self.to_fail.add("load")
        super().asset_arrived(path)

    def save_began(self, slot: str) -> None:
        self.has_saved = True
        if self._is_stop("save", f" (of {slot!r})"):
            self.to_fail.add("save")
            self._loop.call_soon_threadsafe(self._stop)
        super().save_began(slot)

    # What is on the screen.

    def accepted(self, operation: Operation) -> None:
        super().accepted(operation)
        self.traces.accepted(operation)

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        super().hook_began(entry, hook, is_defined)
        self.changes += hook in ("enter", "exit") and _is_a_screen(entry)
        if hook == "load":
            self._labels.setdefault(entry, _label(entry))
        elif hook == "enter":
            self.traces.entering(entry)
        elif hook == "exit":
            self.traces.exiting(entry)
            self._was_set_up |= not self.has_stopped

    def screen(self) -> Screen:
        return tuple(self._labels.get(e, e.name) for e in self.rig.entries() if _is_a_screen(e))

    # Moves.

    async def do(self, next: Move) -> None:
        """Any list of moves makes sense, since this fills in what a player would have to do."""
        rig = self.rig
        if rig.has_ended and next not in (CHECK, QUIT):
            return
        if next.method in _INPUTS and not rig.controls.has_focus:
            await self.do(move("focus", True))
        if next.method == "press" and rig.controls.is_down(*(input := Input.of(next))):
            await self.do(input.set(down=False))
        if next.method == "pause" and not self._has_paused:
            self._has_paused = True
            rig.wall.readings.clear()
        self.made.append(next)
        self.frames.append(rig.frame)
        rig.draw_next()
        result = await next.play(self.pilot)
        if self._has_paused and rig.wall.was_read:
            self.states[len(self.made)] = {**state_of(rig), "the screen": ", ".join(self.screen())}
        if next == CHECK:
            self.check_at_rest()
        if next == CHECK and result and not rig.has_ended:
            self.traces.at_rest(len(self.made))
        if next == QUIT or (next == CHECK and result):
            await self._check_invariant()

    async def _check_invariant(self) -> None:
        """A paused scene may be in the middle of something, and is then left to finish it."""
        if not (broken := await self._breach()):
            return
        rig, moves, count = self.rig, len(self.made), self.rig.app.scenes.count
        if not rig.has_ended and 1 < count < self._uncovering and has_paused_work(rig):
            await self.do(move("interrupt", "back"))
            await self.do(move("step", 0))
            while rig.app.scenes.count == count and self.in_flight():
                await self.do(move("step", 1))
            if await self._breach():  # Or else it was about the scene that has just gone.
                outer, self._uncovering = self._uncovering, count
                await self.do(CHECK)
                self._uncovering = outer
                return
        del self.made[moves:]
        raise broken

    async def _breach(self) -> Broken | None:
        if self.game.invariant is None or self.is_spoilt:
            return None
        when = "after quitting, when the stack is empty" if self.shutdown else "at rest"
        broken = await breach(self.game.invariant, self.pilot, when)
        if broken and (error := broken.__cause__):
            # The scenario may have been stopped before it made what the invariant looks at.
            is_early = isinstance(error, AttributeError | LookupError | NameError | TypeError)
            if self.blames_intruder(error) or (is_early and not self._was_set_up):
                return None
        return broken


def _is_a_screen(entry: Entry) -> bool:
    return entry.scene.takes_input or not (is_hud(entry.scene) or entry.runner.parent)


def _label(entry: Entry) -> str:
    """`Page(3)` may be the last, and so is another screen than `Page(2)`."""
    code = getattr(type(entry.scene).__init__, "__code__", None)
    own = attributes(entry.scene)
    given = [own.get(name) for name in (code.co_varnames if code else ()) if name != "name"]
    shown = [repr(value) for value in given if type(value) in (int, str)]
    return f"{entry.name}({', '.join(shown)})" if shown else entry.name
