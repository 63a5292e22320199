"""The score upload opens the leaderboard when it ends, even if a new round has begun."""

import asyncio
from types import SimpleNamespace

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Round(AppScene):
    async def enter(self):
        self.balls, self.app.session.playing = 2, True

    @action("accept")
    def launch(self):
        self.balls -= 1
        if self.balls <= 0:
            self.app.session.playing = False
            self.app.replace(GameOver())


class GameOver(AppScene):
    async def enter(self):
        self.sent = False
        self.app.start_task(self.upload, self.app)  # The score must arrive even if we leave.

    async def upload(self, app):
        await asyncio.sleep(0.8)  # It stands for the server.
        self.sent = True
        if not FIXED:
            app.replace(Leaderboard())

    def update(self, dt):
        if FIXED and self.sent:
            self.app.replace(Leaderboard())

    @action("accept")
    def retry(self):
        self.app.replace(Round())


class Leaderboard(AppScene):
    @action("accept")
    def again(self):
        self.app.replace(Round())


async def start(pilot):
    pilot.session = pilot.app.session = SimpleNamespace(playing=False)
    await pilot.app.boot(Round())


async def scenario(pilot):
    await start(pilot)
    for _ in range(2):
        await pilot.press("enter")
    await pilot.advance(1.2)
    assert isinstance(pilot.app.scenes.top, Leaderboard)


def invariant(pilot):
    return not (pilot.session.playing and isinstance(pilot.app.scenes.top, Leaderboard))


async def repro(pilot):
    await start(pilot)
    for seconds in (0.1, 0.1, 1.2):
        await pilot.press("enter", hold=seconds)
    assert invariant(pilot)
