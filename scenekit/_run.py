"""The shortest way to start a game."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from scenekit._app.coordinator import SceneCoordinator
from scenekit._graphics.viewport import Size, check_size
from scenekit._stack.operation import TransitionOption
from scenekit._stack.scene import Scene
from scenekit._stack.stack import DEFAULT


def run(
    scene: Scene | Callable[[], Scene],
    *,
    name: str | None = None,
    size: Size = (1280, 720),
    caption: str | None = None,
    resizable: bool = True,
    fullscreen: bool = False,
    vsync: bool = True,
    fps: float = 60,
    transition: TransitionOption = DEFAULT,
    inspector: bool = False,
    **options: Any,
) -> None:
    """Open a window and an asyncio loop, and play from `scene` until the game quits.

    `scene` may be a class or function that makes the scene, which is then called once the window
    exists. `options` go to `SceneCoordinator`. A `window=` among them is used, and left open.
    """
    import pyglet

    width, height = (None, None) if fullscreen else check_size("size", size)
    window = given = options.pop("window", None)
    if window is None:
        window = pyglet.window.Window(
            width, height, caption or name, resizable, fullscreen=fullscreen, vsync=vsync
        )

    async def play() -> None:
        async with SceneCoordinator(window=window, name=name, **options) as app:
            if inspector:
                from scenekit._tools.inspector import Inspector

                Inspector(app)
            first = scene if isinstance(scene, Scene) or not callable(scene) else scene()
            await app.run(first, transition=transition, fps=fps)

    try:
        asyncio.run(play())
    finally:
        if given is None:
            had_exit = pyglet.app.event_loop.has_exit
            window.close()  # Closing the last window sets the flag.
            pyglet.app.event_loop.has_exit = had_exit
