"""The steps of one operation, in order."""

from __future__ import annotations

import functools
from collections.abc import Awaitable, Callable
from typing import Literal

import attrs

from scenekit._base.errors import SceneError, add_note
from scenekit._base.pending import Outcome
from scenekit._base.registration import Registry
from scenekit._stack.activity import Activity
from scenekit._stack.entry import ENTERED, State, entry_of
from scenekit._stack.mount import Steps, family, lead, note_saved, steps_of
from scenekit._stack.operation import Cover, Operation, Phase, SceneOperation
from scenekit._stack.ports import Owner, Saves, Transitions
from scenekit._stack.request import NAVIGATIONS, Kind, Plan
from scenekit._stack.roster import Roster
from scenekit._stack.runner import Runner
from scenekit._stack.scene import Scene
from scenekit._stack.schedule import Schedule
from scenekit._stack.show import Show


@attrs.frozen
class StackEvent:
    """A commit, or the start or end of a transition."""

    type: Literal["commit", "transition_start", "transition_end"]
    kind: Kind
    from_scene: Scene | None
    to_scene: Scene | None
    removed: tuple[Scene, ...]


class _GoBack(Exception):
    """The operation failed, or was cancelled, before its commit."""


class Change:
    _show: Show | None = None
    _saved_at: Steps | None = None  # Those of the leaving scenes at their latest save.

    def __init__(
        self,
        roster: Roster,
        schedule: Schedule,
        runner: Runner,
        owner: Owner,
        saves: Saves,
        transitions: Transitions,
        observers: Registry[Callable[[StackEvent], object]],
        operation: Operation,
    ) -> None:
        self._roster, self._schedule, self._runner = roster, schedule, runner
        self._owner, self._saves, self._transitions = owner, saves, transitions
        self._observers, self._op, self._fail = observers, operation, operation.fail

    async def run(self) -> None:
        """A step that raises is the library's own fault. It skips nothing that has to happen."""
        op = self._op
        if op.request.kind == "shutdown":
            await self._insist(self._begin, self._save, self._leave_layers, self._commit)
            await self._attempt(self._stop_leaving)
            await self._insist(self._reconcile)
            if self._runner.parent and self._roster.limit is not State.EXITED:
                await self._attempt(self._swapped)  # It has been closed, and its owner stays.
            await self._insist(self._release, self._close)
            return
        if op.request.kind == "leave":
            await self._insist(self._begin)
            await self._attempt(self._stop_with_owner)
            await self._insist(self._exit_with_owner, self._reconcile, self._release)
            return
        if op.phase is Phase.QUEUED:
            await self._attempt(self._prepare)
        if op.phase in (Phase.QUEUED, Phase.PREPARING):
            op.phase = Phase.CANCELLED
        if op.committed and self._show and self._show.is_live:
            await self._attempt(functools.partial(self._reveal_live, self._show))
        if op.committed and self._plan.remove:
            await self._attempt(self._stop_leaving)
        await self._insist(self._reconcile)
        if op.committed:
            await self._attempt(self._swapped)
        if op.phase is Phase.COMMITTED and self._show:
            await self._attempt(self._show.reveal)
        # While the screen is still covered. The next operation follows with no frame between.
        await self._insist(self._release)
        if self._show:
            await self._insist(self._show.stop_loading, self._show.leave_screen)
            await self._attempt(functools.partial(self._announce, "transition_end"))

    async def _attempt(self, step: Callable[[], Awaitable[object]]) -> bool:
        try:
            await step()
        except _GoBack:
            return False
        except GeneratorExit:
            raise
        except BaseException as error:
            add_note(error, f"Raised while the stack was running {self._op}.")
            self._fail(error)
            return False
        return True

    async def _insist(self, *steps: Callable[[], Awaitable[object]]) -> None:
        """For steps that carry on from where they stopped."""
        for step in steps:
            if not await self._attempt(step):
                await self._attempt(step)

    # Before the commit.

    async def _prepare(self) -> None:
        op, roster = self._op, self._roster
        await self._begin()
        is_seen = (self._plan.transition is not None or op.cover) and self._is_seen()
        if is_seen and self._plan.transition is not None and not op.hurry.is_set:
            await self._start_transition()
        if not roster.is_reconciled:  # Going back was put off, for the scenes that this removes.
            await roster.reconcile(self._fail, self._kept_by_next)
            await self._release()
            self._make_plan()  # A scene that could not re-enter is gone.
        if self._show and not op.hurry.is_set:
            self._go_on(await self._show.cover())
        if op.cover and is_seen:
            await self._run_blocks(op.cover)
        await self._save_leaving()
        if self._plan.remove and self._runner.parent is None:
            self._saves.around_leaving(have_left=False)
        if self._plan.add:
            await self._bring_in()
        self._go_on()
        await self._commit()

    def _is_seen(self) -> bool:
        """Whether an effect would have anyone to watch it."""
        op, owner = self._op, self._runner.scene
        if op.cover and op.source and op.source.state is State.SUSPENDED:
            return False  # It would hide the menu above that scene.
        owners = owner.lineage() if owner else ()
        return not self._roster.suspended and all(each.state is State.AWAKE for each in owners)

    async def _begin(self) -> None:
        self._op.phase = Phase.PREPARING
        self._make_plan()
        self._owner.began(self._op)

    def _make_plan(self) -> None:
        try:
            self._plan: Plan = self._schedule.plan(self._op.request)
        except SceneError as misuse:
            self._fail(misuse)
            raise _GoBack from None
        self._op.plan = self._plan

    def _go_on(self, went_well: bool = True) -> None:
        if not went_well or self._op.phase is Phase.CANCELLED:
            raise _GoBack

    async def _save_leaving(self) -> None:
        self._go_on()
        if self._plan.remove:
            self._schedule.refresh()  # A HUD has been running until now.
            self._go_on(await self._save())

    async def _save(self) -> bool:
        remove = self._plan.remove
        self._saved_at = steps_of(remove)
        for entry in remove:
            if entry.mounts:
                note_saved(entry.mounts)
        if self._op.request.kind == "shutdown" and self._runner.parent is None:
            note_saved(self._roster.mounts)
            await self._owner.before_shutdown(self._op)
            return True
        entered = [entry for entry in family(remove[::-1]) if entry.state in ENTERED]
        return await self._saves.before_leaving(entered, self._fail)

    async def _stop_leaving(self) -> None:
        """End the leaving scenes' tasks, and save what they have done since the last save."""
        if any(entry.tasks for entry in self._plan.remove):
            for entry in self._plan.remove:
                await entry.end_tasks(self._fail)
        if self._plan.remove and self._saved_at != steps_of(self._plan.remove):
            await self._save()

    async def _stop_with_owner(self) -> None:
        self._saved_at, self._roster.saved_at = self._roster.saved_at, None
        if self._saved_at is not None:  # An owner that never arrived is not saved either.
            await self._stop_leaving()

    async def _exit_with_owner(self) -> None:
        for entry in self._plan.remove:
            if entry.state is not State.EXITED:
                await self._roster.exit(entry, self._fail)
        self._op.phase = Phase.COMMITTED

    async def _leave_layers(self) -> None:
        await lead(self._roster.mounts, State.EXITED, self._fail)

    async def _bring_in(self) -> None:
        roster, plan, fail, hurry = self._roster, self._plan, self._fail, self._op.hurry
        is_live = self._show is not None and self._show.is_live
        waits = self._runner.waits
        for scene in plan.add:
            self._schedule.check_free(self._op.request, scene, len(roster.committed))
            roster.arriving.append(entry := entry_of(scene))
            self._go_on(await roster.load(entry, fail, hurry))
        if not is_live:
            if self._runner.waits != waits:
                await self._save_leaving()  # The leaving scenes' tasks went on meanwhile.
            await self._stop_leaving()
            for entry in roster.arriving:  # While there is still a scene on the screen.
                self._go_on(await roster.freshen(entry, fail, hurry))
            for entry in plan.remove:
                await roster.exit(entry, fail)
                self._go_on()
        for count, entry in enumerate(roster.arriving, 1):
            for covered in roster.covered(plan.keep, roster.arriving[:count]):
                if not is_live or covered in roster.arriving:
                    self._go_on(await roster.suspend(covered, fail))
            self._go_on(await roster.freshen(entry, fail, hurry))
            self._go_on(await roster.enter(entry, fail, hurry))

    # The commit, and after it.

    async def _commit(self) -> None:
        op, roster = self._op, self._roster
        kind = op.request.kind
        added = roster.commit(self._plan.keep, self._plan.remove)
        op.phase = Phase.COMMITTED
        if kind in ("suspend", "resume"):
            roster.is_told_to_suspend = kind == "suspend"
            self._schedule.refresh()
            await lead(
                roster.mounts, State.SUSPENDED if roster.suspended else State.AWAKE, self._fail
            )
        for entry in added:
            entry.is_arriving = False
        if any(entry.held for entry in added):
            self._schedule.let_in_top_scenes()
        if op.on_commit:
            op.on_commit()
        if kind in NAVIGATIONS and self._observers:
            await self._announce("commit")

    async def _reconcile(self) -> None:
        op, roster = self._op, self._roster
        if op.request.kind in ("shutdown", "leave"):
            unneeded = roster.preloading[:]
        elif op.request.kind == "tidy":
            unneeded = [entry for entry in roster.preloading if not entry.preloaders]
        elif not op.committed:
            unneeded = [e for e in map(entry_of, op.request.scenes) if e not in roster.preloading]
        else:
            unneeded = []
        for entry in unneeded:
            roster.discard(entry)
        await roster.reconcile(self._fail, None if op.committed else self._kept_by_next)

    def _kept_by_next(self) -> int:
        plan = self._schedule.next_plan()
        return plan.keep if plan else len(self._roster.committed)

    async def _swapped(self) -> None:
        if self._plan.remove and self._runner.parent:
            self._saves.after_leaving_layer()
        elif self._plan.remove:
            self._saves.around_leaving(have_left=True)
        self._owner.swapped(self._op)

    async def _release(self) -> None:
        await self._roster.release(self._fail, self._schedule.is_wanted)

    async def _close(self) -> None:
        await self._owner.close(self._op)
        await self._runner.errors.conclude(self._op)

    async def _announce(
        self, event: Literal["commit", "transition_start", "transition_end"]
    ) -> None:
        op = SceneOperation(self._op)
        details = StackEvent(event, op.kind, op.from_scene, op.to_scene, op.removed)
        for observer in self._observers:
            activity = Activity("an observer", self._runner)
            await self._runner.run(activity, functools.partial(observer, details), self._fail)

    # The transition.

    async def _start_transition(self) -> None:
        if playback := self._transitions.play(self._op, self._runner):
            self._show = Show(playback, self._op, self._schedule)
            self._runner.instrument.transition_began(self._plan.transition, playback.scope)
            await self._announce("transition_start")

    async def _run_blocks(self, cover: Cover) -> None:
        self._go_on()
        self._schedule.play_on(True)  # A block may wait on its scene's clock.
        cover.hidden.finish(None)
        while cover.holders:
            cover.news = Outcome()
            await self._roster.reconcile(self._fail)
            self._schedule.refresh()
            if cover.is_stalled and not self._roster.suspended:
                return  # Or the block would wait for a player who has no input.
            activity = Activity("a covered block", self._runner)
            await self._runner.run(activity, lambda: cover.news, self._fail, self._op.hurry)
            self._go_on()

    async def _reveal_live(self, show: Show) -> None:
        roster = self._roster
        await roster.resume(roster.in_play(len(roster.committed)), self._fail)
        self._saved_at = None  # The leaving scenes play on.
        await show.reveal()
