"""Tells the errors that a game can go on from apart from those that end it."""

from __future__ import annotations

from collections.abc import Iterable


def mark_survivable(errors: Iterable[BaseException]) -> None:
    # The mark travels with the exception, through whichever task awaited the operation.
    for error in errors:
        vars(error)["_survivable"] = True


def is_survivable(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup) and all(map(is_survivable, error.exceptions)):
        return True
    return "_survivable" in vars(error)
