"""The restorable victory screen pays in enter, so Continue onto it pays the bounty again."""

import attrs

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


@attrs.define
class Progress:
    wins: int = 0
    gold: int = 0


class InGame(AppScene):
    async def load(self):
        self.progress = await self.app.saves.open("slot1", Progress, place=True)


@attrs.define
class Field(InGame):
    restorable = True

    @action("accept")
    def fight(self):
        self.progress.wins += 1
        if FIXED:
            self.progress.gold += 50
        self.app.push(Victory(bounty=50))


@attrs.define
class Victory(InGame):
    restorable = True
    bounty: int = 0

    async def enter(self):
        if not FIXED:
            self.progress.gold += self.bounty

    @action("accept")
    def close(self):
        self.dismiss()


async def start(pilot):
    pilot.progress = await pilot.app.saves.open("slot1", Progress, place=True)
    await pilot.app.boot(await pilot.app.saves.place("slot1") or [Field()])


async def scenario(pilot):
    await start(pilot)
    before = pilot.progress.gold
    for _ in range(2):
        await pilot.press("enter")
        await pilot.advance(0.3)
    assert pilot.progress.gold == before + 50


def invariant(pilot):
    return pilot.progress.gold == 50 * pilot.progress.wins


async def repro(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.app.save()
    await pilot.app.reset(await pilot.app.saves.place("slot1"))  # As the next start does.
    assert invariant(pilot)
