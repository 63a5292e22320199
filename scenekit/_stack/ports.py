"""What a stack is given when it is made. Each default does nothing, as a bare stack needs."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Sequence
from typing import TYPE_CHECKING, Protocol

from scenekit._base.errors import log

if TYPE_CHECKING:
    from scenekit._stack.activity import Activity
    from scenekit._stack.entry import Entry
    from scenekit._stack.operation import Operation
    from scenekit._stack.request import Plan
    from scenekit._stack.runner import Fail, Runner
    from scenekit._stack.scene import Scene
    from scenekit._stack.scope import Scope


class Errors(Protocol):
    def report(self, error: BaseException) -> None:
        """Take an error that no caller can be given, or a `SystemExit`."""

    async def conclude(self, shutdown: Operation) -> None:
        """The last chance to give a shutdown an error to raise."""


class Saves:
    def around_leaving(self, *, have_left: bool) -> None:
        """Scenes are about to leave, or have left. Start what the stack need not wait for."""

    def after_leaving_layer(self) -> None:
        """The same for a layer. Beforehand, its owner's fields may be ahead of what it shows."""

    async def before_leaving(self, entries: Sequence[Entry], fail: Fail) -> bool:
        """Save these scenes, which are given bottom first. Say whether all went well."""
        return True


class Playback(Protocol):
    """One run of a transition."""

    live_cover: bool  # The old scenes stay in play until they are hidden.
    live: bool  # They stay in play until the reveal is over.
    scope: Scope

    async def cover(self) -> None: ...

    async def while_loading(self) -> None: ...

    async def reveal(self) -> None: ...

    def leave_screen(self, successor: Plan | None) -> None:
        """Draw no more. `successor` is the plan of the operation that cut this one short."""


class Transitions:
    def play(self, operation: Operation, runner: Runner) -> Playback | None:
        """A run of the planned transition, unless there are no frames to show it in."""
        return None


class Host:
    """Gives the scenes a place to run."""

    def check(self, scene: Scene) -> None:
        """Raise if `scene` cannot work here."""

    def before_game_code(self) -> None:
        """A hook or task is about to run up to its next wait."""

    def admitted(self, entry: Entry) -> None:
        """The scene's `load` is about to run, on arrival or on going back."""


class Owner:
    """Whoever made the stack, and follows its operations."""

    def queued(self, operation: Operation) -> None:
        pass

    def began(self, operation: Operation) -> None:
        pass

    def swapped(self, operation: Operation) -> None:
        """It has committed, and its hooks have run. Any reveal is still to come."""

    def ended(self, operation: Operation) -> None:
        pass

    async def before_shutdown(self, shutdown: Operation) -> None:
        """Save. No scene has exited yet. It is not called for a layer."""

    async def close(self, shutdown: Operation) -> None:
        """Every scene has left, and the shutdown is about to end."""


class Instrument:
    """Sees what a stack does, and stands between it and the outside world."""

    def accepted(self, operation: Operation) -> None:
        pass

    def finished(self, operation: Operation) -> None:
        pass

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        pass

    def waiting(self, activity: Activity) -> None:
        """Code that the stack is waiting for has come to a wait of its own."""

    def transition_began(self, transition: object, scope: Scope) -> None:
        pass

    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]:
        """Wait for something that may need frames."""
        return future

    def log(self, error: BaseException, message: str) -> None:
        log.error("%s %r", message, error, exc_info=error)
