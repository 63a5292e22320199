"""The inside of a layer: its machine, with the place where its scenes are shown and get input."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, cast

from scenekit._app import painting
from scenekit._app.actions import check_actions
from scenekit._app.holdings import InputHolding
from scenekit._app.layers import Fractions, Layer, check_area, check_player
from scenekit._app.parts import AppHost, Services, holding_lifetime, parts_of
from scenekit._app.stack import check_policy
from scenekit._app.updating import tell_size, update
from scenekit._backend.ports import Canvas, Paint
from scenekit._backend.viewport import Size, Viewport
from scenekit._base.errors import SceneError
from scenekit._base.registration import AppRegistration
from scenekit._input.context import InputContext
from scenekit._input.router import dispatcher_of
from scenekit._input.seats import Rect, Seat
from scenekit._stack.entry import ENTERED, Entry, State
from scenekit._stack.machine import Machine, Progress
from scenekit._stack.mount import Mount
from scenekit._stack.operation import Operation
from scenekit._stack.ports import Playback, Transitions
from scenekit._stack.request import check_transition_type
from scenekit._stack.runner import Runner
from scenekit._stack.scene import Scene
from scenekit._stack.schedule import OnConflict
from scenekit._stack.scope import Lifetime, Readiness, Scope

if TYPE_CHECKING:
    from scenekit.transitions._player import Player, Run

STOPPED = Readiness.STOPPED


class Pane(AppHost, Transitions):
    """The main stack's. `make_machine` is given the ports that a pane provides."""

    is_main = True
    name = "main"
    seat = Seat((0,))
    area: Fractions | None = None
    owner: Entry | None = None
    _player: Player | None = None

    def __init__(
        self,
        services: Services,
        make_machine: Callable[..., Machine],
        on_conflict: OnConflict,
        **ports: object,
    ) -> None:
        self.services, self._make_machine, self.on_conflict = services, make_machine, on_conflict
        self.clock, self.frames = services.app.clock, services.frames
        self.renderer = services.backend.renderer
        self.is_pixelated = services.surface.resolution.pixelated
        self.draw_overlay: Paint = lambda canvas: None
        self._keymap = dispatcher_of(services.app.input).shared.keymap
        self._ranks = itertools.count(1)
        self.machine = make_machine(host=self, transitions=self, **ports)
        self.layer = Layer(self)

    def viewport(self) -> Viewport:
        return self.services.surface.viewport().drawn

    def rect(self) -> Rect | None:
        """Its part of the main stack's scene pixels, unless it has all of them."""
        return None

    @property
    def size(self) -> Size:
        return self.viewport().scenes.size

    # The layers that are mounted on it, or on its scenes.

    def add_layer(
        self,
        owner: Entry | None,
        area: Fractions | None,
        player: int | None,
        on_conflict: OnConflict | None,
    ) -> Layer:
        if owner is None and self.machine.is_closed:
            raise SceneError("The app has quit, so it cannot take a layer. Add it sooner.")
        policy = self.on_conflict if on_conflict is None else check_policy(on_conflict)
        return InnerPane(self, owner, check_area(area), check_player(player), policy).layer

    def above(self) -> list[Pane]:
        """The app's layers, if this is the main stack."""
        return panes_in(self.machine.mounts)

    def tree(self) -> list[Pane]:
        """Itself, and every layer that is within or above it."""
        mounts = [mount for entry in self.machine.in_use for mount in entry.mounts]
        return [self, *(p for pane in panes_in(mounts) + self.above() for p in pane.tree())]

    def all_scenes(self, *, visible: bool = False) -> Iterator[tuple[Entry, Pane]]:
        """In the order of drawing."""
        for entry in self.visible() if visible else self.machine.entries:
            yield entry, self
            for pane in panes_in(entry.mounts):
                yield from pane.all_scenes(visible=visible)
        for pane in self.above():
            yield from pane.all_scenes(visible=visible)

    def progress(self) -> Progress:
        """That of its whole tree. The innermost job is the one that holds the others up."""
        operations: list[str] = []
        job = None
        for pane in self.tree():
            own = pane.machine.progress()
            operations += (op if pane.is_main else f"{op} on {pane.name}" for op in own.operations)
            job = own.waiting_for or job
        return Progress(tuple(operations), job)

    # The machine's ports.

    def check(self, scene: Scene) -> None:
        check_actions(scene, self._keymap)

    def before_game_code(self) -> None:
        self.renderer.activate()

    def admitted(self, entry: Entry) -> None:
        if entry.parts is not None:
            entry.parts.start_afresh()
        self.services.sprites.adopt(
            entry.scene,
            self._scenes_but(entry),
            lambda: parts_of(entry).sprite_clock(Lifetime.STAY),
            border=(Scene, Scope, Layer, type(self.services.app)),
        )

    def _scenes_but(self, entry: Entry) -> Iterator[Scene]:
        yield from (other.scene for other in entry.lineage() if other is not entry)
        yield from (other.scene for other in self.machine.entries if other is not entry)

    def play(self, operation: Operation, runner: Runner) -> Playback | None:
        transition: Any = operation.plan and operation.plan.transition
        check_transition_type(transition)
        is_seen = self.owner is None or all(e.state is State.AWAKE for e in self.owner.lineage())
        if not (self.frames.pumped and is_seen):
            return None
        if self._player is None:  # Late, since a game with no effects need not import them.
            from scenekit.transitions._player import Player

            self._player = Player(self)
        return self._player.play(transition, operation, runner)

    # A frame.

    def make_inputs(self) -> None:
        """A scene's own context is made at its first event, not at each navigation."""
        for entry in self.machine.awake:
            if entry.readiness is Readiness.HAS_INPUT:
                if (parts := parts_of(entry)).input is None:
                    entry.call("input", parts.make_input, self)
                for mount in entry.mounts:
                    pane_in(mount).make_inputs()
        for mount in self.machine.mounts:
            pane_in(mount).make_inputs()

    def update(self, dt: float) -> None:
        size = self.size
        for entry in self.machine.awake:
            if entry.readiness is not STOPPED:
                tell_size(parts := parts_of(entry), size)
                scene_dt = update(parts, dt, self.frames.count)
                for mount in entry.mounts:
                    pane_in(mount).update(scene_dt)
        for mount in self.machine.mounts:
            pane_in(mount).update(dt)

    def visible(self) -> list[Entry]:
        found = []
        for entry in reversed(self.machine.entries):
            if entry.state in ENTERED:
                found.append(entry)
            if not getattr(entry.scene, "is_overlay", False):
                break
        return found[::-1]

    def prepare(self, entries: Iterable[Entry]) -> None:
        """For a frame that shows `entries`, with their layers."""
        self.drop_handover()
        size = self.size
        for entry in entries:
            tell_size(parts_of(entry), size)
            for pane in panes_in(entry.mounts):
                pane.prepare(pane.visible())

    @property
    def run(self) -> Run | None:
        return self._player.run if self._player else None

    def drop_handover(self) -> None:
        if self._player:
            self._player.drop_handover()

    def draw(self, canvas: Canvas) -> None:
        if (rect := self.rect()) and min(rect[2:]) <= 0:
            return
        if run := self.run:
            run.scope.call("drawing", run.draw, canvas)
        else:
            self.draw_scenes(canvas, self.visible())

    # What a transition needs.

    def draw_scenes(
        self, canvas: Canvas, entries: Sequence[Entry], above: Mapping[Entry, float] | None = None
    ) -> None:
        painting.draw_stack(self, canvas, entries, above)

    def draw_overlays(self, canvas: Canvas, entries: Sequence[Entry]) -> None:
        for entry in entries:
            painting.draw_scene(self, canvas, entry)

    def paint_aside(self, paint: Paint) -> None:
        self.renderer.draw(self.services.surface.viewport(), paint)

    def bars_batch(self, entry: Entry) -> Any:
        return parts_of(entry).make_bars()

    def on_resize(self, entry: Entry, fn: Callable[[], object]) -> AppRegistration:
        return parts_of(entry).resizers.add(fn)


