"""The alarm loop is stopped only by its timer, so leaving the bank early leaves it ringing."""

import tempfile
import wave

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"asset_root": tempfile.mkdtemp()}
with wave.open(OPTIONS["asset_root"] + "/alarm.wav", "wb") as file:
    file.setparams((1, 2, 22050, 0, "NONE", ""))
    file.writeframes(b"\x00\x10\x00\xf0" * 4000)


class Hideout(AppScene):
    @action("accept")
    def set_out(self):
        self.app.replace(Bank())


class Bank(AppScene):
    bindings = {"grab": ["e", "pad:x"]}

    async def load(self):
        self.bell = await self.assets.sound("alarm.wav")

    async def enter(self):
        self.loot, self.alarm = 0, None
        if FIXED:
            self.defer(self.all_clear)

    @action("grab")
    def grab(self):
        self.loot += 100
        if self.alarm is None:  # On the app, so that it is heard under dialogs too.
            self.alarm = self.app.audio.play(self.bell, loop=True)
            self.clock.delay(2, self.all_clear)

    def all_clear(self):
        if self.alarm is not None:
            self.alarm.stop()
            self.alarm = None

    @action("back")
    def flee(self):
        self.app.replace(Hideout())


async def start(pilot):
    await pilot.app.boot(Hideout())


async def scenario(pilot):
    await start(pilot)
    for key, seconds in [("enter", 0.3), ("e", 2.5), ("escape", 0.3)]:
        await pilot.press(key)
        await pilot.advance(seconds)
    assert isinstance(pilot.app.scenes.top, Hideout)
    assert not pilot.app.audio.playing


invariant = None


async def repro(pilot):
    await start(pilot)
    for key, seconds in [("enter", 0.3), ("e", 0.3), ("escape", 4)]:
        await pilot.press(key)
        await pilot.advance(seconds)
    assert not pilot.app.audio.playing
