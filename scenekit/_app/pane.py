"""The inside of a layer: its machine, with the place where its scenes are shown and get input."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, cast

from scenekit._app import painting
from scenekit._app.actions import check_actions
from scenekit._app.hosts import AppHost, Services, pane_in, panes_in
from scenekit._app.layers import Fractions, Layer
from scenekit._app.parts import parts_of
from scenekit._app.updating import tell_size, update
from scenekit._backend.ports import Canvas, Paint
from scenekit._backend.viewport import Area, Size, Viewport
from scenekit._base.registration import AppRegistration
from scenekit._input.router import dispatcher_of
from scenekit._input.seats import Seat
from scenekit._stack.entry import ENTERED, Entry, entry_of
from scenekit._stack.machine import Machine, Progress
from scenekit._stack.mount import machines_on
from scenekit._stack.operation import Operation
from scenekit._stack.ports import Playback, Transitions
from scenekit._stack.request import check_transition_type
from scenekit._stack.runner import Runner
from scenekit._stack.scene import Scene, is_overlay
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
        self.services, self.on_conflict = services, on_conflict
        self.clock, self.frames = services.app.clock, services.frames
        self.renderer = services.backend.renderer
        self.is_pixelated = services.surface.resolution.pixelated
        self.draw_overlay: Paint = lambda canvas: None
        self._input = dispatcher_of(services.app.input).shared
        self.machine = make_machine(host=self, transitions=self, **ports)
        self.layer = Layer(self)

    def viewport(self) -> Viewport:
        return self.services.surface.viewport().drawn

    def place(self) -> Area | None:
        """Its part of the main stack's scene pixels, unless it has all of them."""
        return None

    def whole(self) -> AbstractContextManager[object]:
        """Within this, none of it is cut off, wherever its area is."""
        return nullcontext()

    @property
    def size(self) -> Size:
        return self.viewport().scenes.size

    # The layers that are mounted on it, or on its scenes.

    def above(self) -> list[Pane]:
        """The app's layers, if this is the main stack."""
        return panes_in(self.machine.mounts)

    def tree(self) -> list[Pane]:
        """Itself, and every layer that is within or above it."""
        return [self, *(cast("Pane", machine.host) for machine in machines_on(self.machine))]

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
        check_actions(scene, self._input.keymap)
        if self._input.situation.has_news and (entry := entry_of(scene)).state not in ENTERED:
            parts_of(entry).start_from(self._input.newcomer())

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
        if admit := getattr(entry.scene, "_scenekit_admitted", None):  # An adapter's scene.
            admit()

    def _scenes_but(self, entry: Entry) -> Iterator[Scene]:
        yield from (other.scene for other in entry.lineage() if other is not entry)
        yield from (other.scene for other in self.machine.entries if other is not entry)

    def play(self, operation: Operation, runner: Runner) -> Playback | None:
        transition: Any = operation.plan and operation.plan.transition
        check_transition_type(transition)
        if not self.frames.pumped:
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
        self.machine.mind_cover()
        for entry in self.machine.awake:
            if entry.readiness is not STOPPED:
                tell_size(parts := parts_of(entry), size)
                scene_dt = update(parts, dt, self._input)
                for mount in entry.mounts:
                    pane_in(mount).update(scene_dt)
        for mount in self.machine.mounts:
            pane_in(mount).update(dt)

    def visible(self) -> list[Entry]:
        found = []
        for entry in reversed(self.machine.entries):
            if entry.state in ENTERED:
                found.append(entry)
            if not is_overlay(entry.scene):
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
        if (place := self.place()) and place.is_hidden:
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

    def filters_beneath(self, entry: Entry) -> bool:
        return painting.filters_beneath(entry)

    def paint_aside(self, paint: Paint) -> None:
        self.renderer.draw(self.services.surface.viewport(), paint)

    def bars_batch(self, entry: Entry) -> Any:
        return parts_of(entry).make_bars()

    def on_resize(self, entry: Entry, fn: Callable[[], object]) -> AppRegistration:
        return parts_of(entry).resizers.add(fn)
