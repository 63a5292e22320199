"""The intro mutes the game while unfocused, and nothing unmutes it if the intro ends meanwhile."""

from scenekit import AppScene, InputContext
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


class Muter:
    def __init__(self, app):
        self.app = app

    def on_deactivate(self):
        self.app.audio.volumes.master = 0

    def on_activate(self):
        self.app.audio.volumes.master = 1


class Menu(AppScene):
    pass


class Intro(AppScene):
    async def enter(self):
        self.clock.every(1.5, self.finish)
        if not FIXED:
            self.input.add_handlers(Muter(self.app))

    def finish(self):
        self.app.replace(Menu(), transition=Fade(duration=0.3))


async def start(pilot):
    if FIXED:
        everywhere = InputContext()
        everywhere.add_handlers(Muter(pilot.app))
        pilot.app.input.push(everywhere)
    await pilot.app.boot(Intro())


async def scenario(pilot):
    await start(pilot)
    await pilot.advance(2.2)
    assert isinstance(pilot.app.scenes.top, Menu)
    assert pilot.app.audio.volumes.master == 1


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.focus(False)
    await pilot.advance(3)
    await pilot.focus(True)
    await pilot.advance(1)
    assert pilot.app.audio.volumes.master == 1
