"""Closing the window in the victory fade saves the bounty with the fight, so Continue repays it."""

import attrs

from scenekit import AppScene, action
from scenekit.testing import Pilot
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


@attrs.define
class Progress:
    coins: int = 0
    bounties: set[str] = attrs.Factory(set)


@attrs.define
class Village(AppScene):
    restorable = True


@attrs.define
class OgreFight(AppScene):
    restorable = True

    async def load(self):
        self.progress = await self.app.saves.open("slot1", Progress, place=True)
        self.health = 2

    @action("accept")
    def strike(self):
        self.health -= 1
        if self.health == 0 and not (FIXED and "ogre" in self.progress.bounties):
            self.progress.bounties.add("ogre")
            self.progress.coins += 100

    def update(self, dt):
        if self.health <= 0:
            self.app.replace(Village(), transition=Fade(duration=1))


async def start(pilot):
    pilot.progress = await pilot.app.saves.open("slot1", Progress, place=True)
    await pilot.app.boot(await pilot.app.saves.place("slot1") or [OgreFight()])


async def scenario(pilot, watch=1.5):
    await start(pilot)
    for _ in range(2):
        await pilot.press("enter")
    await pilot.advance(watch)
    assert pilot.progress.coins == 100


def invariant(pilot):
    return pilot.progress.coins == 100 * len(pilot.progress.bounties)


async def repro(pilot):
    await scenario(pilot, watch=0.2)
    await pilot.close_window()
    await pilot.quit()
    async with Pilot(save_dir=pilot.app.saves.directory) as next_day:
        await scenario(next_day)
