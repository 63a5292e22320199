"""The stack as its owner sees it: calls go in, and one task at a time carries them out."""

from __future__ import annotations

import asyncio
import functools
import itertools
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from scenekit._base.errors import SceneError
from scenekit._base.pending import let_errors_surface
from scenekit._base.registration import AppRegistration, Registry
from scenekit._base.tasks import Worker
from scenekit._stack.activity import blocking, context_for, current
from scenekit._stack.change import Change, StackEvent
from scenekit._stack.entry import Entry, State, entry_of
from scenekit._stack.job import Job
from scenekit._stack.mount import Mount, steps_of
from scenekit._stack.operation import Operation, Phase
from scenekit._stack.ports import Errors, Host, Instrument, Owner, Saves, Transitions
from scenekit._stack.request import SHOWN, Default, Request
from scenekit._stack.roster import Roster
from scenekit._stack.runner import Fail, Runner
from scenekit._stack.scene import Scene
from scenekit._stack.schedule import OnConflict, Schedule
from scenekit._stack.scope import Readiness


class Progress(NamedTuple):
    """What a stack is doing, for messages and tools."""

    operations: tuple[str, ...]  # The one in flight, then those that are queued.
    waiting_for: Job[Any] | None


class Machine:
    """`timeout` is how long code that was cancelled, or that holds up a shutdown, may take.

    A layer's machine is given its `parent`, and the `scene` of that which owns it, if one does.
    """

    runner: Runner

    def __init__(
        self,
        *,
        errors: Errors,
        host: Host,
        owner: Owner,
        saves: Saves,
        transitions: Transitions,
        instrument: Instrument,
        timeout: float,
        parent: Machine | None = None,
        scene: Entry | None = None,
    ) -> None:
        self.host, self._owner = host, owner
        self.loop: asyncio.AbstractEventLoop | None = parent.loop if parent else None
        self.runner = runner = Runner(
            errors,
            instrument,
            timeout,
            host.before_game_code,
            parent.runner if parent else None,
            scene,
        )
        self.observers: Registry[Callable[[StackEvent], object]] = Registry()
        self._roster = roster = Roster(runner, self._admitted)
        self._schedule = schedule = Schedule(roster, runner)
        self._change = functools.partial(
            Change, roster, schedule, runner, owner, saves, transitions, self.observers
        )
        self._worker: asyncio.Task[None] | None = None
        self._is_working = False  # The worker has had its first turn.
        self._popped_at_shutdown: Sequence[Entry] = ()

    # What it has, and what it is doing.

    @property
    def entries(self) -> Sequence[Entry]:
        """The last commit, bottom first."""
        return self._roster.committed

    @property
    def with_leaving(self) -> Sequence[Entry]:
        """The last commit, with the scenes that it took off beneath those that it added."""
        committed, plan = self._roster.committed, self.running and self.running.plan
        keep = plan.keep if plan else len(committed)
        return committed[:keep] + self._roster.leaving + committed[keep:]

    @property
    def in_use(self) -> Sequence[Entry]:
        return [*self.with_leaving, *self._roster.arriving, *self._roster.preloading]

    @property
    def being_popped(self) -> Sequence[Entry]:
        """The scenes that the next operation only takes off, or would have but for the shutdown."""
        if self.shutdown:
            return self._popped_at_shutdown
        plan = self._schedule.next_plan()
        return plan.remove if plan and not plan.add else ()

    @property
    def awake(self) -> Sequence[Entry]:
        return self._roster.awake[:]

    @property
    def mounts(self) -> Sequence[Mount]:
        return self._roster.mounts

    @property
    def queue(self) -> Sequence[Operation]:
        return self._schedule.queue

    @property
    def is_closed(self) -> bool:
        return self._schedule.is_closed

    @property
    def running(self) -> Operation | None:
        return self._schedule.running

    @property
    def is_idle(self) -> bool:
        return not self._schedule.queue

    @property
    def is_navigating(self) -> bool:
        return any(op.request.kind in SHOWN for op in self._schedule.queue)

    @property
    def is_suspended(self) -> bool:
        return self._roster.suspended

    @property
    def will_be_suspended(self) -> bool:
        kinds = (op.request.kind for op in reversed(self._schedule.queue))
        last = next((kind for kind in kinds if kind in ("suspend", "resume")), None)
        return self.is_suspended if last is None else last == "suspend"

    @property
    def shutdown(self) -> Operation | None:
        """The shutdown, from when it is asked for."""
        return self._schedule.shutdown

    def progress(self) -> Progress:
        waiting = self.runner.waiting_for if self._schedule.running else ()
        return Progress(tuple(map(str, self._schedule.queue)), waiting[-1] if waiting else None)

    # Calls.

    def check_thread(self, call: object) -> None:
        loop = asyncio._get_running_loop()
        if loop is None or (loop is not self.loop and self.loop and self.loop.is_running()):
            raise SceneError(
                f"{call} was called outside the thread that runs the game's asyncio loop. "
                "Call it from async code, or pass it to loop.call_soon_threadsafe()."
            )
        self.loop = loop

    def submit(self, request: Request, on_conflict: OnConflict) -> Operation:
        """Accept `request`, or raise and change nothing."""
        self.check_thread(request)
        operation = Operation(request, self)
        self._schedule.add(operation, on_conflict, current.get())
        if not operation.done:
            for entry in map(entry_of, request.scenes):
                if entry.state is State.NEW:
                    entry.dismissal = None  # `dismiss` counts from the navigation on.
            self._accepted(operation)
        return operation

    def shut_down(self) -> Operation:
        if (shutdown := self._schedule.shutdown) is None:
            self.check_thread("shutdown()")
            self._popped_at_shutdown = self.being_popped
            shutdown = self._schedule.shutdown = Operation(Request("shutdown"), self)
            shutdown.asker = None if blocking(self.runner) else current.get()
            self.runner.is_ending = True
            self._schedule.queue.append(shutdown)
            self._cancel_all() if self.runner.parent else self._hurry(self._start_worker())
            self._accepted(shutdown)
        return shutdown

    def preload(self, scene: Scene) -> AppRegistration:
        self.check_thread("preload()")
        entry, roster = entry_of(scene), self._roster
        if not entry.is_in_use and not self.is_closed:
            roster.preload(entry)
        elif entry.is_in_use and entry not in roster.preloading:
            raise SceneError(f"preload(): that {entry.name} is already in use. Make a new one.")
        entry.preloaders += 1

        def discard() -> None:
            entry.preloaders -= 1
            if entry in roster.preloading and not self.is_closed:
                self._enqueue(Request("tidy"))

        return AppRegistration(discard)

    def hold_beneath(self, prompt: Entry) -> AppRegistration:
        """Hold the navigations of the scenes beneath `prompt`, until this is disposed."""

        def let_in() -> None:
            self._schedule.end_prompt()
            self._start_worker()
            self._schedule.refresh()

        self._schedule.prompt = prompt
        return AppRegistration(let_in)

    def pop_dismissed(self) -> None:
        """Pop a scene that has asked to go, if only HUDs are above it and nothing is in flight."""
        if not self.is_idle or self.is_closed:
            return
        for entry in self._roster.top_scenes():
            if (dismissal := entry.dismissal) is None:
                continue
            if dismissal.operation:  # It failed. Trying again is up to the scene.
                entry.dismissal = None
                continue
            transition = dismissal.transition
            if transition is Default.TRANSITION and entry.opened_with is not None:
                transition = entry.opened_with
            dismissal.operation = self._enqueue(Request("pop", (), entry.scene, transition))
            return

    def cancel(self, operation: Operation) -> None:
        self._schedule.cancel(operation)
        self._schedule.refresh()

    def wait_for(self, future: asyncio.Future[None]) -> Awaitable[None]:
        """How its operations are awaited."""
        waiting = self.runner.wait_for_stack(future)
        if self.runner.parent and blocking(self.runner.root):
            self.hasten()  # No frame comes between a hook and the layer that it fills.
        return waiting

    def waits_for_caller(self, operation: Operation) -> bool:
        """Whether `operation` is queued behind the `covered` block that is running now."""
        return operation.phase is Phase.QUEUED and self._schedule.is_covering(current.get())

    def mind_cover(self) -> None:
        """Called on each frame, since a clock that a block waits on may pause at any time."""
        if (running := self._schedule.running) and running.cover and running.cover.is_stalled:
            running.cover.news.finish(None)

    def is_muted(self, entry: Entry) -> bool:
        """Whether it only plays on through a live transition, and would ask on every frame."""
        running, roster = self._schedule.running, self._roster
        if running is None or entry not in roster.awake:
            return False
        if running.phase is Phase.REVEALING:
            return entry not in roster.in_play(len(roster.committed))
        return running.plays_on and running.is_undecided and not running.cover

    # Following an owner.

    def mount(self, machine: Machine) -> Mount:
        """Keep `machine` in step with the whole of this stack."""
        mount = Mount(machine, self._roster)
        machine.limit_state(State.SUSPENDED if self.is_suspended else State.AWAKE)
        self._schedule.refresh()
        return mount

    def limit_readiness(self, most: Readiness) -> None:
        if most is not self._schedule.limit:
            self._schedule.limit = most
            self._schedule.refresh()

    def limit_state(self, state: State) -> Operation | None:
        """Have the scenes awake, suspended or exited. Returns the operation that sees to it."""
        roster = self._roster
        if self.shutdown:
            return self.shutdown if state is State.EXITED else None
        if state is roster.limit:
            return None
        roster.limit = state
        if self.running and self.running.cover:
            self.running.cover.news.finish(None)  # Its block may be waiting for a scene to resume.
        if state is State.EXITED:
            self._cancel_all()
            return self._enqueue(Request("leave"))
        return self._enqueue(Request("tidy")) if self.entries or self.queue else None

    def note_saved(self) -> None:
        self._roster.saved_at = steps_of(self.entries[::-1])

    async def see_through(self, operation: Operation, fail: Fail) -> bool:
        """Wait for `operation` on behalf of the owner's stack, which takes its errors."""
        self.hasten()
        if not operation.done and self.runner.parent:
            self.runner.parent.waits += 1
        await operation.unwatched()
        errors, operation.errors = operation.errors[operation.claimed :], ()
        for error in errors:
            fail(error)
        return not errors

    # The worker.

    def hasten(self) -> None:
        """Begin the queued operations inside this call, and not at the loop's next turn."""
        if self._worker and not self._is_working:
            self._worker = None
            Worker(self._work(), context_for(None), self._hurry, eager=True)

    def _enqueue(self, request: Request) -> Operation:
        operation = Operation(request, self)
        self._schedule.queue.append(operation)
        self._accepted(operation)
        return operation

    def _start_worker(self) -> asyncio.Task[None]:
        if self._worker is None:  # Not `create_task`, whose factory may run hooks inside the call.
            self._worker = Worker(self._work(), context_for(None), self._hurry)
        return self._worker

    def _accepted(self, operation: Operation) -> None:
        self._start_worker()
        self.runner.instrument.accepted(operation)
        self._owner.queued(operation)
        self._schedule.refresh()

    def _hurry(self, worker: asyncio.Task[None]) -> None:
        self.runner.hurry(worker)
        self._cancel_all()

    def _cancel_all(self) -> None:
        for operation in self._schedule.queue[:]:
            operation.cancel()

    def _admitted(self, entry: Entry) -> None:
        entry.machine, entry.former_parts = self, None
        self.host.admitted(entry)

    def _let_in_uncovered(self) -> None:
        if self.is_idle:
            self._schedule.let_in_top_scenes()

    async def _work(self) -> None:
        if self._worker not in (None, asyncio.current_task()):
            return  # A hastened worker has taken this one's place.
        schedule, last = self._schedule, None
        self._worker, self._is_working = asyncio.current_task(), True
        try:
            for turn in itertools.count(1):
                if not turn % 64:
                    await asyncio.sleep(0)  # Scenes that redirect in a circle must not stop frames.
                if not schedule.queue:
                    # Going back may have been put off for an operation that was then cancelled.
                    if last == "tidy" or self._roster.is_reconciled:
                        return
                    self._enqueue(Request("tidy"))
                last = (await self._perform(schedule.queue[0])).request.kind
        except Exception as error:
            self.runner.errors.report(error)
        finally:
            self._worker, self._is_working = None, False
            if schedule.queue and not schedule.running:  # The report may have asked for a shutdown.
                self._start_worker()

    async def _perform(self, operation: Operation) -> Operation:
        schedule = self._schedule
        schedule.running = operation
        await self._change(operation).run()
        schedule.running = None
        del schedule.queue[0]
        ended = functools.partial(self._owner.ended, operation)
        for step in (ended, self.pop_dismissed, self._let_in_uncovered, schedule.refresh):
            try:
                step()
            except BaseException as error:
                operation.fail(error)
        operation.asker = operation.source = operation.on_commit = None
        is_unheard = operation is self.shutdown and not operation.is_awaited
        operation.finish(operation.committed)
        self.runner.instrument.finished(operation)
        if is_unheard and operation.errors:
            await let_errors_surface()  # The event loop may be waiting only for this task.
        return operation
