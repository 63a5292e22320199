"""A long pause, and finding the game's timers that run on through it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any

from scenekit._backend.pyglet import spies
from scenekit._stack.entry import Entry
from scenekit._stack.job import Job
from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._rig import Rig
from scenekit.testing._state import changes, state_of

SLOW_FRAME = 0.1
FRAMES = 100  # The rest of a pause passes only on the wall clock.


async def pause(rig: Rig, seconds: float, allowed: Allowed) -> None:
    app, recorder, machine = rig.app, rig.recorder, rig.core.machine
    is_mine = not machine.will_be_suspended
    if is_mine:
        app.suspend()
    await rig.until(lambda: machine.is_idle, "A navigation", rig.timeout)
    entries = [] if rig.has_ended else rig.entries()
    suspects = [
        (entry, *suspect)
        for entry in entries
        if not allowed("real time", entry.name)
        for suspect in _real_timers(entry)
    ]
    state, hooks = state_of(rig) if suspects else {}, len(recorder.timeline)
    frames = min(FRAMES, round(seconds / SLOW_FRAME))
    with rig.hurried(SLOW_FRAME):
        await rig.stepper.step(frames)
    rig.wall.pass_pause(seconds, frames * SLOW_FRAME)
    effects = changes(state, state_of(rig) if suspects else {})
    effects = [f"{path} changed" for path in effects] + recorder.timeline[hooks:]
    for entry, what, has_run in suspects:
        if effects and has_run():
            raise Finding(
                "real time",
                entry.name,
                f"{what} ran on while {entry.name} was paused: {', '.join(effects[:3])}.",
                "Use self.clock, as in `await self.clock.sleep()`, which pauses with its scene.",
            )
    if is_mine:
        app.resume()
    await rig.stepper.step(2)


def _real_timers(entry: Entry) -> Iterator[tuple[str, Any]]:
    for job in entry.tasks:
        if (sleep := _own_sleep(job, entry.scene)) is not None:
            what = f"The asyncio.sleep in {job.activity}, at {job.place()},"
            yield what, lambda job=job, sleep=sleep: sleep not in job.frames()
    for fn, left, _ in spies.on_the_clock():
        if getattr(fn, "__self__", None) is entry.scene and left < FRAMES * SLOW_FRAME:
            yield f"{getattr(fn, '__qualname__', fn)}, on pyglet's global clock,", lambda: True


def _own_sleep(job: Job[Any], scene: object) -> object:
    """One that the scene's code is in. One within another object, such as a server, is its own."""
    frames = job.frames()
    if not frames or frames[-1].f_code is not asyncio.sleep.__code__:
        return None
    callers = [f for f in frames if not f.f_globals["__name__"].startswith(("asyncio", "anyio"))]
    with contextlib.suppress(IndexError):
        is_scenes = any(value is scene for value in callers[-1].f_locals.values())
        if is_scenes or len(callers) == 1:
            return frames[-1]
    return None
