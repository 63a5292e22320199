"""Scores `explore` and `monkey` on the planted bugs, and on their fixed twins.

A language model wrote `planted/` from the manual alone, without seeing how the tools work.
Arguments pick bugs by name.
"""

import argparse
import asyncio
import collections
import contextlib
import importlib
import io
from pathlib import Path
from time import perf_counter

from scenekit.testing import ExploreFailure, explore, monkey

BUGS = sorted(path.stem for path in (Path(__file__).parent / "planted").glob("*.py"))


async def hunt(tool, game, seed):
    """What the tool reports, with its default options."""
    options = {"invariant": game.invariant, **game.OPTIONS}
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            if tool is explore:
                await explore(game.scenario, **options)
            else:
                await monkey(game.start, seed=seed, **options)
    except ExploreFailure as failure:
        return str(failure).splitlines()[1]


async def main(names, seed):
    totals = collections.Counter()
    for name in names:
        game = importlib.import_module(f"planted.{name}")
        for game.FIXED in (False, True):
            for tool in (explore, monkey):
                began = perf_counter()
                report = await hunt(tool, game, seed)
                totals[tool, game.FIXED] += bool(report)
                what = f"{name}{', fixed' * game.FIXED}"
                took = perf_counter() - began
                print(f"{what:48}{tool.__name__:8}{took:5.1f} s  {(report or '-')[:90]}")
    for tool in (explore, monkey):
        found, alarms = totals[tool, False], totals[tool, True]
        print(f"{tool.__name__} found {found} of {len(names)}, with {alarms} false alarms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", default=BUGS)
    parser.add_argument("--seed", type=int, default=0)
    asyncio.run(main(**vars(parser.parse_args())))
