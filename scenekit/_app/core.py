"""The inside of a coordinator: it makes the parts of an app, and gives each what it needs."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter
from typing import TYPE_CHECKING, Any

from scenekit._app.collector import Collector
from scenekit._app.compositor import Compositor
from scenekit._app.errors import AppErrorPolicy, mark_survivable
from scenekit._app.handlers import Handlers
from scenekit._app.hosts import Services
from scenekit._app.link import Link
from scenekit._app.mounting import Mounter
from scenekit._app.pane import Pane
from scenekit._app.parts import parts_of
from scenekit._app.saving import Saving
from scenekit._app.settings import Settings
from scenekit._app.states import AppState, States
from scenekit._audio.channel import Channel
from scenekit._audio.mixer import Mixer
from scenekit._backend.ports import Backend
from scenekit._backend.pyglet.sprites import route_sprites
from scenekit._backend.viewport import Resolution, Surface
from scenekit._input.router import dispatcher_of
from scenekit._stack.activity import current
from scenekit._stack.entry import Entry
from scenekit._stack.machine import Machine
from scenekit._stack.mount import family, mounted
from scenekit._stack.operation import Operation
from scenekit._stack.ports import Instrument, Owner
from scenekit._stack.schedule import OnConflict
from scenekit._stack.scope import Cleanup, Lifetime, Release, Scope
from scenekit._time import clock as clocks
from scenekit._time.clock import GameClock
from scenekit._time.frames import Frames

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._app.theme import Theme


_UNSEEN = ("tidy", "cover")  # These make no state of their own.


class AppInstrument(Instrument):
    def scope_opened(self, scope: Any) -> None:
        """An `AssetScope` has been made."""

    def asset_arrived(self, path: str) -> None:
        """A file has been decoded. If this raises, its load fails."""

    def save_began(self, slot: str) -> None:
        """On the worker thread, before a slot's file is written. If this raises, the save fails."""

    def sound_began(self, channel: Channel) -> None:
        """An effect that belongs to the app has been started."""

    def filter_added(self, name: str, is_there: Callable[[], bool]) -> None:
        """The app has been given a filter."""


