"""What `app.saves` is shown of the game: the main stack's scenes, and a picture of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scenekit._app.compositor import Compositor
from scenekit._stack.entry import ENTERED, Entry, State, entry_of
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Phase

if TYPE_CHECKING:
    from PIL.Image import Image


class MainStage:
    def __init__(self, machine: Machine, compositor: Compositor) -> None:
        self._machine, self._compositor = machine, compositor

    def entries(self) -> Sequence[Entry]:
        """In the middle of a navigation it is the old stack or the new, and never a part of one.

        The new one counts from its first `enter`. A pop counts from its call, so that a battle's
        reward is never saved beside the battle. If the new stack has no restorable scene, the old
        one is where the player last was.
        """
        machine = self._machine
        old = new = machine.entries
        operation = machine.running
        if operation and (plan := operation.plan) and operation.phase is not Phase.CANCELLED:
            if operation.committed:
                old = [*new[: plan.keep], *plan.remove[::-1]]
            elif plan.add and entry_of(plan.add[0]).state in (State.ENTERING, *ENTERED):
                new = [*old[: plan.keep], *map(entry_of, plan.add)]
        popped = set(machine.being_popped)
        unpopped = ([entry for entry in stack if entry not in popped] for stack in (new, old))
        return next((s for s in (*unpopped, new) if any(e.scene.restorable for e in s)), old)

    @property
    def is_between_scenes(self) -> bool:
        return self._compositor.is_between_scenes

    def picture(self, *, of_place: bool) -> Image | None:
        entries = self._machine.entries
        if of_place and not any(e.scene.restorable and e.state in ENTERED for e in entries):
            return None
        return self._compositor.thumbnail()
