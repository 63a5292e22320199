"""What a scene owns during one stay. Each part is made on first use, so a bare scene is free."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Protocol, cast

import attrs

from scenekit._app.actions import bindings_of, declared_by
from scenekit._app.filtering import Backdrop, Chain
from scenekit._app.holdings import AssetsHolding, ClockHolding, Gate, InputHolding, switch_type
from scenekit._audio.audio import Audio
from scenekit._audio.mixer import Mixer
from scenekit._backend.events import EVENTS
from scenekit._backend.ports import Backend, Renderer
from scenekit._backend.pyglet import objects, sprites
from scenekit._backend.viewport import Size, Surface
from scenekit._base.deleted import is_deleted
from scenekit._base.errors import SceneError
from scenekit._base.registration import Registry
from scenekit._input.context import InputContext, listener_of
from scenekit._input.seats import Seat
from scenekit._input.situation import Known
from scenekit._stack.activity import Role, current, needs_stack
from scenekit._stack.entry import Entry, State, entry_of
from scenekit._stack.mount import Mount
from scenekit._stack.ports import Host
from scenekit._stack.scene import Scene
from scenekit._stack.scope import Cleanup, Holding, Lifetime, Readiness, Release
from scenekit._time import clock as clocks
from scenekit._time.clock import GameClock
from scenekit._time.frames import Frames

if TYPE_CHECKING:
    from pyglet.graphics import Batch
    from pyglet.math import Mat4

    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._app.layers import Fractions, Layer
    from scenekit._app.pane import Pane
    from scenekit._assets.scope import AssetScope
    from scenekit._stack.schedule import OnConflict


@attrs.define
class Services:
    """What all the layers and scenes of an app share."""

    app: SceneCoordinator
    backend: Backend
    frames: Frames
    surface: Surface
    sprites: sprites.SpriteRouter
    add_layer: Callable[
        [AppHost, Entry | None, Fractions | None, int | None, OnConflict | None], Layer
    ]
    mixer: Callable[[], Mixer]
    gates: dict[int, Gate] = attrs.Factory(dict)


class AppHost(Host):
    """What a scene knows of its layer."""

    services: Services
    layer: Layer
    seat: Seat

    @property
    def size(self) -> Size:
        raise NotImplementedError

    def camera(self, view: Mat4) -> Mat4:
        """`view` as it is drawn with."""
        is_pixelated = self.services.surface.resolution.pixelated
        return objects.snapped(view) if is_pixelated else view


class Guest(Protocol):
    """What an adapter runs as a part of a scene."""

    owner: object
    """The game's own object, which the test kit looks into as it does into a scene."""

    def update(self, dt: float) -> None:
        """Before the scene's own, with the scene's `dt`."""


class Parts:
    guest: Guest | None = None
    clock: GameClock | None = None
    input: InputHolding | None = None
    assets: AssetScope | None = None
    audio: Audio | None = None
    size: Size | None = None  # The last that `resize` was told.
    filters: Chain | None = None
    backdrop: Backdrop | None = None  # With the filters on what an overlay covers.
    bars: Batch | None = None
    lag = 0.0  # Time that is too short for another fixed step.
    unstepped = range(0)  # The latest frames, if they were too short for a fixed step.
    _known: Known | None = Known()  # For its input to start from.

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.ticked: list[Gate] = []
        self.sprite_clocks: dict[Lifetime, GameClock] = {}
        self.nodes: Registry[Any] = Registry()  # Those that draw.
        self.listeners: Registry[tuple[object, int | None]] = Registry()
        self.resizers: Registry[Callable[[], object]] = Registry()
        self._early_batches: dict[str, Batch] = {}  # Made by the scene's constructor.

    def start_afresh(self) -> None:
        """For `load`. What the constructor drew stays."""
        if self.input:
            self._known = self.input.listener.known
        self.clock = self.input = self.size = None
        self.lag = 0.0
        state = vars(self.entry.scene)
        for name, batch in self._early_batches.items():
            if state.get(name) is batch:
                guest = objects.lend_batch(batch)
                self._own_batch(name, guest, guest.evict, Lifetime.LOAD)

    def start_from(self, known: Known) -> None:
        """For the navigation that asks for it. A preload may have made its input already."""
        self._known = known
        if self.input:
            self.input.listener.known = known

    def make_batch(self, name: str) -> Batch:
        batch, is_early = objects.make_batch(), self.entry.state is State.NEW
        if is_early:
            self._early_batches[name] = batch
        empty = functools.partial(objects.empty_batch, batch)
        self._own_batch(name, batch, empty, Lifetime.STAY if is_early else Lifetime.LOAD)
        return batch

    def _own_batch(
        self, name: str, batch: Batch, empty: Callable[[], None], lifetime: Lifetime
    ) -> None:
        state = vars(self.entry.scene)
        before, state[name] = state.get(name), batch
        sprites.set_owner(batch, lambda: self.sprite_clock(lifetime))

        def release() -> None:
            sprites.set_owner(batch, None)
            if state.get(name) is batch:
                state.pop(name) if before is None else state.update({name: before})
            empty()

        self.entry.hold(Cleanup(release, Release.BATCHES, lifetime))

    def make_bars(self) -> Batch:
        if self.bars is None:
            self.bars = bars = objects.make_batch()

            def release() -> None:
                self.bars = None
                objects.empty_batch(bars)

            self.entry.hold(Cleanup(release, Release.BATCHES, Lifetime.STAY))
        return self.bars

    def chain(self, renderer: Renderer, *, beneath: bool) -> Chain:
        def time() -> float:
            return clock.time

        clock = self.sprite_clock(Lifetime.STAY)
        if not beneath:
            self.filters = self.filters or Chain(renderer, time)
            return self.filters
        if self.backdrop is None:
            self.backdrop = Backdrop(renderer, Chain(renderer, time))
            self._own(Cleanup(self.backdrop.forget), Lifetime.STAY)
        return self.backdrop.chain

    def sprite_clock(self, lifetime: Lifetime) -> GameClock:
        if lifetime not in self.sprite_clocks:
            self.sprite_clocks[lifetime] = GameClock()
            self._own(Cleanup(lambda: clocks.close(self.sprite_clocks.pop(lifetime))), lifetime)
        return self.sprite_clocks[lifetime]

    def make_clock(self, host: AppHost) -> GameClock:
        clock = self.clock = clocks.watched_clock(
            lambda done: needs_stack(done, self.entry.is_stalled)
        )
        self._own(ClockHolding(clock, self.entry.runner, host.services.gates, self.ticked))
        self._own(Cleanup(lambda: clocks.close(clock)))
        return clock

    def make_input(self, host: AppHost) -> InputHolding:
        scene, listener = self.entry.scene, listener_of(context := InputContext())
        listener.own, listener.objects, listener.scene = bindings_of(scene), self.listeners, scene
        seat = listener.seat = host.seat.at(0)
        self.input = InputHolding(host.services.app.input, context, self.entry, lambda: seat)
        listener.known = self._known
        for method, mark in declared_by(type(scene)).handlers:
            view = context if mark.player is None else context.player(mark.player)
            view.on(mark.action, getattr(scene, method), release=mark.release, repeat=mark.repeat)
        self._own(self.input)
        return self.input

    def make_assets(self, host: AppHost) -> AssetScope:
        from scenekit._assets.scope import scope_of_a_load

        entry = self.entry
        self.assets = scope_of_a_load(
            host.services.app.assets, entry.name, lambda: entry.has_loaded
        )
        holding = AssetsHolding(self.assets)
        holding.lifetime = Lifetime.STAY
        entry.hold(holding)
        return self.assets

    def make_audio(self, host: AppHost) -> Audio:
        self.audio = Audio(host.services.mixer(), self.entry)
        return self.audio

    def _own(self, holding: Holding, lifetime: Lifetime = Lifetime.LOAD) -> None:
        holding.phase, holding.lifetime = Release.REGISTRATIONS, lifetime
        self.entry.hold(holding)


