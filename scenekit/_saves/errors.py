"""The one error that a store raises."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator


class SaveError(Exception):
    """A save could not be read or written. What was on the disk is still there."""

    def __init__(self, message: str, slot: str | None = None) -> None:
        super().__init__(message)
        self.slot = slot


def slot_error(slot: str, problem: str) -> SaveError:
    return SaveError(f"Save slot {slot!r}: {problem}", slot)


@contextlib.contextmanager
def explained(slot: str, failure: str) -> Iterator[None]:
    """Turn any error into a `SaveError` that starts with `failure`."""
    try:
        yield
    except SaveError:
        raise
    except RecursionError:
        problem = (
            "it is nested too deeply. Let objects in a long chain refer to each other by a key"
        )
        raise slot_error(slot, f"{failure}: {problem}.") from None
    except Exception as error:
        raise slot_error(slot, f"{failure}: {str(error) or repr(error)}.") from error
