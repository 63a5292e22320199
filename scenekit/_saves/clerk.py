"""The game thread's half of each call: it takes what is to be stored, and queues the rest."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

import attrs

from scenekit._base.pending import Report
from scenekit._saves import jobs, ledger
from scenekit._saves.codec import kinds
from scenekit._saves.drafts import Draft, Order
from scenekit._saves.errors import SaveError, explained, slot_error
from scenekit._saves.jobs import DiskJob, Known
from scenekit._saves.ledger import Caller
from scenekit._saves.slot import SlotState
from scenekit._saves.stage import Follower, Stage
from scenekit._stack.scene import Scene

T = TypeVar("T")

_WRITING = "it cannot be written"


class Clerk:
    stage: Stage | None = None
    _newest: Future[Any] = Known(None)  # The last job that may change a file.

    def __init__(self, report: Report, version: Callable[[], int]) -> None:
        self.registered: dict[type, kinds.Converter] = {}
        self._report, self._version = report, version
        self.before_write: Callable[[str], None] = lambda slot: None
        self._follower = Follower()
        self._opened: dict[SlotState, None] = {}  # Each slot that is open, or has been.

    @property
    def is_busy(self) -> bool:
        return not self._newest.done()

    def read(
        self,
        slot: SlotState,
        failure: str,
        work: Callable[[], Any],
        finish: Callable[[Any], T] = lambda done: done,
    ) -> DiskJob[T]:
        """`work` runs on the worker, and `finish` on the game's thread with its result."""
        explain = explained(slot.name, failure)
        return DiskJob(jobs.submit(explain(work)), self._report, explain(finish))

    def _change(
        self,
        slot: SlotState,
        caller: Caller,
        failure: str,
        work: Callable[[], object],
        *,
        closes: bool,
    ) -> DiskJob[None]:
        path = slot.files.main

        def change() -> None:
            order, revision = slot.order, slot.revision
            try:
                work()
            finally:
                if slot.revision != revision:
                    caller.changed(path, path.parent)
                if slot.order is not order:
                    caller.changed(slot)

        self._newest = jobs.submit(explained(slot.name, failure)(change))
        ledger.expect(self._newest, path, path.parent)
        if closes:
            ledger.expect(self._newest, slot)
        return DiskJob(self._newest, self._report)

    def write(self, slot: SlotState, order: Order) -> DiskJob[None]:
        version, caller, value = self._version(), Caller(), order.value
        self._check_stage(slot, order)
        if slot.order and slot.order.value is value:
            asked, order = order, self._standing(slot.order)
            order.add(asked)
        draft = self._draft(slot, order)
        if draft.keys != slot.asked or not caller.is_automatic:
            self._illustrate(slot, draft, order)

        def write() -> None:
            if order.is_standing or not caller.is_superseded(slot.files.main, draft.keys):
                slot.write(draft, version, is_automatic=caller.is_automatic)
                caller.wrote(slot.files.main, draft.keys)
                if slot.order and slot.order.value is not value:
                    slot.discard()

        return self._change(slot, caller, _WRITING, write, closes=not order.is_standing)

    def delete(self, slot: SlotState) -> DiskJob[None]:
        caller = Caller()

        def delete() -> None:
            slot.delete()
            caller.wrote(slot.files.main)

        return self._change(slot, caller, "it cannot be deleted", delete, closes=True)

    # Open slots.

    def open(
        self,
        slot: SlotState,
        asked: Order,
        read: Callable[[], object],
        default: Callable[[], object] | None,
    ) -> DiskJob[Any]:
        """`asked` has no value yet. `read` gives `MISSING` for a slot that was never written."""
        self._check_stage(slot, asked)
        self._opened[slot] = None
        caller, registered = Caller(), self.registered

        def open_(order: Order | None = None) -> Order:
            caller.uses(slot)
            return order or slot.order or slot.open(read(), asked.kind, default, registered)

        def finish(order: Order) -> Any:
            is_instance = isinstance(asked.kind, type) and isinstance(order.value, asked.kind)
            if order.kind != asked.kind and not is_instance:
                problem = f"it is open as {order.kind!r}. Use that type everywhere, or close it."
                raise slot_error(slot.name, problem)
            order.add(asked)
            if self.stage and asked.place:
                self._follower.claim(order.game, caller.entry, self.stage.entries())
            return order.value

        if not ledger.may_change(slot) and slot.order:  # So a load never waits for a large save.
            return DiskJob(Known(open_(slot.order)), self._report, finish)
        return self.read(slot, "it cannot be opened", open_, finish)

    def open_values(self) -> dict[str, object]:
        return {slot.name: order.value for slot in self._opened if (order := slot.order)}

    def savers(self, *, after_leaving: bool = False) -> list[Callable[[], DiskJob[None]]]:
        """A function for each open slot, which saves it if it has changed."""
        slots = (slot for slot in self._opened if slot.order)
        return [functools.partial(self.save, slot, after_leaving=after_leaving) for slot in slots]

    def save(
        self, slot: SlotState, *, after_leaving: bool = False, close: bool = False
    ) -> DiskJob[None]:
        standing, version, caller, draft = slot.order, self._version(), Caller(), None
        if standing:
            order = self._standing(standing)
            try:
                draft = self._draft(slot, order)
            except SaveError as error:  # The game did not make this call, so it cannot catch this.
                return DiskJob(Known(None, error), self._report)
            if draft.keys.is_news_after(slot.asked) or slot.awaits_picture:
                self._illustrate(slot, draft, order, after_leaving=after_leaving)

        def save() -> None:
            if draft and slot.order is standing:
                slot.save(draft, version)
            if close and not caller.is_handing_over(slot):
                slot.order = None

        return self._change(slot, caller, _WRITING, save, closes=close)

    def discard(self, slot: SlotState) -> DiskJob[None]:
        return self._change(slot, Caller(), "it cannot be closed", slot.discard, closes=True)

    def _standing(self, order: Order) -> Order:
        """A copy of `order`, which leaves out the scenes if they are another slot's."""
        if order.place and self.stage and self._follower.among(self.stage.entries()) != order.game:
            return attrs.evolve(order, place=False, thumbnail=False)
        return attrs.evolve(order)

    # Taking things from the game.

    def _check_stage(self, slot: SlotState, order: Order) -> None:
        if self.stage is None and (order.place or order.thumbnail):
            problem = "only an app knows the scenes. Use app.saves for a place or a thumbnail."
            raise slot_error(slot.name, problem)

    def _draft(self, slot: SlotState, order: Order) -> Draft:
        entries = self.stage.entries() if self.stage and order.place else ()
        scenes: Sequence[Scene] = [entry.scene for entry in entries if entry.scene.restorable]
        if order.is_standing:  # The disk may have failed just as the player left for the title.
            scenes = slot.unsaved_place = scenes or slot.unsaved_place
        open_values = list(self.open_values().values()) if scenes else []
        with explained(slot.name, _WRITING):
            return Draft(order, scenes, open_values, self.registered)

    def _illustrate(
        self, slot: SlotState, draft: Draft, order: Order, *, after_leaving: bool = False
    ) -> None:
        """For a draft that has something new. A picture is too slow to take for every one."""
        slot.asked = draft.keys
        slot.awaits_picture = bool(self.stage and order.thumbnail and self.stage.is_between_scenes)
        if self.stage and order.thumbnail and not slot.awaits_picture:
            draft.picture = self.stage.picture(of_place=order.place or after_leaving)
