"""The two kinds of scene that draw with arcade."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeAlias

import arcade

from scenekit._app.scene import AppScene, Result, instance_member
from scenekit._base.errors import SceneError
from scenekit._stack.scene import Scene
from scenekit.arcade import _assets
from scenekit.arcade._belongings import belongings_of
from scenekit.arcade._bridge import Bridge, bridge_of

if TYPE_CHECKING:
    from arcade.hitbox import HitBoxAlgorithm

Path: TypeAlias = str | os.PathLike[str]

_SETTINGS = (
    *("is_overlay", "pauses_below", "takes_input"),
    *("clear_color", "default_transition", "bindings"),
)


class ArcadeScene(AppScene[Result], Generic[Result]):
    """An `AppScene` that draws with arcade. Each `draw` starts with the default camera.

    What it gives to `arcade.schedule`, `arcade.play_sound` or `UIManager.enable` pauses with it,
    and ends with it.
    """

    @instance_member
    def window(self) -> arcade.Window:
        """arcade's window. Within this scene's code, it has this scene's size."""
        return arcade.get_window()

    async def load_texture(
        self, path: Path, *, hit_box_algorithm: HitBoxAlgorithm | None = None
    ) -> arcade.Texture:
        """`arcade.load_texture` through `assets`. A path may start with `:resources:`."""
        return (await self.load_textures([path], hit_box_algorithm=hit_box_algorithm))[0]

    async def load_textures(
        self, paths: Iterable[Path], *, hit_box_algorithm: HitBoxAlgorithm | None = None
    ) -> list[arcade.Texture]:
        """Several textures, in order."""
        if isinstance(paths, str):
            raise TypeError(f"load_textures() needs a list. For one, use load_texture({paths!r}).")
        return await _assets.load_textures(self.assets, paths, hit_box_algorithm)

    async def load_sound(self, path: Path) -> arcade.Sound:
        """`arcade.load_sound` through `assets`, which reads WAV, OGG, MP3 and FLAC everywhere."""
        return await _assets.load_sound(self.assets, path)

    async def load_tilemap(self, path: Path, **options: Any) -> arcade.TileMap:
        """`arcade.load_tilemap` on a worker thread. Each call gets a map of its own."""
        return await _assets.load_tile_map(self.assets, path, options)

    @property
    def _scenekit_owner(self) -> object:
        return self

    def _scenekit_admitted(self) -> None:
        _bridge_for(self).admit(self, self)


class ViewScene(AppScene[Result], Generic[Result]):
    """Runs an unchanged `arcade.View` on the stack, or an `arcade.Window` that has no views.

    `settings` are a scene's `is_overlay`, `pauses_below`, `takes_input`, `clear_color`,
    `default_transition` and `bindings`. A view may also have them as attributes of its class.
    """

    def __init__(self, view: arcade.View | arcade.Window, **settings: Any) -> None:
        if isinstance(view, type):
            raise TypeError(f"{view.__name__} is a class. Write ViewScene({view.__name__}()).")
        if not isinstance(view, arcade.View | arcade.Window):
            raise TypeError(f"ViewScene() needs an arcade.View, not {view!r}.")
        if unknown := settings.keys() - _SETTINGS:
            raise TypeError(f"ViewScene() has no setting {min(unknown)}, only {_SETTINGS}.")
        view = (isinstance(view, arcade.Window) and view.current_view) or view
        super().__init__(type(view).__name__)
        self.arcade_view: Any = view
        """The view. `view` is the camera, as on any scene."""
        remembered = belongings_of(view).settings  # For when `show_view` comes back to it.
        remembered.update(settings)
        declared = {name: getattr(type(view), name) for name in _SETTINGS if _declares(view, name)}
        vars(self).update({**declared, **remembered})

    async def enter(self) -> None:
        _bridge_for(self).director.enter(self._stay)

    def draw(self) -> None:
        self._stay.send("on_draw", to_window=self._stay.speaks_for_window)
        super().draw()

    @property
    def _scenekit_owner(self) -> object:
        return self.arcade_view

    def _scenekit_admitted(self) -> None:
        self._stay = _bridge_for(self).admit(self, self.arcade_view)


def _declares(view: object, name: str) -> bool:
    """An unchanged view may use one of these names for something else."""
    value = getattr(type(view), name, None)
    if name == "default_transition":
        return hasattr(value, "reveal")
    return isinstance(value, tuple | str if name == "clear_color" else bool)


def _bridge_for(scene: AppScene) -> Bridge:
    if (bridge := bridge_of(scene.app)) is None:
        raise SceneError(
            f"{scene.name} needs an arcade.Window. Start the game with scenekit.arcade.run(). "
            "In a test, import scenekit.arcade first, and use Pilot(gl=True) or gl_pilot."
        )
    return bridge


def scene_of(view: arcade.View | arcade.Window) -> ViewScene:
    """The scene that runs `view`, from its `on_show_view` to its `on_hide_view`."""
    stay = belongings_of(view).stay
    scene: Scene | None = stay and stay.entry.scene
    if not isinstance(scene, ViewScene):
        raise SceneError(
            f"That {type(view).__name__} has no scene just now. It has one from on_show_view on, "
            "unless it was shown before the game began to run. Pass the first view to run()."
        )
    return scene
