"""Which piece of a game is running now.

The answer lives in a context variable, so the helper tasks of `gather` and `wait_for` inherit it.
It decides whether a navigation must queue, whether a wait could ever end, and who owns a leak.
"""

from __future__ import annotations

import asyncio
import contextvars
import enum
from collections.abc import Callable
from typing import TYPE_CHECKING

from scenekit._base.errors import SceneError

if TYPE_CHECKING:
    from scenekit._stack.runner import Runner
    from scenekit._stack.scope import Scope


class Role(enum.Enum):
    """The kinds of game code that are treated differently."""

    ORDINARY = enum.auto()
    TASK = enum.auto()  # Its navigations queue while its scene is arriving.
    SAVE = enum.auto()  # It cannot call `save`.
    CLOSE_REQUEST = enum.auto()  # Its navigations queue.
    MADE_UP_RELEASE = enum.auto()  # Its navigations are ignored.
    TRANSITION = enum.auto()  # What it draws must go when it ends.


class Activity:
    """One run of a hook, task, handler, save or effect."""

    __slots__ = (
        "blocking",
        "is_stalled",
        "owner",
        "retired",
        "role",
        "runner",
        "saves_for",
        "stack_wait",
        "what",
    )

    def __init__(
        self,
        what: str,
        runner: Runner | None,
        owner: Scope | None = None,
        role: Role = Role.ORDINARY,
    ) -> None:
        self.what = what  # Only for messages.
        self.runner, self.owner, self.role = runner, owner, role
        self.blocking = False  # The runner's stack cannot go on until this is over.
        self.retired = False  # A task that was cancelled because its owner is leaving.
        self.saves_for: Scope | None = None  # Whose save work this is.
        self.stack_wait: asyncio.Future[None] | None = None
        self.is_stalled: Callable[[], bool] | None = None  # Whether that wait needs the player.

    @property
    def is_stuck(self) -> bool:
        """Whether it is in a wait that only the player can move on."""
        is_waiting = self.stack_wait is not None and not self.stack_wait.done()
        return is_waiting and self.is_stalled is not None and self.is_stalled()

    def begin_step(self) -> None:
        if self.owner and self.owner.before_code:
            self.owner.before_code()

    def __str__(self) -> str:
        return self.what if self.owner is None else self.owner.describe(self.what)


current: contextvars.ContextVar[Activity | None]
current = contextvars.ContextVar("scenekit.activity", default=None)


def context_for(activity: Activity | None) -> contextvars.Context:
    """The caller's context variables, for a task that runs as `activity`."""
    context = contextvars.copy_context()
    context.run(current.set, activity)
    return context


def blocking(runner: Runner | None) -> Activity | None:
    """The running activity, if the stack of `runner` is waiting for it, or may come to."""
    activity = current.get()
    if not (activity and activity.blocking and activity.runner and runner):
        return None
    if activity.role is Role.SAVE:  # Saves take turns, so any stack may need this one's.
        return activity if runner.root is activity.runner.root else None
    return activity if runner.depends_on(activity.runner) else None


def needs_stack(
    future: asyncio.Future[None], is_stalled: Callable[[], bool] | None = None
) -> asyncio.Future[None]:
    """Note a wait that cannot end once its scene is leaving, so that no shield protects it."""
    if activity := current.get():
        activity.stack_wait, activity.is_stalled = future, is_stalled
    return future


async def refuse_endless_wait(runner: Runner, wait: str, fix: str) -> None:
    """Raise if the stack waits for the caller, since `wait` in turn needs the stack to go on."""
    # A scene's layers stand still while the scene's own stack runs a hook.
    if activity := blocking(runner.base):
        await asyncio.sleep(0)  # Or a loop that swallows the error would starve every other task.
        raise SceneError(
            f"{wait} could never finish inside {activity}, because the stack is waiting for "
            f"that to return. {fix}"
        )
