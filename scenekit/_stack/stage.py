"""The scenes on a stack, and the single steps that move one between its states."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeAlias

from scenekit._activity import Activity
from scenekit._errors import log
from scenekit._registration import Registry
from scenekit._stack.runner import Runner
from scenekit._stack.scene import ASYNC_HOOKS, Scene, check_hook
from scenekit._stack.visit import Status, Visit

if TYPE_CHECKING:
    from scenekit._stack.stack import SceneStack

Error: TypeAlias = BaseException | None
Fail: TypeAlias = Callable[[Error], None]
Stop: TypeAlias = Callable[[], bool] | None

_NO_OP = {hook: getattr(Scene, hook) for hook in ASYNC_HOOKS}


class Stage:
    """No step costs more on a deeper stack: each looks only at the scenes that are in play."""

    def __init__(self, stack: SceneStack) -> None:
        self.stack = stack
        self.runner = Runner()
        self.visits: list[Visit] = []  # The last commit, bottom first.
        self.awake: list[Visit] = []  # Entered and not suspended, in order of waking.
        self.preloaded: list[Visit] = []  # Loading ahead; no navigation has claimed them.
        self.suspended = False
        self.hook_observers: Registry[Callable[[Scene, str, bool], object]] = Registry()

    def in_play(self, keep: int, added: Visit | None = None) -> list[Visit]:
        """Who should be awake with `added` over the bottom `keep` scenes, top first."""
        found = [added] if added else []
        while keep and not (found and found[-1].scene.pauses_below):
            keep -= 1
            found.append(self.visits[keep])
        return found

    def set_readiness(self, *, running: bool, has_input: bool) -> None:
        """Let the awake scenes run, and those on top take input, as far as the flags allow."""
        reached = []
        if has_input:
            for visit in reversed(self.visits):
                reached.append(visit)
                if visit.scene.takes_input or visit.scene.pauses_below:
                    break
        for visit in self.awake:
            visit.set_readiness(
                running=running and not visit.retiring,
                has_input=visit in reached and visit.scene.takes_input,
            )

    async def hook(
        self, visit: Visit, name: str, stop: Stop = None, runner: Runner | None = None
    ) -> Error:
        scene = visit.scene
        log.debug("%s %s", scene, name)
        hook = getattr(scene, name)
        is_defined = getattr(hook, "__func__", None) is not _NO_OP[name]
        if self.hook_observers:
            for observer in self.hook_observers:
                observer(scene, name, is_defined)
        if not is_defined:
            return None
        if not callable(hook):  # An attribute such as `self.exit = Door()`, set since the check.
            hook = lambda: check_hook(scene, name)  # noqa: E731
        return await (runner or self.runner).run(Activity(name, visit, self.stack), hook, stop)

    async def load(self, visit: Visit, stop: Stop = None) -> Error:
        if (preload := visit.preload) is None:
            self.admit(visit)
            return await self._load(visit, stop, self.runner)
        self.preloaded.remove(visit)
        joining = Activity("load", visit, self.stack)
        error = await self.runner.run(joining, lambda: asyncio.wait([preload]), stop)
        if preload.done():
            visit.preload = None
            return preload.result()
        return error

    async def _load(self, visit: Visit, stop: Stop, runner: Runner) -> Error:
        error = await self.hook(visit, "load", stop, runner)
        visit.loaded = error is None and not (stop and stop())
        return error

    def preload(self, visit: Visit) -> None:
        self.admit(visit)
        visit.preload = visit.start_task(lambda: self._load(visit, None, Runner()), "load")
        self.preloaded.append(visit)

    async def discard(self, visit: Visit, fail: Fail) -> None:
        if visit in self.preloaded:
            self.preloaded.remove(visit)
            await self.exit(visit, fail)
            await self.release([visit], fail)

    def admit(self, visit: Visit) -> None:
        visit.stack, visit.status, visit.retiring = self.stack, Status.LOADING, False
        visit.scene._prepare(visit)

    async def enter(self, visit: Visit, stop: Stop = None) -> Error:
        visit.status = Status.ENTERING
        return await self.hook(visit, "enter", stop)

    def wake(self, visit: Visit) -> None:
        visit.status = Status.AWAKE
        self.awake.append(visit)

    def _rest(self, visit: Visit, status: Status) -> None:
        if visit.status is Status.AWAKE:
            self.awake.remove(visit)
            visit.set_readiness(running=False, has_input=False)
        visit.status = status

    async def suspend(self, visit: Visit) -> Error:
        self._rest(visit, Status.SUSPENDED)
        return await self.hook(visit, "suspend")

    async def resume(self, visit: Visit) -> Error:
        error = await self.hook(visit, "resume")
        self.wake(visit)
        return error

    async def exit(self, visit: Visit, fail: Fail) -> None:
        """End the scene's tasks, then run `exit` if an `enter` is waiting for one."""
        visit.retiring = True
        visit.set_readiness(running=False, has_input=False)
        if visit.tasks:
            fail(await self.runner.run(Activity("tasks", visit, self.stack), visit.retire))
        preload = visit.preload
        if preload and preload.done() and not preload.cancelled() and (error := preload.result()):
            self.stack.host.log(error, f"{visit.name} failed to preload, and was never needed.")
        status = visit.status
        self._rest(visit, Status.EXITED)
        if status in (Status.AWAKE, Status.SUSPENDED):
            fail(await self.hook(visit, "exit"))
        elif status is Status.ENTERING and (error := await self.hook(visit, "exit")):
            self.stack.host.log(error, f"{visit.name}.exit() failed after an unfinished enter().")

    async def untie(self, visit: Visit, fail: Fail, *, lasting: bool) -> None:
        """Release what the scene owns, newest first; what outlives going back only if `lasting`."""
        while ties := [tie for tie in visit.ties if lasting or not tie.lasting]:
            for tie in reversed(ties):
                if tie in visit.ties:
                    del visit.ties[tie]
                    cleanup = Activity("clean-up", visit, self.stack)
                    fail(await self.runner.run(cleanup, tie.release))

    async def release(self, visits: Iterable[Visit], fail: Fail) -> None:
        for visit in visits:
            if visit.ties:
                await self.untie(visit, fail, lasting=True)
            visit.drop_redirects()
            visit.status = Status.GONE
            del visit.scene.__dict__["_visit"]

    async def arrange(self, fail: Fail, keep: int | None = None) -> None:
        """Suspend and resume committed scenes until the right ones are awake.

        Scenes from `keep` up are about to be removed, so they are not woken for it.
        """
        wanted = [] if self.suspended else self.in_play(len(self.visits))
        for visit in self.awake[::-1]:
            if visit.committed and visit not in wanted:
                fail(await self.suspend(visit))
        for visit in reversed(wanted if keep is None else wanted[len(self.visits) - keep :]):
            if visit.status is Status.SUSPENDED:
                fail(await self.resume(visit))

    async def go_back(self, fail: Fail, keep: Callable[[], int]) -> None:
        """Restore the last commit, apart from the scenes above `keep()`."""
        index = len(self.visits)
        while index and self.visits[index - 1].status is Status.EXITED:
            index -= 1
        while index < keep():
            visit = self.visits[index]
            if await self._reenter(visit, index, fail):
                index += 1
            else:
                del self.visits[index]
                visit.committed = False
                await self.exit(visit, fail)
                await self.release([visit], fail)
        await self.arrange(fail, keep())

    async def _reenter(self, visit: Visit, index: int, fail: Fail) -> bool:
        await self.untie(visit, fail, lasting=False)
        if not (error := await self.load(visit)):
            for covered in self.covered_by(visit, index):
                fail(await self.suspend(covered))
            if not (error := await self.enter(visit)):
                self.wake(visit)
        # Asking again for the navigation that has just failed, or lost, could go on for ever.
        visit.drop_redirects()
        fail(error)
        return error is None

    def covered_by(self, visit: Visit, keep: int) -> list[Visit]:
        """The awake scenes that must be suspended before `visit` enters, top first."""
        in_play = self.in_play(keep, visit)
        return [other for other in reversed(self.awake) if other not in in_play]
