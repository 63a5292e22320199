"""The layers of an app, as a game sees them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from scenekit._app.stack import Navigator, SceneStack
from scenekit._backend.viewport import Size
from scenekit._base.errors import SceneError
from scenekit._base.registration import AppRegistration
from scenekit._stack.operation import SceneOperation
from scenekit._stack.schedule import OnConflict

if TYPE_CHECKING:
    from pyglet.graphics import Batch

    from scenekit._app.compositor import Compositor
    from scenekit._app.pane import Pane

Fractions: TypeAlias = tuple[float, float, float, float]


class Layer(SceneStack):
    """A stack with a place on the screen. Its navigations never cancel those of another.

    `scene.add_layer()` and `app.layers.add()` make one, and `app.scenes` is the main one.
    """

    def __init__(self, pane: Pane) -> None:
        Navigator.__init__(self, pane.machine, pane.on_conflict)
        self._pane = pane

    def __repr__(self) -> str:
        return f"<{self._pane.name}>"

    @property
    def owner(self) -> Any:
        """The scene that it belongs to. The main stack and the app's layers have `None`."""
        return self._pane.owner and self._pane.owner.scene

    @property
    def size(self) -> Size:
        """Width and height in its scenes' own pixels."""
        return self._pane.size

    @property
    def area(self) -> Fractions:
        """Its x, y, width and height, as fractions of its owner's. Assign to it, or tween it."""
        return self._pane.area or (0.0, 0.0, 1.0, 1.0)

    @area.setter
    def area(self, area: Fractions) -> None:
        if self._pane.is_main:
            raise SceneError("The main stack fills the window. Give an area to a scene's layer.")
        self._pane.area = check_area(area, least=-1)  # A bouncy tween passes zero.

    @property
    def player(self) -> int | None:
        """The one player whose input its scenes get, if they do not get everyone's."""
        return self._pane.seat.player

    @property
    def closed(self) -> bool:
        """Whether it has been closed, or its owner has left. Its navigations then give `False`."""
        return self._machine.is_closed

    def close(self) -> SceneOperation:
        """Save and exit its scenes, and remove it. On the main stack, this is `quit`."""
        return self.shutdown()


class ScreenLayers:
    """From the bottom up: the main stack, the app's layers, and one app-wide batch."""

    def __init__(self, compositor: Compositor) -> None:
        self._compositor, self._renderer = compositor, compositor.renderer

    @property
    def scenes(self) -> list[Any]:
        """The scenes of every layer that are being drawn, bottom first."""
        return [entry.scene for entry, _ in self._compositor.main.all_scenes(visible=True)]

    @property
    def overlay(self) -> Batch:
        """Drawn above every scene, in screen space. It lasts until the app quits."""
        return self._compositor.overlay()

    def add(
        self,
        *,
        area: Fractions | None = None,
        player: int | None = None,
        on_conflict: OnConflict | None = None,
    ) -> Layer:
        """A stack above the main one and any older layer, until it is closed or the app quits.

        It takes the same options as `AppScene.add_layer`.
        """
        main = self._compositor.main
        return main.services.add_layer(main, None, area, player, on_conflict)

    def on_resize(self, fn: Callable[[int, int], object]) -> AppRegistration:
        """Call `fn(width, height)` before the first frame at each new size."""
        return self._compositor.resizers.add(fn)


def check_area(area: object, least: float = 0) -> Fractions | None:
    """It may reach past its owner's edges, to slide in from there, but pixels are refused."""
    if area is None:
        return None
    if not (
        isinstance(area, tuple | list)
        and len(area) == 4
        and all(isinstance(part, int | float) and -2 <= part <= 2 for part in area)
        and min(area[2:]) >= least
    ):
        raise ValueError(
            "area is x, y, width and height as fractions of the owner's size, such as "
            f"(0.5, 0, 0.5, 1) for the right half, not {area!r}."
        )
    return cast("Fractions", tuple(map(float, area)))
