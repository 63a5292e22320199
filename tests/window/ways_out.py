"""A game with progress to lose, which ends in the way that its first argument names."""

import asyncio
import contextlib
import sys

import pyglet

import scenekit
from scenekit import AppScene
from scenekit.transitions import Crossfade


async def deaf():
    while True:
        with contextlib.suppress(BaseException):
            await asyncio.sleep(0.05)


async def leave():
    sys.exit(3)


class Leaver(AppScene):
    async def enter(self):
        sys.exit(3)


class Level(AppScene):
    async def enter(self):
        self.app.register_save(self.save, scene=self)
        self.clock.delay(0.05, getattr(self, sys.argv[1]))

    async def save(self):
        await self.app.saves.write("slot", 99)
        print("saved")

    async def exit(self):
        print("exit")

    def wait(self):
        print("ready")

    def timer(self):
        sys.exit(3)

    def task(self):
        self.start_task(leave)

    def unowned_task(self):
        self.leaving = asyncio.create_task(leave())
        self.leaving.add_done_callback(asyncio.Task.exception)

    def hook(self):
        self.app.push(Leaver())

    def global_clock(self):
        pyglet.clock.schedule_once(lambda dt: sys.exit(3), 0)

    def after_quit(self):
        self.app.quit()
        sys.exit(3)

    def closed_window(self):
        self.app.push(AppScene(), transition=Crossfade(live=True))
        self.app.clock.delay(0.1, self.app.window.close)

    def deaf_task(self):
        self.start_task(deaf)
        self.clock.delay(0.05, self.app.quit)

    def deaf_unowned_task(self):
        self.stubborn = asyncio.create_task(deaf())
        self.clock.delay(0.05, self.app.quit)


timeout = 1 if "deaf" in sys.argv[1] else 60
scenekit.run(Level, size=(160, 90), name="ways", shutdown_timeout=timeout)
print("returned")
