"""A looping siren is stopped by the vault's timer, so it wails for ever if the player leaves."""

from pyglet.media import StaticSource, synthesis

from scenekit import AppScene, action
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


class Street(AppScene):
    @action("accept")
    def break_in(self):
        self.app.replace(Vault())


class Vault(AppScene):
    async def load(self):
        self.wail = StaticSource(synthesis.Sine(0.25, frequency=880))

    @action("accept")
    def crack_safe(self):
        # It is the app's sound, so that it goes on under dialogs.
        siren = self.app.audio.play(self.wail, loop=True)
        self.clock.delay(1.5, siren.stop)
        if FIXED:
            self.defer(siren.stop)

    @action("back")
    def flee(self):
        self.app.replace(Street(), transition=Fade(duration=0.3))


async def start(pilot):
    await pilot.app.boot(Street())


async def scenario(pilot, linger=2):
    await start(pilot)
    await pilot.press("enter", hold=0.1)
    await pilot.press("enter", hold=0.1)
    assert pilot.app.audio.playing
    await pilot.advance(linger)
    await pilot.press("escape")
    await pilot.advance(2)
    assert isinstance(pilot.app.scenes.top, Street)
    assert not pilot.app.audio.playing


invariant = None


async def repro(pilot):
    await scenario(pilot, linger=0.2)
