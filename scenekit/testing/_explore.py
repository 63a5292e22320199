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

from scenekit._activity import Activity, current
from scenekit._app.coordinator import SceneCoordinator
from scenekit._app.scene import AppScene
from scenekit._assets.cache import Entry
from scenekit._assets.files import explain
from scenekit._errors import NOT_ERRORS, nearest
from scenekit.testing._effects import watch
from scenekit.testing._pilot import TEST, Pilot
from scenekit.testing._virtual import patch

Scenario = Callable[[Pilot], Awaitable[object]]


class ExploreFailure(AssertionError):
    """An interruption broke the game. Pass `case` as `only=` to replay it."""

    def __init__(self, message: str, case: str) -> None:
        super().__init__(message)
        self.case = case


class Intruder(AppScene):
    """The scene that a superseding navigation goes to."""


def _go_back(pilot: Pilot) -> None:
    stack = pilot.app.scenes
    if stack.count > 1 and not any(op._scene is None for op in stack.queue.pending):
        stack.pop()
    elif stack.queue.running:
        stack.queue.running.cancel()


_INTERRUPTIONS: dict[str, Callable[[Pilot], object]] = {
    "replace": lambda pilot: pilot.app.replace(Intruder()),
    "back": _go_back,
    "quit": lambda pilot: pilot.app.quit(),
    "unfocus": lambda pilot: pilot._send("on_deactivate"),
    "push": lambda pilot: pilot.app.push(Intruder()),
    "fail": lambda pilot: None,  # `_Replay` fails the load itself.
}
# A push differs from a replace in making an exited scene come back, which only a hook can need.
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
    points = await _Replay(scenario, options, None).run()
    cases = [f"{point}: {how}" for point in points for how in _TRIED_AT[point.split()[0]]]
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


class _Replay:
    def __init__(self, scenario: Scenario, options: dict[str, Any], case: str | None) -> None:
        self._scenario, self._case = scenario, case
        self._point, _, self._how = (case or "").partition(": ")
        self._pilot = Pilot(**options)
        self._points: list[str] = []
        self._counts: collections.Counter[str] = collections.Counter()
        self._test = Activity(TEST)
        self._place = ""
        self._was_booting = False
        self._injected = OSError("explore() made this load fail")
        self._entered: dict[int, Any] = {}
        self._problems: list[str] = []

    async def run(self) -> list[str]:
        pilot = self._pilot
        with ExitStack() as undo:
            undo.callback(random.setstate, random.getstate())
            random.seed(0)
            try:
                async with pilot:
                    self._watch(pilot.app, undo)
                    await self._play()
                self._problems += (
                    f"{scene.name} never exited." for scene in self._entered.values()
                )
                assert not self._problems, " ".join(self._problems)
            except NOT_ERRORS:
                raise
            except BaseException as error:
                if self._case is None:
                    error.add_note("The scenario fails even with no interruption.")
                    raise
                raise self._failure(error, self._case) from error
        return self._points

    def _watch(self, app: SceneCoordinator, undo: ExitStack) -> None:
        self._pilot._after_frame.add(lambda: self._reach("frame", ""))
        app.scenes.stage.runner.on_wait = self._hook_waits
        app.scenes.stage.hook_observers.add(self._hook_began)
        patch(undo, app._host, "log", self._log)
        patch(undo, Entry, "finish", self._asset_arrives)
        patch(undo, app._host, "curtain", self._transition_begins)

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
            pilot._stepper.patience = 0  # Not before now: the scenario may need real time.
        for _ in range(2):
            if self._how != "unfocus":
                await pilot.until(lambda: not app.scenes.queue.pending)
            elif not await pilot._stepper.until(lambda: not app.scenes.queue.pending, 5):
                return  # It cancels nothing, so a hook may be waiting for the stopped scenario.
            await pilot.step()  # The leak check needs two frames without the scene.
        self._forgive_injected()
        if app.scenes.queue.pending:
            return  # The game has moved on by itself.
        if app.state not in ("shutdown", "suspended") and app.scenes.count:
            awake = app.scenes.stage.awake
            assert any(visit.has_input for visit in awake), "No scene has input."
        assert app._display.run is None, "A transition still covers the screen."

    def _reach(self, kind: str, place: str) -> bool:
        if self._test.retired or self._task.done():
            return False
        self._counts[kind] += 1
        point = f"{kind} {self._counts[kind]}"
        if self._case is None:
            self._points.append(point)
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

    def _hook_waits(self, activity: Activity) -> None:
        if activity.visit is not None or activity.what == "a save":
            self._reach("wait", f" (in {activity})")

    def _asset_arrives(self, finish: Callable[[Entry], None], entry: Entry) -> None:
        if entry.holders and self._reach("asset", f" ({entry.path})"):
            entry.error = explain(entry.cache.root, entry.path, self._injected)
            self._was_booting = not self._pilot.app.scenes.count
        finish(entry)

    def _log(self, log: Callable[..., None], error: BaseException, message: str) -> None:
        if error.__cause__ is not self._injected:  # That one is meant to be logged.
            log(error, message)

    def _forgive_injected(self) -> None:
        """A failed load may end the game only if that has no scene yet."""
        quitting = self._pilot.app.scenes.queue.shutdown
        if quitting and self._how == "fail" and self._was_booting:
            quitting.errors = tuple(e for e in quitting.errors if e.__cause__ is not self._injected)

    def _hook_began(self, scene: Any, hook: str, is_defined: bool) -> None:
        if hook != "load" and (id(scene) in self._entered) == (hook == "enter"):
            self._problems.append(f"{scene.name}.{hook} came out of turn.")
        if hook == "enter":
            self._entered[id(scene)] = scene
        elif hook == "exit":
            self._entered.pop(id(scene), None)

    def _transition_begins(self, curtain: Any, operation: object, transition: object) -> object:
        run, changed = curtain(operation, transition), watch(transition)

        def check() -> None:
            if names := changed():
                self._problems.append(
                    f"{type(transition).__name__} keeps {names} on itself, "
                    "where its next run will find it. Use ctx.state."
                )

        run.cleanups.append(check)
        return run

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
