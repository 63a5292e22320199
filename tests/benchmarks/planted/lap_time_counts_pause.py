"""The lap is timed by the wall clock, so time spent paused is added to the result."""

import time

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"virtual_wall_clock": True}
TRACK, COASTING, FLAT_OUT = 300, 100, 200


class Pause(AppScene):
    is_overlay = True

    @action("back")
    def close(self):
        self.dismiss()


class Race(AppScene):
    bindings = {"gas": "up"}

    def __init__(self, laps):
        self.laps = laps

    async def enter(self):
        self.distance, self.driven, self.began = 0.0, 0.0, time.monotonic()

    def update(self, dt):
        if self.distance < TRACK:
            self.distance += dt * (FLAT_OUT if self.input.held("gas") else COASTING)
            self.driven += dt
            if self.distance >= TRACK:
                self.laps.append(self.driven if FIXED else time.monotonic() - self.began)

    @action("back")
    def pause(self):
        self.app.push(Pause())


async def start(pilot):
    pilot.laps = []
    await pilot.app.boot(Race(pilot.laps))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("up", hold=1.7)
    assert 1.4 < pilot.laps[0] < 1.7


def invariant(pilot):
    # No lap is slower than coasting all the way round.
    return all(lap <= TRACK / COASTING + 0.5 for lap in pilot.laps)


async def repro(pilot):
    await start(pilot)
    await pilot.press("escape")
    await pilot.advance(20)
    await pilot.press("escape")
    await pilot.press("up", hold=1.7)
    assert pilot.laps[0] < 2
