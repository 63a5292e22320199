"""What a test can make go wrong, and which of the errors that follow are not the game's fault."""

from __future__ import annotations

import errno
from typing import Literal, TypeAlias

from scenekit._app.scene import AppScene

Failure: TypeAlias = Literal["load", "save"]
Interruption: TypeAlias = Literal["replace", "push", "back"]


class Injected(OSError):
    def __init__(self, what: Failure) -> None:
        code = errno.ENOSPC if what == "save" else errno.EIO
        super().__init__(code, f"the test made this {what} fail")


class Intruder(AppScene):
    """Stands for any scene that a navigation from elsewhere in the game might bring."""


class Visitor(Intruder):
    """One that is pushed. It leaves again, as a menu would."""

    name = "Intruder"

    async def enter(self) -> None:
        if self.app.scenes.count:
            self.clock.delay(0.25, self.dismiss)


def is_injected(error: BaseException | None) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return all(map(is_injected, error.exceptions))
    return error is not None and (isinstance(error, Injected) or is_injected(error.__cause__))


def is_about_the_intruder(error: BaseException) -> bool:
    """A game may count on every scene being one of its own."""
    if isinstance(error, AttributeError):
        culprit = error.obj if isinstance(error.obj, type) else type(error.obj)
        if issubclass(culprit, Intruder):
            return True
    is_lookup = isinstance(error, LookupError) and any(
        name in str(error) for name in ("Intruder", "Visitor")
    )
    return is_lookup or "Raised in an observer." in getattr(error, "__notes__", ())
