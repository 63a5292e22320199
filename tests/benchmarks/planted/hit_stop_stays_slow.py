"""Each hit restores the speed that it found, so two quick hits leave the game in slow motion."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Dojo(AppScene):
    bindings = {"punch": ["space", "pad:x"]}
    hits, sparks = 0, 0

    async def enter(self):
        self.sparks = 0

    @action("punch")
    def punch(self):
        self.hits += 1
        self.sparks += 1
        before, self.clock.scale = self.clock.scale, 0.2
        self.clock.delay(0.05, lambda: self.recover(before))

    def recover(self, before):
        self.sparks -= 1
        if FIXED:
            self.clock.scale = 0.2 if self.sparks else 1
        else:
            self.clock.scale = before


async def start(pilot):
    pilot.dojo = Dojo()
    await pilot.app.boot(pilot.dojo)


async def scenario(pilot):
    await start(pilot)
    for _ in range(2):
        await pilot.press("space")
        await pilot.advance(0.5)
    assert (pilot.dojo.hits, pilot.dojo.clock.scale) == (2, 1)


def invariant(pilot):
    # Time is slow only while a hit is being shown.
    dojo = pilot.dojo
    return pilot.app.scenes.top is not dojo or dojo.sparks > 0 or dojo.clock.scale == 1


async def repro(pilot):
    await start(pilot)
    await pilot.press("space")
    await pilot.advance(0.1)
    await pilot.press("space")
    await pilot.advance(2)
    assert pilot.dojo.clock.scale == 1
