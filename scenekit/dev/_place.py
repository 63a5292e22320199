"""Where the player is in one version of a game, and the way to the same place in the next."""

from __future__ import annotations

import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import NamedTuple

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.hosts import panes_in
from scenekit._app.pane import Pane
from scenekit._app.stage import MainStage
from scenekit._base.errors import SceneError
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.scene import Scene, is_overlay
from scenekit.dev._carrier import Carrier, Changed, Lost, fields_of, note_loss
from scenekit.dev._history import History, kind_of
from scenekit.dev._homes import Homes

_GRACE = 12  # Frames.


class _Stop(NamedTuple):
    """A scene of the old version."""

    scene: Scene
    is_from_script: bool
    is_from_a_scene: bool  # One that is a part of the place too, and so will enter again.
    is_dialog: bool
    layers: list[list[_Stop]]

    @property
    def comes_by_itself(self) -> bool:
        return self.is_from_script or self.is_from_a_scene


class Place:
    """It keeps the old objects until the new ones have been made."""

    def __init__(self, app: SceneCoordinator, history: History) -> None:
        core, self._history = core_of(app), history
        main = MainStage(core.machine, core.compositor).entries()
        self._entries = {*main, *(entry for entry, _ in core.main.all_scenes())}
        self.stack = self._stops(main)
        self._layers = [self._stops(pane.machine.entries) for pane in core.main.above()]
        scenes = [stop.scene for stop in _all([self.stack, *self._layers])]
        self._fields = {id(scene): fields_of(scene) for scene in scenes if scene.restorable}
        self._homes, self._outgrown = Homes(app, scenes), set(history.outgrown)

    def _stops(self, entries: Sequence[Entry]) -> list[_Stop]:
        history = self._history
        return [
            _Stop(
                entry.scene,
                entry in history.from_script,
                entry in history.makers and history.makers[entry]() in self._entries,
                entry in history.dialogs,
                [self._stops(pane.machine.entries) for pane in panes_in(entry.mounts)],
            )
            for entry in entries
        ]

    async def first_scenes(self, app: SceneCoordinator, given: Sequence[Scene]) -> list[Scene]:
        """The script's own, since they may set the game up. Call this before `return_to`."""
        self._carrier, old = Carrier(app, self._homes, self._fields), self.stack[0]
        if given and given[0].restorable and kind_of(given[0]) == kind_of(old.scene):
            return [await self._carry(old) or given[0], *given[1:]]
        return list(given)

    async def return_to(self, main: Pane, frame: Callable[[], Awaitable[None]]) -> None:
        self._frame = frame
        await self._let_set_up(main)
        await self._carrier.fill_in_variables()
        await self._restack(main, self.stack)
        for pane, stops in zip(main.above(), self._layers, strict=False):
            await self._restack(pane, stops)

    async def _let_set_up(self, main: Pane) -> None:
        """What is about to be replaced has only a moment, since it may wait for the player."""
        frames, wanted = 0, kind_of(self.stack[0].scene)
        while frames < _GRACE:
            job, entries = main.progress().waiting_for, main.machine.entries
            has_tasks = any(entry.tasks for entry in entries[:1] if kind_of(entry.scene) != wanted)
            if not (main.machine.is_navigating or has_tasks):
                return
            owner = job and job.activity.owner
            is_wanted = isinstance(owner, Entry) and kind_of(owner.scene) == wanted
            frames += not (is_wanted or (job and job.activity.what == "load"))
            await self._frame()

    async def _settle(self, pane: Pane) -> None:
        while any(each.machine.is_navigating for each in pane.tree()):
            await self._frame()

    async def _restack(self, pane: Pane, stops: list[_Stop]) -> None:
        """One by one, as the player came, since a scene may count on those beneath it."""
        layer, has_gap = pane.layer, False
        last: Scene | None = None

        def above_last() -> Sequence[Scene]:
            """Those that have come by themselves."""
            return list(itertools.takewhile(lambda s: s is not last, layer.scenes()[::-1]))[::-1]

        for stop in stops:
            if last:
                for _ in range(2):  # What is to be covered gets one whole update.
                    await self._frame()
                await self._settle(pane)
                if not any(scene is last for scene in layer.scenes()):
                    return
            old, extra = stop.scene, above_last()
            like = next((scene for scene in extra if kind_of(scene) == kind_of(old)), None)
            is_awaited = like and entry_of(like) in self._history.dialogs
            if like and (is_awaited or (stop.comes_by_itself and not old.restorable)):
                self._carrier.made[id(old)] = like
            elif not old.restorable and (has_gap or stop.is_dialog or stop.is_from_a_scene):
                has_gap |= stop.is_dialog  # A menu makes no sense without what it covered.
                continue
            if (new := await self._carry(stop)) is None:
                has_gap = True
                continue
            if not any(new is scene for scene in extra):
                if not last and (extra or pane.machine.is_navigating):
                    await layer.reset(new)
                elif target := self._first_to_go(extra, like):
                    await layer.replace(new, target)
                else:
                    await layer.push(new)
            await self._settle(pane)
            last = new
            for inner, stack in zip(panes_in(entry_of(new).mounts), stop.layers, strict=False):
                await self._restack(inner, stack)
        if (last or not pane.is_main) and (target := self._first_to_go(above_last(), None)):
            while any(scene is target for scene in layer.scenes()) and await layer.pop():
                pass

    def _first_to_go(self, extra: Sequence[Scene], like: Scene | None) -> Scene | None:
        """Of the scenes that have come by themselves, such as an intro that the player has seen."""
        return next((s for s in extra if s is like or kind_of(s) in self._outgrown), None)

    async def _carry(self, stop: _Stop) -> Scene | None:
        old = stop.scene
        try:
            new: Scene = await self._carrier.carry(old)
        except Lost as lost:
            if isinstance(lost, Changed) and (old.restorable or not is_overlay(old)):
                raise SceneError(f"{old.name} cannot be made again: {lost}.") from None
            note_loss(old.name, lost)
            return None
        return new


def _all(stacks: list[list[_Stop]]) -> Iterator[_Stop]:
    for stack in stacks:
        for stop in stack:
            yield stop
            yield from _all(stop.layers)
