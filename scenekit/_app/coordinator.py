"""The app: one stack, and everything that is kept in step with it."""

from __future__ import annotations

import asyncio
import functools
import math
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self, TypeVar, TypeVarTuple

import anyio

from scenekit._app import loop
from scenekit._app.core import AppInstrument, Core
from scenekit._app.holdings import AssetsHolding, ClockHolding, InputHolding
from scenekit._app.hosts import host_of
from scenekit._app.layers import ScreenLayers
from scenekit._app.parts import parts_of
from scenekit._app.saving import SaveOperation, register_save
from scenekit._app.scene import AppScene
from scenekit._app.stack import (
    DEFAULT,
    Navigator,
    Scenes,
    TransitionOption,
    check_policy,
)
from scenekit._app.states import AppState
from scenekit._assets.roots import RootOption, add_root
from scenekit._audio.audio import AppAudio
from scenekit._backend.ports import Backend
from scenekit._backend.pyglet import library
from scenekit._backend.pyglet.platform import make_backend
from scenekit._backend.viewport import Fit, Resolution, Size, check_size
from scenekit._base.errors import SceneError, check_seconds
from scenekit._base.registration import AppRegistration
from scenekit._input.bindings import Inputs
from scenekit._input.context import InputContext
from scenekit._input.router import InputRouter
from scenekit._stack.activity import blocking
from scenekit._stack.entry import entry_of
from scenekit._stack.operation import SceneOperation
from scenekit._stack.scene import Scene, check_scene
from scenekit._stack.schedule import OnConflict
from scenekit._stack.scope import Release
from scenekit._time.clock import GameClock, Timer

if TYPE_CHECKING:
    from PIL.Image import Image
    from pyglet.input.base import ControllerManager

    from scenekit._app.theme import Theme
    from scenekit._assets.scope import AssetCache
    from scenekit._saves.reading import Migrations
    from scenekit._saves.store import SaveStore
    from scenekit.filters import Filter

