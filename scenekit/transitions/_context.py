"""The state of one run of a transition."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from scenekit._base.errors import check_seconds
from scenekit._stack.scope import Cleanup
from scenekit._time.clock import EPSILON
from scenekit.easing import Easing, resolve

if TYPE_CHECKING:
    from pyglet.graphics import Batch
    from pyglet.image import Texture

    from scenekit._backend.viewport import Size
    from scenekit._stack.operation import SceneOperation
    from scenekit.transitions._base import Placement
    from scenekit.transitions._player import Run

Phase: TypeAlias = Literal["cover", "loading", "reveal", "done"]


class TransitionState(dict[str, Any]):
    """A dict whose keys are also attributes."""

    def __init__(self) -> None:
        self.__dict__ = self

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class TransitionContext:
    """What a transition's methods are given."""

    _placement: Placement | None = None

    def __init__(self, run: Run, operation: SceneOperation) -> None:
        self._run = run
        self._began = run.clock.time
        self.kind = operation.kind
        """The navigation: `push`, `pop`, `replace`, `start` and so on, or else `cover`."""
        self.from_scene = operation.from_scene
        """The old top scene, if there is one."""
        self.to_scene = operation.to_scene
        """The new top scene, if there is one."""
        self.phase: Phase = "cover"
        self.state = TransitionState()
        """Yours: `ctx.state.bar = ...` or `ctx.state["bar"] = ...`."""
        self.coverage = 0.0
        """How much is hidden. It starts above 0 when it takes over from an interrupted run."""

    @property
    def batch(self) -> Batch:
        """Drawn over the scenes, in screen space, and emptied when the run ends."""
        return self._run.batch()

    @property
    def placement(self) -> Placement:
        """The effect's `placement`, until you assign another for this run."""
        return self._placement or self._run.transition.placement

    @placement.setter
    def placement(self, placement: Placement) -> None:
        if placement not in ("above", "beneath"):
            raise ValueError(f"placement must be 'above' or 'beneath', not {placement!r}.")
        self._placement = placement

    @property
    def has_gl(self) -> bool:
        """False in an app with no window, where nothing can be put into `batch`."""
        return self._run.screen.renderer.has_gl

    @property
    def size(self) -> Size:
        """The size to cover, in scene pixels. It follows the window."""
        return self._run.area.size

    @property
    def origin(self) -> tuple[float, float]:
        """Where the scenes' (0, 0) is. It moves only when `cover_screen` takes in the bars."""
        (width, height), scenes = self.size, self._run.screen.viewport().scenes.size
        return (width - scenes[0]) / 2, (height - scenes[1]) / 2

    @property
    def elapsed(self) -> float:
        """Seconds since the run began."""
        return self._run.clock.time - self._began

    @property
    def covered_for(self) -> float:
        """Seconds since the cover was complete."""
        covered_at = self._run.covered_at
        return 0.0 if covered_at is None else self._run.clock.time - covered_at

    @property
    def from_texture(self) -> Texture | None:
        """The old picture, once `cover` has returned, if `needs_from` is set. It is borrowed."""
        return cast("Texture", old.texture) if (old := self._run.scenery.old) else None

    @property
    def to_texture(self) -> Texture | None:
        """The new picture during `reveal`, if `needs_to` is set. It is borrowed."""
        return cast("Texture", new.texture) if (new := self._run.scenery.new) else None

    def defer(self, cleanup: Callable[[], object]) -> None:
        """Call `cleanup`, plain or async, once, however the run ends. The last one runs first."""
        self._run.scope.hold(Cleanup(cleanup))

    def on_resize(self, fn: Callable[[], object]) -> None:
        """Call `fn()` before the first frame at each new `size`."""
        self._run.resizers.append(fn)

    def animate(self, seconds: float, easing: Easing | str | None = None) -> AsyncIterator[float]:
        """Yield 0 at once, then an eased value on each frame. The last is exactly 1."""
        return _Animation(self._run, check_seconds("animate(seconds)", seconds), resolve(easing))


def run_of(ctx: TransitionContext) -> Run:
    return ctx._run


class _Animation(AsyncIterator[float]):
    def __init__(self, run: Run, seconds: float, ease: Easing) -> None:
        self._clock, self._seconds, self._ease = run.clock, seconds, ease
        self._start: float | None = None
        self._over = False

    async def __anext__(self) -> float:
        if self._over:
            raise StopAsyncIteration
        if self._start is None:
            self._start = self._clock.time
        else:
            await self._clock.sleep(0)
        elapsed = self._clock.time - self._start
        self._over = elapsed >= self._seconds - EPSILON
        return 1.0 if self._over else self._ease(elapsed / self._seconds)
