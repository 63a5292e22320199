"""The camp hands out its kit in enter, which runs again when the next checkpoint fails to save."""

from types import SimpleNamespace

from scenekit import AppScene, SaveError, action
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


class Camp(AppScene):
    def __init__(self, game):
        self.game = game

    async def enter(self):
        # The story never comes back to the camp.
        if not (FIXED and self.game.kit_given):
            self.game.kit_given = True
            self.game.potions += 3

    @action("accept")
    async def set_out(self):
        try:
            await self.app.replace(Road(self.game), transition=Fade(duration=0.3))
        except SaveError:
            self.notice = "The checkpoint could not be saved."


class Road(AppScene):
    def __init__(self, game):
        self.game = game

    async def enter(self):
        await self.app.saves.write("checkpoint", {"potions": self.game.potions})

    @action("accept")
    def drink(self):
        self.game.potions = max(0, self.game.potions - 1)


async def start(pilot):
    pilot.game = SimpleNamespace(potions=0, kit_given=False)
    await pilot.app.boot(Camp(pilot.game))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(0.6)
    await pilot.press("enter")
    assert pilot.game.potions == 2


def invariant(pilot):
    return 0 <= pilot.game.potions <= 3


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("save")
    await pilot.press("enter")
    await pilot.advance(1)
    assert pilot.game.potions == 3
