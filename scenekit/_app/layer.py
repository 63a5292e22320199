"""A stack with its viewport, its input priority and its running transition."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from scenekit._app.actions import check_actions
from scenekit._app.parts import AppHost, Parts, Services, parts_of
from scenekit._app.scene import own_attribute
from scenekit._backend.ports import Canvas
from scenekit._backend.viewport import Size, Viewport
from scenekit._base.errors import check_seconds
from scenekit._input.router import dispatcher_of
from scenekit._stack.entry import ENTERED, Entry
from scenekit._stack.machine import Machine
from scenekit._stack.operation import Operation
from scenekit._stack.ports import Playback, Transitions
from scenekit._stack.request import check_transition_type
from scenekit._stack.runner import Runner
from scenekit._stack.scene import Scene
from scenekit._stack.scope import Lifetime, Readiness, Scope
from scenekit._time.clock import EPSILON

if TYPE_CHECKING:
    from scenekit.transitions._player import Player

STOPPED = Readiness.STOPPED


class Layer(AppHost, Transitions):
    """The layer of priority 0 is the bottom one, and the only one that clears the screen.

    `make_machine` is given the ports that a layer provides. `draw_above` draws what a transition
    can be placed above or beneath.
    """

    _player: Player | None = None

    def __init__(
        self,
        services: Services,
        make_machine: Callable[..., Machine],
        priority: int,
        viewport: Callable[[], Viewport],
        draw_above: Callable[[Canvas], None] = lambda canvas: None,
    ) -> None:
        self.services, self.priority = services, priority
        self.viewport, self.draw_above = viewport, draw_above
        self.clock, self.frames = services.app.clock, services.frames
        self.renderer = services.backend.renderer
        self._keymap = dispatcher_of(services.app.input).shared.keymap
        self.machine = make_machine(host=self, transitions=self)

    @property
    def size(self) -> Size:
        return self.viewport().scenes.size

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
            (other.scene for other in self.machine.entries if other is not entry),
            lambda: parts_of(entry).sprite_clock(Lifetime.STAY),
            border=(Scene, Scope, type(self.services.app)),
        )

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
            if entry.readiness is Readiness.HAS_INPUT and (parts := parts_of(entry)).input is None:
                entry.call("input", parts.make_input, self)

    def update(self, dt: float) -> None:
        size = self.size
        for entry in self.machine.awake:
            if entry.readiness is not STOPPED:
                _tell_size(parts := parts_of(entry), size)
                _update(parts, dt, self.frames.count)

    def visible(self) -> list[Entry]:
        found = []
        for entry in reversed(self.machine.entries):
            if entry.state in ENTERED:
                found.append(entry)
            if not getattr(entry.scene, "is_overlay", False):
                break
        return found[::-1]

    def tell_sizes(self) -> None:
        size = self.size
        for entry in self.visible():
            _tell_size(parts_of(entry), size)

    def drop_handover(self) -> None:
        if self._player:
            self._player.drop_handover()

    def draw(self, canvas: Canvas) -> None:
        if run := self._player and self._player.run:
            run.scope.call("drawing", run.draw, canvas)
        else:
            self.draw_scenes(canvas, self.visible())
            self.draw_above(canvas)

    def draw_scenes(self, canvas: Canvas, entries: Sequence[Entry]) -> None:
        viewport = self.viewport()
        if not entries and not self.priority:
            canvas.clear(viewport, None)
        for entry in entries:
            clears = entry is entries[0] and not self.priority
            entry.call("draw", _draw, entry.scene, canvas, viewport, clears)


def _tell_size(parts: Parts, size: Size) -> None:
    if parts.size != size:
        parts.size = size
        scene: Any = parts.entry.scene
        parts.entry.call("resize", scene.resize, *size)


def _update(parts: Parts, dt: float, frame: int) -> None:
    """Any of the game's callbacks may begin a navigation, and the rest then wait."""
    entry, clock = parts.entry, parts.clock
    scene: Any = entry.scene
    scene_dt = dt if clock is None else 0.0 if clock.paused else dt * clock.scale
    for gate in parts.ticked[:]:
        if entry.readiness is not STOPPED and gate.ticked_in != frame and gate.switch.tick:
            gate.ticked_in = frame
            entry.call("clock", gate.switch.tick, dt)
    for sprite_clock in list(parts.sprite_clocks.values()):
        if entry.readiness is not STOPPED:
            entry.call("sprites", sprite_clock.tick, scene_dt)
    if entry.readiness is STOPPED:
        return
    if scene.fixed_step is None:
        entry.call("update", scene.update, scene_dt)
    else:
        entry.call("update", _update_in_steps, parts, scene_dt)


def _update_in_steps(parts: Parts, dt: float) -> None:
    """Each press is seen by exactly one step, however many fit into a frame."""
    scene: Any = parts.entry.scene
    if (step := check_seconds("fixed_step", scene.fixed_step)) < 1e-4:
        raise ValueError(f"fixed_step is in seconds, such as 1 / 120. {step!r} is too short.")
    parts.lag += dt
    while parts.lag >= step - EPSILON and parts.entry.readiness is not STOPPED:
        parts.lag -= step
        scene.update(step)
        if parts.input:
            parts.input.listener.forget_edges()
    if parts.input:
        parts.input.listener.keep_edges()


def _draw(scene: Any, canvas: Canvas, viewport: Viewport, clears: bool) -> None:
    area, color = viewport.scenes, scene.clear_color
    if clears:
        canvas.clear(viewport, color)
    elif color is not None and tuple(color[3:]) not in ((), (255,)):
        canvas.tint(area, color)
    canvas.draw_world(area, own_attribute(scene, "view"), scene.draw)
    if (screen := own_attribute(scene, "screen")) is not None:
        canvas.draw_flat(area, screen)
