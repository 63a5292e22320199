"""Calls to a Pilot, as data that can be replayed and printed."""

from __future__ import annotations

import inspect
import json
from typing import Any, NamedTuple


class Move(NamedTuple):
    method: str
    args: tuple[Any, ...]
    options: tuple[tuple[str, Any], ...]

    async def play(self, pilot: object) -> Any:
        result = getattr(pilot, self.method)(*self.args, **dict(self.options))
        return await result if inspect.isawaitable(result) else result

    def __str__(self) -> str:
        given = [*map(_code, self.args), *(f"{name}={_code(v)}" for name, v in self.options)]
        wait = "" if self.method in ("key_down", "key_up", "interrupt", "fail_next") else "await "
        return f"{wait}pilot.{self.method}({', '.join(given)})"


def move(method: str, *args: object, **options: object) -> Move:
    """An option of 0, such as the first player, is the default and is left out."""
    return Move(method, args, tuple((name, value) for name, value in options.items() if value))


def _code(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else repr(value)


CHECK = move("check")
