"""One scene's share of a frame's update."""

from __future__ import annotations

from typing import Any

from scenekit._app.parts import Parts
from scenekit._backend.viewport import Size
from scenekit._base.errors import check_seconds
from scenekit._input.listener import Shared
from scenekit._stack.scope import Readiness
from scenekit._time.clock import EPSILON

STOPPED = Readiness.STOPPED


def tell_size(parts: Parts, size: Size) -> None:
    if parts.size != size:
        parts.size = size
        scene: Any = parts.entry.scene
        parts.entry.call("resize", scene.resize, *size)
        for resize in parts.resizers:
            resize()


def update(parts: Parts, dt: float, input: Shared) -> float:
    """Returns the scene's own `dt`. Once a callback has begun a navigation, the rest wait."""
    entry, clock, frame = parts.entry, parts.clock, input.frame
    scene: Any = entry.scene
    scene_dt = dt if clock is None else 0.0 if clock.paused else dt * clock.scale
    for gate in parts.ticked[:]:
        if entry.readiness is not STOPPED and gate.ticked_in != frame and gate.switch.tick:
            gate.ticked_in = frame
            entry.call("clock", gate.switch.tick, dt)
    for sprite_clock in list(parts.sprite_clocks.values()):
        if entry.readiness is not STOPPED:
            entry.call("sprites", sprite_clock.tick, scene_dt)
    if parts.guest and entry.readiness is not STOPPED:
        entry.call("update", parts.guest.update, scene_dt)
    if entry.readiness is STOPPED:
        return scene_dt
    if scene.fixed_step is None:
        entry.call("update", scene.update, scene_dt)
    else:
        entry.call("update", _update_in_steps, parts, scene_dt, input)
    return scene_dt


def _update_in_steps(parts: Parts, dt: float, input: Shared) -> None:
    """Each press is seen by exactly one step, however many fit into a frame."""
    scene: Any = parts.entry.scene
    if (step := check_seconds("fixed_step", scene.fixed_step)) < 1e-4:
        raise ValueError(f"fixed_step is in seconds, such as 1 / 120. {step!r} is too short.")
    parts.lag += dt
    unseen = parts.unstepped.start if input.frame - 1 in parts.unstepped else input.frame
    try:
        while parts.lag >= step - EPSILON and parts.entry.readiness is not STOPPED:
            parts.lag -= step
            input.polled_from, unseen = unseen, input.frame + 1
            scene.update(step)
    finally:
        input.polled_from, parts.unstepped = None, range(unseen, input.frame + 1)
