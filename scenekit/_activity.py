"""Which piece of a game is running now.

The answer lives in a context variable, so the helper tasks of `gather` and `wait_for` inherit it.
It decides whether a navigation must queue, whether a wait could ever end, and whose sprite is
being made.
"""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING

from scenekit._errors import SceneError

if TYPE_CHECKING:
    from scenekit._stack.visit import Visit


class Activity:
    """One run of a hook, task, handler, save or effect."""

    __slots__ = ("blocks", "muted", "retired", "visit", "what")

    def __init__(self, what: str, visit: Visit | None = None, blocks: object = None) -> None:
        self.what = what
        self.visit = visit
        self.blocks = blocks  # The stack that cannot go on until this is over.
        self.retired = False  # A task that was cancelled because its scene is leaving.
        self.muted = False  # Its navigations are ignored.

    def __str__(self) -> str:
        return f"{self.visit.name}.{self.what}" if self.visit else self.what


current: ContextVar[Activity | None] = ContextVar("scenekit.activity", default=None)


def blocking(stack: object) -> Activity | None:
    """The running activity, if `stack` is waiting for it."""
    activity = current.get()
    return activity if activity is not None and activity.blocks is stack else None


def refuse_endless_wait(stack: object, wait: str, fix: str) -> None:
    """Raise if `stack` waits for the caller, since `wait` in turn needs the stack to go on."""
    if activity := blocking(stack):
        raise SceneError(
            f"{wait} could never finish inside {activity}, because the stack is waiting for "
            f"that to return. {fix}"
        )
