"""Sell-one and sell-all both count the pelts before their animation, so one pelt sells twice."""

from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Trader(AppScene):
    bindings = {"sell_all": "a"}

    def __init__(self, game):
        self.game = game

    @action("accept")
    async def sell_one(self):
        await self.sell(min(1, self.game.pelts))

    @action("sell_all")
    async def sell_all(self):
        await self.sell(self.game.pelts)

    async def sell(self, count):
        await self.clock.sleep(0.4)  # The trader weighs the goods.
        if FIXED:
            count = min(count, self.game.pelts)
        self.game.pelts -= count
        self.game.coins += 5 * count


async def start(pilot):
    pilot.game = SimpleNamespace(pelts=4, coins=0)
    await pilot.app.boot(Trader(pilot.game))


async def scenario(pilot):
    await start(pilot)
    for key in ("enter", "a"):
        await pilot.press(key)
        await pilot.advance(0.6)
    assert (pilot.game.pelts, pilot.game.coins) == (0, 20)


def invariant(pilot):
    return pilot.game.pelts >= 0 and pilot.game.coins + 5 * pilot.game.pelts == 20


async def repro(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.press("a")
    await pilot.advance(1)
    assert invariant(pilot)