T = TypeVar("T")
Args = TypeVarTuple("Args")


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
        place_migrations: The same for the player's place, for those versions that need one.
        shutdown_timeout: Seconds that each hook, task or save may go on once it has been cancelled,
            or `quit` has been called.
        on_conflict: What a navigation does to one in flight, unless it says otherwise.
        bindings: Inputs for actions that every scene has. They add to `accept` and `back`.
        player_bindings: The keys that further players start with, as in `{1: {"move": "arrows"}}`.
        menu_theme: The look of every `scenekit.ui.Menu` that has none of its own.
        dead_zone: How far a stick or trigger moves before it counts.
        gamepads: `False` ignores gamepads. The game's own `ControllerManager` supplies them.
        suspend_unfocused: Suspend the game while its window is minimised or lacks the focus.
        size: The size that scenes see when there is no window.
        virtual_size: The size that scenes see, whatever the window's.
        fit: `letterbox` adds bars around `virtual_size`, and `expand` shows more of the scene.
        integer_scale: Scale `virtual_size` by whole numbers only, for pixel art.
        pixelated: Draw at `virtual_size` and enlarge the picture, so that all is in whole pixels.
        max_dt: The longest step that a late frame can make.
        backend: For adapters and test kits: a platform and a renderer, in place of `window`'s.
        instrument: For test kits: it is told of each operation, hook and asset.
    """

    def __init__(
        self,
        observer: Callable[[AppState], object] | None = None,
        *,
        window: Any = None,
        name: str | None = None,
        on_error: Callable[[BaseException], object] | None = None,
        on_close_request: Callable[[], object] | None = None,
        asset_root: RootOption = None,
        save_dir: str | os.PathLike[str] | None = None,
        save_version: int = 1,
        migrations: Migrations | None = None,
        place_migrations: Migrations | None = None,
        shutdown_timeout: float = 5.0,
        on_conflict: OnConflict = "cancel",
        bindings: Mapping[str, Inputs] | None = None,
        player_bindings: Mapping[int, Mapping[str, Inputs]] | None = None,
        menu_theme: Theme | None = None,
        dead_zone: float = 0.2,
        gamepads: bool | ControllerManager = True,
        suspend_unfocused: bool = False,
        size: Size = (1280, 720),
        virtual_size: Size | None = None,
        fit: Fit = "letterbox",
        integer_scale: bool = False,
        pixelated: bool = False,
        max_dt: float = 0.1,
        backend: Backend | None = None,
        instrument: AppInstrument | None = None,
    ) -> None:
        check_policy(on_conflict)  # Before the window is touched.
        if not isinstance(gamepads, bool) and not hasattr(gamepads, "get_controllers"):
            raise TypeError(f"gamepads is True, False or a ControllerManager, not {gamepads!r}.")
        backend = backend or make_backend(window, check_size("size", size))
        self.name, self.on_close_request = name, on_close_request
        self.window = backend.platform.window
        """The pyglet window, if there is one."""
        self.clock = GameClock()
        """App-wide game time, which transitions follow. No scene change pauses it."""
        self.input = InputRouter(bindings, player_bindings=player_bindings, dead_zone=dead_zone)
        """App-wide input contexts, and rebinding."""
        self.failure: BaseException | None = None
        """The exception behind the `failure` state."""

        self._save_options: dict[str, Any] = {
            "version": save_version,
            "migrations": migrations,
            "place_migrations": place_migrations,
        }
        self._core = core = Core(
            self,
            backend,
            instrument or AppInstrument(),
            Resolution(virtual_size, fit, integer_scale, pixelated),
            on_conflict=on_conflict,
            on_error=on_error,
            timeout=check_seconds("shutdown_timeout", shutdown_timeout),
            max_dt=max_dt,
            suspend_unfocused=suspend_unfocused,
            gamepads=gamepads,
            save_dir=save_dir,
            menu_theme=menu_theme,
        )
        super().__init__(core.machine, on_conflict)
        self.scenes = core.main.layer
        """The main stack."""
        self.layers = ScreenLayers(core.compositor)
        """What is drawn, and the layers above the main stack."""
        self.audio = AppAudio(core.mixer, core.scope)
        """The player's volumes, what is playing, and sounds that outlive every scene."""
        self._asset_root = add_root(asset_root, core.scope)
        library.current.join(self)
        if observer is not None:
            self.add_observer(observer)

    # State.

    @property
    def state(self) -> AppState:
        """What the app is doing."""
        return self._core.states.state

    @property
    def size(self) -> Size:
        """Width and height in the scenes' own pixels."""
        return self._core.main.size

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills the screen. Assign to it. With no window, it is only noted."""
        return self._core.backend.platform.fullscreen

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        self._core.backend.platform.fullscreen = bool(fullscreen)

    def add_observer(self, observer: Callable[[AppState], object]) -> AppRegistration:
        """Call `observer` with each state from now on, repeats included."""
        return self._core.states.add_observer(observer)

    def states(self) -> AsyncIterator[AppState]:
        """Each state from this call on. It ends after `shutdown`."""
        return self._core.states.stream()

    # Starting and ending.

    def boot(
        self,
        scene: Scenes,
        *,
        transition: TransitionOption = DEFAULT,
        on_conflict: OnConflict | None = None,
    ) -> SceneOperation:
        """Put the first scene on the empty stack."""
        return self.scenes.start(scene, transition=transition, on_conflict=on_conflict)

    def start_task(self, fn: Callable[[*Args], Awaitable[T]], *args: *Args) -> asyncio.Task[T]:
        """Run `fn(*args)` as a task that outlives scenes, even one that awaits it.

        `quit` cancels it, and waits for it, once the scenes have exited.
        """
        if not self._core.scope.is_open:
            raise SceneError("The app has quit, so it cannot own a task. Start it sooner.")
        task = self._core.scope.start_call(fn, args)
        task.outlives_awaiters = True
        return task

    def save(self) -> SaveOperation:
        """Run all registered save work, and save the open slots. It outlives its caller."""
        return self._core.saving.save(self._machine)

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
        shutdown = self._machine.shut_down()
        if not shutdown.claimed and not blocking(self._machine.runner):
            with anyio.CancelScope(shield=True):
                await SceneOperation(shutdown)

    async def run(
        self,
        scene: Scenes | None = None,
        *,
        transition: TransitionOption = DEFAULT,
        fps: float = 60,
    ) -> None:
        """Boot `scene`, and run frames in the caller's loop until `quit` or an empty stack."""
        with ExitStack() as undo:
            loop.take_over(self._core, fps, undo)
            try:
                if scene is not None:
                    self.boot(scene, transition=transition)
                await loop.FrameLoop(self._core, fps).run(undo)
            except BaseException:
                await self.__aexit__()
                raise
            await self.quit()

    def update(self, dt: float) -> None:
        """Advance every clock and running scene, for a game that has its own loop."""
        self._core.update(dt)

    def draw(self) -> None:
        """Draw one frame, without flipping the window, for a game that has its own loop."""
        self._core.draw()

    # The picture.

    def add_filter(self, filter: Filter) -> AppRegistration:
        """Post-process the whole picture, apart from a virtual resolution's bars."""
        core, chain = self._core, self._core.compositor.filters
        link = chain.add(filter)
        core.instrument.filter_added(type(filter).__name__, lambda: link in chain.links)
        return core.scope.hold(link)

    async def screenshot(self, *, scene: AppScene | None = None) -> Image:
        """The window as the next frame would show it, or one `scene` alone, as an RGB image."""
        return self._core.compositor.screenshot(
            None if scene is None else entry_of(check_scene(scene))
        )

    # Keeping things in step with a scene.

    def register_clock(self, scene: Scene, clock: object) -> AppRegistration:
        """Keep `clock` paused unless `scene` is running. A game or pyglet clock is also ticked.

        It may be a `GameClock`, a `pyglet.clock.Clock`, a media `Player`, or anything with
        `pause()` and `resume()`. One that the game has paused itself stays paused.
        """
        entry, gates = entry_of(check_scene(scene)), self._core.services.gates
        return entry.hold(ClockHolding(clock, self._machine.runner, gates, parts_of(entry).ticked))

    def register_input_context(
        self, scene: Scene, router: InputRouter, context: InputContext
    ) -> AppRegistration:
        """Keep `context` on `router`, above the scene's own, only while `scene` has input."""
        entry = entry_of(check_scene(scene))
        return entry.hold(
            InputHolding(router, context, entry, lambda: host_of(scene, "input").seat.at(math.inf))
        )

    def register_asset_scope(self, scene: Scene, scope: object) -> AppRegistration:
        """Close `scope`, anything with `close()` or `aclose()`, once `scene` has left."""
        return entry_of(check_scene(scene)).hold(AssetsHolding(scope))

    def register_save(
        self, work: Callable[[], object], *, scene: Scene | None = None
    ) -> AppRegistration:
        """Run `work`, plain or async, on `save` and `quit`, and before `scene` leaves."""
        scope = self._core.scope if scene is None else entry_of(check_scene(scene))
        return register_save(work, scope)

    # Assets and saves. Their modules load on first use, which keeps start-up short.

    @functools.cached_property
    def assets(self) -> AssetCache:
        """The cache that all scopes share."""
        from scenekit._assets.cache import Cache
        from scenekit._assets.scope import AssetCache

        core = self._core
        cache = Cache(
            self._asset_root,
            core.backend,
            core.frames,
            core.instrument,
            core.scope.call,
            core.is_scene_coming_elsewhere,
        )
        core.defer(cache.close, Release.ASSETS)
        return AssetCache(cache)

    @functools.cached_property
    def saves(self) -> SaveStore:
        """The store in the user's data folder for `name`, or in `save_dir`."""
        from scenekit._app.stage import MainStage
        from scenekit._saves.store import SaveStore, clerk_of

        core = self._core
        if (folder := core.settings.saves_folder) is None:
            raise SceneError('app.saves needs a folder. Pass name="mygame", or save_dir=.')
        store = SaveStore(folder, **self._save_options, on_error=core.errors.report_failed_write)
        core.saving.clerk = clerk = clerk_of(store)
        clerk.before_write = core.instrument.save_began
        clerk.stage = MainStage(core.machine, core.compositor)
        core.defer(store.flush, Release.DEVICES)
        core.defer(core.saving.save_open_slots, Release.DEVICES)  # The newer runs first.
        return store


def core_of(app: SceneCoordinator) -> Core:
    """For the test kit and the tools."""
    return app._core
