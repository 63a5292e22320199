"""Cancelling a craft keeps the dead timer, so every further cancel refunds the ore again."""

from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Forge(AppScene):
    bindings = {"cancel": ["x", "pad:x"]}

    def __init__(self, bag):
        self.bag, self.job = bag, None

    async def enter(self):
        self.defer(self.cancel)  # Walking away gives the ore back.

    @action("accept")
    def craft(self):
        if self.job is None and self.bag.ore >= 3:
            self.bag.ore -= 3
            self.job = self.clock.delay(1.5, self.finish)

    def finish(self):
        self.job = None
        self.bag.axes += 1

    @action("cancel")
    def cancel(self):
        if self.job is not None:
            self.job.cancel()
            self.bag.ore += 3
            if FIXED:
                self.job = None


async def start(pilot):
    pilot.bag = SimpleNamespace(ore=12, axes=0)
    await pilot.app.boot(Forge(pilot.bag))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(2)
    assert (pilot.bag.ore, pilot.bag.axes) == (9, 1)


def invariant(pilot):
    return pilot.bag.ore + 3 * pilot.bag.axes == 12


async def repro(pilot):
    await start(pilot)
    for key in ("enter", "x", "x"):
        await pilot.press(key)
    await pilot.advance(2)
    assert invariant(pilot)
