"""The owner of tasks and of things to release: a scene, the app, or one run of a transition."""

from __future__ import annotations

import enum
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from scenekit._base.errors import SceneError
from scenekit._base.registration import AppRegistration
from scenekit._stack.activity import Activity, Role
from scenekit._stack.job import Job
from scenekit._stack.runner import Fail, Runner

T = TypeVar("T")


class Release(enum.IntEnum):
    """The phases in which a scope lets go, after its tasks have ended. Each may use the next."""

    CLEANUPS = enum.auto()
    REGISTRATIONS = enum.auto()
    BATCHES = enum.auto()
    ASSETS = enum.auto()
    DEVICES = enum.auto()


class Lifetime(enum.IntEnum):
    LOAD = enum.auto()  # Until the scene loads again to go back.
    STAY = enum.auto()  # Until the scene has left the stack.
    OBJECT = enum.auto()  # Over every stay of the scene.


class Readiness(enum.IntEnum):
    STOPPED = enum.auto()
    RUNNING = enum.auto()
    HAS_INPUT = enum.auto()


class Holding:
    """Something that a scope keeps in step with itself. Subclasses override what they need."""

    phase = Release.REGISTRATIONS
    lifetime: Lifetime | None = None  # With none, the scope decides.

    def follow(self, readiness: Readiness) -> None:
        """Called when it is added, and at each change."""

    def undo(self) -> None:
        """The registration was disposed, and the scope stays."""

    def release(self) -> object:
        """The scope is ending. The result is awaited if it can be."""
        self.undo()
        return None


class Reading(Holding):
    """Something that a scene's `load` has read, and that may change before the scene enters."""

    async def is_stale(self) -> bool:
        raise NotImplementedError


class Cleanup(Holding):
    def __init__(
        self,
        cleanup: Callable[[], object],
        phase: Release = Release.CLEANUPS,
        lifetime: Lifetime | None = None,
    ) -> None:
        self._cleanup, self.phase, self.lifetime = cleanup, phase, lifetime

    def release(self) -> object:
        return self._cleanup()


class Scope:
    readiness = Readiness.STOPPED
    is_open = False  # Whether it takes new tasks.
    task_steps = 0  # Grows whenever one of its tasks gets further.
    runner: Runner
    before_code: Callable[[], None] | None = None  # Each time that its code starts or goes on.

    def __init__(self, name: str, runner: Runner) -> None:
        self._name = name
        self.holdings: dict[Holding, None] = {}
        self.tasks: dict[Job[Any], None] = {}
        self.runner, self.is_open = runner, True

    @property
    def name(self) -> str:
        return self._name

    def describe(self, what: str) -> str:
        """A name for a piece of its code, for messages."""
        return f"{self.name}.{what}"

    def call(
        self, what: str, fn: Callable[..., T], *args: object, role: Role = Role.ORDINARY
    ) -> T | None:
        """Run a piece of the owner's plain code. An error is reported, not raised."""
        runner = self.runner
        return runner.call(Activity(what, runner, self, role), runner.errors.report, fn, *args)

    # Tasks.

    def start_task(
        self, work: Callable[[], Awaitable[T]], what: str, role: Role = Role.TASK
    ) -> Job[T]:
        """Run `work()` until the scope ends. An error is reported."""
        if not self.is_open:
            raise self._refusal(what, "is leaving")
        job = Job(Activity(what, self.runner, self, role), work, self.runner)
        self.tasks[job] = None
        return job

    def start_call(self, fn: Callable[..., Awaitable[T]], args: tuple[object, ...]) -> Job[T]:
        """For the public `start_task`."""
        if not callable(fn):
            raise TypeError(
                f"{self.name}.start_task() needs an async function, not {fn!r}. "
                "Write start_task(work, argument), without calling work."
            )
        return self.start_task(lambda: fn(*args), getattr(fn, "__name__", "task"))

    def _refusal(self, what: str, when: str) -> SceneError:
        return SceneError(
            f"{self.name} {when}, so it cannot own the task {what}. "
            "Start tasks from load() on, and before exit()."
        )

    async def end_tasks(self, fail: Fail) -> None:
        self.is_open = False
        self.set_readiness(Readiness.STOPPED)
        for job in self.tasks:
            job.activity.retired = job.activity.blocking = True
            job.stop()
        for job in list(self.tasks):
            await self.runner.wait(job, fail)

    # Holdings.

    def hold(self, holding: Holding) -> AppRegistration:
        holdings = self.holdings
        if holding.lifetime is None:
            holding.lifetime = self._usual_lifetime()
        holding.follow(self.readiness)
        holdings[holding] = None

        def dispose() -> None:
            if holding in holdings:
                del holdings[holding]
                holding.undo()

        return AppRegistration(dispose)

    def _usual_lifetime(self) -> Lifetime:
        return Lifetime.STAY

    def set_readiness(self, readiness: Readiness) -> None:
        if readiness is not self.readiness:
            self.readiness = readiness
            for holding in list(self.holdings):
                if holding in self.holdings:
                    self.call("registrations", holding.follow, self.readiness)

    async def release(
        self, fail: Fail, up_to: Release = Release.DEVICES, lifetime: Lifetime = Lifetime.STAY
    ) -> None:
        """Let go, phase by phase and newest first, of what lasts no longer than `lifetime`."""
        holdings = self.holdings
        # A clean-up may register another.
        while due := [
            holding
            for holding in reversed(holdings)
            if holding.phase <= up_to and (holding.lifetime or lifetime) <= lifetime
        ]:
            for holding in sorted(due, key=lambda holding: holding.phase):
                if holding in holdings:
                    del holdings[holding]
                    activity = Activity("clean-up", self.runner, self)
                    await self.runner.run(activity, holding.release, fail)
