"""The public face of the stack."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast, get_args

from scenekit._activity import refuse_endless_wait
from scenekit._errors import SceneError, check_seconds
from scenekit._registration import AppRegistration, Registry
from scenekit._stack.host import Host, StackEvent, require_transition
from scenekit._stack.operation import (
    NAVIGATIONS,
    Default,
    Navigation,
    SceneOperation,
    Target,
    TransitionOption,
)
from scenekit._stack.outcome import Unclaimed
from scenekit._stack.queue import OnConflict, Queue
from scenekit._stack.scene import Scene, check_scene, visit_of
from scenekit._stack.stage import Stage
from scenekit._stack.visit import Cleanup, Status

if TYPE_CHECKING:
    from scenekit._app.scene import AppScene

DEFAULT = Default.TRANSITION
_POLICIES = get_args(OnConflict)


class Navigator:
    """The calls that a stack and a coordinator have in common.

    Each navigation is accepted at the call and returns a `SceneOperation`. `transition` names an
    effect, or `None` for none. `on_conflict` says what happens if another is in flight: `"cancel"`
    it, `"queue"` behind it, or `"ignore"` this call.
    """

    _stack: SceneStack

    def push(
        self,
        scene: Scene,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` on top. The scene beneath is suspended."""
        return self._stack.navigate("push", scene, None, transition, on_conflict)

    def pop(
        self, *, transition: TransitionOption = DEFAULT, on_conflict: OnConflict | None = None
    ) -> SceneOperation:
        """Take the top scene off, and resume the one beneath."""
        return self._stack.navigate("pop", None, None, transition, on_conflict)

    def replace(
        self,
        scene: Scene,
        target: Target | None = None,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` in place of the top scene, or of `target` and everything above it."""
        return self._stack.navigate("replace", scene, target, transition, on_conflict)

    def pop_to(
        self,
        target: Target,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Take off everything above `target`: a scene, or the topmost scene of a class."""
        return self._stack.navigate("pop_to", None, target, transition, on_conflict)

    def reset(
        self,
        scene: Scene,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put `scene` in place of every scene."""
        return self._stack.navigate("reset", scene, None, transition, on_conflict)

    def clear(
        self, *, transition: TransitionOption = DEFAULT, on_conflict: OnConflict | None = None
    ) -> SceneOperation:
        """Take every scene off."""
        return self._stack.navigate("clear", None, None, transition, on_conflict)

    def suspend(self) -> SceneOperation:
        """Wait for the running operation, then suspend the running scenes until `resume`."""
        return self._stack.queue.submit(SceneOperation(self._stack, "suspend"), "queue")

    def resume(self) -> SceneOperation:
        """Undo `suspend`."""
        return self._stack.queue.submit(SceneOperation(self._stack, "resume"), "queue")

    async def ask(
        self, scene: Scene, default: Any = None, *, transition: TransitionOption = DEFAULT
    ) -> Any:
        """Push `scene` and return what it passes to `dismiss`, once the caller has resumed.

        Returns `default` if it leaves any other way, or never arrives. Cancelling the caller
        dismisses it.
        """
        stack = self._stack
        refuse_endless_wait(stack, "ask()", "Ask from an @action method or a start_task() task.")
        push = self.push(scene, transition=transition)
        try:
            await push
            if (visit := push._visit) is None:
                return default
            if visit.status is not Status.GONE:
                gone = asyncio.get_running_loop().create_future()
                visit.tie(
                    Cleanup(lambda: None if gone.done() else gone.set_result(None), lasting=True)
                )
                await stack.host.wait(gone)
        except BaseException:
            push.cancel()
            if push._visit:
                push._visit.dismiss(default)
            raise
        if visit.answer and visit.dismissal and visit.dismissal.committed:
            return visit.answer[0]
        return default

    def preload(self, scene: Scene) -> AppRegistration:
        """Run `scene.load()` in the background. A later navigation to it joins that load.

        Disposing the registration before then discards the load and what it acquired.
        """
        stack = self._stack
        check_scene(scene)
        stack.queue.check_thread("preload()")
        visit = visit_of(scene)
        if visit.stack is None and not stack.queue.shutdown:
            stack.stage.preload(visit)
        elif visit.stack and visit not in stack.stage.preloaded:
            raise SceneError(f"preload(): that {visit.name} is already in use. Make a new one.")

        def discard() -> None:
            if visit in stack.stage.preloaded and not stack.queue.shutdown:
                op = SceneOperation(stack, "discard")
                op._visit = visit
                stack.queue.append(op)

        return AppRegistration(discard)


class SceneStack(Navigator):
    """A stack of scenes, and the only code that runs their hooks. It needs no window.

    `on_error` gets each error that no awaiter takes; by default these are logged. After
    `shutdown`, a hook, task or save that waits for more than `shutdown_timeout` is cancelled.
    """

    def __init__(
        self,
        *,
        on_error: Callable[[BaseException], object] | None = None,
        on_conflict: OnConflict = "cancel",
        shutdown_timeout: float = 5.0,
    ) -> None:
        self._stack = self
        self._on_conflict = _check_policy(on_conflict)
        self._shutdown_timeout = check_seconds("shutdown_timeout", shutdown_timeout)
        # The parts below are for the rest of scenekit, and are not public.
        self.host = Host(on_error)
        self.stage = Stage(self)
        self.queue = Queue(self)
        self.unclaimed = Unclaimed(lambda error: self.host.report(error))
        self.observers: Registry[Callable[[StackEvent], object]] = Registry()

    @property
    def top(self) -> AppScene | None:
        """The top scene as of the last commit."""
        visits = self.stage.visits
        return cast("AppScene", visits[-1].scene) if visits else None

    @property
    def count(self) -> int:
        """The number of scenes as of the last commit."""
        return len(self.stage.visits)

    def scenes(self) -> list[AppScene]:
        """The scenes as of the last commit, bottom first."""
        return [cast("AppScene", visit.scene) for visit in self.stage.visits]

    @property
    def transitioning(self) -> bool:
        """Whether a navigation is in flight."""
        return any(op.kind in NAVIGATIONS for op in self.queue.pending)

    def add_observer(self, observer: Callable[[StackEvent], object]) -> AppRegistration:
        """Call `observer`, plain or async, at each commit and each transition's start and end."""
        return self.observers.add(observer)

    def start(
        self,
        scene: Scene,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put the first scene on an empty stack."""
        return self.navigate("start", scene, None, transition, on_conflict)

    def shutdown(self) -> SceneOperation:
        """Cancel everything and exit every scene, top first. Nothing can supersede it."""
        return self.queue.begin_shutdown(self._shutdown_timeout)

    def navigate(
        self,
        kind: Navigation,
        scene: Scene | None,
        target: Target | None,
        transition: TransitionOption,
        on_conflict: OnConflict | None,
    ) -> SceneOperation:
        if kind not in ("pop", "pop_to", "clear"):
            self.host.check(check_scene(scene))
        if (target is not None or kind == "pop_to") and not isinstance(target, Scene | type):
            raise TypeError(f"{kind}() needs a scene or a scene class as target, not {target!r}.")
        if transition is not DEFAULT and transition is not None:
            require_transition(transition)
        policy = self._on_conflict if on_conflict is None else _check_policy(on_conflict)
        return self.queue.submit(SceneOperation(self, kind, scene, target, transition), policy)


def _check_policy(on_conflict: OnConflict) -> OnConflict:
    if on_conflict not in _POLICIES:
        raise ValueError(f"on_conflict must be one of {_POLICIES}, not {on_conflict!r}.")
    return on_conflict
