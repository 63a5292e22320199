"""The class that a game's scenes derive from."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, overload

from scenekit._app.holdings import InputHolding
from scenekit._app.hosts import AppHost, find_host, host_of, too_early
from scenekit._app.nodes import NodeHolding
from scenekit._app.parts import Parts, holding_lifetime, parts_of
from scenekit._backend.pyglet import objects
from scenekit._base.errors import SceneError
from scenekit._base.registration import AppRegistration
from scenekit._stack.dialogs import dismiss
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.request import Default, check_transition_option
from scenekit._stack.scene import Scene
from scenekit._stack.scope import Readiness

if TYPE_CHECKING:
    from pyglet.graphics import Batch
    from pyglet.math import Mat4, Vec2
    from typing_extensions import TypeVar

    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._app.layers import Fractions, Layer
    from scenekit._app.stack import TransitionOption
    from scenekit._assets.scope import AssetScope
    from scenekit._audio.audio import Audio
    from scenekit._backend.viewport import Size
    from scenekit._base.color import Color
    from scenekit._input.bindings import Inputs
    from scenekit._input.context import InputContext
    from scenekit._input.events import InputEvent
    from scenekit._stack.schedule import OnConflict
    from scenekit._time.clock import GameClock
    from scenekit.filters import Filter

    Result = TypeVar("Result", default=Any)
else:
    from typing import TypeVar

    Result = TypeVar("Result")
T = TypeVar("T")


class member(Generic[T]):
    """A property that yields to a scene's own attribute of the same name."""

    def __init__(self, get: Callable[[Any], T]) -> None:
        self._get, self.__doc__ = get, get.__doc__

    @overload
    def __get__(self, scene: None, owner: type) -> member[T]: ...
    @overload
    def __get__(self, scene: object, owner: type) -> T: ...
    def __get__(self, scene: object, owner: type) -> member[T] | T:
        return self if scene is None else self._get(scene)

    if TYPE_CHECKING:

        def __set__(self, scene: object, value: T) -> None: ...


class instance_member(member[T]):
    """A dataclass would take a plain `member` as the default of a field of the same name."""

    if not TYPE_CHECKING:

        def __get__(self, scene, owner):
            if scene is None:
                raise AttributeError(self._get.__name__)
            return self._get(scene)


