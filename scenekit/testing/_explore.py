"""Replays a test with an interruption at every point where one could come."""

from __future__ import annotations

import asyncio
import collections
import contextvars
import random
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from scenekit._app.coordinator import core_of
from scenekit._app.scene import AppScene
from scenekit._base.errors import EXITS, add_note, nearest
from scenekit._stack.activity import Activity, Role, current
from scenekit._stack.entry import Entry
from scenekit._stack.scope import Cleanup, Readiness, Release, Scope
from scenekit.testing._effects import watch
from scenekit.testing._pilot import Pilot, recorder_of, stepper_of
from scenekit.testing._recorder import Recorder

Scenario = Callable[[Pilot], Awaitable[object]]


class ExploreFailure(AssertionError):
    """An interruption broke the game. Pass `case` as `only=` to replay it."""

    def __init__(self, message: str, case: str) -> None:
        super().__init__(message)
        self.case = case


class Intruder(AppScene):
    """The scene that a superseding navigation goes to."""


def _go_back(pilot: Pilot) -> None:
    in_flight = recorder_of(pilot).in_flight()
    if pilot.app.scenes.count > 1 and all(op.request.scenes for op in in_flight):
        pilot.app.pop()
    elif in_flight and in_flight[0].plan:
        in_flight[0].cancel()


_INTERRUPTIONS: dict[str, Callable[[Pilot], object]] = {
    "replace": lambda pilot: pilot.app.replace(Intruder()),
    "back": _go_back,
    "quit": lambda pilot: pilot.app.quit(),
    "unfocus": lambda pilot: core_of(pilot.app).link.send("on_deactivate"),
    "push": lambda pilot: pilot.app.push(Intruder()),
    "fail": lambda pilot: None,  # `_Replay` fails the load itself.
}
# A push differs from a replace in making an exited scene come back, which only a hook can need.
# It also pauses a scene whose layer is in the middle of a navigation.
_TRIED_AT = {
    "frame": ("replace", "back", "quit", "unfocus"),
    "wait": ("replace", "push", "back", "quit", "unfocus"),
    "asset": ("fail",),
}


