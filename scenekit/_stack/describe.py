"""Where a stack is waiting, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack


def waiting_in(stack: SceneStack) -> str:
    operation, runner = stack.queue.running, stack.stage.runner
    if operation is None:
        return "No operation is in flight."
    place = ""
    awaited: Any = runner.awaited
    # The innermost line that is the game's own.
    while frame := getattr(awaited, "cr_frame", None):
        if not frame.f_globals.get("__name__", "").startswith(("asyncio.", "anyio.", "scenekit.")):
            place = f", at {frame.f_code.co_filename}:{frame.f_lineno}"
        awaited = awaited.cr_await
    return f"{operation} is waiting in {runner.activity}{place}."
