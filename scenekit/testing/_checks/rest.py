"""Letting a game come to rest."""

from __future__ import annotations

import math
from collections.abc import Iterator

from scenekit._app.parts import parts_of
from scenekit._app.scene import AppScene
from scenekit._backend.pyglet import spies
from scenekit._stack.activity import Role
from scenekit._stack.entry import Entry
from scenekit._stack.scope import Readiness, Scope
from scenekit._time.clock import GameClock, active_timers, times_left
from scenekit.testing._rig import Rig
from scenekit.testing._stepper import FRAME

LONGEST = 10.0  # Seconds. Some games never stop setting timers.
FOR_UPDATE = 2.0  # It may be counting down, which cannot be seen from outside.


async def rest(rig: Rig) -> bool:
    """Say whether every async action has finished. One may be waiting for the player."""
    recorder, stepper = rig.recorder, rig.stepper
    end = math.inf
    seen: set[Entry] | None = None
    await stepper.step(1)
    with rig.hurried():
        while True:
            await rig.until(lambda: not recorder.in_flight(), "A navigation", rig.timeout)
            end = min(end, rig.loop.now + LONGEST)
            running = {e for e in rig.entries() if e.readiness is not Readiness.STOPPED}
            is_new = seen is None or not running <= seen  # What repeats is waited for only once.
            waits = (left for left, repeats in _timers(rig) if is_new or not repeats)
            wait = max((left for left in waits if rig.loop.now + left < end), default=None)
            if wait is None or recorder.shutdown:
                break
            await stepper.step(max(1, math.ceil(wait / FRAME)))
            seen = running
    for _ in range(2):  # The leak check needs two frames without a scene.
        rig.draw_next()
        await stepper.step(1)
    await rig.until(lambda: not recorder.in_flight(), "A navigation", rig.timeout)
    return not any(map(_is_acting, rig.entries())) and not _is_acting(rig.core.scope)


def has_paused_work(rig: Rig) -> bool:
    """Whether a scene that the main stack has covered may have something left to finish."""
    top = rig.core.machine.entries[-1]
    for entry in rig.entries():
        is_covered = entry.runner.base is rig.core.machine.runner and top not in entry.lineage()
        if is_covered and entry.readiness is Readiness.STOPPED:
            timers = active_timers(clock) if (clock := parts_of(entry).clock) else ()
            if _updates(entry) or any(not getattr(timer, "repeat", False) for timer in timers):
                return True
    return False


def _updates(entry: Entry) -> bool:
    update = getattr(type(entry.scene), "update", AppScene.update)
    return update is not AppScene.update or parts_of(entry).guest is not None


def _timers(rig: Rig) -> Iterator[tuple[float, bool]]:
    clocks: list[object] = [rig.app.clock]
    for entry in rig.entries():
        if entry.readiness is not Readiness.STOPPED:
            clocks += (gate.switch.obj for gate in parts_of(entry).ticked)
            if _updates(entry):
                yield FOR_UPDATE, True
    for clock in clocks:
        if isinstance(clock, GameClock):
            yield from times_left(clock)
    yield from ((left, False) for left in rig.loop.times_left())
    yield from ((left, repeats) for _, left, repeats in spies.on_the_clock())


def _is_acting(scope: Scope) -> bool:
    return any(job.activity.role is not Role.TASK for job in scope.tasks)
