"""A press in the cooldown nocks no arrow, but a release after the cooldown still shoots it."""

from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Archery(AppScene):
    bindings = {"bow": ["space", "pad:righttrigger"]}

    def __init__(self):
        self.arrow, self.cooldown, self.shots = None, 0.0, []

    def update(self, dt):
        self.cooldown = max(0.0, self.cooldown - dt)
        if self.arrow:
            self.arrow.power = min(1.0, self.arrow.power + dt)

    @action("bow")
    def nock(self):
        if not self.cooldown:
            self.arrow = SimpleNamespace(power=0.1)

    @action("bow", release=True)
    def loose(self):
        if self.cooldown or (FIXED and self.arrow is None):
            return
        self.shots.append(round(60 * self.arrow.power))
        self.arrow, self.cooldown = None, 0.6


async def start(pilot):
    pilot.field = Archery()
    await pilot.app.boot(pilot.field)


async def scenario(pilot):
    await start(pilot)
    for _ in range(2):
        await pilot.press("space", hold=1)
        await pilot.advance(1)
    assert pilot.field.shots == [60, 60]


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.press("space", hold=0.3)
    await pilot.press("space", hold=1)
    await pilot.advance(0.2)
