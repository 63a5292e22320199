"""The question mutes the game in the background, and never unmutes if it times out there."""

from scenekit import AppScene, action
from scenekit.transitions import Fade

FIXED = False
OPTIONS = {}


class Question(AppScene):
    async def enter(self):
        self.volume_before = None
        self.clock.delay(3, lambda: self.finish(answered=False))
        if FIXED:
            self.defer(self.unmute)

    async def suspend(self):
        self.unmute()

    def on_deactivate(self):
        if self.volume_before is None:
            self.volume_before = self.app.audio.volumes.master
            self.app.audio.volumes.master = 0

    def on_activate(self):
        self.unmute()

    def unmute(self):
        if self.volume_before is not None:
            self.app.audio.volumes.master, self.volume_before = self.volume_before, None

    @action("accept")
    def buzz(self):
        self.finish(answered=True)

    def finish(self, answered):
        if FIXED:
            self.unmute()
        self.app.replace(Verdict(answered), transition=Fade(duration=0.3))


class Verdict(AppScene):
    def __init__(self, answered):
        self.answered = answered

    @action("accept")
    def next_question(self):
        self.app.replace(Question())


async def start(pilot):
    await pilot.app.boot(Question())


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(0.5)
    assert pilot.app.scenes.top.answered


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.focus(False)
    await pilot.advance(4)
    await pilot.focus(True)
    await pilot.advance(0.5)
    assert pilot.app.audio.volumes.master == 1
