"""The app: one stack, and everything that is kept in step with it."""

from __future__ import annotations

import functools
import os
from collections.abc import AsyncIterator, Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, overload

from scenekit._activity import blocking
from scenekit._app.actions import bindings_of, declared_by
from scenekit._app.frames import Frames
from scenekit._app.handlers import Handlers
from scenekit._app.host import AppHost
from scenekit._app.kit import clock_for_sprite, kit_of
from scenekit._app.layers import Display, ScreenLayers
from scenekit._app.saving import SaveOperation, Saving
from scenekit._app.scene import AppScene
from scenekit._app.states import AppState, States
from scenekit._app.ties import ClockTie, Gate, InputTie, ScopeTie
from scenekit._errors import SceneError
from scenekit._graphics.viewport import Fit, Resolution, Size, check_size
from scenekit._input.bindings import Inputs
from scenekit._input.context import InputContext, unknown_action
from scenekit._input.router import REGISTERED, InputRouter
from scenekit._registration import AppRegistration
from scenekit._stack.operation import SceneOperation, TransitionOption
from scenekit._stack.queue import OnConflict
from scenekit._stack.scene import Scene, check_scene
from scenekit._stack.stack import DEFAULT, Navigator, SceneStack
from scenekit._stack.visit import Visit
from scenekit._time.clock import GameClock, Timer
from scenekit._time.sprites import route_sprites
from scenekit._window.link import WindowLink

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from scenekit._assets.cache import AssetCache
    from scenekit._saves.store import Migrations, SaveStore
    from scenekit._transition.base import Transition

R = TypeVar("R")
D = TypeVar("D")


