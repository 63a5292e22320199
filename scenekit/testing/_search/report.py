"""Writes up a run that failed, with code that repeats it."""

from __future__ import annotations

import ast
import contextlib
import inspect
import os
import re
from collections.abc import Iterator
from typing import Any

from scenekit.testing._checks.allowing import Fact, Finding
from scenekit.testing._faults import is_injected
from scenekit.testing._moves import move
from scenekit.testing._search.invariant import Broken, describe
from scenekit.testing._search.leaving import Stuck
from scenekit.testing._search.trial import QUIT, Game, Trial

UNCHECKED = "# A Pilot cannot assert this:"


def account_of(trial: Trial) -> str:
    assert trial.error is not None
    lines = [describe(trial.error)]
    if trial.earlier:
        lines.append("This was after the game had quit, and started again with the same saves.")
    if is_injected(trial.error):
        lines.append('A disk can fail, so catch that error in the game, or pass skip=["fail"].')
    elif move("interrupt", "back") in trial.made:
        lines.append(
            'Any scene may be popped, and `ask` then gives its default. See skip=["back"].'
        )
    return "\n".join([*lines, f"Timeline: {', '.join(trial.timeline[-40:])}"])


def replay_of(game: Game, case: str) -> str:
    invariant = {"invariant": game.invariant} if game.invariant else {}
    arguments = _arguments({**invariant, **game.options, "only": case})
    return f"await explore({_code_for(game.scenario, 'scenario')}, {arguments})"


def test_for(trial: Trial) -> str:
    sessions = [trial.earlier, trial] if trial.earlier else [trial]
    lines = [f"async def test_what_the_monkey_found({'tmp_path' * bool(trial.earlier)}):"]
    for session in sessions:
        options = dict(trial.game.options)
        if session.rig.wall.was_read:
            options["virtual_wall_clock"] = True
        given = [_arguments(options), "save_dir=tmp_path" * bool(trial.earlier)]
        lines += [f"    random.seed({session.seed})"] * session.used_random
        lines.append(f"    async with Pilot({', '.join(filter(None, given))}) as pilot:")
        lines += (f"        {line}" for line in _steps(session))
    return "\n".join([*lines, ""])


def _steps(trial: Trial) -> Iterator[str]:
    game, error = trial.game, trial.error
    yield _call(game.scenario, "start")
    is_implied = trial.made[-1:] == [QUIT] and not isinstance(error, Broken)
    yield from map(str, trial.made[:-1] if is_implied else trial.made)
    if isinstance(error, Broken):
        call = _call(game.invariant, "invariant", waits=inspect.iscoroutinefunction(game.invariant))
        is_false = error.result is False
        yield call if error.result is None else f"assert {call}{' is not False' * is_false}"
    elif isinstance(error, Stuck):
        yield from ("hooks = len(pilot.timeline)", *map(str, error.way), "await pilot.check()")
        yield "assert len(pilot.timeline) > hooks"
    elif isinstance(error, Finding) and error.fact:
        yield from _assertion(error.fact, trial)


def _assertion(fact: Fact, trial: Trial) -> Iterator[str]:
    if not (found := re.fullmatch(r"(len\()?(\w+)([.\[].*?|\)?)'?", fact.path)):
        yield f"{UNCHECKED} {fact}.".replace("\n", " ")
        return
    length, root, rest = found.groups("")
    if root in trial.entered:
        yield "scenes = {scene.name: scene for scene in pilot.app.layers.scenes}"
        root = f'scenes["{root}"]'
    code = f"{length}{'pilot.' * (root == 'app')}{root}{rest}"
    if isinstance(fact.value, int | float) and type(fact.usual) is float:
        yield f"assert abs({code} - {fact.usual:.4g}) < {abs(fact.value - fact.usual) / 2:.2g}"
    else:
        yield f"assert {code} == {fact.usual!r}"


def _call(function: object, otherwise: str, *, waits: bool = True) -> str:
    code = _code_for(function, otherwise)
    if code.startswith("lambda pilot: "):
        code = code.removeprefix("lambda pilot: ")
        return f"await {code}" if waits else f"({code})"
    return "await " * waits + (f"{code}(pilot)" if code.isidentifier() else f"({code})(pilot)")


def _code_for(function: Any, otherwise: str) -> str:
    """Its name, or the text of a lambda."""
    if (name := str(getattr(function, "__name__", ""))).isidentifier():
        return name
    with contextlib.suppress(TypeError, OSError, ValueError, AttributeError):
        line, source = function.__code__.co_firstlineno, "".join(inspect.findsource(function)[0])
        nodes = ast.walk(ast.parse(source))
        (found,) = (n for n in nodes if isinstance(n, ast.Lambda) and n.lineno == line)
        return ast.unparse(found)
    return otherwise


def _arguments(options: dict[str, Any]) -> str:
    """An option that cannot be written out is given by its own name."""
    given = []
    for name, value in options.items():
        text = repr(os.fspath(value) if isinstance(value, os.PathLike) else value)
        try:
            ast.literal_eval(text)
        except (ValueError, SyntaxError):
            text = _code_for(value, name)
        given.append(f"{name}={text}")
    return ", ".join(given)
