"""What a scene owns during one stay. Each part is made on first use, so a bare scene is free."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from scenekit._app.actions import bindings_of, declared_by
from scenekit._app.filtering import Backdrop, Chain
from scenekit._app.holdings import AssetsHolding, ClockHolding, Gate, InputHolding
from scenekit._app.hosts import AppHost
from scenekit._audio.audio import Audio
from scenekit._backend.ports import Renderer
from scenekit._backend.pyglet import objects, sprites
from scenekit._backend.viewport import Size
from scenekit._base.registration import Registry
from scenekit._input.context import InputContext, listener_of
from scenekit._input.situation import Known
from scenekit._stack.activity import Role, current, needs_stack
from scenekit._stack.entry import Entry, State
from scenekit._stack.scope import Cleanup, Holding, Lifetime, Release
from scenekit._time import clock as clocks
from scenekit._time.clock import GameClock

if TYPE_CHECKING:
    from pyglet.graphics import Batch

    from scenekit._assets.scope import AssetScope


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


def holding_lifetime(entry: Entry) -> Lifetime | None:
    """Going back starts a scene's tasks afresh, so what one of them has added must not stay."""
    activity = current.get()
    is_own_task = activity and activity.owner is entry and activity.role is Role.TASK
    return Lifetime.LOAD if is_own_task else None
