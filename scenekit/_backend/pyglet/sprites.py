"""Moves the timers of animated sprites from pyglet's global clock to their owner's.

A sprite's owner is its batch's. If the batch has none, it is the scene whose code made the sprite.
"""

from __future__ import annotations

import gc
import sys
import types
import weakref
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any, TypeAlias

import pyglet.clock

from scenekit._time.clock import GameClock, Timer, is_closed

GetClock: TypeAlias = Callable[[], GameClock | None]

MAX_DEPTH = 5  # From a scene to a sprite that it holds, as in `self.enemies["bat"][0].sprite`.
_SHARED = (type, types.ModuleType, types.FunctionType)


def set_owner(batch: Any, clock: GetClock | None) -> None:
    batch._scenekit_clock = clock


def clock_of(batch: Any) -> GameClock | None:
    find = getattr(batch, "_scenekit_clock", None)
    clock: GameClock | None = find and find()
    return clock


def _owners_clock(sprite: Any) -> GameClock | None:
    # A sprite schedules its first frame before it has a batch.
    return clock_of(getattr(sprite, "_batch", None))


class _Animation:
    """Kept on its sprite. Only a timer keeps the sprite alive."""

    timer: Callable[[], Timer | None] = staticmethod(lambda: None)
    delay: float | None = None  # Until its next frame, unless it is paused or deleted.

    def __init__(self, sprite: Any, makers_clock: GameClock | None) -> None:
        self.sprite, self.clock = weakref.ref(sprite), makers_clock


class SpriteRouter:
    """Stands in for two methods of one pyglet clock. All but sprites' calls pass through."""

    def __init__(self, clock: Any, running_clock: GetClock) -> None:
        self.users = 0
        self.undo = ExitStack()
        self._watches_batches = False
        self._running_clock = running_clock
        self._new: list[_Animation] = []
        self._ownerless: weakref.WeakSet[_Animation] = weakref.WeakSet()
        self._schedule_once, self._unschedule = clock.schedule_once, clock.unschedule
        clock.schedule_once, clock.unschedule = self.schedule_once, self.unschedule

    def schedule_once(self, func: Any, delay: float, *args: Any, **kwargs: Any) -> None:
        if (sprite := _sprite_of(func)) is None:
            self._schedule_once(func, delay, *args, **kwargs)
            return
        animation: _Animation | None = vars(sprite).get("_scenekit_animation")
        if animation is None or (animation.clock and is_closed(animation.clock)):
            animation = sprite._scenekit_animation = _Animation(sprite, self._running_clock())
            self._new.append(animation)
            self._watch_batches()
        animation.delay = delay
        if (clock := _owners_clock(sprite) or animation.clock) is None:
            self._schedule_once(func, delay)
        else:
            start = clock.time
            animation.timer = weakref.ref(clock.delay(delay, lambda: func(clock.time - start)))

    def unschedule(self, func: Any) -> None:
        if (animation := getattr(_sprite_of(func), "_scenekit_animation", None)) is not None:
            animation.delay = None
            if (timer := animation.timer()) is not None:
                timer.cancel()
        self._unschedule(func)

    def _watch_batches(self) -> None:
        """A sprite that is given another batch would go on waiting for its old owner's clock."""
        if self._watches_batches:
            return
        self._watches_batches, cls = True, sys.modules["pyglet.sprite"].Sprite
        plain = cls.batch

        def assign(sprite: Any, batch: Any) -> None:
            is_new = batch is not sprite.batch
            plain.fset(sprite, batch)
            if is_new and (animation := vars(sprite).get("_scenekit_animation")):
                self._move(animation, _owners_clock(sprite) or animation.clock)

        cls.batch = plain.setter(assign)
        self.undo.callback(setattr, cls, "batch", plain)

    def settle(self) -> None:
        """Hand each new sprite to the owner of its batch, which is known by now."""
        while self._new:
            animation = self._new.pop()
            if clock := _owners_clock(animation.sprite()):
                self._move(animation, clock)
            else:
                self._ownerless.add(animation)

    def adopt(
        self, scene: object, others: Iterable[object], clock: GetClock, border: tuple[type, ...]
    ) -> None:
        """Give `scene` the ownerless sprites that it holds, or whose batch it holds, alone.

        Those are what its constructor made. The search does not pass objects of the types `border`.
        """
        self.settle()
        if not self._ownerless:
            return
        found = _held_by(scene, self._ownerless, border)
        for other in others if found else ():
            found -= _held_by(other, found, border)
        for animation in found:
            self._move(animation, clock())

    def _move(self, animation: _Animation, clock: GameClock | None) -> None:
        animation.clock = clock
        sprite, delay = animation.sprite(), animation.delay
        if sprite is not None and delay is not None:
            self.unschedule(sprite._animate)
            self.schedule_once(sprite._animate, delay)


def _sprite_of(func: Any) -> Any:
    if getattr(func, "__name__", None) == "_animate" and (
        module := sys.modules.get("pyglet.sprite")
    ):
        owner = getattr(func, "__self__", None)
        return owner if isinstance(owner, module.Sprite) else None
    return None


def _held_by(
    scene: object, animations: Iterable[_Animation], border: tuple[type, ...]
) -> set[_Animation]:
    held, level = {id(scene)}, [scene]
    for _ in range(MAX_DEPTH):
        found = {id(obj): obj for obj in gc.get_referents(*level) if gc.is_tracked(obj)}
        level = [
            obj
            for key, obj in found.items()
            if key not in held and not isinstance(obj, border + _SHARED)
        ]
        held.update(found)
    return {
        animation
        for animation in animations
        if (sprite := animation.sprite()) is not None
        and (id(sprite) in held or id(getattr(sprite, "_batch", None)) in held)
    }


def route_sprites(running_clock: GetClock, undo: ExitStack) -> SpriteRouter:
    """Route sprites until the last app's `undo` closes, and then restore the global clock."""
    clock = pyglet.clock.get_default()
    if "_sprite_router" not in vars(clock):
        vars(clock)["_sprite_router"] = SpriteRouter(clock, running_clock)
    router: SpriteRouter = vars(clock)["_sprite_router"]
    router.users += 1

    def restore() -> None:
        router.users -= 1
        if not router.users:
            router.undo.close()
            for name in ("schedule_once", "unschedule", "_sprite_router"):
                vars(clock).pop(name, None)

    undo.callback(restore)
    return router
