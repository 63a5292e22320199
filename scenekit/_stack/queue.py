"""Which operation runs next, and what a newer one does to those before it."""

from __future__ import annotations

import asyncio
import contextvars
import itertools
from typing import TYPE_CHECKING, Literal, TypeAlias

from scenekit._activity import blocking, current
from scenekit._errors import SceneError
from scenekit._stack.change import perform
from scenekit._stack.operation import NAVIGATIONS, REMOVALS, Default, SceneOperation
from scenekit._stack.scene import visit_of
from scenekit._stack.visit import Status, Visit

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack

OnConflict: TypeAlias = Literal["cancel", "queue", "ignore"]


class Queue:
    """Operations run in turn, in a task that exists only while there are any."""

    def __init__(self, stack: SceneStack) -> None:
        self.stack, self.stage = stack, stack.stage
        self.pending: list[SceneOperation] = []  # The running one is first.
        self.running: SceneOperation | None = None
        self.shutdown: SceneOperation | None = None
        self.put_off = False  # Going back left scenes for the next operation to remove.
        self._task: asyncio.Task[None] | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._serials = itertools.count()

    @property
    def busy(self) -> bool:
        return any(op.kind != "discard" for op in self.pending)

    @property
    def will_be_suspended(self) -> bool:
        switches = [op.kind for op in self.pending if op.kind in ("suspend", "resume")]
        return switches[-1] == "suspend" if switches else self.stage.suspended

    def check_thread(self, call: object) -> asyncio.AbstractEventLoop:
        loop = asyncio._get_running_loop()
        if loop is None or (loop is not self._loop and self._loop and self._loop.is_running()):
            raise SceneError(
                f"{call} was called outside the thread that runs the game's asyncio loop. "
                "Call it from async code, or pass it to loop.call_soon_threadsafe()."
            )
        self._loop = loop
        return loop

    def submit(self, op: SceneOperation, on_conflict: OnConflict) -> SceneOperation:
        """Accept `op`, or raise and change nothing."""
        self.check_thread(op)
        caller = current.get()
        if self.shutdown or (caller and caller.muted) or (on_conflict == "ignore" and self.busy):
            op._finish(False)
            return op
        op._serial = next(self._serials)
        if op._scene is not None and (arriving := visit_of(op._scene)).stack is None:
            arriving.expected, arriving.answer = True, None
        if caller and caller.blocks is self.stack:
            visit = caller.visit
            if visit and caller.what in ("load", "enter"):
                visit.redirects += (op,)
                return op
        else:
            op._asker = caller
            if not self.pending:
                self.validate(op, len(self.stage.visits))
            elif on_conflict == "cancel":
                self._supersede(op)
        self.append(op)
        return op

    def validate(self, op: SceneOperation, count: int) -> int:
        """How many scenes `op` keeps, if the stack has only its bottom `count`."""
        visits = self.stage.visits
        if op._scene is not None:
            visit = visit_of(op._scene)
            elsewhere = visit.stack is not None and visit.stack is not self.stack
            if elsewhere or (visit.committed and visit not in visits[count:]):
                raise SceneError(
                    f"{op}: that {visit.name} is already on {'another' if elsewhere else 'the'} "
                    "stack. Make a new one, or return to it with pop_to()."
                )
        return op._keep(visits, count)

    def _supersede(self, newer: SceneOperation) -> None:
        count = len(self.stage.visits)
        hurry: list[SceneOperation] = []
        cancel: list[SceneOperation] = []
        for op in self.pending:
            if op.kind not in NAVIGATIONS or op._cancelled:
                continue
            if op.committed:
                hurry.append(op)
            elif op.kind in REMOVALS and not cancel and (keep := self._try(op, count)) is not None:
                count = keep
                hurry.append(op)
            else:
                cancel.append(op)
        # A pop that cancels a push has gone back already. It only waits for that to finish.
        if newer.kind == "pop" and cancel and cancel[-1].kind in ("push", "start"):
            newer._cancelled = True
        else:
            self.validate(newer, count)
        for op in hurry:
            op._hurried = True
        for op in cancel:
            self._cancel(op)
        self.stage.runner.poll()

    def _try(self, op: SceneOperation, count: int) -> int | None:
        try:
            return self.validate(op, count)
        except SceneError:
            return None

    def append(self, op: SceneOperation) -> None:
        self.pending.append(op)
        if self._task is None:
            # The caller's activity must not become that of the stack's own task.
            context = contextvars.copy_context()
            context.run(current.set, None)
            # Not `create_task`: an eager task factory would run hooks inside the call.
            self._task = asyncio.Task(self._work(), name="scenekit", context=context)
        self.refresh()

    def pop_dismissed(self) -> None:
        """Pop the top scene if it has asked to go, and nothing is in flight."""
        visits = self.stage.visits
        if visits and (top := visits[-1]).answer and not self.pending and not self.shutdown:
            if top.dismissal:  # It failed. Trying again is up to the scene.
                top.answer = top.dismissal = None
            else:
                top.dismissal = SceneOperation(self.stack, "pop", transition=Default.TRANSITION)
                self.append(top.dismissal)

    def cancel(self, op: SceneOperation) -> None:
        self._cancel(op)
        self.refresh()

    def _cancel(self, op: SceneOperation) -> None:
        op._cancelled = op._hurried = True
        if op is self.running:
            self.stage.runner.poll()
        elif op not in self.pending:
            op._finish(False)
        elif op._scene is None or not visit_of(op._scene).ties:
            self.pending.remove(op)
            op._finish(False)
        # Otherwise it keeps its turn, to release what the scene's constructor registered.

    def begin_shutdown(self, timeout: float) -> SceneOperation:
        if self.shutdown is None:
            self.check_thread("shutdown()")
            self.shutdown = SceneOperation(self.stack, "shutdown")
            self.shutdown._asker = None if blocking(self.stack) else current.get()
            for op in self.pending[:]:
                self._cancel(op)
            self.stage.runner.limit(timeout)
            self.append(self.shutdown)
        return self.shutdown

    def committed(self, new: Visit | None) -> None:
        """The navigations that the new scene's `load` and `enter` asked for may now run."""
        self.put_off = False
        if new and new.redirects:
            self.pending += [op for op in new.redirects if not op.done]
            self.pending[1:] = sorted(self.pending[1:], key=lambda op: op._serial)
            new.redirects = ()

    def refresh(self) -> None:
        """Nothing runs while a navigation is on its way, and input waits for the very end."""
        running = has_input = self.shutdown is None
        for op in self.pending:
            if op.kind in NAVIGATIONS:
                running, has_input = running and op.committed, has_input and self._is_passive(op)
        self.stage.set_readiness(running=running, has_input=has_input)

    def _is_passive(self, op: SceneOperation) -> bool:
        """Whether it only adds or removes a HUD, which must not release the player's keys."""
        if op.kind == "pop":
            scene = op.from_scene if op.committed else self.stack.top
        else:
            scene = op._scene if op.kind == "push" else None
        return scene is not None and not (scene.pauses_below or scene.takes_input)

    async def go_back(self, op: SceneOperation, *, before: bool = False) -> None:
        """Restore the last commit after `op`, or `before` it, sparing what is about to go."""
        visits = self.stage.visits

        def keep() -> int:
            for later in self.pending[0 if before else 1 :]:
                if not later._cancelled:
                    kept = self._try(later, len(visits))
                    return len(visits) if kept is None else kept
            return len(visits)

        await self.stage.go_back(op._fail, keep)
        self.put_off = any(
            visit.status is Status.EXITED
            or (visit.status is Status.SUSPENDED and not self.stage.suspended)
            for visit in self.stage.in_play(len(visits))
        )

    async def _work(self) -> None:
        pending = self.pending
        try:
            for turn in itertools.count(1):
                if not turn % 64:
                    await asyncio.sleep(0)  # Scenes that redirect in a circle must not stop frames.
                if not pending and not self.put_off:
                    return
                if not pending:  # The operation that going back was put off for was cancelled.
                    pending.append(SceneOperation(self.stack, "pop"))
                    pending[0]._cancelled = True
                op = self.running = pending[0]
                await perform(self.stack, op)
                self.running = None
                del pending[0]
                self.stack.host.ended(op)
                op._finish(op.committed)
                self.pop_dismissed()
        finally:
            self._task = self.running = None
            while pending:  # Only if the event loop is closing.
                pending.pop()._finish(False)
            self.refresh()
