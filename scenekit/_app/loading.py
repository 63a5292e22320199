"""A loading screen."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from scenekit._app.actions import action
from scenekit._app.hosts import host_of
from scenekit._app.loading_bar import LoadingBar
from scenekit._app.scene import AppScene
from scenekit._app.stack import DEFAULT, SceneStack, TransitionOption, check_scenes
from scenekit._base.errors import check_seconds
from scenekit._stack.entry import entry_of
from scenekit._stack.operation import SceneOperation

SceneSource = AppScene | Sequence[AppScene] | Callable[[], AppScene | Sequence[AppScene]]


def _make(source: SceneSource) -> list[Any]:
    scenes = source if isinstance(source, AppScene) or not callable(source) else source()
    return list(check_scenes("LoadingScene", scenes))


def _progress(scene: Any) -> float:
    """A scene's `load` may be waiting for the scenes of its layers."""
    inner = [_progress(e.scene) for mount in entry_of(scene).mounts for e in mount.machine.in_use]
    own: float = scene.assets.progress
    return max(own, 0.9 * sum(inner) / len(inner)) if inner else own


class LoadingScene(AppScene):
    """Loads `target` while it keeps drawing, then hands over to it.

    Override `setup` and `paint` for a look of your own.

    Args:
        target: A scene or a list of them, or a function that makes either.
        transition: For the handover. The default is the target's own.
        hints: One is shown, at random.
        min_time: The least seconds to stay, so that a quick load does not flash.
        wait_for_accept: Stay, once loaded, until the player presses `accept`.
        fallback: Where to go if the load fails. Without one it pops itself or, with nothing
            beneath, shows the error and offers to try again.
    """

    clear_color = (16, 18, 28)
    # Private names are mangled, so that a subclass may use any name for its own.
    __bar: LoadingBar | None = None

    def __init__(
        self,
        target: SceneSource,
        transition: TransitionOption = DEFAULT,
        *,
        hints: Sequence[str] = (),
        min_time: float = 1.5,
        wait_for_accept: bool = False,
        fallback: SceneSource | None = None,
    ) -> None:
        if not callable(target):
            _make(target)
        self.__source, self.__transition, self.__fallback = target, transition, fallback
        self.__hints = [hints] if isinstance(hints, str) else list(hints)
        self.__min_time = check_seconds("min_time", min_time)
        self.__wait_for_accept = wait_for_accept
        self.__handover: SceneOperation | None = None
        self.progress = 0.0
        """How far the bar is, from 0 to 1. It follows the load smoothly, and never goes back."""
        self.error: BaseException | None = None
        """Why the last attempt failed, if it did."""
        self.hint = ""

    @property
    def is_ready(self) -> bool:
        """Whether the target is loaded and the least time has passed."""
        return self.progress == 1 and self.error is None

    @property
    def __layer(self) -> SceneStack:
        return host_of(self, "layer").layer

    async def enter(self) -> None:
        # A handover that is not over yet is on its way back here, and `update` deals with it.
        if self.__handover is None or self.__handover.done:
            chooser = host_of(self, "hint").services.backend.timing.make_random()
            self.hint = chooser.choice(self.__hints) if self.__hints else ""
            self.__begin()
        host_of(self, "audio").services.mixer().music.carry_on(entry_of(self))
        self.setup()

    def __begin(self) -> None:
        self.__targets = _make(self.__source)
        self.target: AppScene = self.__targets[-1]
        self.progress, self.error, self.__handover = 0.0, None, None
        self.__began = self.clock.time
        self.__preload()

    def __preload(self) -> None:
        for target in self.__targets:
            self.defer(self.__layer.preload(target).dispose)

    def update(self, dt: float) -> None:
        if self.__handover is None:
            self.__follow(dt)
        elif self.__handover.done and self.error is None:
            self.__recover(self.__handover)

    def __follow(self, dt: float) -> None:
        loads = [load for target in self.__targets if (load := entry_of(target).preload)]
        if len(loads) < len(self.__targets):
            return  # The app is shutting down, or the game has taken the target elsewhere.
        if any(load.error is not None for load in loads):
            self.__hand_over(None)  # It fails at once, and so the error is reported as usual.
            return
        elapsed = self.clock.time - self.__began
        allowed = min(1.0, elapsed / self.__min_time + 1e-6) if self.__min_time else 1.0
        goal = min(allowed, sum(map(_progress, self.__targets)) / len(loads))
        if goal == 1 and self.progress > 0.9:
            self.progress = 1.0
        elif goal > self.progress:
            self.progress += (goal - self.progress) * -math.expm1(-20 * dt)
        if self.is_ready and not self.__wait_for_accept:
            self.__hand_over(self.__transition)

    def __hand_over(self, transition: TransitionOption) -> None:
        self.__handover = self.__layer.replace(self.__targets, self, transition=transition)

    def __recover(self, handover: SceneOperation) -> None:
        if not handover.errors:  # Something was pushed on top, and has gone again.
            self.__handover = None
            self.__preload()
            return
        self.error = handover.errors[0]
        if self.__fallback is not None:
            self.__layer.replace(_make(self.__fallback), self)
        elif self.__layer.scenes()[0] is not self:
            self.dismiss()

    @action("accept")
    def __accept(self) -> None:
        if self.error is not None:
            self.__begin()
        elif self.is_ready:
            self.__hand_over(self.__transition)

    def draw(self) -> None:
        self.paint(self.progress)
        super().draw()

    def setup(self) -> None:
        """Make what `paint` needs. Called on entering."""
        renderer = host_of(self, "screen").services.backend.renderer
        self.__bar = LoadingBar(renderer, lambda: self.screen)

    def paint(self, progress: float) -> None:
        """Called before each frame is drawn. See also `hint`, `error` and `is_ready`."""
        if (bar := self.__bar) is None:
            return
        key = next(iter(self.app.input.inputs("accept")), "accept").capitalize()
        if self.error is not None:
            bar.show(
                self.size, progress, f"Loading failed. Press {key} to try again", str(self.error)
            )
        elif self.is_ready and self.__wait_for_accept:
            bar.show(self.size, progress, f"Press {key} to continue", self.hint)
        else:
            bar.show(self.size, progress, f"Loading  {math.floor(progress * 100)}%", self.hint)
