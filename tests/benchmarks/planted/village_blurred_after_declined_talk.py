"""Backing out of a conversation returns before activate_focus, so the hero never moves again."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}


class Offer(AppScene[str]):
    is_overlay = True

    @action("accept")
    def agree(self):
        self.dismiss("find the cat")

    @action("back")
    def walk_off(self):
        self.dismiss()


class Village(AppScene):
    bindings = {"walk": ["left/right", "pad:leftx"], "talk": ["e", "pad:x"]}

    def __init__(self):
        self.x, self.quests = 0.0, set()

    def update(self, dt):
        self.x += 80 * dt * self.input.axis("walk")

    @action("talk")
    async def talk(self):
        self.blur()  # The hero stands still while the elder comes over.
        try:
            await self.clock.sleep(0.4)
            quest = await self.app.ask(Offer(), default=None)
            if quest is None:
                return
            self.quests.add(quest)
            await self.clock.sleep(0.4)
            self.activate_focus()
        finally:
            if FIXED:
                self.activate_focus()


async def start(pilot):
    pilot.village = Village()
    await pilot.app.boot(pilot.village)


async def scenario(pilot):
    await start(pilot)
    for key in ("e", "enter"):
        await pilot.press(key)
        await pilot.advance(0.6)
    await pilot.press("right", hold=0.3)
    assert pilot.village.quests
    assert pilot.village.x > 0


invariant = None


async def repro(pilot):
    await start(pilot)
    for key in ("e", "escape"):
        await pilot.press(key)
        await pilot.advance(0.6)
    await pilot.press("right", hold=0.3)
    assert pilot.village.x > 0
