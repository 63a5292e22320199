"""The checks that need no invariant, and a game's exceptions to them."""

from __future__ import annotations

from collections.abc import Iterable

from scenekit._base.errors import nearest

CHECKS = ("stuck", "blur", "sound", "real time", "leftover")


class Finding(AssertionError):
    def __init__(self, check: str, culprit: str, problem: str, fix: str) -> None:
        super().__init__(f'{problem} {fix} If it is deliberate, pass allow=["{check}: {culprit}"].')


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
