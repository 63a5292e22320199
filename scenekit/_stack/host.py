"""What a stack asks of its owner, and what it tells its observers."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

import attrs

from scenekit._errors import log
from scenekit._registration import check_plain

if TYPE_CHECKING:
    from scenekit._stack.operation import Kind, SceneOperation
    from scenekit._stack.scene import Scene
    from scenekit._stack.visit import Visit


@attrs.frozen
class StackEvent:
    """A commit, or the start or end of a transition."""

    type: Literal["commit", "transition_start", "transition_end"]
    kind: Kind
    from_scene: Scene | None
    to_scene: Scene | None
    removed: tuple[Scene, ...]


class Curtain(Protocol):
    """One run of a transition, as the stack sees it."""

    @property
    def live(self) -> bool:
        """Whether the old scenes stay in play until the reveal is over."""

    async def cover(self) -> None: ...

    async def reveal(self) -> None: ...

    def close(self) -> Iterable[Callable[[], object]]:
        """The clean-ups to run, in order."""


def require_transition(transition: object) -> None:
    if isinstance(transition, type):
        name = transition.__name__
        raise TypeError(f"{name} is a class, and a transition is needed. Write {name}().")
    if not hasattr(transition, "reveal"):
        raise TypeError(f"{transition!r} is not a transition. Pass one such as Fade(), or None.")


class Host:
    """The owner of a bare stack: nothing to save and nothing to show."""

    app: Any = None
    crashed = False  # Then the game's state is neither saved nor drawn.

    def __init__(self, on_error: Callable[[BaseException], object] | None = None) -> None:
        if on_error is not None:
            check_plain("on_error", on_error, "Make it a plain def.")
        self.on_error = on_error

    def report(self, error: BaseException) -> None:
        """Take an error that no caller can be given."""
        try:
            (self.on_error or self.unhandled)(error)
        except Exception as second:
            if second is not error:
                self.log(second, "on_error itself failed.")
            self.unhandled(error)

    def unhandled(self, error: BaseException) -> None:
        self.log(error, "The game goes on after an error.")

    def log(self, error: BaseException, message: str) -> None:
        log.error("%s %r", message, error, exc_info=error)

    def wait(self, future: asyncio.Future[None]) -> Awaitable[None]:
        """Wait for the end of an operation."""
        return future

    def check(self, scene: Scene) -> None:
        """Raise if `scene` cannot work here."""

    def began(self, operation: SceneOperation) -> None:
        pass

    def ended(self, operation: SceneOperation) -> None:
        pass

    def saves(self, leaving: Sequence[Visit] | None) -> Iterable[Callable[[], object]]:
        """The work to run before these scenes leave, or with `None` before a shutdown."""
        return ()

    def closing(self) -> Iterable[Callable[[], object]]:
        """The work to run at the very end of a shutdown."""
        return ()

    def curtain(self, operation: SceneOperation, transition: object) -> Curtain | None:
        """A run of `transition`, unless there are no frames to show it in."""
        return None
