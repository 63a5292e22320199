"""Finds what outlives the scene that made it."""

from __future__ import annotations

import asyncio
import gc
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import attrs

from scenekit._app.core import Core
from scenekit._app.holdings import AssetsHolding
from scenekit._backend.pyglet import library, spies
from scenekit._base.patching import patch
from scenekit._base.pending import Pending
from scenekit._input.context import listener_of
from scenekit._stack.entry import Entry, State, last_entry
from scenekit._stack.scene import Scene
from scenekit._time.clock import active_timers
from scenekit.testing._recorder import Recorder
from scenekit.testing._virtual import VirtualLoop

if TYPE_CHECKING:
    from scenekit._assets.scope import AssetScope


class Leak(AssertionError):
    """Something outlived its scene."""


@attrs.define(eq=False)
class _Suspect:
    entry: Callable[[], Entry | None]  # Weak, so that the check does not keep scenes alive.
    report: str
    alive: Callable[[], object]
    orphaned: bool = False

    def is_ownerless(self) -> bool:
        return (entry := self.entry()) is None or entry.state is State.GONE


def _name(fn: object) -> str:
    return str(getattr(fn, "__qualname__", type(fn).__name__))


class Leaks:
    def __init__(self, core: Core, recorder: Recorder, loop: VirtualLoop, undo: ExitStack) -> None:
        self._app, self._recorder, self._loop = core.app, recorder, loop
        self._suspects: list[_Suspect] = []
        self._scopes: list[_Suspect] = []  # `quit` closes them all, so they are checked before it.
        self._gl_suspects: list[tuple[_Suspect, Callable[[], object]]] = []
        self._found: dict[str, None] = {}
        self._tasks: weakref.WeakSet[asyncio.Task[Any]] = weakref.WeakSet()
        patch(undo, asyncio.get_running_loop(), "create_task", self._create_task)
        recorder.on_scope.add(self._scope_opened)
        spies.watch_clock(self._scheduled, undo)
        if core.app.window is not None:
            spies.watch_handlers(core.app.window, self._handlers_pushed, undo)
            library.current.watch_gl_objects(self._gl_object_made, undo)

    def _suspect(self, what: str, fix: str, alive: Callable[[], object]) -> list[_Suspect]:
        """One suspect if a scene's code is running, and otherwise none."""
        activity = self._loop.owner()
        if activity is None or not isinstance(activity.owner, Entry):
            return []
        return [_Suspect(weakref.ref(activity.owner), f"{activity} left {what}. {fix}", alive)]

    def _create_task(self, real: Any, coroutine: Any, **options: Any) -> Any:
        task = real(coroutine, **options)
        frame = getattr(coroutine, "cr_frame", None)
        ours = frame and frame.f_globals.get("__name__", "").startswith("scenekit.")
        if not ours and not isinstance(coroutine, Pending) and self._loop.owner():
            self._tasks.add(task)
            what = f"the task {_name(coroutine)} running"
            fix = "Start it with self.start_task(), or app.start_task() if it is to outlive scenes."
            self._suspects += self._suspect(what, fix, lambda: not task.done())
        return task

    def _scheduled(self, fn: object, alive: Callable[[], object]) -> None:
        what = f"{_name(fn)} on pyglet's global clock"
        self._suspects += self._suspect(what, "Use self.clock.", alive)

    def _handlers_pushed(self, names: list[str], alive: Callable[[], object]) -> None:
        fix = "Use self.attach_node(), or define the handlers on the scene."
        self._suspects += self._suspect(f"{', '.join(names)} pushed on the window", fix, alive)

    def _scope_opened(self, scope: AssetScope) -> None:
        self._scopes += self._suspect(
            f"the asset scope {scope.name!r} open",
            "Use self.assets, app.assets.shared or app.register_asset_scope().",
            lambda: not scope.closed and not self._has_owner(scope),
        )

    def _has_owner(self, scope: AssetScope) -> bool:
        holdings = (holding for entry in self._recorder.entries for holding in entry.holdings)
        owned = (holding.scope for holding in holdings if isinstance(holding, AssetsHolding))
        return scope is self._app.assets.shared or any(scope is other for other in owned)

    def _gl_object_made(self, kind: str, alive: Callable[[], object], keeper: object) -> None:
        fix = "Delete it with self.defer(), or keep it only on the scene."
        for suspect in self._suspect(f"a {kind} on the GPU", fix, alive):
            scene = getattr(suspect.entry(), "scene", None)
            self._gl_suspects.append((suspect, weakref.ref(scene if keeper is None else keeper)))

    def after_frame(self) -> None:
        """Something that is still there a whole frame after its scene is a leak."""
        for suspects in (self._suspects, self._scopes):
            suspects[:] = [suspect for suspect in suspects if suspect.alive()]
            for suspect in suspects:
                if suspect.orphaned:
                    self._found[suspect.report] = None
                suspect.orphaned = suspect.is_ownerless()

    def before_quit(self) -> None:
        for fn, place in self._app_wide_callbacks():
            scene = getattr(fn, "__self__", None)
            entry = last_entry(scene) if isinstance(scene, Scene) else None
            if entry and entry.machine and not entry.is_in_use:
                report = f"{entry.name} left {_name(fn)} on {place}. Undo that with self.defer()."
                self._found[report] = None
        self._found |= {s.report: None for s in self._scopes if s.alive() and s.is_ownerless()}

    def _app_wide_callbacks(self) -> Iterator[tuple[object, str]]:
        for timer in active_timers(self._app.clock):
            yield getattr(timer, "fn", None), "app.clock"
        for context in self._app.input.contexts:
            for handlers in listener_of(context).holds.handlers.values():
                yield from ((handling.fn, "app.input") for handling in handlers)

    async def after_quit(self) -> Leak | None:
        self._found |= {suspect.report: None for suspect in self._suspects if suspect.alive()}
        if any(suspect.alive() for suspect, _ in self._gl_suspects):
            gc.collect()
            spies.flush_default_batch()
            gc.collect()
            # One that a scene still holds is freed with that scene, when the test lets go of it.
            self._found |= {
                s.report: None for s, scene in self._gl_suspects if s.alive() and scene() is None
            }
        for task in self._tasks:
            task.cancel()
        await self._loop.settle()
        return Leak("\n".join(self._found)) if self._found else None
