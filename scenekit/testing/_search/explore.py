"""Replays a test with an interruption at every point where one could matter."""

from __future__ import annotations

import functools
import random
from collections.abc import Iterable, Iterator
from typing import Any

from scenekit._base.errors import add_note, nearest
from scenekit.testing._inputs import Input
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.judge import Judge
from scenekit.testing._search.mishaps import A_LONG_PAUSE, check_skip, other_sizes
from scenekit.testing._search.plan import LEAVE, RESTART, Plan, plug
from scenekit.testing._search.report import account_of, replay_of
from scenekit.testing._search.survey import Point, Survey
from scenekit.testing._search.trial import END, ExploreFailure, Game, Scenario, Trial

_CANCELLING = ("replace", "push", "back", "quit", "restart", "fail")
_LONGEST_GAP = 120  # Frames, between the scenario's inputs when they follow an interruption.


async def explore(
    scenario: Scenario,
    *,
    invariant: Scenario | None = None,
    only: str | None = None,
    limit: int | None = None,
    skip: Iterable[str] = (),
    **options: Any,
) -> int:
    """Run `await scenario(pilot)`, then again with each interruption at each point.

    An interruption stops the scenario, and the game must come to rest in good order. It is then
    given the rest of the scenario's input, and at last quits. Returns the number of cases, or
    raises `ExploreFailure` at the first that fails.

    Args:
        scenario: An async function that boots a game on the `Pilot` it is given, and plays it.
        invariant: Called with the Pilot at each rest, and after quitting. It fails by raising, or
            by returning a false value other than `None`. It may be async.
        only: The one case to run, as a failure names it.
        limit: The most cases to run. They are spread evenly.
        skip: The kinds of interruption to leave out, such as `["resize"]`.
        options: For each `Pilot`.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit!r}.")
    skipped, judge = check_skip(skip), Judge(Game(scenario, invariant, options))
    survey = await _survey(judge)
    points = survey.points_that_differ() if only is None else survey.points
    plans = {
        f"{point}: {how}": (point, how, moves)
        for point in points
        for how, moves in _interruptions(survey, point, is_asked_for=only is not None)
        if how.split()[0] not in skipped
    }
    cases = sorted(plans, key=lambda case: not case.endswith(": nothing"))
    if only is not None:
        if only not in plans:
            raise ValueError(f"This scenario has no case {only!r}.{nearest(only, cases)}")
        cases = [only]
    elif limit is not None and limit < len(cases):
        # One from each stretch. A fixed stride would meet the same interruption every time.
        pick, stride = random.Random(0).random, len(cases) / limit
        cases = [cases[int((n + pick()) * stride)] for n in range(limit)]
    for done, case in enumerate(cases):
        judge.show_progress(f"explore: {done} of {len(cases)} cases")
        point, how, moves = plans[case]
        plan = Plan(moves, point, may_hang=how not in _CANCELLING)
        if how not in ("quit", "restart"):
            plan = plan._replace(then=functools.partial(_sequel, survey, survey.points[point]))
        trial = await judge.run(plan)
        if trial.error:
            raise _failure(trial, how, case) from trial.error
    return len(cases)


async def _survey(judge: Judge) -> Survey:
    with judge.with_saves(judge.game._replace(invariant=None)) as game:
        survey = Survey(game)
        await survey.run(lambda: survey.pilot.step(0))
    if survey.error:
        add_note(survey.error, "The scenario fails even with no interruption.")
        raise survey.error
    judge.ways.clicks |= survey.clicks
    toured = set()
    for name, point in survey.points.items():
        if point.screen and point.screen not in toured and not judge.ways.knows(point.screen):
            toured.add(point.screen)
            await judge.tour_from(Plan(stop_at=name))
    return survey


def _interruptions(
    survey: Survey, name: str, *, is_asked_for: bool
) -> Iterator[tuple[str, tuple[Move, ...]]]:
    point, kind = survey.points[name], name.split()[0]
    if kind in ("asset", "save"):
        yield "fail", ()  # The trial sees to that.
        return
    if kind == END:
        yield "nothing", ()
    if kind != "input":
        for how in ("replace", "push", "back")[: 2 + (point.can_go_back or is_asked_for)]:
            yield how, (move("interrupt", how),)
        yield "quit", ()
        if survey.has_saved or survey.rig.core.saving.clerk:
            yield "restart", (RESTART, LEAVE)
        if point.asks_before_closing:
            yield "close", (move("close_window"),)
        yield "unfocus", (move("focus", False), CHECK, move("focus", True))
        yield "pause", (A_LONG_PAUSE,)
        for width, height in other_sizes(survey.size):
            yield (
                f"resize to {width}x{height}",
                (move("resize", 0, 0), move("resize", width, height)),
            )
        for player in point.pads or [0] * survey.minds_pads:
            first = [plug(player)] * (not point.pads)
            yield f"unplug {player}", (*first, move("unplug", player=player), CHECK, plug(player))
    own = [Input(m.args[0]) for m, *_ in survey.inputs if m.method == "key_down" and not m.options]
    typed = (i for i in own if isinstance(i.control, str) and ":" not in i.control)
    for input in dict.fromkeys([*point.inputs, *(typed if point.hears_keys else ())]):
        yield f"press {input}", (input.press(hold=0.5 * (input in point.polled)),)
    for click in survey.clicks if point.hears_clicks else ():
        yield f"click {' '.join(map(str, click.args))}", (click,)


def _sequel(survey: Survey, point: Point, trial: Trial) -> Iterator[Move]:
    """A player may press anything at any time, so the scenario's input is always fair.

    It goes on from where the scenario was on the screen that the game has come to rest on.
    """
    yield CHECK
    inputs, screen, last = survey.inputs, trial.screen(), None
    starts = [n for n, s in enumerate(inputs) if s.screen == screen and s.input.method != "key_up"]
    later = [n for n in starts if n >= point.inputs_sent]
    for input, frame, _ in inputs[min(later or starts or [point.inputs_sent]) :]:
        if last is not None and frame > last:
            yield move("step", min(frame - last, _LONGEST_GAP))
        yield input
        last = frame + (input.method in ("pad", "type"))
    yield LEAVE


def _failure(trial: Trial, how: str, case: str) -> ExploreFailure:
    first = trial.earlier or trial
    what = f"The interruption {how!r} at {first.stop_at}{first.place} broke the game."
    if how == "nothing":
        what = "The game broke after the end of the scenario, with no interruption."
    moves = "; ".join(str(each).removeprefix("await ") for each in first.made[:12])
    return ExploreFailure(
        f"{what}\n{account_of(trial)}\n"
        f"From that point: {moves or 'nothing'}{'; ...' * (len(first.made) > 12)}\n"
        f"Replay it: {replay_of(trial.game, case)}",
        case,
    )
