"""Carries out the plan for a run, and says what is wrong with the game."""

from __future__ import annotations

import math
import sys
from collections.abc import Awaitable, Callable, Iterable
from time import perf_counter
from typing import NamedTuple

from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.leaving import Ways
from scenekit.testing._search.trial import END, Game, Trial
from scenekit.testing._stepper import Hang
from scenekit.testing._wall import are_timestamps

LEAVE = move("leave")  # Not a Pilot's. It checks that the screen can still be left.
_AWARE = ("suspend", "resume")  # A scene that reads the wall clock there allows for pauses.


class Plan(NamedTuple):
    moves: tuple[Move, ...] = ()
    stop_at: str = END
    seed: int = 0
    then: Callable[[Trial], Iterable[Move]] = lambda trial: ()  # Chosen once `moves` are made.
    may_hang: bool = False  # Whether a hook may be waiting for the scenario that was stopped.


class Judge:
    def __init__(self, game: Game) -> None:
        if game.invariant is not None and not callable(game.invariant):
            raise TypeError(f"invariant is a function of the Pilot, not {game.invariant!r}.")
        self.game, self.allowed = game, Allowed(game.options.get("allow", ()))
        self.ways = Ways(self.allowed)
        self._reported = perf_counter()

    def show_progress(self, text: str) -> None:
        if perf_counter() - self._reported > 5:
            self._reported = perf_counter()
            print(text, file=sys.stderr, flush=True)

    async def tour_from(self, plan: Plan) -> None:
        """What goes wrong here is left for the runs proper, which can say how to repeat it."""
        trial = Trial(self.game._replace(invariant=None), plan.stop_at, plan.seed)

        async def tour() -> None:
            trial.rig.stepper.patience = 0
            await self.follow(trial, plan)
            await self.ways.tour(trial)

        await trial.run(tour)

    async def run(self, plan: Plan) -> Trial:
        trial = Trial(self.game, plan.stop_at, plan.seed)
        await trial.run(lambda: self.follow(trial, plan))
        await self.check_wall_clock(trial, plan)
        return trial

    async def follow(self, trial: Trial, plan: Plan) -> None:
        rig = trial.rig
        if plan.may_hang:
            rig.stepper.patience, rig.timeout = 0, min(rig.timeout, 5)
        try:
            for next in plan.moves:
                await self.do(trial, next)
            for next in plan.then(trial):
                await self.do(trial, next)
        except Hang:
            if not plan.may_hang:
                raise

    async def do(self, trial: Trial, next: Move) -> None:
        if next != LEAVE:
            await trial.do(next)
            return
        rig = trial.rig
        if not rig.controls.has_focus:
            await trial.do(move("focus", True))
        for player in sorted(rig.players.gone):
            await trial.do(plug(player))
        rig.recorder.to_fail.clear()
        if trial.made[-1:] != [CHECK]:
            await trial.do(CHECK)
        await self.ways.check(trial)

    async def check_wall_clock(self, trial: Trial, plan: Plan) -> None:
        """The same run must go the same way if its pauses take no time on the wall clock."""
        if trial.error or not trial.states:
            return
        readings = trial.rig.wall.readings
        excused = {
            r.scene for r in readings if r.what in _AWARE or self.allowed("real time", r.scene)
        }
        if not (suspects := [r for r in readings if r.scene not in excused]):
            return
        first, second = [await self._without_wall_time(plan) for _ in range(2)]
        for ours, theirs, again in zip(trial.states, first.states, second.states, strict=False):
            for path, value in ours.items():
                usual = theirs.get(path, value)
                is_sure = usual == again.get(path) and path.partition(".")[0] not in excused
                if is_sure and _differ(value, usual):
                    scene, what, place = suspects[0]
                    trial.error = Finding(
                        "real time",
                        scene,
                        f"{scene}.{what} reads the wall clock, at {place}, and that runs on in a "
                        f"pause. After one, {path} is {value!r} instead of {usual!r}.",
                        "Use self.clock.time, which pauses with its scene.",
                    )
                    return

    async def _without_wall_time(self, plan: Plan) -> Trial:
        trial = Trial(self.game._replace(invariant=None), plan.stop_at, plan.seed)

        def follow() -> Awaitable[None]:
            trial.rig.wall.stops_in_pauses = True
            return self.follow(trial, plan)

        await trial.run(follow)
        return trial


def plug(player: int) -> Move:
    return move("pad", "leftx", 0, player=player)


def _differ(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, abs_tol=1e-3) and not are_timestamps(one, other)
    return one != other and not are_timestamps(one, other)
