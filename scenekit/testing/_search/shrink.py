"""Making a run that fails as short as it can be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from scenekit.testing._inputs import Input
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.invariant import Broken, describe
from scenekit.testing._search.judge import Judge
from scenekit.testing._search.plan import Plan
from scenekit.testing._search.trial import Trial

MAX_TRIES = 500


async def shrink(
    judge: Judge, plan: Plan, failed: Trial, plainest: Mapping[Input, Input]
) -> Trial | None:
    """`None` if the same plan does not fail a second time."""
    wanted, tried = _kind_of(failed), {plan.moves}
    if _kind_of(best := await judge.run(plan)) != wanted:
        return None
    while len(tried) < MAX_TRIES:
        for moves in _simpler(plan.moves, plainest):
            if moves not in tried and len(tried) < MAX_TRIES:
                tried.add(moves)
                judge.show_progress(
                    f"monkey: found a bug, and has cut it to {len(plan.moves)} moves"
                )
                if _kind_of(trial := await judge.run(plan._replace(moves=moves))) == wanted:
                    plan, best = plan._replace(moves=moves), trial
                    break
        else:
            break
    # A game that is broken even before it quits is easier to understand.
    rested = await judge.run(plan._replace(moves=(*plan.moves, CHECK)))
    return rested if isinstance(best.error, Broken) and _kind_of(rested) == wanted else best


def _kind_of(trial: Trial) -> object:
    return trial.error and (type(trial.error), re.sub(r"[-\d.]+", "", describe(trial.error))[:24])


def _simpler(
    moves: tuple[Move, ...], plainest: Mapping[Input, Input]
) -> Iterator[tuple[Move, ...]]:
    """Without long runs of moves first, then without short ones, and then with plainer moves."""
    size = len(moves)
    while size:
        for start in range(len(moves) - size, -1, -(size if size > 4 else 1)):
            yield moves[:start] + moves[start + size :]
        size = size // 2 if size > 4 else size - 1
    for index, each in enumerate(moves):
        for plainer in _plainer(each, plainest):
            yield (*moves[:index], plainer, *moves[index + 1 :])


def _plainer(old: Move, plainest: Mapping[Input, Input]) -> Iterator[Move]:
    if old.method in ("pause", "advance"):
        yield CHECK
    if old.method == "step" and old.args[0] > 1:
        yield move("step", old.args[0] // 2)
    if old.method in ("press", "key_down"):
        input = Input.of(old)
        yield input.press()
        first = Input(input.control)
        yield plainest.get(first, first).press(dict(old.options).get("hold", 0))
