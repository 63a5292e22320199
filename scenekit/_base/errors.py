"""What scenekit raises, and the checks that several parts share."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable

log = logging.getLogger("scenekit")

# These ask for the process to end. Anything else that game code raises is its error: `Exception` is
# too narrow, since pyglet's shader errors and pytest's failures derive from `BaseException`.
EXITS = (SystemExit, KeyboardInterrupt)


class SceneError(RuntimeError):
    """A scene, a stack or an app was used in a way that cannot work."""


class ShaderError(ValueError):
    """A game's GLSL cannot be used. `line` counts from the top of the author's source."""

    def __init__(self, message: str, source_name: str, line: int | None = None) -> None:
        super().__init__(message)
        self.source_name, self.line = source_name, line


def exit_in(error: BaseException) -> BaseException | None:
    """The request to exit that `error` is, or that a task group has wrapped up alone."""
    if not isinstance(error, BaseExceptionGroup):
        return error if isinstance(error, EXITS) else None
    exits = [exit_in(inner) for inner in error.exceptions]
    return None if None in exits else exits[0]


def add_note(error: BaseException, note: str) -> None:
    """As `error.add_note`, which raises if the exception is a frozen dataclass."""
    vars(error).setdefault("__notes__", []).append(note)


def check_seconds(name: str, value: float) -> float:
    """Return `value` if it is a usable length of time."""
    try:
        usable = 0 <= value < math.inf
    except TypeError:
        raise TypeError(f"{name} must be a number, such as 0.5, not {value!r}.") from None
    if not usable:
        raise ValueError(f"{name} must be finite and zero or more, not {value!r}.")
    return value


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest of `known`, or nothing if none is close."""
    import difflib

    folded = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[matches[0]]!r}?" if matches else ""
