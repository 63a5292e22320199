"""Why a value cannot be written or read, and where in it the trouble is."""

from __future__ import annotations

import contextlib
import reprlib
from collections.abc import Iterator
from typing import Self

MAX_BYTES = 64 << 20
MAX_DEPTH = 100


class Misfit(Exception):
    """Its message goes on from the path, as in "is 1.5, but..."."""

    path = ""

    def within(self, step: str) -> Self:
        self.path = step + self.path
        return self

    def under(self, key: object) -> Self:
        return self.within(f"[{reprlib.repr(key)}]")

    def __str__(self) -> str:
        path = self.path if len(self.path) < 200 else f"{self.path[:90]} ... {self.path[-90:]}"
        return f"{path} {self.args[0]}"


class Unstorable(Misfit):
    """No annotation would help. An attribute that is no field is left out for this."""


@contextlib.contextmanager
def called(name: str) -> Iterator[None]:
    """Start the path of any `Misfit` with `name`."""
    try:
        yield
    except Misfit as misfit:
        misfit.within(name)
        raise


class TooLarge(Exception):
    def __str__(self) -> str:
        return f"the value takes over {MAX_BYTES >> 20} MB. Split it between slots"
