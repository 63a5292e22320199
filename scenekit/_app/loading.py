"""A loading screen."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence

from scenekit._app.actions import action
from scenekit._app.scene import AppScene
from scenekit._errors import check_seconds
from scenekit._stack.operation import SceneOperation, TransitionOption
from scenekit._stack.scene import check_scene, visit_of
from scenekit._stack.stack import DEFAULT

SceneSource = AppScene | Callable[[], AppScene]


def _make(source: SceneSource) -> AppScene:
    scene = source if isinstance(source, AppScene) or not callable(source) else source()
    check_scene(scene)
    return scene


class LoadingScene(AppScene):
    """Loads `target` while it keeps drawing, then hands over to it.

    Override `setup` and `paint` for a look of your own.

    Args:
        target: A scene, or a function that makes one.
        transition: For the handover. The default is the target's own.
        hints: One is shown, at random.
        min_time: The least seconds to stay, so that a quick load does not flash.
        wait_for_accept: Stay, once loaded, until the player presses `accept`.
        fallback: Where to go if the load fails. Without one it pops itself or, with nothing
            beneath, shows the error and offers to try again.
    """

    clear_color = (16, 18, 28)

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
            check_scene(target)
        self._source, self._transition, self._fallback = target, transition, fallback
        self._hints = [hints] if isinstance(hints, str) else list(hints)
        self._min_time = check_seconds("min_time", min_time)
        self._wait_for_accept = wait_for_accept
        self._handover: SceneOperation | None = None
        self.progress = 0.0
        """How far the bar is, from 0 to 1. It follows the load smoothly, and never goes back."""
        self.error: BaseException | None = None
        """Why the last attempt failed, if it did."""
        self.hint = ""

    @property
    def is_ready(self) -> bool:
        """Whether the target is loaded and the least time has passed."""
        return self.progress == 1 and self.error is None

    async def enter(self) -> None:
        # A handover that is not over yet is on its way back here, and `update` deals with it.
        if self._handover is None or self._handover.done:
            chooser = random.Random(0 if self.app._frames.repeatable else None)
            self.hint = chooser.choice(self._hints) if self._hints else ""
            self._begin()
        self.setup()

    def _begin(self) -> None:
        self.target = _make(self._source)
        self.progress, self.error, self._handover = 0.0, None, None
        self._began = self.clock.time
        self._preload()

    def _preload(self) -> None:
        self.defer(self.app.preload(self.target).dispose)

    def update(self, dt: float) -> None:
        if self._handover is None:
            self._follow(dt)
        elif self._handover.done and self.error is None:
            self._recover(self._handover)

    def _follow(self, dt: float) -> None:
        load = visit_of(self.target).preload
        if load is None:
            return  # The app is shutting down, or the game has taken the target elsewhere.
        if load.done() and load.result():
            self._hand_over(None)  # It fails at once, and so the error is reported as usual.
            return
        elapsed = self.clock.time - self._began
        allowed = min(1.0, elapsed / self._min_time + 1e-6) if self._min_time else 1.0
        goal = min(allowed, self.target.assets.progress)
        if goal == 1 and self.progress > 0.9:
            self.progress = 1.0
        elif goal > self.progress:
            self.progress += (goal - self.progress) * -math.expm1(-20 * dt)
        if self.is_ready and not self._wait_for_accept:
            self._hand_over(self._transition)

    def _hand_over(self, transition: TransitionOption) -> None:
        self._handover = self.app.replace(self.target, self, transition=transition)

    def _recover(self, handover: SceneOperation) -> None:
        if not handover.errors:  # Something was pushed on top, and has gone again.
            self._handover = None
            self._preload()
            return
        self.error = handover.errors[0]
        if self._fallback is not None:
            self.app.replace(_make(self._fallback), self)
        elif self.app.scenes.count > 1:
            self.dismiss()

    @action("accept")
    def _accept(self) -> None:
        if self.error is not None:
            self._begin()
        elif self.is_ready:
            self._hand_over(self._transition)

    def draw(self) -> None:
        self.paint(self.progress)
        super().draw()

    def setup(self) -> None:
        """Make what `paint` needs. Called on entering."""
        if self.app.window is not None:
            from scenekit._graphics.loading_bar import LoadingBar

            self._bar = LoadingBar(self.screen)

    def paint(self, progress: float) -> None:
        """Called before each frame is drawn. See also `hint`, `error` and `is_ready`."""
        if (bar := vars(self).get("_bar")) is None:
            return
        key = next(iter(self.app.input.inputs("accept")), "accept").capitalize()
        if self.error is not None:
            bar.show(
                self.size, progress, f"Loading failed. Press {key} to try again", str(self.error)
            )
        elif self.is_ready and self._wait_for_accept:
            bar.show(self.size, progress, f"Press {key} to continue", self.hint)
        else:
            bar.show(self.size, progress, f"Loading  {math.floor(progress * 100)}%", self.hint)