class SceneCoordinator(Navigator):
    """A game: its stack of scenes, with their clocks, input, assets and saves.

    Args:
        observer: Called with each `AppState`.
        window: The pyglet window to draw in and take input from. Without one, nothing is drawn.
        name: Names the game's folder of saves, and `run`'s window.
        on_error: Gets each error that no awaiter takes, in place of the default policy.
        on_close_request: Plain or async. Returning `False` vetoes the close button.
        asset_root: Where assets are. The default is beside the main script.
        save_dir: Where saves are, in place of the user's data folder.
        save_version: The game's own version of its saved data.
        migrations: For each older `save_version`, a function from its data to the next one's.
        shutdown_timeout: Seconds that each hook, task or save may wait once `quit` is called.
        on_conflict: What a navigation does to one in flight, unless it says otherwise.
        bindings: Inputs for actions that every scene has. They add to `accept` and `back`.
        dead_zone: How far a stick or trigger moves before it counts.
        suspend_unfocused: Suspend the game while its window is minimised or lacks the focus.
        size: The size that scenes see when there is no window.
        virtual_size: The size that scenes see, whatever the window's.
        fit: `letterbox` adds bars around `virtual_size`, and `expand` shows more of the scene.
        integer_scale: Scale `virtual_size` by whole numbers only, for pixel art.
        max_dt: The longest step that a late frame can make.
    """

    def __init__(
        self,
        observer: Callable[[AppState], object] | None = None,
        *,
        window: Any = None,
        name: str | None = None,
        on_error: Callable[[BaseException], object] | None = None,
        on_close_request: Callable[[], object] | None = None,
        asset_root: str | os.PathLike[str] | Traversable | None = None,
        save_dir: str | os.PathLike[str] | None = None,
        save_version: int = 1,
        migrations: Migrations | None = None,
        shutdown_timeout: float = 5.0,
        on_conflict: OnConflict = "cancel",
        bindings: Mapping[str, Inputs] | None = None,
        dead_zone: float = 0.2,
        suspend_unfocused: bool = False,
        size: Size = (1280, 720),
        virtual_size: Size | None = None,
        fit: Fit = "letterbox",
        integer_scale: bool = False,
        max_dt: float = 0.1,
    ) -> None:
        self.name, self.window, self.on_close_request = name, window, on_close_request
        self.scenes = self._stack = SceneStack(
            on_conflict=on_conflict, shutdown_timeout=shutdown_timeout
        )
        """The stack."""
        self.clock = GameClock()
        """App-wide game time, which transitions follow. No scene change pauses it."""
        self.input = InputRouter(bindings, dead_zone=dead_zone)
        """App-wide input contexts, and rebinding."""
        self.failure: BaseException | None = None
        """The exception behind the `failure` state."""

        self._asset_root, self._save_dir = asset_root, save_dir
        self._save_options: dict[str, Any] = {"version": save_version, "migrations": migrations}
        self._host = self.scenes.host = AppHost(self, on_error)
        self._own = Visit(Scene("app"))  # Owns what belongs to no scene.
        self._own.stack = self.scenes
        self._states = States(self.scenes)
        self._saving = Saving(self.scenes)
        self._gates: dict[int, Gate] = {}
        self._checked: set[type] = set()
        self._frames = Frames(self, max_dt)
        resolution = Resolution(virtual_size, fit, integer_scale)
        self._display = Display(
            self._own, self._frames, self.clock, window, check_size("size", size), resolution
        )
        self.layers = ScreenLayers(self._display)
        """What is drawn."""
        if observer is not None:
            self.add_observer(observer)
        self.input._call = Handlers(self._own)
        self.input._before_event = self._give_scene_input
        self._link = WindowLink(self, suspend_unfocused=suspend_unfocused)
        self._host.cleanups += (
            route_sprites(clock_for_sprite).dispose,
            self._link.close,
            self._display.close,
            self.clock._close,
            self._own.retire,
        )

    # State.

    @property
    def state(self) -> AppState:
        """What the app is doing."""
        return self._states.state

    @property
    def size(self) -> Size:
        """Width and height in the scenes' own pixels."""
        return self._display.viewport.scenes.size

    def add_observer(self, observer: Callable[[AppState], object]) -> AppRegistration:
        """Call `observer` with each state from now on, repeats included."""
        return self._states.add_observer(observer)

    def states(self) -> AsyncIterator[AppState]:
        """Each state from this call on. It ends after `shutdown`."""
        return self._states.stream()

    # Starting and ending.

    def boot(
        self,
        scene: Scene,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put the first scene on the empty stack."""
        return self.scenes.start(scene, transition=transition, on_conflict=on_conflict)

    def save(self) -> SaveOperation:
        """Run all registered save work. It starts at the call, and outlives its caller."""
        return self._saving.save()

    def autosave(self, seconds: float) -> Timer:
        """Call `save` on an interval. A turn is skipped if the last one is still going."""
        last: SaveOperation | None = None

        def save() -> None:
            nonlocal last
            if last is None or last.done:
                last = self.save()

        return self.clock.every(seconds, save)

    def quit(self) -> SceneOperation:
        """Save, exit every scene and release everything. Raises the error that ended the app."""
        return self.scenes.shutdown()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        import anyio

        quitting = self.quit()
        if not quitting._claimed and not blocking(self.scenes):
            with anyio.CancelScope(shield=True):
                await quitting

    async def run(
        self, scene: Scene | None = None, *, transition: TransitionOption = DEFAULT, fps: float = 60
    ) -> None:
        """Boot `scene`, and run frames in the caller's loop until `quit` or an empty stack."""
        from scenekit._window.loop import run_frames

        await run_frames(self, scene, transition, fps)

    def update(self, dt: float) -> None:
        """Advance every clock and running scene, for a game that has its own loop."""
        self._frames.update(dt)

    def draw(self) -> None:
        """Draw one frame, without flipping the window, for a game that has its own loop."""
        self._display.draw()

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        async def ask(
            self, scene: AppScene[R], *, transition: TransitionOption = ...
        ) -> R | None: ...
        @overload
        async def ask(
            self, scene: AppScene[R], default: D, *, transition: TransitionOption = ...
        ) -> R | D: ...
        async def ask(
            self, scene: Any, default: Any = None, *, transition: TransitionOption = ...
        ) -> Any: ...

    # Keeping things in step with a scene.

    def register_clock(self, scene: Scene, clock: object) -> AppRegistration:
        """Keep `clock` paused unless `scene` is running. A game or pyglet clock is also ticked.

        It may be a `GameClock`, a `pyglet.clock.Clock`, a media `Player`, or anything with
        `pause()` and `resume()`. One that the game has paused itself stays paused.
        """
        visit = self._visit(scene)
        return visit.tie(ClockTie(clock, self._gates, visit, self.scenes))

    def register_input_context(
        self, scene: Scene, router: InputRouter, context: InputContext
    ) -> AppRegistration:
        """Keep `context` on `router`, above the scene's own, only while `scene` has input."""
        return self._visit(scene).tie(InputTie(router, context, REGISTERED))

    def register_asset_scope(self, scene: Scene, scope: object) -> AppRegistration:
        """Close `scope`, anything with `close()` or `aclose()`, once `scene` has left."""
        return self._visit(scene).tie(ScopeTie(scope))

    def register_save(
        self, work: Callable[[], object], *, scene: Scene | None = None
    ) -> AppRegistration:
        """Run `work`, plain or async, on `save` and `quit`, and before `scene` leaves."""
        return self._saving.register(work, None if scene is None else self._visit(scene))

    def _visit(self, scene: Scene) -> Visit:
        check_scene(scene)
        return kit_of(scene).visit

    # Assets and saves. Their modules load on first use, which keeps start-up short.

    @functools.cached_property
    def assets(self) -> AssetCache:
        """The cache that all scopes share."""
        from scenekit._assets.cache import AssetCache

        cache = AssetCache(
            self._asset_root, self._display.canvas, self._frames, self._own.call, self._host.wait
        )
        self._frames.observers.add(cache._pipeline.new_frame)
        self._host.cleanups.insert(-1, cache._close)  # After the app's tasks, before the window.
        return cache

    @functools.cached_property
    def saves(self) -> SaveStore:
        """The store in the user's data folder for `name`, or in `save_dir`."""
        from scenekit._saves.store import SaveStore

        if self._save_dir is not None:
            store = SaveStore(self._save_dir, **self._save_options)
        elif self.name:
            store = SaveStore.for_game(self.name, **self._save_options)
        else:
            raise SceneError('app.saves needs a folder. Pass name="mygame", or save_dir=.')
        store._report = self._host.report_survivable
        self._host.cleanups.insert(0, store.flush)
        return store

    # Input.

    def _give_scene_input(self) -> None:
        """A scene's own context is made at its first event, not at each navigation."""
        for visit in self.scenes.stage.awake:
            if visit.has_input and kit_of(visit.scene).input is None:
                visit.call("input", visit.kit.make_input, self)

    def _check_actions(self, scene: AppScene) -> None:
        cls = type(scene)
        if cls in self._checked and "bindings" not in scene.__dict__:
            return
        known = self.input._resolve(own := bindings_of(scene))
        for method, action, _ in declared_by(cls).handlers:
            if action not in known:
                raise ValueError(f"{cls.__name__}.{method}: {unknown_action(action, known)}")
        self.input._declare(own)
        self._checked.add(cls)


def transition_to(
    app: Navigator,
    scene: Scene | None,
    transition: Transition | None,
    mode: Literal["replace", "push", "pop", "reset"] = "replace",
    *,
    on_conflict: OnConflict | None = None,
) -> SceneOperation:
    """Navigate behind `transition`. The same as passing `transition=` to the call named `mode`."""
    if mode not in ("replace", "push", "pop", "reset"):
        raise ValueError(f"mode must be 'replace', 'push', 'pop' or 'reset', not {mode!r}.")
    if mode == "pop" and scene is not None:
        raise TypeError("A pop reveals the scene beneath, so pass None as the scene.")
    return app._stack.navigate(mode, scene, None, transition, on_conflict)
