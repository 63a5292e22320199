"""The hero is frozen for a tip and only its OK button thaws him, so any other way out sticks."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Tip(AppScene[bool]):
    is_overlay = True

    @action("accept")
    def ok(self):
        self.dismiss(True)

    @action("back")
    def close(self):
        self.dismiss(False)


class Meadow(AppScene):
    bindings = {"walk": "left/right"}
    x, frozen, tip_seen = 0.0, False, False

    def update(self, dt):
        if not self.frozen:
            self.x += 100 * self.input.axis("walk") * dt
        if self.x > 30 and not self.tip_seen:
            self.tip_seen = True
            self.start_task(self.show_tip)

    async def show_tip(self):
        self.frozen = True
        try:
            if await self.app.ask(Tip(), default=False):
                self.frozen = False
        finally:
            if FIXED:
                self.frozen = False


async def start(pilot):
    pilot.meadow = Meadow()
    await pilot.app.boot(pilot.meadow)


async def scenario(pilot, answer="enter"):
    await start(pilot)
    for key in ("right", answer, "right"):
        await pilot.press(key, hold=0.5)
    assert pilot.meadow.x > 60


def invariant(pilot):
    # The player can walk whenever the meadow is in front.
    return pilot.app.scenes.top is not pilot.meadow or not pilot.meadow.frozen


async def repro(pilot):
    await scenario(pilot, answer="escape")
