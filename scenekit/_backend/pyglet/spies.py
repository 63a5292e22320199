"""Reports what a game gives to pyglet, each with a function that says if it is still there."""

from __future__ import annotations

import functools
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, TypeAlias

import pyglet

from scenekit._backend.pyglet.owned import items_of
from scenekit._base.patching import patch

Alive: TypeAlias = Callable[[], object]
Made: TypeAlias = Callable[[str, Alive, object], None]
"""Takes a kind of GL object, and what may keep it if that is not the running scene."""


def watch_clock(scheduled: Callable[[object, Alive], None], undo: ExitStack) -> None:
    clock = pyglet.clock.get_default()

    def schedule(real: Any, fn: Any, *args: Any, **kwargs: Any) -> None:
        def alive() -> bool:
            return any(item.func == fn for item in items_of(clock))

        real(fn, *args, **kwargs)
        if _is_the_games(fn):
            scheduled(fn, alive)

    for name in ("schedule", "schedule_once", "schedule_interval", "schedule_interval_soft"):
        patch(undo, clock, name, schedule)


def on_the_clock() -> Iterator[tuple[object, float, bool]]:
    """The game's own: each function, the seconds until it is called, and whether that repeats."""
    clock: Any = pyglet.clock.get_default()
    for item in items_of(clock):
        if _is_the_games(item.func):
            now = clock.time()
            yield item.func, getattr(item, "next_ts", now) - now, bool(getattr(item, "interval", 1))


def _is_the_games(fn: object) -> bool:
    """pyglet's own, such as the blinking of a caret, are not the game's to undo."""
    return not (getattr(fn, "__module__", None) or "").startswith("pyglet.")


def watch_handlers(
    window: Any, pushed: Callable[[list[str], Alive], None], undo: ExitStack
) -> None:
    def push_handlers(real: Any, *args: Any, **kwargs: Any) -> None:
        real(*args, **kwargs)
        frame = window._event_stack[0]
        if getattr(frame, "owner", None) is None:
            pushed(list(frame), lambda: frame and any(frame is f for f in window._event_stack))

    patch(undo, window, "push_handlers", push_handlers)


def watch_gl_objects(made: Made, undo: ExitStack) -> None:
    """Textures, framebuffers and renderbuffers, apart from those that pyglet caches for good."""
    from pyglet import image
    from pyglet.image import atlas, buffer

    watched, cached = (image.Texture, buffer.Framebuffer, buffer.Renderbuffer), 0

    def init(real: Any, obj: Any, *args: Any, **kwargs: Any) -> None:
        real(obj, *args, **kwargs)
        if not cached and type(obj) in watched:
            reference = weakref.ref(obj)
            made(type(obj).__name__, lambda: getattr(reference(), "id", None), None)

    def fill_cache(real: Any, *args: Any, **kwargs: Any) -> object:
        nonlocal cached
        cached += 1
        try:
            return real(*args, **kwargs)
        finally:
            cached -= 1

    for cls in watched:
        patch(undo, cls, "__init__", init)
    for owner, name in (
        (image.ImageData, "create_texture"),
        (image.ImageData, "get_mipmapped_texture"),
        (image.CompressedImageData, "get_texture"),
        (image.CompressedImageData, "get_mipmapped_texture"),
        (atlas.TextureAtlas, "__init__"),
    ):
        patch(undo, owner, name, fill_cache)


class Media:
    """Reports players as they start, and shapes, sprites and labels as they are made.

    It imports nothing, since that would open the sound device or need OpenGL.
    """

    def __init__(
        self, playing: Callable[[Any], None], drawn: Callable[[Any], None], undo: ExitStack
    ) -> None:
        self._undo = undo
        self._unwatched = {
            "pyglet.media.player": ("Player", "play", playing),
            "pyglet.shapes": ("ShapeBase", "__init__", drawn),
            "pyglet.sprite": ("Sprite", "__init__", drawn),
            "pyglet.text.layout.base": ("TextLayout", "__init__", drawn),
        }

    def watch_what_is_imported(self) -> None:
        for module in self._unwatched.keys() & sys.modules.keys():
            cls, method, report = self._unwatched.pop(module)
            owner = getattr(sys.modules[module], cls)
            patch(self._undo, owner, method, functools.partial(_then_report, report))


def _then_report(
    report: Callable[[Any], None], real: Any, obj: Any, *args: Any, **kwargs: Any
) -> None:
    real(obj, *args, **kwargs)
    report(obj)


def flush_default_batch() -> None:
    """pyglet's batch for sprites that have none keeps their textures until it is rebuilt."""
    from scenekit._backend.pyglet.batches import empty

    empty(pyglet.graphics.get_default_batch(), lambda formats: False)
