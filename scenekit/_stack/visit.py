"""One stay of a scene on a stack, and what it owns meanwhile."""

from __future__ import annotations

import asyncio
import contextvars
import enum
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from scenekit._activity import Activity, current
from scenekit._errors import NOT_ERRORS, SceneError
from scenekit._registration import AppRegistration

if TYPE_CHECKING:
    from scenekit._stack.operation import SceneOperation
    from scenekit._stack.scene import Scene
    from scenekit._stack.stack import SceneStack

T = TypeVar("T")


class Status(enum.Enum):
    NEW = "new"
    LOADING = "loading"
    ENTERING = "entering"
    AWAKE = "awake"
    SUSPENDED = "suspended"
    EXITED = "exited"
    GONE = "gone"


class Tie:
    """Something that is kept in step with a scene. Subclasses override what they need."""

    # Whether it outlives going back. None: unless `load` or `enter` made it.
    lasting: bool | None = None

    def follow(self, visit: Visit) -> None:
        """`visit.running` or `visit.has_input` may have changed."""

    def undo(self) -> None:
        """The registration was disposed, and the scene stays."""

    def release(self) -> object:
        """The scene has left. The result is awaited if it can be."""
        self.undo()
        return None


class Cleanup(Tie):
    def __init__(self, cleanup: Callable[[], object], *, lasting: bool | None = None) -> None:
        self._cleanup, self.lasting = cleanup, lasting

    def release(self) -> object:
        return self._cleanup()


class Visit:
    """The stack's record of a scene. Scenes may be unhashable or compare equal; visits are not."""

    # Defaults live on the class because most visits never change them, and a visit must be cheap.
    stack: SceneStack | None = None
    status = Status.NEW
    expected = False  # Whether a navigation to it has been accepted.
    loaded = False  # Whether `load` has returned.
    committed = False
    running = False
    has_input = False
    retiring = False
    preload: asyncio.Task[BaseException | None] | None = None
    answer: tuple[object] | None = None  # What `dismiss` was given.
    kit: Any = None  # What the layers above keep for this visit.
    dismissal: SceneOperation | None = None
    redirects: tuple[SceneOperation, ...] = ()  # Asked by `load` or `enter`; held until commit.

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.ties: dict[Tie, None] = {}
        self.tasks: dict[asyncio.Task[Any], Activity] = {}

    @property
    def name(self) -> str:
        return str(self.scene.name)

    def tie(self, tie: Tie) -> AppRegistration:
        if tie.lasting is None:
            tie.lasting = self.status not in (Status.LOADING, Status.ENTERING)
        self.ties[tie] = None
        tie.follow(self)

        def untie() -> None:
            if tie in self.ties:
                del self.ties[tie]
                tie.undo()

        return AppRegistration(untie)

    def dismiss(self, result: object) -> None:
        caller = current.get()
        if self.answer is not None or (caller and caller.muted):
            return
        if self.stack:
            self.stack.queue.check_thread(f"{self.name}.dismiss()")
            self.answer = (result,)
            self.stack.queue.pop_dismissed()
        elif self.expected:
            self.answer = (result,)

    def drop_redirects(self) -> None:
        for redirect in self.redirects:
            redirect.cancel()
        self.redirects = ()

    def set_readiness(self, *, running: bool, has_input: bool) -> None:
        if running is not self.running or has_input is not self.has_input:
            self.running, self.has_input = running, has_input
            for tie in list(self.ties):
                try:
                    tie.follow(self)
                except Exception as error:
                    self.report(error, "registrations")

    def call(self, what: str, fn: Callable[..., T], *args: object, muted: bool = False) -> T | None:
        """Run a piece of the scene's code outside the stack. An error is reported, not raised."""
        activity = Activity(what, self)
        activity.muted = muted
        token = current.set(activity)
        try:
            return fn(*args)
        except NOT_ERRORS:
            raise
        except BaseException as error:
            self.report(error, what)
            return None
        finally:
            current.reset(token)

    def report(self, error: BaseException, where: str) -> None:
        assert self.stack is not None
        error.add_note(f"Raised in {self.name}.{where}.")
        self.stack.host.report(error)

    def start_task(self, work: Callable[[], Awaitable[T]], name: str) -> asyncio.Task[T]:
        if self.stack is None or self.retiring:
            when = "has not begun to load" if self.status is Status.NEW else "is leaving"
            raise SceneError(
                f"{self.name} {when}, so it cannot own the task {name}. "
                "Start tasks from load() on, and before exit()."
            )

        async def run() -> T:
            return await work()

        activity = Activity(name, self)
        context = contextvars.copy_context()
        context.run(current.set, activity)
        task = asyncio.Task(run(), name=str(activity), context=context)
        self.tasks[task] = activity
        task.add_done_callback(self._task_ended)
        return task

    def _task_ended(self, task: asyncio.Task[Any]) -> None:
        activity = self.tasks.pop(task)
        activity.blocks = None
        if not task.cancelled() and (error := task.exception()):
            self.report(error, activity.what)

    async def retire(self) -> None:
        """Cancel each task once, so that its `finally` blocks may wait, and wait for them all."""
        self.retiring = True
        if not self.tasks:
            return
        for task, activity in self.tasks.items():
            activity.retired, activity.blocks = True, self.stack
            task.cancel()
        try:
            await asyncio.wait(self.tasks)
        finally:
            for task in self.tasks:  # Only after the shutdown timeout.
                task.cancel()
