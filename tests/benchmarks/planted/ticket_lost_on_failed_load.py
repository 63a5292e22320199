"""The ticket is taken before the ride has loaded, so a failed or cancelled load eats it."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

from scenekit import AppScene, AssetError, action
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}
FOLDER = tempfile.TemporaryDirectory()
TRACK = Path(FOLDER.name) / "track.json"
TRACK.write_text("[0, 40, 10, 60]")


class Fair(AppScene):
    def __init__(self, game):
        self.game = game

    @action("accept")
    async def board(self):
        if self.game.tickets > 0:
            if not FIXED:
                self.game.tickets -= 1
            try:
                await self.app.push(Ride(self.game), transition=Fade(duration=0.3))
            except AssetError:
                self.notice = "The ride is out of order."


class Ride(AppScene):
    def __init__(self, game):
        self.game, self.rolling = game, False

    async def load(self):
        self.track = await self.assets.json(TRACK)

    async def enter(self):
        self.clock.every(1, self.dismiss)
        if not self.rolling:
            self.rolling = True
            self.game.rides += 1
            if FIXED:
                self.game.tickets -= 1


async def start(pilot):
    pilot.game = SimpleNamespace(tickets=3, rides=0)
    await pilot.app.boot(Fair(pilot.game))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(2)
    assert (pilot.game.tickets, pilot.game.rides) == (2, 1)


def invariant(pilot):
    return pilot.game.tickets + pilot.game.rides == 3


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("load")
    await pilot.press("enter")
    await pilot.advance(2)
    assert pilot.game.tickets == 3
