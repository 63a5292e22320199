"""Moves the timers of animated sprites from pyglet's global clock to their scene's."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from types import FrameType
from typing import Any

import pyglet.clock

from scenekit._registration import AppRegistration
from scenekit._time.clock import GameClock, Timer

# Given the objects whose constructors are running, innermost first: the clock for a new sprite.
FindClock = Callable[[list[object]], GameClock | None]

_CONSTRUCTORS = frozenset(("__init__", "__post_init__", "__attrs_post_init__"))


class _Router:
    """Stands in for two methods of one pyglet clock. All but sprites' calls pass through."""

    def __init__(self, clock: Any, find_clock: FindClock) -> None:
        self.users = 0
        self._find_clock = find_clock
        self._schedule_once, self._unschedule = clock.schedule_once, clock.unschedule
        clock.schedule_once, clock.unschedule = self.schedule_once, self.unschedule

    def schedule_once(self, func: Any, delay: float, *args: Any, **kwargs: Any) -> None:
        sprite = _sprite_of(func)
        clock = None if sprite is None else self._clock_for(sprite)
        if clock is None:
            self._schedule_once(func, delay, *args, **kwargs)
        else:
            start = clock.time
            timer = clock.delay(delay, lambda: func(clock.time - start))
            sprite._scene_timer = weakref.ref(timer)

    def unschedule(self, func: Any) -> None:
        reference = getattr(_sprite_of(func), "_scene_timer", None)
        timer: Timer | None = reference and reference()
        if timer is not None:
            timer.cancel()
        self._unschedule(func)

    def _clock_for(self, sprite: Any) -> GameClock | None:
        clock: GameClock | None = getattr(sprite, "_scene_clock", None)
        if not hasattr(sprite, "_scene_clock") or (clock is not None and clock._closed):
            clock = sprite._scene_clock = self._find_clock(_under_construction())
        return clock


def _sprite_of(func: Any) -> Any:
    if getattr(func, "__name__", None) == "_animate" and (
        module := sys.modules.get("pyglet.sprite")
    ):
        owner = getattr(func, "__self__", None)
        return owner if isinstance(owner, module.Sprite) else None
    return None


def _under_construction() -> list[object]:
    # `Level()` is often called by the title scene, which is not the owner of what Level draws.
    found = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code.co_name in _CONSTRUCTORS:
            found.append(frame.f_locals.get("self"))
        frame = frame.f_back
    return found


def route_sprites(find_clock: FindClock) -> AppRegistration:
    """Route sprites until the last registration is disposed, then restore the global clock."""
    clock = pyglet.clock.get_default()
    if (router := vars(clock).get("_sprite_router")) is None:
        router = vars(clock)["_sprite_router"] = _Router(clock, find_clock)
    router.users += 1

    def restore() -> None:
        router.users -= 1
        if not router.users:
            for name in ("schedule_once", "unschedule", "_sprite_router"):
                vars(clock).pop(name, None)

    return AppRegistration(restore)
