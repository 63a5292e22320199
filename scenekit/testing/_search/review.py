"""Settles what one run cannot, by playing it again with one thing changed."""

from __future__ import annotations

import collections
import math
from collections.abc import Awaitable, Callable, Iterator

from scenekit._stack.scope import Readiness
from scenekit.testing._checks.allowing import Allowed, Fact, Finding
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.invariant import Broken
from scenekit.testing._search.mishaps import TROUBLE
from scenekit.testing._search.plan import RESTART, Plan, calm_down
from scenekit.testing._search.traces import Trace
from scenekit.testing._search.trial import END, Game, Trial
from scenekit.testing._wall import TIME_OF_DAY, are_timestamps

_AWARE = ("suspend", "resume", TIME_OF_DAY)  # A scene with such a reading allows for pauses.
_DOUBTS = 6  # After so many, a scene's change to a setting is taken to be meant to last.


class Reviewer:
    def __init__(self, allowed: Allowed, play: Callable[[Game, Plan], Awaitable[Trial]]) -> None:
        self._allowed, self._play = allowed, play
        self._doubts: collections.Counter[tuple[str, str]] = collections.Counter()
        self._invariant_spans_sessions = True

    async def review(self, trial: Trial, plan: Plan) -> None:
        """It may set `trial.error`, or take it away."""
        if trial.earlier:
            if isinstance(trial.error, Broken) and not await self._is_due_to_quitting(trial, plan):
                trial.error = None
        elif not trial.error:
            game = trial.game._replace(invariant=None)
            trial.error = await self._real_time(game, trial, plan)
            trial.error = trial.error or await self._leftover(game, trial)

    async def _is_due_to_quitting(self, trial: Trial, plan: Plan) -> bool:
        """Or else the invariant was not written for a second start."""
        at = plan.moves.index(RESTART)

        async def holds_after(*moves: Move, stop_at: str = plan.stop_at) -> bool:
            orderly = plan._replace(moves=(*moves, CHECK, *plan.moves[at:]), stop_at=stop_at)
            return not isinstance((await self._play(trial.game, orderly)).error, Broken)

        if not self._invariant_spans_sessions:
            return False
        if await holds_after(*plan.moves[:at]) or (at == 0 and await holds_after(stop_at=END)):
            return True
        calm = (each for m in plan.moves[:at] if m.method not in TROUBLE for each in (m, CHECK))
        self._invariant_spans_sessions = await holds_after(*calm)
        return False

    async def _real_time(self, game: Game, trial: Trial, plan: Plan) -> Finding | None:
        """The same run must go the same way if its pauses take no time on the wall clock."""
        readings = trial.rig.wall.readings if trial.states else {}
        excused = {
            r.scene for r in readings if r.what in _AWARE or self._allowed("real time", r.scene)
        }
        if not (suspects := [r for r in readings if r.scene not in excused]):
            return None
        game = game._replace(pauses_take_time=False)
        first, second = [(await self._play(game, plan)).states for _ in range(2)]
        for moves, state in trial.states.items():
            for path, value in state.items():
                usual, again = (run.get(moves, state).get(path, value) for run in (first, second))
                is_sure = usual == again and path.partition(".")[0] not in excused
                if is_sure and _differ(value, usual):
                    scene, what, place = suspects[0]
                    del trial.made[moves:]
                    return Finding(
                        "real time",
                        scene,
                        f"{scene}.{what} reads the wall clock, at {place}, and that runs on in a "
                        f"pause. After one, {path} is {value!r} instead of {usual!r}.",
                        "Use self.clock.time, which pauses with its scene.",
                        Fact(path, value, usual),
                    )
        return None

    async def _leftover(self, game: Game, trial: Trial) -> Finding | None:
        """A scene must not leave behind a change that it would have undone if it had stayed."""
        for (trace, setting), moves in trial.traces.lasting.items():
            name = trace.scene
            if self._allowed("leftover", name) or self._doubts[name, setting] >= _DOUBTS:
                continue
            if await self._would_undo(game, trial, trace, setting):
                del trial.made[moves:]
                fact = Fact(setting, trace.after.get(setting), trace.before.get(setting))
                return Finding(
                    "leftover",
                    name,
                    f"{name} has gone, but {fact}. It would have put that back if it had stayed.",
                    "Put it back with self.defer() too.",
                    fact,
                )
        return None

    async def _would_undo(self, game: Game, trial: Trial, trace: Trace, setting: str) -> bool:
        usual, verdict = trace.before.get(setting), False

        def stay(other: Trial) -> Iterator[Move]:
            nonlocal verdict
            traces, known = other.traces, len(other.traces.left)
            running = [e.name for e in other.rig.entries() if e.readiness is not Readiness.STOPPED]
            if trace.scene in running and traces.settings().get(setting) != usual:
                yield from calm_down(other)
                seen = [t.after for t in traces.left[known:] if t.scene == trace.scene][:1]
                for _ in range(20):  # It may only be blinking.
                    seen.append(traces.settings())
                    yield move("step", 7)
                verdict = all(settings.get(setting) == usual for settings in seen)
                self._doubts[trace.scene, setting] += not verdict

        if trace.frame:
            await self._play(game, _as_far_as(trial, trace.frame - 1)._replace(then=stay))
        return verdict


def _as_far_as(trial: Trial, frame: int) -> Plan:
    if not (begun := [first for first in trial.frames if first <= frame]):
        return Plan((), f"frame {frame}", trial.seed)
    moves = (*trial.made[: len(begun) - 1], move("step", frame - begun[-1]))
    return Plan(moves, trial.stop_at, trial.seed)


def _differ(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, abs_tol=1e-3) and not are_timestamps(one, other)
    return one != other and not are_timestamps(one, other)
