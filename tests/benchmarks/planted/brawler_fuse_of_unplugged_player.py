"""A bomb credits its thrower when it goes off, but unplugging has removed that player."""

from types import SimpleNamespace

from scenekit import AppScene

FIXED = False
OPTIONS = {}


class Arena(AppScene):
    bindings = {"bomb": ["space", "pad:x"]}

    def __init__(self):
        self.fighters, self.crates = {}, 40

    async def enter(self):
        for number in range(4):
            self.input.player(number).on("bomb", lambda number=number: self.throw(number))

    def throw(self, number):
        fighter = self.fighters.setdefault(number, SimpleNamespace(score=0, bombs=2))  # Drop in.
        if fighter.bombs:
            fighter.bombs -= 1
            self.clock.delay(1.5, lambda: self.explode(number))

    def explode(self, number):
        if FIXED and number not in self.fighters:
            return
        thrower = self.fighters[number]
        thrower.bombs = min(2, thrower.bombs + 1)
        if self.crates:
            self.crates -= 1
            thrower.score += 10

    def on_disconnect(self, pad):
        number = self.app.input.player_of(pad)
        if number != 0:  # The first player still has the keyboard.
            self.fighters.pop(number, None)


async def start(pilot):
    pilot.arena = Arena()
    await pilot.app.boot(pilot.arena)


async def scenario(pilot):
    await start(pilot)
    await pilot.press("space")
    await pilot.pad("x", 1, player=1)
    await pilot.pad("x", 0, player=1)
    await pilot.advance(2)
    assert [each.score for each in pilot.arena.fighters.values()] == [10, 10]


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.pad("x", 1, player=1)
    await pilot.pad("x", 0, player=1)
    await pilot.unplug(player=1)
    await pilot.advance(2)
