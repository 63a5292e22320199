"""The battle runs on under the sell dialog, and the tower may have fallen before the answer."""

from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class ConfirmSale(AppScene[bool]):
    is_overlay, pauses_below = True, False

    @action("accept")
    def yes(self):
        self.dismiss(True)

    @action("back")
    def no(self):
        self.dismiss(False)


class Siege(AppScene):
    bindings = {"sell": ["s", "pad:y"]}

    def __init__(self):
        self.gold = 0
        self.towers = [SimpleNamespace(plot=plot, health=3) for plot in range(5)]

    async def enter(self):
        self.clock.every(1, self.creeps_attack)

    def creeps_attack(self):
        if self.towers:
            self.towers[0].health -= 1
            if not self.towers[0].health:
                del self.towers[0]

    @action("sell")
    async def sell(self):
        if not self.towers:
            return
        tower = self.towers[0]
        if await self.app.ask(ConfirmSale(), default=False):
            if FIXED and tower not in self.towers:
                return
            self.towers.remove(tower)
            self.gold += 10 * tower.health


async def start(pilot):
    pilot.siege = Siege()
    await pilot.app.boot(pilot.siege)


async def scenario(pilot):
    await start(pilot)
    for key in ("s", "enter"):
        await pilot.press(key)
        await pilot.advance(0.2)
    assert pilot.siege.gold == 30
    assert len(pilot.siege.towers) == 4


invariant = None


async def repro(pilot):
    await start(pilot)
    for key in ("s", "enter"):
        await pilot.press(key)
        await pilot.advance(3.5)
