"""The queue's ticker is a bare task that only a found match cancels, so backing out leaks it."""

import asyncio

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Menu(AppScene):
    @action("accept")
    def find_game(self):
        self.app.replace(Queue())


class Queue(AppScene):
    async def enter(self):
        self.dots = 0
        if FIXED:
            self.ticker = self.start_task(self.tick)
        else:
            self.ticker = asyncio.create_task(self.tick())
        self.clock.delay(1.5, self.found)  # It stands for the server's reply.

    async def tick(self):
        while True:
            sleep = self.clock.sleep if FIXED else asyncio.sleep
            await sleep(0.3)
            self.dots = (self.dots + 1) % 4

    def found(self):
        self.ticker.cancel()
        self.app.replace(Board())

    @action("back")
    def give_up(self):
        self.app.replace(Menu())


class Board(AppScene):
    @action("back")
    def resign(self):
        self.app.replace(Menu())


async def start(pilot):
    await pilot.app.boot(Menu())


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(2)
    assert isinstance(pilot.app.scenes.top, Board)


invariant = None


async def repro(pilot):
    await start(pilot)
    for key in ("enter", "escape"):
        await pilot.press(key)
        await pilot.advance(0.5)
