"""The keep-alive stops while the game is paused, and the next call crashes on a dead session."""

import time

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"virtual_wall_clock": True}


class Session:
    """It stands for a server that drops a client after thirty silent seconds."""

    def __init__(self):
        self.heard = time.monotonic()

    def send(self, message):
        if time.monotonic() - self.heard > 30:
            raise ConnectionResetError(f"the session had expired before {message!r}")
        self.heard = time.monotonic()


class Pause(AppScene):
    is_overlay = True

    @action("back")
    def close(self):
        self.dismiss()


class Pond(AppScene):
    fish = 0

    async def enter(self):
        self.session = Session()
        self.clock.every(5, lambda: self.send("ping"))

    def send(self, message):
        try:
            self.session.send(message)
        except ConnectionResetError:
            if not FIXED:
                raise
            self.session = Session()
            self.session.send(message)

    @action("accept")
    def reel_in(self):
        self.send("catch")
        self.fish += 1

    @action("back")
    def pause(self):
        self.app.push(Pause())


async def start(pilot):
    pilot.pond = Pond()
    await pilot.app.boot(pilot.pond)


async def scenario(pilot, rest=0.5):
    await start(pilot)
    for key, seconds in [("enter", 0.2), ("escape", rest), ("escape", 0.2), ("enter", 0.2)]:
        await pilot.press(key)
        await pilot.advance(seconds)
    assert pilot.pond.fish == 2


invariant = None


async def repro(pilot):
    await scenario(pilot, rest=45)
