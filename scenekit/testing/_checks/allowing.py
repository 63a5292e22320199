"""The checks that need no invariant, and a game's exceptions to them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from scenekit._base.errors import nearest

CHECKS = ("stuck", "blur", "sound", "real time", "leftover")


class Fact(NamedTuple):
    path: str  # Such as `Level.hero.lives`, or else in words.
    value: object
    usual: object

    def __str__(self) -> str:
        value, usual = ("not showing" if v is None else v for v in (self.value, self.usual))
        return f"{self.path} is {value} instead of {usual}"


class Finding(AssertionError):
    """It has a `fact` if it took a second run to find, so that a Pilot alone would not raise it."""

    def __init__(
        self, check: str, culprit: str, problem: str, fix: str, fact: Fact | None = None
    ) -> None:
        super().__init__(f'{problem} {fix} If it is deliberate, pass allow=["{check}: {culprit}"].')
        self.fact = fact


class Allowed:
    """From entries such as `"stuck: Credits"`, or `"stuck"` for every scene."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = set()
        for entry in [entries] if isinstance(entries, str) else entries:
            check, _, culprit = (part.strip() for part in str(entry).partition(":"))
            if check not in CHECKS:
                raise ValueError(
                    f"allow= has no check called {check!r}.{nearest(check, CHECKS)} "
                    f"The checks are: {', '.join(CHECKS)}."
                )
            self._entries.add((check, culprit))

    def __call__(self, check: str, culprit: str) -> bool:
        return not self._entries.isdisjoint({(check, ""), (check, culprit)})
