"""The steps of an operation that play its transition."""

from __future__ import annotations

from scenekit._stack.activity import Activity, Role
from scenekit._stack.job import Job
from scenekit._stack.operation import Operation, Phase
from scenekit._stack.ports import Playback
from scenekit._stack.schedule import Schedule


class Show:
    _loading: Job[None] | None = None  # The transition's `while_loading`.

    def __init__(self, playback: Playback, operation: Operation, schedule: Schedule) -> None:
        self._playback, self._op, self._schedule = playback, operation, schedule
        self._runner, self._fail = operation.runner, operation.fail
        self.is_live = playback.live

    async def cover(self) -> bool:
        """Says whether nothing went wrong. A hurried pop goes on without its cover."""
        op, playback, runner = self._op, self._playback, self._runner
        errors = len(op.errors)
        self._schedule.play_on(playback.live_cover)
        try:
            is_up = await runner.run(self._activity("cover"), playback.cover, self._fail, op.hurry)
        finally:
            self._schedule.play_on(False)
        if is_up:
            self._loading = Job(self._activity("while_loading"), playback.while_loading, runner)
            self._loading.activity.blocking = True
        return len(op.errors) == errors

    async def stop_loading(self) -> None:
        if loading := self._loading:
            loading.stop()
            await self._runner.join(loading, self._fail)
            self._loading = None

    async def reveal(self) -> None:
        op = self._op
        op.phase = Phase.REVEALING
        try:
            self._schedule.refresh()
            await self.stop_loading()
            if not op.hurry.is_set:
                activity = self._activity("reveal")
                await self._runner.run(activity, self._playback.reveal, self._fail, op.hurry)
        finally:
            op.phase = Phase.FINISHING
        self._schedule.refresh()

    async def leave_screen(self) -> None:
        was_cut_short = not self._op.committed or self._op.hurry.is_set
        self._playback.leave_screen(self._schedule.next_plan() if was_cut_short else None)
        await self._playback.scope.release(self._fail)

    def _activity(self, phase: str) -> Activity:
        return Activity(f"a transition's {phase}", self._runner, role=Role.TRANSITION)
