"""Reload can be pressed during a reload, and each one adds the rounds missing at its start."""

from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}
MAGAZINE = 6


class Range(AppScene):
    bindings = {"fire": ["space", "pad:righttrigger"], "reload": ["r", "pad:x"]}

    def __init__(self, gun):
        self.gun, self.reloading = gun, False

    async def enter(self):
        self.reloading = False

    @action("fire")
    def fire(self):
        if self.gun.loaded and not self.reloading:
            self.gun.loaded -= 1

    @action("reload")
    def reload(self):
        if FIXED and self.reloading:
            return
        if rounds := min(MAGAZINE - self.gun.loaded, self.gun.spare):
            self.reloading = True
            self.clock.delay(0.8, lambda: self.seat(rounds))

    def seat(self, rounds):
        self.gun.spare -= rounds
        self.gun.loaded += rounds
        self.reloading = False


async def start(pilot):
    pilot.gun = SimpleNamespace(loaded=MAGAZINE, spare=24)
    await pilot.app.boot(Range(pilot.gun))


async def scenario(pilot):
    await start(pilot)
    for key in ("space", "space", "r"):
        await pilot.press(key)
    await pilot.advance(1)
    assert (pilot.gun.loaded, pilot.gun.spare) == (6, 22)


def invariant(pilot):
    return 0 <= pilot.gun.loaded <= MAGAZINE and pilot.gun.spare >= 0


async def repro(pilot):
    await start(pilot)
    for key in ("space", "r", "r"):
        await pilot.press(key)
    await pilot.advance(1)
    assert invariant(pilot)
