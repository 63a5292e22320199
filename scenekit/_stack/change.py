"""The order in which one operation does its steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from scenekit._activity import Activity
from scenekit._errors import SceneError
from scenekit._stack.host import Curtain, StackEvent, require_transition
from scenekit._stack.operation import Default, SceneOperation
from scenekit._stack.scene import visit_of
from scenekit._stack.visit import Status, Visit

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack


class _GoBack(Exception):
    """The operation failed, or was cancelled, before its commit."""


class Change:
    """One navigation in progress."""

    keep = 0
    leaving: list[Visit]
    new: Visit | None = None
    loaded = False  # Whether `new` has begun to load for this operation.
    curtain: Curtain | None = None

    def __init__(self, stack: SceneStack, operation: SceneOperation) -> None:
        self.stack, self.stage, self.op = stack, stack.stage, operation

    async def run(self) -> None:
        op, stage, fail = self.op, self.stage, self.op._fail
        try:
            await self._approach()
        except _GoBack:
            op._cancelled = True
            gone = self._unwanted()
            for visit in gone:
                await stage.exit(visit, fail)
            await self.stack.queue.go_back(op)
        else:
            gone = self.leaving
            await self._commit()
        if self.curtain:
            # Released while still covered, and the next operation follows with no frame between.
            await stage.release(gone, fail)
            for cleanup in self.curtain.close():
                fail(await self._run("a transition's clean-up", cleanup))
            await self._announce("transition_end")
        elif gone:
            await stage.release(gone, fail)

    def _unwanted(self) -> list[Visit]:
        """The scene that was not committed, unless something else still has a use for it."""
        scene = self.op._scene
        if scene is None:
            return []
        visit = visit_of(scene)
        wanted = visit.stack or any(op._scene is scene for op in self.stack.queue.pending[1:])
        return [visit] if self.loaded or not wanted else []

    async def _approach(self) -> None:
        """Everything before the commit."""
        op, stage = self.op, self.stage
        self._proceed()
        self._plan()
        _begin(self.stack, op)
        if op._transition is not None and not op._hurried and not stage.suspended:
            await self._open_curtain()
        if self.stack.queue.put_off:
            await self.stack.queue.go_back(op, before=True)
            self._plan()  # A scene that could not re-enter is gone.
        if self.curtain and not op._hurried:
            self._proceed(await self._run("a transition's cover", self.curtain.cover, cut=True))
        self._proceed()
        if self.leaving:
            await self._save(self._proceed)
        if (new := self.new) is None:
            return
        waits, self.loaded = stage.runner.waits, True
        self._proceed(await stage.load(new, self._is_hurried))
        if not (self.curtain and self.curtain.live):
            if self.leaving and stage.runner.waits != waits:
                await self._save(self._proceed)  # The leaving scenes' tasks went on meanwhile.
            for visit in self.leaving:
                await stage.exit(visit, op._fail)
                self._proceed()
            for visit in stage.covered_by(new, self.keep):
                self._proceed(await stage.suspend(visit))
        self._proceed(await stage.enter(new, self._is_hurried))

    def _plan(self) -> None:
        op, visits = self.op, self.stage.visits
        try:
            self.keep = self.stack.queue.validate(op, len(visits))
        except SceneError as error:
            self._proceed(error)
        self.leaving = visits[self.keep :][::-1]
        self.new = visit_of(op._scene) if op._scene is not None else None
        op.from_scene = visits[-1].scene if visits else None
        op.to_scene = (
            self.new.scene if self.new else visits[self.keep - 1].scene if self.keep else None
        )

    async def _open_curtain(self) -> None:
        op = self.op
        transition = op._transition
        if transition is Default.TRANSITION:
            transition = op.to_scene.default_transition if op.to_scene is not None else None
        if transition is not None and (self.new or self.leaving):
            try:
                require_transition(transition)
                self.curtain = self.stack.host.curtain(op, transition)
            except Exception as error:
                self._proceed(error)
            if self.curtain:
                await self._announce("transition_start")

    async def _commit(self) -> None:
        """The commit, and everything after it."""
        op, stage, fail = self.op, self.stage, self.op._fail
        del stage.visits[self.keep :]
        for visit in self.leaving:
            visit.committed = False
        if new := self.new:
            new.committed, op._visit = True, new
            stage.visits.append(new)
            stage.wake(new)
        op.committed, op.removed = True, tuple([visit.scene for visit in self.leaving])
        self.stack.queue.committed(new)
        if self.stack.observers and op.kind != "shutdown":
            await self._announce("commit")
        if self.curtain and self.curtain.live:
            for visit in reversed(stage.in_play(len(stage.visits))):
                if visit.status is Status.SUSPENDED:
                    fail(await stage.resume(visit))
            await self._reveal(self.curtain)
            await self._save(fail)  # The leaving scenes played on during the reveal.
            await self._settle()
        else:
            await self._settle()
            if self.curtain:
                await self._reveal(self.curtain)

    async def _settle(self) -> None:
        for visit in self.leaving:
            if visit.status is not Status.EXITED:
                await self.stage.exit(visit, self.op._fail)
        await self.stage.arrange(self.op._fail)

    async def _reveal(self, curtain: Curtain) -> None:
        self.stack.queue.refresh()
        if not self.op._hurried:
            self.op._fail(await self._run("a transition's reveal", curtain.reveal, cut=True))

    async def _save(self, check: Callable[[BaseException | None], None]) -> None:
        for save in self.stack.host.saves(self.leaving):
            check(await self._run("a save", save))

    async def _announce(
        self, event: Literal["commit", "transition_start", "transition_end"]
    ) -> None:
        op = self.op
        details = StackEvent(event, op.kind, op.from_scene, op.to_scene, op.removed)
        for observer in self.stack.observers:
            op._fail(await self._run("an observer", lambda: observer(details)))  # noqa: B023

    async def _run(
        self, what: str, work: Callable[[], object], *, cut: bool = False
    ) -> BaseException | None:
        stop = self._is_hurried if cut else None
        return await self.stage.runner.run(Activity(what, None, self.stack), work, stop)

    def _is_hurried(self) -> bool:
        return self.op._hurried

    def _proceed(self, error: BaseException | None = None) -> None:
        if error is not None or self.op._cancelled:
            self.op._fail(error)
            raise _GoBack


def _begin(stack: SceneStack, op: SceneOperation) -> None:
    op._began = True
    stack.host.began(op)


async def perform(stack: SceneStack, op: SceneOperation) -> None:
    match op.kind:
        case "suspend" | "resume":
            await _switch(stack, op)
        case "shutdown":
            await _shut_down(stack, op)
        case "discard":
            assert op._visit is not None
            await stack.stage.discard(op._visit, op._fail)
        case _:
            await Change(stack, op).run()


async def _switch(stack: SceneStack, op: SceneOperation) -> None:
    _begin(stack, op)
    stack.stage.suspended = op.kind == "suspend"
    op.committed = True
    await stack.queue.go_back(op)


async def _shut_down(stack: SceneStack, op: SceneOperation) -> None:
    """Save, then exit every scene, whatever fails on the way."""
    stage, change = stack.stage, Change(stack, op)
    _begin(stack, op)
    for save in stack.host.saves(None):
        op._fail(await change._run("a save", save))
    change._plan()
    await change._commit()
    await stage.release(change.leaving, op._fail)
    for visit in stage.preloaded[:]:
        await stage.discard(visit, op._fail)
    for cleanup in stack.host.closing():
        op._fail(await change._run("the app's clean-up", cleanup))
    await stack.unclaimed.flush()
