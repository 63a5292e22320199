"""The shortest way to start a game."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.exiting import exit_process
from scenekit._app.stack import DEFAULT, Scenes, TransitionOption
from scenekit._backend.pyglet import library
from scenekit._backend.pyglet.window import set_windowed_size
from scenekit._backend.viewport import Size, check_size
from scenekit._base.errors import log
from scenekit._base.tasks import abandon
from scenekit._stack.scene import Scene


def run(
    scene: Scenes | Callable[[], Scenes],
    *,
    name: str | None = None,
    size: Size = (1280, 720),
    caption: str | None = None,
    resizable: bool = True,
    fullscreen: bool = False,
    vsync: bool = True,
    file_drops: bool = False,
    fps: float = 60,
    transition: TransitionOption = DEFAULT,
    inspector: bool = False,
    shutdown_timeout: float = 5.0,
    **options: Any,
) -> None:
    """Open a window and an asyncio loop, and play from `scene` until the game quits.

    `scene` may be a class or function that makes the scene, which is then called once the window
    exists. With `file_drops`, scenes get `on_file_drop`. `options` go to `SceneCoordinator`.
    A `window=` among them is used, and left open.
    """
    if asyncio._get_running_loop() is not None:
        raise RuntimeError(
            "scenekit.run() makes an event loop, and one is running. Use `await app.run(scene)`."
        )
    window = given = options.pop("window", None)
    if window is None:
        size = check_size("size", size)
        asked = None if fullscreen else size
        window = library.current.open_window(
            asked, caption or name, resizable=resizable, vsync=vsync, file_drops=file_drops
        )
        if fullscreen:
            set_windowed_size(window, size)

    async def play() -> None:
        async with SceneCoordinator(
            window=window, name=name, shutdown_timeout=shutdown_timeout, **options
        ) as app:
            if inspector:
                from scenekit._tools.inspector import Inspector

                Inspector(app)
            first = scene if isinstance(scene, Scene) or not callable(scene) else scene()
            with core_of(app).collector.in_charge():
                await app.run(first, transition=transition, fps=fps)

    try:
        _run_loop(play(), shutdown_timeout)
    finally:
        if given is None:
            library.current.close_window(window)


def _run_loop(play: Coroutine[Any, Any, None], timeout: float) -> None:
    """`asyncio.run` would cut a save short for an exit, and wait for ever for a deaf task."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    main = loop.create_task(play)
    try:
        while not main.done():
            try:
                loop.run_until_complete(asyncio.wait([main]))
            except SystemExit as exit:
                if not main.done():  # It came from a task or callback that no scope owns.
                    loop.call_soon(exit_process, exit)
        main.result()
    finally:
        try:
            loop.run_until_complete(_end_tasks(main, timeout))
        finally:
            asyncio.set_event_loop(None)
            loop.close()


async def _end_tasks(main: asyncio.Task[None], timeout: float) -> None:
    if main.cancel():
        await asyncio.wait([main])  # It quits the app, which takes a bounded time.
    left = asyncio.all_tasks() - {asyncio.current_task()}
    for task in left:
        task.cancel()
    if left:
        _, left = await asyncio.wait(left, timeout=timeout)
    await asyncio.get_running_loop().shutdown_asyncgens()
    for task in left:
        log.warning("%r ignores its cancellation, and has been abandoned.", task)
        abandon(task.get_coro())
