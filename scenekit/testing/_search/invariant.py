"""Calls a game's invariant."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable

from scenekit._base.errors import EXITS, add_note
from scenekit.testing._checks.allowing import Finding
from scenekit.testing._pilot import Pilot


class Broken(AssertionError):
    """The invariant does not hold."""

    result: object = None  # Unless it raised.


async def breach(invariant: Callable[[Pilot], object], pilot: Pilot, when: str) -> Broken | None:
    try:
        result = invariant(pilot)
        result = await result if inspect.isawaitable(result) else result
    except (asyncio.CancelledError, *EXITS):
        raise
    except BaseException as error:
        add_note(error, f"Raised by the invariant, {when}.")
        broken = Broken(describe(error))
        broken.__cause__ = error
        return broken
    if result is None or result:
        return None
    broken = Broken(f"The invariant returned {result!r} {when}.")
    broken.result = result
    return broken


def describe(error: BaseException) -> str:
    text = " ".join([str(error), *getattr(error, "__notes__", ())])
    return text if isinstance(error, Broken | Finding) else f"{type(error).__name__}: {text}"