class Core(Owner):
    """It owns the main stack, whose operations make the app's states."""

    is_running = False  # Whether `run` makes the frames, so that `dt` is real time.
    _booted = False

    def __init__(
        self,
        app: SceneCoordinator,
        backend: Backend,
        instrument: AppInstrument,
        resolution: Resolution,
        *,
        on_conflict: OnConflict,
        on_error: Callable[[BaseException], object] | None,
        timeout: float,
        max_dt: float,
        suspend_unfocused: bool,
        gamepads: object,
        save_dir: str | os.PathLike[str] | None,
        menu_theme: Theme | None,
    ) -> None:
        self.app, self.backend, self.instrument = app, backend, instrument
        self.frames, self.menu_theme = Frames(max_dt), menu_theme
        self.errors = AppErrorPolicy(on_error, lambda: self.machine, self._crashed)
        self.collector = Collector()
        self.saving = Saving(self.errors, self._scopes)
        make_machine = functools.partial(
            Machine, errors=self.errors, saves=self.saving, instrument=instrument, timeout=timeout
        )
        self._mounter = Mounter(make_machine, self.collector, self.queued, self._after)
        undo, surface = ExitStack(), Surface(backend.platform.measure, resolution)
        self.services = Services(
            app,
            backend,
            self.frames,
            surface,
            route_sprites(_makers_clock, undo),
            self._mounter.add,
            lambda: self.mixer,
        )

        self.settings = Settings(
            self.services,
            save_dir,
            instrument.save_began,
            lambda flush: self.defer(flush, Release.DEVICES),
        )

        self.main = Pane(self.services, make_machine, on_conflict, owner=self)
        self.machine: Machine = self.main.machine
        self.scope = Scope("app", self.machine.runner)
        self.mixer: Mixer = Mixer(backend, self.machine, self.scope, instrument.sound_began)
        self.states = States(self.machine.runner)
        self.compositor: Compositor = Compositor(self.main, self.scope)

        self._input = dispatcher_of(app.input)
        self._input.shared.call, self._input.before_event = Handlers(self.scope), self.make_inputs
        self.link = Link(
            app,
            self.machine,
            self.scope,
            surface,
            self.saving.save_open_slots,
            suspend_unfocused=suspend_unfocused,
        )
        backend.platform.connect(self.link.send, gamepads, undo)
        self.defer(undo.close, Release.DEVICES)
        self.defer(backend.renderer.close, Release.DEVICES)
        self.defer(lambda: clocks.close(app.clock), Release.REGISTRATIONS)

    def defer(self, cleanup: Callable[[], object], phase: Release = Release.CLEANUPS) -> None:
        self.scope.hold(Cleanup(cleanup, phase))

    def _scopes(self) -> list[Scope]:
        return [self.scope, *family(self.machine.with_leaving), *mounted(self.machine.mounts)]

    def is_scene_coming_elsewhere(self) -> bool:
        """Whether one is on its way to a stack other than that of the running code."""
        here = (activity := current.get()) and activity.runner
        machines = (pane.machine for pane in self.main.tree() if pane.machine.runner is not here)
        return any(op.request.scenes and op.is_undecided for m in machines for op in m.queue)

    # A frame.

    def make_inputs(self) -> None:
        self.main.make_inputs()
        self._mounter.keep_modal()

    def update(self, dt: float) -> None:
        self.backend.renderer.activate()
        self.services.sprites.settle()
        self._mounter.keep_modal()
        self.saving.pass_time(dt)
        dt = self.frames.begin(dt)
        if not self.is_running:  # `run` knows a better moment.
            self.frames.use_spare_time()
        began = perf_counter()
        self._input.begin_frame(dt)
        self.scope.call("clock", self.app.clock.tick, dt)
        self.main.update(dt)
        for observer in self.frames.after_update:
            observer(dt)
        self.mixer.update(dt)
        self.frames.work = perf_counter() - began

    def draw(self) -> None:
        began = perf_counter()
        self.compositor.draw(blank=self.errors.crashed)  # A broken game might only raise again.
        if self.backend.renderer.take_cold():
            self.frames.expect_slow_frames()
        self.frames.work += perf_counter() - began
        self.frames.mark_shown(self.frames.count)

    # Following the main stack.

    def queued(self, operation: Operation) -> None:
        self.link.watch(operation)

    def began(self, operation: Operation) -> None:
        kind = operation.request.kind
        if kind == "shutdown":
            self.states.set(AppState.shutdown, operation.fail)
        elif kind not in _UNSEEN and not self._booted:
            self._booted = True
            self.settings.restore()
            self.states.set(AppState.boot, operation.fail)
        if kind in ("start", "replace", "reset"):
            self.states.set(AppState.load, operation.fail)

    def swapped(self, operation: Operation) -> None:
        self.collector.swapped(operation)

    def ended(self, operation: Operation) -> None:
        app, machine, kind = self.app, self.machine, operation.request.kind
        self._after(operation)
        if kind == "suspend":
            self.mixer.update(0.0)  # A game's own loop may now stop making frames.
        if operation.errors:
            app.failure = operation.errors[0]
        elif machine.shutdown or operation.plan is None or kind in _UNSEEN:
            return
        elif operation.committed:
            app.failure = None
        if kind != "shutdown":
            state = AppState.suspended if machine.is_suspended else AppState.active
            self.states.set(state if app.failure is None else AppState.failure, operation.fail)
            if operation.errors:
                mark_survivable(operation.errors, bool(machine.entries) or machine.is_navigating)

    def _after(self, operation: Operation) -> None:
        """For an operation of any layer."""
        self.collector.ended(operation)
        if self.is_running:
            self.frames.expect_slow_frames()

    def _crashed(self, error: BaseException) -> None:
        self.app.failure = error
        if self.states.state is not AppState.shutdown:
            self.states.set(AppState.failure, self.errors.unhandled)

    async def before_shutdown(self, shutdown: Operation) -> None:
        await self.saving.before_quitting(self.machine.runner, shutdown.fail)

    async def close(self, shutdown: Operation) -> None:
        for mount in self.machine.mounts[::-1]:
            await mount.machine.see_through(mount.machine.shut_down(), shutdown.fail)
        self.main.drop_handover()
        await self.scope.end_tasks(shutdown.fail)
        await self.saving.finish()
        await self.scope.release(shutdown.fail)


def _makers_clock() -> GameClock | None:
    """The clock for a sprite that the running code makes, if that code is a scene's."""
    entry = (activity := current.get()) and activity.owner
    if isinstance(entry, Entry) and entry.is_in_use:
        return parts_of(entry).sprite_clock(Lifetime.LOAD)
    return None