class AppScene(Scene, Generic[Result]):
    """One screen of a game. `AppScene[bool]` is a dialog that answers `ask` with a `bool`.

    A subclass need not call `super().__init__()`, and may be an attrs class or a dataclass.
    """

    bindings: Mapping[str, Inputs] = {}
    """Inputs for this scene's actions. They add to the app's."""
    is_overlay: bool = False
    """True: the scenes beneath are drawn too."""
    clear_color: Color | None = None
    """The background. An overlay's is used only if it is translucent, to dim what is beneath."""
    fixed_step: float | None = None
    """If set, `update` always gets this `dt`, and runs as often as game time calls for."""

    def update(self, dt: float) -> None:
        """Advance by one frame. `dt` is in this scene's game time, so it follows `clock.scale`."""

    def draw(self) -> None:
        """Draw the world through `view`: by default `batch`, then the attached nodes."""
        if (batch := own_attribute(self, "batch")) is not None:
            batch.draw()
        for node in parts_of(entry_of(self)).nodes:
            node.draw()

    def resize(self, width: int, height: int) -> None:
        """Called before the scene's first frame, and before its first at each new size."""

    def handle_input(self, event: InputEvent) -> bool | None:
        """Sees each event before the scene's handlers and actions. `True` keeps it from them."""
        return None

    def dismiss(
        self, result: Result | None = None, *, transition: TransitionOption = Default.TRANSITION
    ) -> None:
        """Pop this scene, with any HUDs above it, and answer `ask`. A second call does nothing.

        It cancels nothing: it takes effect when no other scene is above this one, and nothing is
        in flight. A HUD leaves alone. By default, a dialog closes with the transition that `ask`
        opened it with.
        """
        check_transition_option(transition)
        dismiss(entry_of(self), result, transition)

    # What the scene owns.

    @member
    def app(self) -> SceneCoordinator:
        """The coordinator that this scene is on, or was last on."""
        return host_of(self, "app").services.app

    @instance_member
    def layer(self) -> Layer:
        """The layer that this scene is on, or was last on. The main one is `app.scenes`."""
        return host_of(self, "layer").layer

    @member
    def size(self) -> Size:
        """Width and height in the scene's own pixels."""
        return host_of(self, "size").size

    @member
    def batch(self) -> Batch:
        """The world batch, drawn through `view`. A scene may assign its own."""
        return parts_of(entry_of(self)).make_batch("batch")

    @member
    def screen(self) -> Batch:
        """A batch that is drawn after `draw`, in screen space."""
        return parts_of(entry_of(self)).make_batch("screen")

    @member
    def view(self) -> Mat4:
        """The camera. Assign a matrix to move it."""
        return objects.identity()

    @member
    def clock(self) -> GameClock:
        """Game time that passes only while this scene is running."""
        return _part(self, "clock", Parts.make_clock)

    @member
    def input(self) -> InputContext:
        """This scene's actions: `held`, `pressed`, `axis` and so on."""
        return _input(self).context

    @member
    def assets(self) -> AssetScope:
        """Loads files, and lets go of them when this scene has left."""
        return _part(self, "assets", Parts.make_assets)

    @instance_member
    def audio(self) -> Audio:
        """Plays this scene's sounds, and says which music it wants."""
        return _part(self, "audio", Parts.make_audio)

    @member
    def step_fraction(self) -> float:
        """With `fixed_step`: how far time is towards the next step, for drawing between two."""
        return max(0.0, parts_of(entry_of(self)).lag / self.fixed_step) if self.fixed_step else 0.0

    def attach_node(self, node: object) -> AppRegistration:
        """Keep `node` in step with this scene, as far as it has the methods.

        It is drawn (`draw`), paused and resumed (`pause`, `resume`), given events while the scene
        has input (`on_mouse_press` and the like), and deleted when the scene has left (`delete`).
        Disposing the registration detaches it without deleting it.
        """
        entry, batches = entry_of(self), [own_attribute(self, n) for n in ("batch", "screen")]
        return entry.hold(NodeHolding(parts_of(entry), node, batches))

    def add_layer(
        self,
        *,
        area: Fractions | None = None,
        player: int | None = None,
        on_conflict: OnConflict | None = None,
    ) -> Layer:
        """A stack of scenes that runs, pauses, saves and leaves with this one.

        It is drawn after `draw` and any older layer, and before `screen`.

        Args:
            area: Its x, y, width and height, as fractions of this scene's, from the bottom left.
            player: The one player whose input its scenes get.
            on_conflict: The default for its navigations, in place of this scene's layer's.
        """
        entry, host = _in_play(self, "add_layer()")
        return host.services.add_layer(host, entry, area, player, on_conflict)

    # The picture.

    def add_filter(self, filter: Filter, *, beneath: bool = False) -> AppRegistration:
        """Post-process all that this scene draws, or with `beneath` all that this overlay covers.

        Filters apply in the order in which they were added, until the scene leaves.
        """
        entry, host = _in_play(self, "add_filter()")
        if beneath and not self.is_overlay:
            raise SceneError(
                f"{self.name} hides what is beneath it, so a filter there would not show. "
                "Set is_overlay = True."
            )
        chain = parts_of(entry).chain(host.services.backend.renderer, beneath=beneath)
        holding = chain.add(filter)
        holding.lifetime = holding_lifetime(entry)
        return entry.hold(holding)

    def look_at(
        self, x: float, y: float, *, zoom: float = 1.0, within: tuple[float, float] | None = None
    ) -> None:
        """Set `view` so that a point of the world is in the middle of the scene.

        With `within`, the world's width and height, the camera stops at the world's edges. A world
        that is smaller than the scene is centred.
        """
        if not 0 < zoom < math.inf:
            raise ValueError(f"zoom must be above zero, such as 2 to double sizes, not {zoom!r}.")
        size, middle = host_of(self, "look_at()").size, [x, y]
        for axis, side in enumerate(within or ()):
            half = min(side, size[axis] / zoom) / 2
            middle[axis] = max(half, min(middle[axis], side - half))
        x, y = (side / 2 - at * zoom for side, at in zip(size, middle, strict=True))
        self.view = objects.camera(x, y, zoom)

    def to_screen(self, x: float, y: float) -> Vec2:
        """Where the camera shows a point of the world, in the scene's own pixels."""
        return objects.transform(_camera(self), x, y)

    def to_world(self, x: float, y: float) -> Vec2:
        """The point of the world that the camera shows at a position, such as the mouse's."""
        return objects.transform(~_camera(self), x, y)

    # Focus.

    @member
    def is_input_enabled(self) -> bool:
        """Whether the stack is giving this scene input."""
        return entry_of(self).readiness is Readiness.HAS_INPUT

    @member
    def is_focused(self) -> bool:
        """Whether events reach it: it has input, is not blurred, and no modal context is above."""
        has_input = entry_of(self).readiness is Readiness.HAS_INPUT
        return has_input and _input(self).context.is_focused

    def blur(self) -> None:
        """Stop this scene's own handlers and actions. Contexts registered for it carry on."""
        _set_blurred(self, True)

    def activate_focus(self) -> None:
        """Undo `blur`."""
        _set_blurred(self, False)


# These are not methods, so that every private name is free for a game's own use.


def _part(scene: Scene, name: str, make: Callable[[Parts, AppHost], T]) -> T:
    """A scene that has left keeps the parts that it had."""
    entry = entry_of(scene)
    part: T | None = getattr(entry.parts if entry.is_in_use else entry.former_parts, name, None)
    if part is not None:
        return part
    if not entry.is_in_use:
        raise too_early(entry, name)
    return make(parts_of(entry), host_of(scene, name))


def _in_play(scene: Scene, what: str) -> tuple[Entry, AppHost]:
    if not (entry := entry_of(scene)).is_in_use:
        raise too_early(entry, what)
    if not entry.is_open:
        raise SceneError(
            f"{entry.name} is leaving, so it is too late for {what}. Call it before exit()."
        )
    return entry, host_of(scene, what)


def _camera(scene: AppScene) -> Mat4:
    host = find_host(entry_of(scene))
    return host.camera(scene.view) if host else scene.view


def _input(scene: Scene) -> InputHolding:
    return _part(scene, "input", Parts.make_input)


def _set_blurred(scene: Scene, blurred: bool) -> None:
    holding = _input(scene)
    holding.blurred = blurred
    holding.follow(entry_of(scene).readiness)


def own_attribute(scene: Scene, name: str) -> Any:
    """`scene.batch`, `screen` or `view` if it has one, without making one."""
    found = scene.__dict__.get(name)
    if found is None and not isinstance(getattr(type(scene), name), member):
        return getattr(scene, name)  # A slot, a property or a class attribute.
    return found
