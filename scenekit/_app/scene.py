"""The class that a game's scenes derive from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Generic, overload

from scenekit._app.kit import Kit, kit_of
from scenekit._app.ties import ClockTie, InputTie
from scenekit._errors import SceneError
from scenekit._input.events import EVENTS
from scenekit._registration import AppRegistration
from scenekit._stack.scene import Scene, visit_of
from scenekit._stack.visit import Tie, Visit
from scenekit._time.pausing import can_pause

if TYPE_CHECKING:
    from pyglet.graphics import Batch
    from pyglet.math import Mat4
    from typing_extensions import TypeVar

    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._assets.scope import AssetScope
    from scenekit._color import Color
    from scenekit._graphics.viewport import Size
    from scenekit._input.bindings import Inputs
    from scenekit._input.context import InputContext
    from scenekit._input.events import InputEvent
    from scenekit._time.clock import GameClock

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
        for node in kit_of(self).nodes:
            node.draw()

    def resize(self, width: int, height: int) -> None:
        """Called before the scene's first frame, and before its first at each new size."""

    def handle_input(self, event: InputEvent) -> bool | None:
        """Sees each event before the scene's handlers and actions. `True` keeps it from them."""
        return None

    def dismiss(self, result: Result | None = None) -> None:
        """Pop this scene, and no other, and answer `ask`. A second call does nothing.

        It cancels nothing: it takes effect when this scene is next on top with nothing in flight.
        """
        visit_of(self).dismiss(result)

    # What the scene owns.

    @member
    def app(self) -> SceneCoordinator:
        """The coordinator that this scene is on, or was last on."""
        return self._require_app("app")

    @member
    def size(self) -> Size:
        """Width and height in the scene's own pixels."""
        return self._require_app("size").size

    @member
    def batch(self) -> Batch:
        """The world batch, drawn through `view`. A scene may assign its own."""
        return kit_of(self).make_batch("batch")

    @member
    def screen(self) -> Batch:
        """A batch that is drawn after `draw`, in screen space."""
        return kit_of(self).make_batch("screen")

    @member
    def view(self) -> Mat4:
        """The camera. Assign a matrix to move it."""
        from pyglet.math import Mat4

        return Mat4()

    @member
    def clock(self) -> GameClock:
        """Game time that passes only while this scene is running."""
        return self._owned("clock").clock or kit_of(self).make_clock(self._require_app("clock"))

    @member
    def input(self) -> InputContext:
        """This scene's actions: `held`, `pressed`, `axis` and so on."""
        return self._input_tie().context

    @member
    def assets(self) -> AssetScope:
        """Loads files, and lets go of them when this scene has left."""
        return self._owned("assets").assets or kit_of(self).make_assets(self._require_app("assets"))

    @member
    def step_fraction(self) -> float:
        """With `fixed_step`: how far time is towards the next step, for drawing between two."""
        return max(0.0, kit_of(self).lag / self.fixed_step) if self.fixed_step else 0.0

    def attach_node(self, node: object) -> AppRegistration:
        """Keep `node` in step with this scene, as far as it has the methods.

        It is drawn (`draw`), paused and resumed (`pause`, `resume`), given events while the scene
        has input (`on_mouse_press` and the like), and deleted when the scene has left (`delete`).
        Disposing the registration detaches it without deleting it.
        """
        return visit_of(self).tie(_Node(kit_of(self), node))

    # Focus.

    @member
    def is_input_enabled(self) -> bool:
        """Whether the stack is giving this scene input."""
        return visit_of(self).has_input

    @member
    def is_focused(self) -> bool:
        """Whether events reach it: it has input, is not blurred, and no modal context is above."""
        return visit_of(self).has_input and self._input_tie().context.is_focused

    def blur(self) -> None:
        """Stop this scene's own handlers and actions. Contexts registered for it carry on."""
        self._set_blurred(True)

    def activate_focus(self) -> None:
        """Undo `blur`."""
        self._set_blurred(False)

    def _set_blurred(self, blurred: bool) -> None:
        tie = self._input_tie()
        tie.blurred = blurred
        tie.follow(visit_of(self))

    def _input_tie(self) -> InputTie:
        return self._owned("input").input or kit_of(self).make_input(self._require_app("input"))

    def _owned(self, what: str) -> Kit:
        """The kit that has `what` or can make it. One that has left keeps what it had."""
        kit: Kit | None = vars(self).get("_kit")
        if (kit is None or getattr(kit, what) is None) and visit_of(self).stack is None:
            raise self._too_early(what)
        return kit or kit_of(self)

    def _require_app(self, what: str) -> SceneCoordinator:
        app: SceneCoordinator | None = vars(self).get("_app")
        if app is None:
            raise self._too_early(what)
        return app

    def _too_early(self, what: str) -> SceneError:
        if visit_of(self).stack is not None:
            return SceneError(
                f"{self.name}.{what} needs a SceneCoordinator, not a bare SceneStack."
            )
        return SceneError(
            f"{self.name}.{what} exists from load() on, until the scene leaves. "
            "Move this code into load() or enter()."
        )

    def _prepare(self, visit: Visit) -> None:
        assert visit.stack is not None
        state = self.__dict__
        state["_app"] = visit.stack.host.app
        if visit.kit is None:
            state.pop("_kit", None)
        else:
            visit.kit.prepare()


def own_attribute(scene: Scene, name: str) -> Any:
    """`scene.batch`, `screen` or `view` if it has one, without making one."""
    found = scene.__dict__.get(name)
    if found is None and not isinstance(getattr(type(scene), name), member):
        return getattr(scene, name)  # A slot, a property or a class attribute.
    return found


class _Node(Tie):
    def __init__(self, kit: Kit, node: Any) -> None:
        draws, listens = hasattr(node, "draw"), any(hasattr(node, name) for name in EVENTS)
        if not (draws or listens or can_pause(node)):
            raise TypeError(
                f"{kit.visit.name} cannot attach {node!r}. "
                "A node has a draw() method, or pyglet handlers such as on_mouse_press()."
            )
        self._node, self._listens = node, listens
        self._joined = False
        self._clock: ClockTie | None = None
        self._undo = ExitStack()
        batch = getattr(node, "batch", None)
        ours = [own_attribute(kit.visit.scene, name) for name in ("batch", "screen")]
        if draws and (batch is None or batch not in ours):  # Or it would be drawn twice.
            self._undo.enter_context(kit.nodes.add(node))
        if listens:
            self._undo.enter_context(kit.listeners.add(node))

    def follow(self, visit: Visit) -> None:
        # Joined late, because a constructor may attach nodes before there is an app.
        app = visit.stack.host.app if visit.stack else None
        if app is not None and not self._joined:
            self._joined = True
            if self._listens and app.window is not None:
                app.window.remove_handlers(self._node)  # A `pyglet.gui.Frame` pushes itself.
            if can_pause(self._node):
                self._clock = ClockTie(self._node, app._gates, visit, app.scenes)
        if self._clock:
            self._clock.follow(visit)

    def undo(self) -> None:
        self._undo.close()
        if self._clock:
            self._clock.undo()

    def release(self) -> object:
        self._undo.close()
        if self._clock:
            self._clock.release()
        node = self._node
        # A sprite that the game has deleted already would raise.
        if hasattr(node, "delete") and getattr(node, "_vertex_list", True) is not None:
            return node.delete()
        return None
