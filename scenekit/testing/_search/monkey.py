"""Plays a game at random, and reports the shortest run that breaks it."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

import attrs

from scenekit._base.errors import add_note
from scenekit.testing._search.judge import Judge
from scenekit.testing._search.mishaps import check_skip
from scenekit.testing._search.player import Player
from scenekit.testing._search.report import UNCHECKED, account_of, test_for
from scenekit.testing._search.shrink import shrink
from scenekit.testing._search.trial import (
    ExploreFailure,
    Game,
    Scenario,
    Trial,
)


@attrs.frozen
class MonkeyReport:
    """How much of a game the monkey has seen."""

    runs: int
    seconds: float
    """Of game time."""
    scenes: tuple[str, ...]
    """The names of those that entered, in the order in which they were found."""
    actions: tuple[str, ...]
    """Those that it pressed while they had a listener, as in `Title.accept`."""

    def __str__(self) -> str:
        pressed = f", and pressed {', '.join(self.actions)}" if self.actions else ""
        return (
            f"In {self.runs} runs and {self.seconds:.0f} s of game time, the monkey reached the "
            f"scenes {', '.join(self.scenes)}{pressed}."
        )


async def monkey(
    start: Scenario,
    *,
    invariant: Scenario | None = None,
    seed: int = 0,
    runs: int = 200,
    skip: Iterable[str] = (),
    **options: Any,
) -> MonkeyReport:
    """Play the game that `start(pilot)` boots, with the interruptions and checks of `explore`.

    It prints and returns what it reached, or raises `ExploreFailure` with a test that fails.

    Args:
        start: An async function that boots a game on the `Pilot` it is given.
        invariant: As for `explore`.
        seed: The same seed gives the same runs.
        runs: How many times to play from the start.
        skip: As for `explore`.
        options: For each `Pilot`.
    """
    if not isinstance(runs, int) or runs < 1:
        raise ValueError(f"runs must be a whole number, at least 1, not {runs!r}.")
    judge = Judge(Game(start, invariant, options))
    player = Player(judge, seed, check_skip(skip))

    def report(runs: int) -> MonkeyReport:
        return MonkeyReport(
            runs, player.seconds, tuple(player.scenes), tuple(sorted(player.actions))
        )

    for done in range(runs):
        judge.show_progress(f"monkey: {done} of {runs} runs")
        trial, plan = await player.play()
        if trial.error and not (trial.has_stopped or trial.earlier):
            add_note(trial.error, "It was raised by start(), before the monkey had done anything.")
            raise trial.error
        if not player.scenes:
            raise ValueError("start(pilot) left no scene. Write `await pilot.app.boot(Title())`.")
        if trial.error:
            shortest = await shrink(judge, plan, trial, player.plainest)
            raise _failure(shortest or trial, report(done + 1), repeats=bool(shortest)) from (
                shortest or trial
            ).error
    print(report(runs), file=sys.stderr)
    return report(runs)


def _failure(trial: Trial, report: MonkeyReport, *, repeats: bool) -> ExploreFailure:
    code = test_for(trial)
    verdict = "This test leads up to it:" if UNCHECKED in code else "This test shows it:"
    if not repeats:
        verdict = (
            "This is what it did, but a second run went otherwise. Make all of the game's state in "
            "start(), and take its chance from the `random` module."
        )
    text = f"The monkey broke the game.\n{account_of(trial)}\n{report}\n{verdict}\n\n{code}"
    return ExploreFailure(text, code)
