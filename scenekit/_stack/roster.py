"""The scenes that a stack has, and the single steps that move one between its states."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from scenekit._base.errors import log
from scenekit._stack.activity import Activity
from scenekit._stack.entry import ENTERED, Entry, State
from scenekit._stack.job import Job
from scenekit._stack.mount import Mount, Steps, family, lead
from scenekit._stack.runner import Fail, Interrupt, Runner
from scenekit._stack.scene import ASYNC_HOOKS, Scene, check_hook, is_hud
from scenekit._stack.scope import Lifetime, Readiness, Reading, Release

_NO_OP = {hook: getattr(Scene, hook) for hook in ASYNC_HOOKS}


class Roster:
    """No step costs more on a deeper stack: each looks only at the scenes that are in play.

    A step changes a scene's state before it runs a hook, so repeating one never repeats a hook.
    """

    mounts: tuple[Mount, ...] = ()  # The app's layers, lowest first.
    limit = State.AWAKE  # On a layer, its scenes get no further than this.
    saved_at: Steps | None = None  # When its owner last saved them.
    is_told_to_suspend = False

    def __init__(self, runner: Runner, admitted: Callable[[Entry], None]) -> None:
        self._runner, self._admitted = runner, admitted
        self.committed: list[Entry] = []  # Bottom first, as are the next two.
        self.arriving: list[Entry] = []  # Loading or entering, for the next commit.
        self.leaving: list[Entry] = []  # Taken off, and not yet released.
        self.preloading: list[Entry] = []  # No navigation has claimed them.
        self.awake: list[Entry] = []  # In order of waking.

    @property
    def suspended(self) -> bool:
        return self.is_told_to_suspend or self.limit is not State.AWAKE

    def in_play(self, keep: int, added: Sequence[Entry] = ()) -> list[Entry]:
        """Who should be awake with `added` over the bottom `keep` scenes, top first."""
        found = []
        for index in reversed(range(keep + len(added))):
            found.append(entry := self.committed[index] if index < keep else added[index - keep])
            if entry.scene.pauses_below:
                break
        return found

    def top_scenes(self) -> list[Entry]:
        """The topmost scene that is not a HUD and the HUDs above it, top first."""
        found = []
        for entry in reversed(self.committed):
            found.append(entry)
            if not is_hud(entry.scene):
                break
        return found

    def set_readiness(self, most: Readiness, stopped: Sequence[Entry]) -> None:
        """Let the awake scenes run, and the top one take input, as far as `most` allows."""
        top = self.top_scenes()[-1] if self.committed and most is Readiness.HAS_INPUT else None
        for entry in self.awake[:]:
            if self.suspended or not entry.is_open or entry in stopped or entry in self.arriving:
                entry.set_readiness(Readiness.STOPPED)
            elif entry is top and entry.scene.takes_input:
                entry.set_readiness(most)
            else:
                entry.set_readiness(min(most, Readiness.RUNNING))

    def commit(self, keep: int, remove: Sequence[Entry]) -> list[Entry]:
        """Take `remove` off, above the bottom `keep`. Add the arriving scenes, and return them."""
        removed = set(remove)
        self._place(keep, [e for e in self.committed[keep:] if e not in removed] + self.arriving)
        added, self.arriving = self.arriving, []
        for entry in reversed(remove):
            entry.depth = None
            self.leaving.append(entry)
        return added

    def _place(self, start: int, entries: list[Entry]) -> None:
        self.committed[start:] = entries
        for depth, entry in enumerate(entries, start):
            entry.depth = depth

    @property
    def is_reconciled(self) -> bool:
        if self.arriving or self.leaving:
            return False
        if self.limit is State.EXITED:
            return True
        state = State.SUSPENDED if self.suspended else State.AWAKE
        return all(entry.state is state for entry in self.in_play(len(self.committed)))

    async def reconcile(self, fail: Fail, keep: Callable[[], int] | None = None) -> None:
        """Bring every scene in line with the last commit. This is also how a stack goes back.

        The scenes above `keep()` are about to be removed, so they are not woken for it.
        """
        keep = keep or self.committed.__len__
        for entry in (self.leaving + self.arriving)[::-1]:
            if entry.state is not State.EXITED:
                await self.exit(entry, fail)
        index = len(self.committed)
        while index and not self.committed[index - 1].is_whole:
            index -= 1
        while index < keep() and self.limit is not State.EXITED:
            index += await self._reenter(self.committed[index], index, fail)
        if self.limit is State.EXITED:
            return
        wanted = [] if self.suspended else self.in_play(len(self.committed))
        for entry in self.awake[::-1]:
            if entry not in wanted:
                await self.suspend(entry, fail)
        await self.resume(wanted[len(self.committed) - keep() :], fail)

    async def _reenter(self, entry: Entry, index: int, fail: Fail) -> bool:
        entered = False
        if await self._load_again(entry, fail):
            for covered in self.covered(index, [entry]):
                await self.suspend(covered, fail)
            entered = await self.enter(entry, fail)
        # Asking again for the navigation that has just failed, or lost, could go on for ever.
        entry.drop_held()
        if not entered:
            self._place(index, self.committed[index + 1 :])
            entry.depth = None
            self.leaving.append(entry)
            await self.exit(entry, fail)
        return entered

    def covered(self, keep: int, added: Sequence[Entry]) -> list[Entry]:
        """The awake scenes that must be suspended before the last of `added` enters, top first."""
        in_play = self.in_play(keep, added)
        return [entry for entry in reversed(self.awake) if entry not in in_play]

    # One scene's steps. Each says whether it went well.

    def preload(self, entry: Entry) -> None:
        async def load() -> None:
            if hook := self._begin_hook(entry, "load"):
                await hook()
            entry.has_loaded = True

        self._admit(entry)
        self.preloading.append(entry)
        entry.preload = Job(Activity("load", self._runner, entry), load, self._runner)
        entry.preload.activity.blocking = True  # A navigation that joins it will wait for it.

    async def load(self, entry: Entry, fail: Fail, interrupt: Interrupt | None = None) -> bool:
        if preload := entry.preload:
            self.preloading.remove(entry)
            entry.preload = None
            return await self._runner.join(preload, fail, interrupt)
        self._admit(entry)
        entry.has_loaded = await self._hook(entry, "load", fail, interrupt)
        return entry.has_loaded

    async def freshen(self, entry: Entry, fail: Fail, interrupt: Interrupt) -> bool:
        """Load again if what `load` read has changed since."""
        for holding in [holding for each in family([entry]) for holding in each.holdings]:
            if isinstance(holding, Reading) and await holding.is_stale():
                return await self._load_again(entry, fail, interrupt)
        return True

    async def _load_again(
        self, entry: Entry, fail: Fail, interrupt: Interrupt | None = None
    ) -> bool:
        await self.exit(entry, fail)
        await entry.release(fail, lifetime=Lifetime.LOAD)
        return not (interrupt and interrupt.is_set) and await self.load(entry, fail, interrupt)

    async def enter(self, entry: Entry, fail: Fail, interrupt: Interrupt | None = None) -> bool:
        entry.state = State.ENTERING
        if entered := await self._hook(entry, "enter", fail, interrupt):
            self._wake(entry)
            if entry.mounts:
                await lead(entry.mounts, State.AWAKE, fail)
        return entered

    async def suspend(self, entry: Entry, fail: Fail) -> bool:
        self._rest(entry, State.SUSPENDED)
        went_well = not entry.mounts or await lead(entry.mounts, State.SUSPENDED, fail)
        return await self._hook(entry, "suspend", fail) and went_well

    async def resume(self, entries: Sequence[Entry], fail: Fail) -> None:
        """Resume those of `entries`, given top first, that are suspended."""
        for entry in reversed(entries):
            if entry.state is State.SUSPENDED and not self.suspended:
                await self._hook(entry, "resume", fail)
                self._wake(entry)
                if entry.mounts:
                    await lead(entry.mounts, State.AWAKE, fail)

    async def exit(self, entry: Entry, fail: Fail) -> None:
        """End its tasks and its layers, run `exit` if an `enter` awaits one, and clean up."""
        entry.drop_held()
        await entry.end_tasks(fail)
        log_as = self._runner.instrument.log
        if preload := entry.preload:
            entry.preload, message = None, f"{entry.name} failed to preload, and was never needed."
            preload.stop()
            await self._runner.join(preload, lambda error: log_as(error, message))
        if entry.mounts:
            await lead(entry.mounts, State.EXITED, fail)
        state = entry.state
        self._rest(entry, State.EXITING)
        if state in ENTERED and entry not in self.arriving:
            await self._hook(entry, "exit", fail)
        elif state in (*ENTERED, State.ENTERING):
            message = f"{entry.name}.exit() failed after an unfinished enter()."
            await self._hook(entry, "exit", lambda error: log_as(error, message))
        entry.state = State.EXITED
        if entry.holdings:
            await entry.release(fail, up_to=Release.CLEANUPS)

    def discard(self, entry: Entry) -> None:
        """Have a scene that is new, or only preloaded, released at the end of this operation."""
        if entry in self.preloading:
            self.preloading.remove(entry)
        elif entry.state is not State.NEW or entry in self.arriving:
            return
        entry.runner = self._runner
        self.arriving.append(entry)

    async def release(self, fail: Fail, is_wanted: Callable[[Scene], bool]) -> None:
        """Let go of the scenes that have left or did not arrive."""
        for entries in (self.arriving, self.leaving):
            while entries:
                entry = entries[-1]
                # Another try for a scene that never arrived keeps what its constructor made.
                again = entries is self.arriving and is_wanted(entry.scene)
                if entry.holdings:
                    await entry.release(fail, lifetime=Lifetime.LOAD if again else Lifetime.STAY)
                entry.state = State.NEW if again else State.GONE
                entries.pop()

    def _admit(self, entry: Entry) -> None:
        entry.state, entry.has_loaded, entry.is_arriving = State.LOADING, False, True
        entry.runner, entry.is_open = self._runner, True
        self._admitted(entry)

    def _wake(self, entry: Entry) -> None:
        entry.state = State.AWAKE
        self.awake.append(entry)

    def _rest(self, entry: Entry, state: State) -> None:
        if entry.state is State.AWAKE:
            self.awake.remove(entry)
        entry.state = state
        entry.set_readiness(Readiness.STOPPED)

    async def _hook(
        self, entry: Entry, name: str, fail: Fail, interrupt: Interrupt | None = None
    ) -> bool:
        if (hook := self._begin_hook(entry, name)) is None:
            return True
        return await self._runner.run(Activity(name, self._runner, entry), hook, fail, interrupt)

    def _begin_hook(self, entry: Entry, name: str) -> Callable[[], Any] | None:
        """The hook to call, unless the scene does not define it."""
        log.debug("%s %s", entry.scene, name)
        hook = getattr(entry.scene, name)
        is_defined = getattr(hook, "__func__", None) is not _NO_OP[name]
        self._runner.instrument.hook_began(entry, name, is_defined)
        if not callable(hook):  # An attribute such as `self.exit = Door()`, set since the check.
            return lambda: check_hook(entry.scene, name)
        if name == "load" and (prepare := getattr(entry.scene, "_scenekit_load", None)):
            return functools.partial(prepare, hook)  # So that a subclass need not call `super`.
        return hook if is_defined else None
