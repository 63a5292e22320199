"""A scene that is pushed for its answer, and a scene that asks to go."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack

from scenekit._base.pending import Outcome
from scenekit._stack.activity import Role, current, refuse_endless_wait
from scenekit._stack.entry import Dismissal, Entry, entry_of
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Operation, SceneOperation
from scenekit._stack.request import Default
from scenekit._stack.scope import Cleanup, Lifetime, Readiness, Release


async def ask(machine: Machine, push: Callable[[], Operation], default: object) -> object:
    """Call `push`, and return what its scene passes to `dismiss`, or else `default`."""
    fix = "Ask from an @action method or a start_task() task."
    await refuse_endless_wait(machine.runner, "ask()", fix)
    operation, dialog = push(), None
    (scene,) = operation.request.scenes

    def lacks_input() -> bool:
        return (
            machine.is_idle and dialog is not None and dialog.readiness is not Readiness.HAS_INPUT
        )

    gone: Outcome[None] = Outcome(
        wait=lambda done: machine.runner.wait_for_stack(done, lacks_input)
    )

    def opened() -> None:
        nonlocal dialog
        dialog = entry_of(scene)
        dialog.is_asked = True
        dialog.opened_with = operation.plan and operation.plan.transition
        dialog.hold(Cleanup(lambda: gone.finish(None), Release.DEVICES, Lifetime.STAY))

    operation.on_commit = opened
    with ExitStack() as undo:
        if operation.asker and operation.asker.role is Role.CLOSE_REQUEST:
            undo.enter_context(machine.hold_beneath(entry_of(scene)))
        try:
            await SceneOperation(operation)
            if dialog is None:
                return default
            await gone
        except BaseException:
            operation.cancel()
            if dialog is not None and dialog.is_in_use:
                dismiss(dialog, default, Default.TRANSITION)
            raise
    answer = dialog.dismissal
    return answer.result if answer and answer.operation and answer.operation.committed else default


def dismiss(entry: Entry, result: object, transition: object) -> None:
    caller = current.get()
    if entry.dismissal is not None or (caller and caller.role is Role.MADE_UP_RELEASE):
        return
    machine = entry.machine if entry.is_in_use else None
    if machine:
        machine.check_thread(f"{entry.name}.dismiss()")
    entry.dismissal = Dismissal(result, transition)
    if machine:
        machine.pop_dismissed()
