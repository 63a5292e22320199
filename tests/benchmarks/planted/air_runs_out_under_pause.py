"""The air gauge ticks on the app's clock, so the diver drowns under the pause menu."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Pause(AppScene):
    is_overlay = True

    @action("back")
    def close(self):
        self.dismiss()


class Drowned(AppScene):
    @action("accept")
    def retry(self):
        self.app.reset(Dive())


class Dive(AppScene):
    air = 6

    async def enter(self):
        clock = self.clock if FIXED else self.app.clock
        self.defer(clock.every(1, self.breathe).cancel)

    def breathe(self):
        self.air = max(0, self.air - 1)
        if self.air == 0:
            self.app.replace(Drowned(), self if FIXED else None)

    @action("accept")
    def gulp_bubble(self):
        self.air = 6

    @action("back")
    def pause(self):
        self.app.push(Pause())


async def start(pilot):
    await pilot.app.boot(Dive())


async def scenario(pilot):
    await start(pilot)
    for key in ("escape", "escape", "enter"):
        await pilot.press(key, hold=0.5)
    assert isinstance(pilot.app.scenes.top, Dive)


def invariant(pilot):
    # The dive is over once the player has drowned.
    return not {Dive, Drowned} <= {type(scene) for scene in pilot.app.scenes.scenes()}


async def repro(pilot):
    await start(pilot)
    await pilot.press("escape")
    await pilot.advance(10)
    assert isinstance(pilot.app.scenes.top, Pause)