async def explore(
    scenario: Scenario, *, only: str | None = None, limit: int | None = None, **options: Any
) -> int:
    """Run `await scenario(pilot)`, then again with each interruption at each point.

    The points are every frame, every wait in a hook and every asset load. After an interruption
    the scenario is stopped, and the game must come to rest in good order. Returns the number of
    cases, or raises `ExploreFailure` at the first that fails.

    Args:
        scenario: An async function that boots a game on the `Pilot` it is given, and plays it.
        only: The one case to run, as a failure names it.
        limit: The most cases to run. They are spread evenly.
        options: For each `Pilot`.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit!r}.")
    cases = await _Replay(scenario, options, None).run()
    if only is not None:
        if only not in cases:
            raise ValueError(f"This scenario has no case {only!r}.{nearest(only, cases)}")
        cases = [only]
    elif limit is not None and limit < len(cases):
        # One from each stretch. A fixed stride would meet the same interruption every time.
        pick, stride = random.Random(0).random, len(cases) / limit
        cases = [cases[int((n + pick()) * stride)] for n in range(limit)]
    reported = perf_counter()
    for done, case in enumerate(cases):
        if perf_counter() - reported > 5:
            reported = perf_counter()
            print(f"explore: {done} of {len(cases)} cases", file=sys.stderr, flush=True)
        await _Replay(scenario, options, case).run()
    return len(cases)


class _Replay(Recorder):
    """One run, and its instrument."""

    def __init__(self, scenario: Scenario, options: dict[str, Any], case: str | None) -> None:
        super().__init__()
        self._scenario, self._case = scenario, case
        self._point, _, self._how = (case or "").partition(": ")
        self._pilot = Pilot(**options, instrument=self)
        self._cases: list[str] = []
        self._counts: collections.Counter[str] = collections.Counter()
        self._test = Activity("the test", None)
        self._place = ""
        self._was_booting = False
        self._injected = OSError("explore() made this load fail")
        self._entered: dict[Entry, None] = {}
        self._covers = 0
        self.after_frame.add(lambda: self._reach("frame", ""))
        self._problems: list[str] = []

    async def run(self) -> list[str]:
        pilot = self._pilot
        with ExitStack() as undo:
            undo.callback(random.setstate, random.getstate())
            random.seed(0)
            try:
                async with pilot:
                    await self._play()
                self._problems += (f"{entry.name} never exited." for entry in self._entered)
                assert not self._problems, " ".join(self._problems)
            except (asyncio.CancelledError, *EXITS):
                raise
            except BaseException as error:
                if self._case is None:
                    add_note(error, "The scenario fails even with no interruption.")
                    raise
                raise self._failure(error, self._case) from error
        return self._cases

    async def _play(self) -> None:
        pilot, app = self._pilot, self._pilot.app

        async def play() -> None:
            current.set(self._test)
            await self._scenario(pilot)

        self._task = asyncio.create_task(play())
        try:
            await self._task
        except asyncio.CancelledError:
            if not self._test.retired:
                raise
        if self._case is None:
            return
        assert self._test.retired, "The scenario took another course this time. Make it repeatable."
        if self._how == "unfocus":
            stepper_of(pilot).patience = 0  # Not before now: the scenario may need real time.
        for _ in range(2):
            if self._how != "unfocus":
                await pilot.until(lambda: not self.in_flight())
            elif not await stepper_of(pilot).until(lambda: not self.in_flight(), 5):
                return  # It cancels nothing, so a hook may be waiting for the stopped scenario.
            await pilot.step()  # The leak check needs two frames without the scene.
        self._forgive_injected()
        if self.in_flight():
            return  # The game has moved on by itself.
        if app.state not in ("shutdown", "suspended") and app.scenes.count:
            main = core_of(app).machine.entries  # A layer's scenes follow these.
            has_input = any(entry.readiness is Readiness.HAS_INPUT for entry in main)
            assert has_input, "No scene has input."
        assert not self._covers, "A transition still covers the screen."

    def _reach(self, kind: str, place: str) -> bool:
        if self._test.retired or self._task.done():
            return False
        self._counts[kind] += 1
        point = f"{kind} {self._counts[kind]}"
        if self._case is None:
            is_in_layer = kind == "frame" and any(op.runner.scene for op in self.in_flight())
            self._cases += (f"{point}: {how}" for how in _TRIED_AT["wait" if is_in_layer else kind])
        elif point == self._point:
            self._place = place
            self._test.retired = True  # So that stopping it cancels none of its operations.
            self._task.cancel()
            asyncio.get_running_loop().call_soon(self._interrupt, context=contextvars.Context())
            return True
        return False

    def _interrupt(self) -> None:
        self._pilot.timeline.append(f"<{self._how}>")
        _INTERRUPTIONS[self._how](self._pilot)

    def _forgive_injected(self) -> None:
        """A failed load may end the game only if that has no scene yet."""
        if self.shutdown and self._how == "fail" and self._was_booting:
            errors = self.shutdown.errors
            self.shutdown.errors = tuple(e for e in errors if not self._is_injected(e))

    def _is_injected(self, error: BaseException) -> bool:
        if isinstance(error, BaseExceptionGroup):
            return all(map(self._is_injected, error.exceptions))
        return error.__cause__ is self._injected

    # What the app tells its instrument.

    def waiting(self, activity: Activity) -> None:
        if isinstance(activity.owner, Entry) or activity.role is Role.SAVE:
            self._reach("wait", f" (in {activity})")

    def asset_arrived(self, path: str) -> None:
        if self._reach("asset", f" ({path})"):
            self._was_booting = not self._pilot.app.scenes.count
            raise self._injected

    def log(self, error: BaseException, message: str) -> None:
        if not self._is_injected(error):  # That one is meant to be logged.
            super().log(error, message)

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        super().hook_began(entry, hook, is_defined)
        if hook != "load" and (entry in self._entered) == (hook == "enter"):
            self._problems.append(f"{entry.name}.{hook} came out of turn.")
        if hook == "enter":
            self._entered[entry] = None
        elif hook == "exit":
            self._entered.pop(entry, None)

    def transition_began(self, transition: object, scope: Scope) -> None:
        changed = watch(transition)

        def check() -> None:
            self._covers -= 1
            if names := changed():
                self._problems.append(
                    f"{type(transition).__name__} keeps {names} on itself, "
                    "where its next run will find it. Use ctx.state."
                )

        self._covers += 1
        scope.hold(Cleanup(check, Release.DEVICES))

    def _failure(self, error: BaseException, case: str) -> ExploreFailure:
        name = getattr(self._scenario, "__name__", "scenario")
        notes = " ".join(getattr(error, "__notes__", ()))
        return ExploreFailure(
            f"The interruption {self._how!r} at {self._point}{self._place} broke the game.\n"
            f"{type(error).__name__}: {error} {notes}\n"
            f"Timeline: {', '.join(self._pilot.timeline[-40:])}\n"
            f"Replay it, with the same options: await explore({name}, only={case!r})",
            case,
        )
