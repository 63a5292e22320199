"""The game thread's half of each call: it takes what is to be stored, and queues the rest."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from scenekit._base.pending import Report
from scenekit._saves import jobs, ledger
from scenekit._saves.codec import kinds
from scenekit._saves.codec.annotations import Given
from scenekit._saves.codec.errors import Misfit
from scenekit._saves.codec.snapshot import Snapshot
from scenekit._saves.codec.writer import STALE_COPY
from scenekit._saves.contents import Draft, Keys
from scenekit._saves.errors import SaveError, explained, slot_error
from scenekit._saves.jobs import DiskJob
from scenekit._saves.ledger import Caller
from scenekit._saves.pacing import no_collections
from scenekit._saves.slot import Live, SlotState
from scenekit._saves.stage import Follower, Stage
from scenekit._stack.entry import Entry
from scenekit._stack.scene import Scene

T = TypeVar("T")

WRITING = "it cannot be written"


class Clerk:
    stage: Stage | None = None

    def __init__(self, report: Report, version: Callable[[], int]) -> None:
        self.slots: dict[str, SlotState] = {}
        self.registered: dict[type, kinds.Converter] = {}
        self.follower = Follower()
        self.report, self._version = report, version
        self._opened: dict[SlotState, None] = {}

    def start(
        self,
        slot: SlotState,
        failure: str,
        work: Callable[[], Any],
        finish: Callable[[Any], T] = lambda result: result,
    ) -> DiskJob[T]:
        def run(step: Callable[..., Any], *args: object) -> Any:
            with explained(slot.name, failure), no_collections():
                return step(*args)

        slot.newest = jobs.submit(functools.partial(run, work))
        return DiskJob(slot.newest, self.report, functools.partial(run, finish))

    def change(
        self, slot: SlotState, failure: str, work: Callable[[Caller], bool], *, closes: bool
    ) -> DiskJob[None]:
        """`work` says whether it has changed the files."""
        caller, path = Caller(), slot.files.main

        def change() -> None:
            live, has_changed = slot.live, True
            try:
                has_changed = work(caller)
            finally:
                if has_changed:
                    caller.changed(path, path.parent)
                if slot.live is not live:
                    caller.changed(slot)

        job: DiskJob[None] = self.start(slot, failure, change)
        assert slot.newest is not None
        ledger.expect(slot.newest, path, path.parent, *[slot] * closes)
        if closes:
            slot.closing = slot.newest
        return job

    def need_stage(self, slot: SlotState) -> Stage:
        if self.stage is None:
            problem = "only an app knows the scenes. Use app.saves for a place or a thumbnail."
            raise slot_error(slot.name, problem)
        return self.stage

    # Writing.

    def write(
        self, slot: SlotState, value: object, summary: object, *, place: bool, thumbnail: bool
    ) -> DiskJob[None]:
        live = slot.live if slot.live and slot.live.value is value else None
        is_automatic, version = Caller().is_automatic, self._version()
        entries = self.need_stage(slot).entries() if place or thumbnail else ()
        with explained(slot.name, WRITING):
            if live:
                draft = self._live_draft(slot, live, summary, entries if place else None)
            else:
                scenes = _restorable(entries) if place else []
                draft = self._draft(value, Given, summary, scenes, is_live=False)
                draft.keep = ["place"] * place + ["thumbnail"] * thumbnail
        wants_picture = thumbnail or (live and live.thumbnail and self._follows(slot, live))
        if wants_picture and (draft.keys != slot.asked or not is_automatic):
            draft.picture = self.need_stage(slot).picture(
                of_place=place or bool(live and live.place)
            )
        slot.asked = draft.keys

        def write(caller: Caller) -> bool:
            if caller.is_superseded(slot.files.main) and not live:
                return False
            has_changed = slot.write(draft, version, is_automatic=is_automatic)
            caller.wrote(slot.files.main)
            if slot.live and slot.live.value is not value:
                slot.live = None
            return _checked(slot, draft, has_changed)

        return self.change(slot, WRITING, write, closes=not live)

    def _draft(
        self, value: object, kind: Any, summary: object, scenes: list[Scene], *, is_live: bool
    ) -> Draft:
        problems: list[Exception] = list(self._stale_copies(scenes))
        if problems and not is_live:
            raise problems[0]
        snapshot = Snapshot([value, summary, [] if problems else scenes], self.registered)
        value_key, summary_key, place_key = snapshot.keys
        keys = Keys(value_key, summary_key, place_key if scenes else None)
        return Draft(snapshot, keys, kind, is_live, problems=problems)

    def _stale_copies(self, scenes: list[Scene]) -> Iterator[Misfit]:
        live = [slot.live.value for slot in self._opened if slot.live]
        for index, scene in enumerate(scenes):
            cls: type = type(scene)
            if kinds.style_of(cls, {}) == "record":
                for name, field in kinds.record_of(cls).fields.items():
                    if field.parameter and any(getattr(scene, name, None) is x for x in live):
                        yield Misfit(STALE_COPY).within(f"place[{index}].{name}")

    # Open slots.

    def opening(self, slot: SlotState) -> None:
        self._opened[slot] = None

    def savers(self, *, after_leaving: bool = False) -> list[Callable[[], DiskJob[None]]]:
        """A function for each open slot, which saves it if it has changed."""
        slots = (slot for slot in self._opened if slot.live)
        return [functools.partial(self.save, slot, after_leaving=after_leaving) for slot in slots]

    @property
    def is_busy(self) -> bool:
        return any(slot.newest and not slot.newest.done() for slot in self._opened)

    def save(
        self, slot: SlotState, *, after_leaving: bool = False, close: bool = False
    ) -> DiskJob[None]:
        live, version = slot.live, self._version()
        draft: Draft | SaveError | None = None
        try:
            with explained(slot.name, WRITING):
                draft = self._live_draft(slot, live, None, None) if live else None
        except SaveError as error:
            draft = error
        if live and isinstance(draft, Draft) and slot.has_changed(draft.keys, slot.asked):
            slot.asked = draft.keys
            if live.thumbnail and self._follows(slot, live):
                draft.picture = self.need_stage(slot).picture(of_place=live.place or after_leaving)

        def save(caller: Caller) -> bool:
            if isinstance(draft, SaveError):
                raise draft
            has_changed = False
            if live and draft:
                has_changed = _checked(slot, draft, slot.save(live, draft, version))
            if close:
                slot.live = None
            return has_changed

        return self.change(slot, WRITING, save, closes=close)

    def _follows(self, slot: SlotState, live: Live) -> bool:
        """Whether the scenes on the stack are this slot's."""
        return not live.place or self.follower.among(self.need_stage(slot).entries()) == slot.name

    def _live_draft(
        self, slot: SlotState, live: Live, summary: object, entries: Sequence[Entry] | None
    ) -> Draft:
        if entries is None and live.place and self._follows(slot, live):
            entries = self.need_stage(slot).entries()
        scenes, problems = _restorable(entries or ()), []
        if summary is None and live.summary:
            try:
                summary = live.summary(live.value)
            except Exception as error:
                problems.append(Misfit(f"raised {error!r}").within("The summary function"))
                problems[0].__cause__ = error
        draft = self._draft(live.value, live.kind, summary, scenes, is_live=True)
        draft.problems += problems
        draft.keep = ["summary", "place", "thumbnail"]
        return draft


def _restorable(entries: Sequence[Entry]) -> list[Scene]:
    return [entry.scene for entry in entries if entry.scene.restorable]


def _checked(slot: SlotState, draft: Draft, has_changed: bool) -> bool:
    for problem in draft.problems:
        message = f"its value is saved, but not all that goes with it: {problem}."
        raise slot_error(slot.name, message) from problem
    return has_changed