def parts_of(entry: Entry) -> Parts:
    if entry.parts is None:
        entry.parts = Parts(entry)
    parts: Parts = entry.parts
    return parts


def objects_of(entry: Entry) -> list[object]:
    guest = parts_of(entry).guest
    return [entry.scene, guest.owner] if guest and guest.owner is not entry.scene else [entry.scene]


def find_host(entry: Entry) -> AppHost | None:
    """The layer that the scene is on, or was last on."""
    host = entry.machine and entry.machine.host
    return host if isinstance(host, AppHost) else None


def host_of(scene: Scene, what: str) -> AppHost:
    """As `find_host`, but it raises an error about the scene's member `what`."""
    if (host := find_host(entry := entry_of(scene))) is None:
        raise too_early(entry, what)
    return host


def pane_in(mount: Mount) -> Pane:
    return cast("Pane", mount.machine.host)


def panes_in(mounts: Iterable[Mount]) -> list[Pane]:
    return [pane_in(mount) for mount in mounts]


def holding_lifetime(entry: Entry) -> Lifetime | None:
    """Going back starts a scene's tasks afresh, so what one of them has added must not stay."""
    activity = current.get()
    is_own_task = activity and activity.owner is entry and activity.role is Role.TASK
    return Lifetime.LOAD if is_own_task else None


def too_early(entry: Entry, what: str) -> SceneError:
    if entry.is_in_use:
        return SceneError(f"{entry.name}.{what} needs a SceneCoordinator, not a bare SceneStack.")
    return SceneError(
        f"{entry.name}.{what} exists from load() on, until the scene leaves. "
        "Move this code into load() or enter()."
    )


class NodeHolding(Holding):
    """`drawn_with` are the batches that the scene draws anyway."""

    _clock: ClockHolding | None = None
    _joined = False

    def __init__(self, parts: Parts, node: Any, drawn_with: list[object]) -> None:
        draws, listens = hasattr(node, "draw"), any(hasattr(node, name) for name in EVENTS)
        if not (draws or listens or switch_type(node)):
            raise TypeError(
                f"{parts.entry.name} cannot attach {node!r}. "
                "A node has a draw() method, or pyglet handlers such as on_mouse_press()."
            )
        self._parts, self._node, self._listens = parts, node, listens
        self._undo = ExitStack()
        batch = getattr(node, "batch", None)
        if draws and (batch is None or batch not in drawn_with):
            self._undo.enter_context(parts.nodes.add(node))
        if listens:
            self._undo.enter_context(parts.listeners.add((node, None)))

    def follow(self, readiness: Readiness) -> None:
        # Joined late, because a constructor may attach nodes before there is an app.
        parts, entry = self._parts, self._parts.entry
        if not self._joined and entry.is_in_use and (host := find_host(entry)):
            self._joined, services = True, host.services
            if self._listens:
                objects.stop_listening(services.backend.platform.window, self._node)
            if switch_type(self._node):
                self._clock = ClockHolding(self._node, entry.runner, services.gates, parts.ticked)
        if self._clock:
            self._clock.follow(readiness)

    def undo(self) -> None:
        self._undo.close()
        if self._clock:
            self._clock.undo()

    def release(self) -> object:
        self._undo.close()
        if self._clock:
            self._clock.release()
        if hasattr(self._node, "delete") and not is_deleted(self._node):
            return self._node.delete()
        return None
