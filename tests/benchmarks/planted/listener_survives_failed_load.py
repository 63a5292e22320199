"""A hunt subscribes in load and unsubscribes in exit, so a failed load doubles later rewards."""

import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from scenekit import AppScene, AssetError, action

FIXED = False
OPTIONS = {}
FOLDER = tempfile.TemporaryDirectory()
BEASTS = Path(FOLDER.name) / "beasts.json"
BEASTS.write_text('["boar", "wolf"]')


class Lodge(AppScene):
    def __init__(self, game):
        self.game = game

    @action("accept")
    async def go_hunting(self):
        with suppress(AssetError):  # The player can try again.
            await self.app.push(Hunt(self.game))


class Hunt(AppScene):
    def __init__(self, game):
        self.game = game

    async def load(self):
        if not FIXED:
            self.game.on_kill.append(self.reward)
        self.beasts = await self.assets.json(BEASTS)

    async def enter(self):
        if FIXED:
            self.game.on_kill.append(self.reward)

    async def exit(self):
        self.game.on_kill.remove(self.reward)

    def reward(self):
        self.game.xp += 10

    @action("accept")
    def shoot(self):
        self.game.kills += 1
        for listener in self.game.on_kill:
            listener()


async def start(pilot):
    pilot.game = SimpleNamespace(kills=0, xp=0, on_kill=[])
    await pilot.app.boot(Lodge(pilot.game))


async def scenario(pilot):
    await start(pilot)
    for _ in range(3):
        await pilot.press("enter", hold=0.3)
    assert pilot.game.xp == 20


def invariant(pilot):
    return pilot.game.xp == 10 * pilot.game.kills


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("load")
    for _ in range(3):
        await pilot.press("enter", hold=0.3)
    assert (pilot.game.kills, pilot.game.xp) == (1, 10)
