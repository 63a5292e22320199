"""The stage time is taken from time.monotonic, so time in the pause menu counts against you."""

import time

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"virtual_wall_clock": True}


class Stage(AppScene):
    bindings = {"throttle": ["up", "pad:righttrigger"]}

    async def enter(self):
        self.metres, self.driven, self.result = 0.0, 0.0, None
        self.started = self.now()

    def now(self):
        return self.driven if FIXED else time.monotonic()

    def update(self, dt):
        if self.result is not None:
            return
        self.driven += dt
        if self.input.held("throttle"):
            self.metres += 50 * dt
        if self.metres >= 100:
            self.result = "gold" if self.now() - self.started < 5 else "bronze"

    @action("back")
    def pause(self):
        self.app.push(Pause())


class Pause(AppScene):
    is_overlay = True

    @action("back")
    def carry_on(self):
        self.dismiss()


async def start(pilot):
    pilot.stage = Stage()
    await pilot.app.boot(pilot.stage)


async def scenario(pilot):
    await start(pilot)
    await pilot.press("up", hold=2.2)
    assert pilot.stage.result == "gold"


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.press("up", hold=1)
    await pilot.press("escape")
    await pilot.advance(8)
    await pilot.press("escape")
    await pilot.press("up", hold=1.3)
    assert pilot.stage.result == "gold"
