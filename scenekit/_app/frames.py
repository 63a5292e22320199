"""One step of game time, for every scene that is running."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

from scenekit._app.kit import Kit, kit_of
from scenekit._errors import check_seconds
from scenekit._registration import Registry
from scenekit._stack.visit import Visit
from scenekit._time.clock import EPSILON

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._graphics.viewport import Size

USUAL_FRAME = 1 / 60


class Frames:
    def __init__(self, app: SceneCoordinator, max_dt: float) -> None:
        self.pumped = False  # Whether there are frames to show a transition in.
        self.paced = False  # Whether `dt` is real time, measured by our own loop.
        self.repeatable = False  # Whether nothing may depend on how fast the machine is.
        self.count = 0
        self.work = 0.0  # Real seconds that the latest frame's updating and drawing took.
        self.observers: Registry[Callable[[], object]] = Registry()  # Called as a frame begins.
        self._app = app
        self._max_dt = check_seconds("max_dt", max_dt)
        self._slow_frames = 0
        self._unshown: list[tuple[int, asyncio.Future[None]]] = []

    def expect_slow_frames(self) -> None:
        """A load, or the first draw of a scene or shader, must not count as time that was seen."""
        self._slow_frames = 2

    def shown(self) -> asyncio.Future[None]:
        """Done once a frame has been drawn, or passed over by a loop that does not draw."""
        future = asyncio.get_running_loop().create_future()
        self._unshown.append((self.count, future))
        return future

    def mark_shown(self, asked_by: int) -> None:
        while self._unshown and self._unshown[0][0] <= asked_by:
            if not (future := self._unshown.pop(0)[1]).done():
                future.set_result(None)

    def update(self, dt: float) -> None:
        app = self._app
        dt = min(dt, self._max_dt) if dt > 0 else 0.0
        if self._slow_frames:
            self._slow_frames -= 1
            dt = min(dt, USUAL_FRAME)
        self.pumped = True
        self.count += 1
        app.input._frame += 1
        self.mark_shown(self.count - 2)
        app._display.activate()
        if self.observers:
            for observer in self.observers:
                observer()
        began = perf_counter()
        app._own.call("clock", app.clock.tick, dt)
        size = app.size
        for visit in app.scenes.stage.awake[:]:
            if visit.running:
                self._update(visit, visit.kit or kit_of(visit.scene), dt, size)
        self.work = perf_counter() - began

    def _update(self, visit: Visit, kit: Kit, dt: float, size: Size) -> None:
        scene: Any = visit.scene
        tell_size(kit, size)
        scene_dt = dt if kit.clock is None else 0.0 if kit.clock.paused else dt * kit.clock.scale
        for gate in kit.clocks[:]:
            if visit.running and gate.ticked_in != self.count and gate.switch.tick:
                gate.ticked_in = self.count
                visit.call("clock", gate.switch.tick, dt)
        for clock in list(kit.sprite_clocks.values()):
            if visit.running:
                visit.call("sprites", clock.tick, scene_dt)
        if not visit.running:
            return
        if scene.fixed_step is None:
            visit.call("update", scene.update, scene_dt)
        else:
            visit.call("update", _step, kit, scene_dt)


def _step(kit: Kit, dt: float) -> None:
    """Fixed steps. Each press is seen by exactly one of them, however many fit into a frame."""
    scene: Any = kit.visit.scene
    if (step := check_seconds("fixed_step", scene.fixed_step)) < 1e-4:
        raise ValueError(f"fixed_step is in seconds, such as 1 / 120. {step!r} is too short.")
    kit.lag += dt
    while kit.lag >= step - EPSILON and kit.visit.running:
        kit.lag -= step
        scene.update(step)
        if kit.input:
            kit.input.context._edges.clear()
    if kit.input:
        kit.input.context._keep_edges()


def tell_size(kit: Kit, size: Size) -> None:
    if kit.size != size:
        kit.size = size
        scene: Any = kit.visit.scene
        kit.visit.call("resize", scene.resize, *size)
