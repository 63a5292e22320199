"""What `explore` and `monkey` do to a game."""

from __future__ import annotations

from collections.abc import Iterable

from scenekit._backend.viewport import Size
from scenekit._base.errors import nearest
from scenekit.testing._moves import move

KINDS = (
    *("replace", "push", "back", "quit", "close", "unfocus", "pause", "resize", "unplug"),
    *("press", "click", "fail", "restart"),
)
TROUBLE = ("interrupt", "fail_next", "close_window")  # The moves that cut something short.
A_LONG_PAUSE = move("pause", 600)


def other_sizes(size: Size) -> tuple[Size, Size]:
    """A smaller and a larger one, of other shapes."""
    width, height = size
    return (width // 2 + 1, height * 3 // 4 + 1), (width * 2, height * 3 // 2)


def check_skip(skip: Iterable[str]) -> set[str]:
    kinds = {skip} if isinstance(skip, str) else set(skip)
    for kind in kinds.difference(KINDS):
        raise ValueError(
            f"skip= has no interruption called {kind!r}.{nearest(str(kind), KINDS)} "
            f"They are: {', '.join(KINDS)}."
        )
    return kinds