class InnerPane(Pane):
    """That of a layer of the scene `owner`, or with none a layer of the app."""

    is_main = False
    _fitted: tuple[object, Rect | None, Viewport] | None = None

    def __init__(
        self,
        parent: Pane,
        owner: Entry | None,
        area: Fractions | None,
        player: int | None,
        on_conflict: OnConflict,
    ) -> None:
        services, self._parent, self.owner, self.area = parent.services, parent, owner, area
        ports = {"owner": services.layer_owner, "parent": parent.machine, "scene": owner}
        super().__init__(services, parent._make_machine, on_conflict, **ports)
        rank, self._undo = next(parent._ranks), ExitStack()
        self._stand_in = InputContext(modal=True)
        player = parent.seat.player if player is None else player
        self.seat = Seat((*parent.seat.level, rank) if owner else (rank,), player, self.rect)
        if owner is None:
            mount = parent.machine.mount(self.machine)
        else:
            mount = Mount(self.machine, owner)
            mount.lifetime = holding_lifetime(owner)
            if owner.state is State.SUSPENDED:
                self.machine.limit_state(State.SUSPENDED)
            self._undo.enter_context(owner.hold(mount))
        self._undo.callback(mount.remove)
        siblings = len(owner.mounts if owner else parent.machine.mounts)
        self.name = f"{owner.name if owner else 'app'} layer {siblings}"

    @property
    def is_prominent(self) -> bool:
        """Whether it is likely to be most of the screen, as levels under a HUD are."""
        lowest = panes_in(self.owner.mounts[:1]) if self.owner else []
        return self in lowest and self.rect() is None

    def keep_modal(self) -> bool:
        """A modal scene has no input while it comes or goes, and nothing beneath it may either.

        Says whether the layer is still navigating.
        """
        machine, dispatcher = self.machine, dispatcher_of(self.services.app.input)
        is_navigating = machine.is_navigating
        may_have_input = self.owner is None or self.owner.readiness is Readiness.HAS_INPUT
        entries = machine.in_use if is_navigating and may_have_input else ()
        holdings = (h for e in entries if e.state is not State.SUSPENDED for h in e.holdings)
        if not any(isinstance(h, InputHolding) and h.context.modal for h in holdings):
            dispatcher.remove(self._stand_in)
        elif self._stand_in not in dispatcher.contexts:
            dispatcher.place(self._stand_in, self.seat.at(-1))
        return is_navigating

    def unmount(self) -> None:
        self.drop_handover()
        self._undo.close()

    def viewport(self) -> Viewport:
        return self._fit()[2]

    def rect(self) -> Rect | None:
        return self._fit()[1]

    def _fit(self) -> tuple[object, Rect | None, Viewport]:
        outer, around = self._parent.viewport().scenes, self._parent.rect()
        if self._fitted is None or self._fitted[0] != (outer, around, self.area):
            area, rect = outer, around
            if self.area is not None:
                (x, y, width, height), (across, up) = self.area, outer.size
                left, bottom = round(x * across), round(y * up)
                width = round((x + width) * across) - left
                height = round((y + height) * up) - bottom
                area = outer.part(left, bottom, max(1, width), max(1, height))
                corner = around or (0, 0)
                rect = left + corner[0], bottom + corner[1], width, height
            self._fitted = (outer, around, self.area), rect, Viewport(area, area)
        return self._fitted


def pane_in(mount: Mount) -> Pane:
    return cast("Pane", mount.machine.host)


def panes_in(mounts: Iterable[Mount]) -> list[Pane]:
    return [pane_in(mount) for mount in mounts]
