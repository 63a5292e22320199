"""Carries out the plan for a run, and says what is wrong with the game."""

from __future__ import annotations

import contextlib
import functools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from scenekit._saves.names import SETTINGS, find_folder, save_files_in
from scenekit.testing._checks.allowing import Allowed
from scenekit.testing._moves import Move
from scenekit.testing._search.leaving import Ways
from scenekit.testing._search.plan import LEAVE, Plan, calm_down
from scenekit.testing._search.review import Reviewer
from scenekit.testing._search.trial import Game, Trial
from scenekit.testing._stepper import Hang


class Judge:
    def __init__(self, game: Game) -> None:
        if game.invariant is not None and not callable(game.invariant):
            raise TypeError(f"invariant is a function of the Pilot, not {game.invariant!r}.")
        self.game, allowed = game, Allowed(game.options.get("allow", ()))
        self.ways, self.reviewer = Ways(allowed), Reviewer(allowed, self._carry_out)
        self._reported = perf_counter()

    def show_progress(self, text: str) -> None:
        if perf_counter() - self._reported > 5:
            self._reported = perf_counter()
            print(text, file=sys.stderr, flush=True)

    async def tour_from(self, plan: Plan) -> None:
        """What goes wrong here is left for the runs proper, which can say how to repeat it."""

        async def tour() -> None:
            trial.rig.stepper.patience = 0
            await self._follow(trial, plan)
            await self.ways.tour(trial)

        with self.with_saves(self.game._replace(invariant=None)) as game:
            trial = Trial(game, plan.stop_at, plan.seed)
            await trial.run(tour)

    async def run(self, plan: Plan) -> Trial:
        trial = await self._carry_out(self.game, plan)
        await self.reviewer.review(trial, plan)
        return trial

    @contextlib.contextmanager
    def with_saves(self, game: Game) -> Iterator[Game]:
        """They last from one session to the next, but no run starts with those of another."""
        if (given := game.options.get("save_dir")) is None:
            with tempfile.TemporaryDirectory() as temporary:
                yield game._replace(saves=temporary)
            return
        folder = find_folder(given)

        def files() -> list[Path]:
            return save_files_in(folder) + save_files_in(folder / SETTINGS)

        before = {file: file.read_bytes() for file in files()}
        try:
            yield game
        finally:
            for file in files():
                if file not in before:
                    file.unlink()
            for file, content in before.items():
                if not file.exists() or file.read_bytes() != content:
                    file.write_bytes(content)

    async def _carry_out(self, game: Game, plan: Plan) -> Trial:
        trial = None
        with self.with_saves(game) as game:
            for part in plan.sessions():
                trial = Trial(game, part.stop_at, part.seed, earlier=trial)
                await trial.run(functools.partial(self._follow, trial, part))
                if trial.error:
                    break
        assert trial is not None
        return trial

    async def _follow(self, trial: Trial, plan: Plan) -> None:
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
        for each in calm_down(trial) if next == LEAVE else [next]:
            await trial.do(each)
        if next == LEAVE:
            await self.ways.check(trial)
