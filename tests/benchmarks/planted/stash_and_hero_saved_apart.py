"""A deposit is saved to two slots, so when one write fails the gem is in both on the disk."""

from scenekit import AppScene, SaveError, action

FIXED = False
OPTIONS = {}
NEW_GAME = {"hero": 5, "stash": 0}


async def read_gems(saves):
    if FIXED:
        return await saves.read("gems") or dict(NEW_GAME)
    found = {name: await saves.read(name) for name in NEW_GAME}
    return {name: NEW_GAME[name] if count is None else count for name, count in found.items()}


class Bank(AppScene):
    async def load(self):
        self.gems = await read_gems(self.app.saves)

    @action("accept")
    async def deposit(self):
        if self.gems["hero"] > 0:
            self.gems["hero"] -= 1
            self.gems["stash"] += 1
            await self.store()

    async def store(self):
        slots = {"gems": self.gems} if FIXED else self.gems
        for slot, value in slots.items():
            try:
                await self.app.saves.write(slot, value)
            except SaveError:
                self.notice = "Could not save."


async def start(pilot):
    await pilot.app.boot(Bank())


async def scenario(pilot):
    await start(pilot)
    for _ in range(2):
        await pilot.press("enter", hold=0.3)
    assert await read_gems(pilot.app.saves) == {"hero": 3, "stash": 2}


async def invariant(pilot):
    # The saved game always has five gems.
    return sum((await read_gems(pilot.app.saves)).values()) == 5


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("save")
    await pilot.press("enter", hold=0.3)
    await pilot.quit()
    assert await invariant(pilot)
