"""What takes the place of `arcade.run`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import arcade
import pyglet

from scenekit import _run
from scenekit._app.stack import DEFAULT, TransitionOption
from scenekit._backend.pyglet import library
from scenekit._backend.viewport import check_size
from scenekit._base.errors import SceneError, log
from scenekit._stack.request import check_transition_option
from scenekit._stack.scene import Scene
from scenekit.arcade import _private
from scenekit.arcade._bridge import Bridge, running_bridge
from scenekit.arcade._scenes import ViewScene
from scenekit.transitions._catalogue import Fade

First: TypeAlias = arcade.View | arcade.Window | Scene | Sequence[arcade.View | Scene]


def run(
    view: First | Callable[[], First] | None = None,
    *,
    transition: TransitionOption = DEFAULT,
    **options: Any,
) -> None:
    """Play from `view` until the game quits, in the window that the game has opened, if it has.

    Args:
        view: A view or a scene, or a class or function that makes one. With none, the game starts
            from the view that is showing, or else from the window's own handlers.
        transition: What `window.show_view` plays. The default is a `Fade`, and `None` is none.
        options: As for `scenekit.run`, such as `virtual_size` or `name`.
    """
    check_transition_option(transition)
    window = options.pop("window", None) or _private.active_window()
    if window is None and view is None:
        raise SceneError(
            "run() has nothing to show. Open an arcade.Window, or pass a view's class."
        )
    if window is not None:
        _set_up(window, options)
    if pyglet.options.headless:
        log.warning("There is no display, so the game is running off the screen.")
    bridges: list[Bridge] = []

    def first() -> Any:
        bridges.append(bridge := running_bridge("run"))
        bridge.director.transition = Fade() if transition is DEFAULT else transition
        bridge.board.frame_time = 1 / options.get("fps", 60)
        given: Any = view() if callable(view) and not isinstance(view, Scene) else view
        each = given if isinstance(given, list | tuple) else [given or bridge.window]
        if bridge.app.scenes.transitioning:  # It has called `show_view` itself.
            return None
        return [ViewScene(e) if isinstance(e, arcade.View | arcade.Window) else e for e in each]

    try:
        _run.run(first, window=window, **options)
    finally:
        if window is not None and not (bridges and bridges[0].stays_open):
            library.current.close_window(window)


def _set_up(window: arcade.Window, options: dict[str, Any]) -> None:
    """Of the options for a new window, those that an open one can take."""
    options.setdefault("fps", max(60, 1 / _private.draw_rate(window)))
    if "size" in options:
        window.set_size(*check_size("size", options["size"]))
    if "caption" in options:
        window.set_caption(options["caption"])
    if "vsync" in options:
        window.set_vsync(options["vsync"])
    if options.get("fullscreen"):
        window.set_fullscreen(True)
