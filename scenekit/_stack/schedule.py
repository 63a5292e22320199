"""Which operation runs next, and what a newer one does to those before it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from scenekit._base.errors import SceneError
from scenekit._stack.activity import Activity, Role, blocking
from scenekit._stack.entry import Entry, State, entry_of, last_entry
from scenekit._stack.operation import Operation, Phase
from scenekit._stack.request import NAVIGATIONS, REMOVALS, SHOWN, Default, Plan, Request, plan
from scenekit._stack.roster import Roster
from scenekit._stack.runner import Runner
from scenekit._stack.scene import Scene, is_hud
from scenekit._stack.scope import Readiness

OnConflict: TypeAlias = Literal["cancel", "queue", "ignore"]


class Schedule:
    def __init__(self, roster: Roster, runner: Runner) -> None:
        self._roster, self._runner = roster, runner
        self.queue: list[Operation] = []  # The running one is first.
        self.running: Operation | None = None
        self.shutdown: Operation | None = None
        self.prompt: Entry | None = None  # The dialog of a close request.
        self._after_prompt: list[Operation] = []
        self.limit = Readiness.HAS_INPUT  # On a layer, that of its owner.

    @property
    def is_closed(self) -> bool:
        """Whether it takes no more requests."""
        runner = self._runner
        return runner.is_ending or runner.root.is_ending or self._roster.limit is State.EXITED

    def is_covering(self, caller: Activity | None) -> bool:
        """Whether the running operation is a cover that waits for `caller`."""
        op = self.running
        return bool(op and op.cover and op.is_undecided and caller in op.cover.holders)

    def plan(self, request: Request, count: int | None = None) -> Plan:
        """The plan for the stack's bottom `count` scenes. Raises `SceneError` on misuse."""
        stack = self._roster.committed
        count = len(stack) if count is None else count
        for scene in request.scenes:
            self.check_free(request, scene, count)
        return plan(request, stack, count)

    def check_free(self, request: Request, scene: Scene, count: int) -> None:
        """Raise if `scene` is on another stack, or among the bottom `count` of this one."""
        if (entry := last_entry(scene)) is None or not entry.is_in_use:
            return
        elsewhere = entry.runner is not self._runner
        if elsewhere or (entry.depth is not None and entry.depth < count):
            raise SceneError(
                f"{request}: that {entry.name} is already on {'another' if elsewhere else 'the'} "
                "stack. Make a new one, or return to it with pop_to()."
            )

    def _try_plan(self, request: Request, count: int | None = None) -> Plan | None:
        try:
            return self.plan(request, count)
        except SceneError:
            return None

    def next_plan(self) -> Plan | None:
        """The plan of the first operation that may still commit."""
        upcoming = next((op for op in self.queue if op.is_undecided), None)
        return self._try_plan(upcoming.request) if upcoming else None

    def is_wanted(self, scene: Scene) -> bool:
        """Whether a navigation that is still to run adds `scene`."""
        return any(scene is other for op in self.queue[1:] for other in op.request.scenes)

    # Accepting.

    def add(self, operation: Operation, on_conflict: OnConflict, caller: Activity | None) -> None:
        """Give `operation` its first phase, or raise and change nothing."""
        if operation.request.kind in NAVIGATIONS and self.is_covering(caller):
            on_conflict = "cancel"  # Its turn would never come.
        if caller and (caller.runner is None or caller.runner.root is not self._runner.root):
            caller = None
        source = self._scene_behind(caller)
        is_busy = on_conflict == "ignore" and any(op.request.kind != "tidy" for op in self.queue)
        if is_busy or self.is_closed or (caller and self._is_muted(caller)):
            operation.phase = Phase.REFUSED
            operation.finish(False)
            return
        if caller and not caller.blocking:
            operation.asker = caller
        if source and operation.request.kind in SHOWN:
            operation.source, operation.is_redirect = source, source.is_arriving
            if source.is_arriving:
                operation.phase, source.held = Phase.HELD, (*source.held, operation)
                return
        if self._waits_for_prompt(operation):
            return
        if not self.queue:
            self.plan(operation.request)
        elif on_conflict == "cancel" and not self._must_queue(operation, caller):
            self._supersede(operation)
        self.queue.append(operation)

    def _scene_behind(self, caller: Activity | None) -> Entry | None:
        """The scene of this stack whose code, or whose layer's code, is calling."""
        if caller and isinstance(owner := caller.owner, Entry) and owner.is_in_use:
            for entry in owner.lineage():
                if entry.runner is self._runner:
                    return entry
        return None

    def _is_muted(self, caller: Activity) -> bool:
        if caller.role is Role.MADE_UP_RELEASE:
            return True
        if caller.role is Role.TASK or not isinstance(owner := caller.owner, Entry):
            return False
        # A scene that is on its way out may still show a toast, but not take its owner away.
        return owner.is_in_use and any(
            entry.machine
            and entry.machine.is_muted(entry)
            and self._runner.depends_on(entry.runner)
            for entry in owner.lineage()
        )

    def _must_queue(self, operation: Operation, caller: Activity | None) -> bool:
        if operation.request.adds_only_huds:
            return True
        coming = (scene for op in self.queue if op.is_undecided for scene in op.request.scenes)
        if operation.request.kind in ("push", "cover") and any(
            entry_of(scene).is_promised for scene in coming
        ):
            return True
        if caller is None:
            return False
        if caller.role is Role.TASK and operation.source and self.running:
            asker = operation.source.scene
            if self.running.committed and any(asker is s for s in self.running.request.scenes):
                return True  # Its scene is still being revealed.
        return blocking(self._runner) is not None or caller.role is Role.CLOSE_REQUEST

    def _supersede(self, newer: Operation) -> None:
        count = len(self._roster.committed)
        hurry: list[Operation] = []
        cancel: list[Operation] = []
        covers: list[Operation] = []
        for op in self.queue:
            kind = op.request.kind
            if kind not in SHOWN or op.phase is Phase.CANCELLED:
                continue
            if op.is_redirect and op.request.adds_only_huds and newer.request.kind == "push":
                continue  # The scene stays, and would never ask for its HUD again.
            if op.committed:
                hurry.append(op)
            elif op.cover:
                covers.append(op)
            elif kind in REMOVALS and not cancel and (removal := self._try_plan(op.request, count)):
                count = removal.keep
                hurry.append(op)
            else:
                cancel.append(op)
        # A pop that cancels a push has gone back already. It only waits for that to finish.
        if newer.request.kind == "pop" and cancel and cancel[-1].request.kind in ("push", "start"):
            newer.phase = Phase.CANCELLED
        else:
            has_effect = self.plan(newer.request, count).transition is not None
            may_have = newer.request.transition is Default.TRANSITION
            if self.running in covers and may_have and not has_effect:
                # With no effect of its own, it would show the old scene while it loads.
                newer.request = newer.request._replace(transition=covers[0].request.transition)
        for op in hurry:
            op.hurry.set()
        for op in cancel + covers:
            self.cancel(op)

    def _waits_for_prompt(self, operation: Operation) -> bool:
        """Hold what the game asks from beneath the dialog, or a `replace` would take that off."""
        prompt, source = self.prompt, operation.source
        if prompt is None or source is None or source is prompt or source.depth is None:
            return False
        if prompt.depth is not None and source.depth > prompt.depth:
            return False
        operation.phase = Phase.HELD
        self._after_prompt.append(operation)
        return True

    def end_prompt(self) -> None:
        held, self._after_prompt, self.prompt = self._after_prompt, [], None
        self._let_in(held)

    def let_in_top_scenes(self) -> None:
        for entry in self._roster.top_scenes():
            if entry.held:
                held, entry.held = entry.held, ()
                self._let_in(held)

    def _let_in(self, held: Sequence[Operation]) -> None:
        for operation in held:
            if self.is_closed or (operation.source and not operation.source.is_in_use):
                operation.cancel()
            elif operation.phase is Phase.HELD and not self._waits_for_prompt(operation):
                operation.phase = Phase.QUEUED
                self.queue.append(operation)
        start = self.running is not None
        self.queue[start:] = sorted(self.queue[start:], key=lambda operation: operation.serial)

    def cancel(self, operation: Operation) -> None:
        phase = operation.phase
        if operation.is_undecided:
            operation.phase = Phase.CANCELLED
        operation.hurry.set()
        # A queued one keeps its turn if that is needed to release what a constructor registered.
        if phase is Phase.QUEUED and not any(
            entry_of(s).holdings for s in operation.request.scenes
        ):
            self.queue.remove(operation)
            operation.finish(False)
        elif phase is Phase.HELD:
            operation.finish(False)

    # What the scenes may do meanwhile.

    def refresh(self) -> None:
        """Nothing runs while a navigation is on its way, and input waits for the very end."""
        most, running = Readiness.STOPPED if self.shutdown else self.limit, self.running
        plays_on = running is not None and running.plays_on and running.is_undecided
        for op in self.queue:
            if op.request.kind in SHOWN and not self._moves_only_huds(op):
                if not plays_on and op.phase not in (Phase.REVEALING, Phase.FINISHING):
                    most = Readiness.STOPPED
                    break
                most = min(most, Readiness.RUNNING)
        is_leaving = running and running.phase is not Phase.REVEALING and not plays_on
        leaving = running.plan if running and is_leaving else None
        self._roster.set_readiness(most, stopped=leaving.remove if leaving else ())
        for mount in self._roster.mounts:
            is_stopped = self.shutdown or self._roster.suspended
            mount.follow(Readiness.STOPPED if is_stopped else Readiness.HAS_INPUT)

    def play_on(self, plays_on: bool) -> None:
        """Let the scenes run, without input, before the running operation has committed."""
        if self.running and plays_on != self.running.plays_on:
            self.running.plays_on = plays_on
            self.refresh()

    def _moves_only_huds(self, operation: Operation) -> bool:
        if not all(map(is_hud, operation.request.scenes)):
            return False
        top = self._roster.committed[-1:]
        if not (operation.plan or operation.request.scenes or (top and is_hud(top[0].scene))):
            return False  # Known without a plan, since a removal takes the top scene.
        change = operation.plan or self._try_plan(operation.request)
        if change is None or not (change.add or change.remove):
            return False
        return all(is_hud(entry.scene) for entry in change.remove)
