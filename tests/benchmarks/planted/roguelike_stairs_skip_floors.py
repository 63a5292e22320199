"""The owner keeps its input while its layer fades, so using the stairs twice skips a floor."""

from types import SimpleNamespace

from scenekit import AppScene, action
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


class Floor(AppScene):
    bindings = {"attack": ["space", "pad:x"]}

    def __init__(self, run, depth):
        self.run, self.depth, self.monsters = run, depth, 2

    @action("attack")
    def attack(self):
        self.monsters = max(0, self.monsters - 1)
        if not self.monsters:
            self.run.cleared.add(self.depth)


class Dungeon(AppScene):
    def __init__(self, run):
        self.run = run

    async def enter(self):
        self.floors = self.add_layer()
        await self.floors.push(Floor(self.run, self.run.depth))

    @action("accept")
    def take_stairs(self):
        if self.floors.top.monsters or (FIXED and self.floors.transitioning):
            return
        self.run.depth += 1
        self.floors.replace(Floor(self.run, self.run.depth), transition=Fade())


async def start(pilot):
    pilot.crawl = SimpleNamespace(depth=1, cleared=set())
    await pilot.app.boot(Dungeon(pilot.crawl))


async def scenario(pilot):
    await start(pilot)
    for key in ("space", "space", "enter"):
        await pilot.press(key)
    await pilot.advance(1)
    assert pilot.app.scenes.top.floors.top.depth == 2


def invariant(pilot):
    return pilot.crawl.cleared >= set(range(1, pilot.crawl.depth))


async def repro(pilot):
    await start(pilot)
    for key in ("space", "space", "enter", "enter"):
        await pilot.press(key)
    await pilot.advance(1)
    assert invariant(pilot)
