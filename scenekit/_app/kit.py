"""What one visit of a scene owns. Each part is made on first use, so a bare scene costs nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scenekit._activity import current
from scenekit._app.actions import bindings_of, declared_by
from scenekit._app.ties import ClockTie, Gate, InputTie, ScopeTie, Undo
from scenekit._input.context import InputContext
from scenekit._input.router import SCENE
from scenekit._registration import Registry
from scenekit._stack.scene import Scene, visit_of
from scenekit._stack.visit import Status, Tie, Visit
from scenekit._time.clock import GameClock

if TYPE_CHECKING:
    from pyglet.graphics import Batch

    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._assets.scope import AssetScope
    from scenekit._graphics.viewport import Size


class Kit:
    clock: GameClock | None = None
    input: InputTie | None = None
    assets: AssetScope | None = None
    size: Size | None = None  # The last that `resize` was told.
    lag = 0.0  # Time that is too short for another fixed step.

    def __init__(self, visit: Visit) -> None:
        self.visit, visit.kit = visit, self
        self.clocks: list[Gate] = []
        self.sprite_clocks: dict[bool, GameClock] = {}  # By whether they outlive going back.
        self.nodes: Registry[Any] = Registry()  # Those that draw.
        self.listeners: Registry[object] = Registry()
        self._early_batches: dict[str, Batch] = {}  # Made by the scene's constructor.

    def prepare(self) -> None:
        """Start afresh for `load`, but keep what the constructor drew."""
        self.clock = self.input = self.size = None
        self.lag = 0.0
        state = vars(self.visit.scene)
        for name, batch in self._early_batches.items():
            if state.get(name) is batch:
                self._lend(name, batch)

    def _lend(self, name: str, batch: Batch) -> None:
        from scenekit._graphics.batches import GuestBatch

        state = vars(self.visit.scene)
        guest = state[name] = GuestBatch(batch)

        def evict() -> None:
            guest.evict()
            if state.get(name) is guest:
                state[name] = batch

        self._own(Undo(evict))

    def make_batch(self, name: str) -> Batch:
        from pyglet.graphics import Batch

        from scenekit._graphics.batches import empty

        state = vars(self.visit.scene)
        batch = state[name] = Batch()
        if early := self.visit.status is Status.NEW:
            self._early_batches[name] = batch

        def release() -> None:
            empty(batch)
            if state.get(name) is batch:
                del state[name]

        self.visit.tie(Undo(release, lasting=early))
        return batch

    def make_clock(self, app: SceneCoordinator) -> GameClock:
        clock = self.clock = GameClock()
        self._own(ClockTie(clock, app._gates, self.visit, app.scenes))
        self._own(Undo(clock._close))
        return clock

    def make_input(self, app: SceneCoordinator) -> InputTie:
        scene, context = self.visit.scene, InputContext()
        context._own = bindings_of(scene)
        context._listeners, context._scene = self.listeners, scene
        tie = self.input = InputTie(app.input, context, SCENE)
        for method, action, release in declared_by(type(scene)).handlers:
            context.on(action, getattr(scene, method), release=release)
        self._own(tie)
        return tie

    def make_assets(self, app: SceneCoordinator) -> AssetScope:
        scope = self.assets = app.assets.scope(self.visit.name)
        scope._progress.is_complete = lambda: self.visit.loaded
        tie = ScopeTie(scope)
        tie.lasting = True
        self.visit.tie(tie)
        return scope

    def _own(self, tie: Tie) -> None:
        tie.lasting = False
        self.visit.tie(tie)

    def sprite_clock(self) -> GameClock:
        lasting = self.visit.status is Status.NEW
        if lasting not in self.sprite_clocks:
            self.sprite_clocks[lasting] = GameClock()
            self.visit.tie(Undo(lambda: self.sprite_clocks.pop(lasting)._close(), lasting=lasting))
        return self.sprite_clocks[lasting]


def kit_of(scene: Scene) -> Kit:
    visit = visit_of(scene)
    if visit.kit is None:
        vars(scene)["_kit"] = Kit(visit)
    kit: Kit = visit.kit
    return kit


def clock_for_sprite(under_construction: list[object]) -> GameClock | None:
    """The clock of the scene that is being constructed, or else of the one that is running."""
    for maker in under_construction:
        if isinstance(maker, Scene):
            return kit_of(maker).sprite_clock()
    activity = current.get()
    visit = activity.visit if activity else None
    if visit is None or visit.status in (Status.NEW, Status.GONE):
        return None  # An app-wide handler or timer, say.
    return kit_of(visit.scene).sprite_clock()
