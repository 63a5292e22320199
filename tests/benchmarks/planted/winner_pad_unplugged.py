"""The winner's banner looks up a gamepad that may have been pulled out since it buzzed."""

from functools import partial

from scenekit import AppScene

FIXED = False
OPTIONS = {}


class Quiz(AppScene):
    bindings = {"buzz": ["space", "pad:x"]}

    async def enter(self):
        self.first, self.banner = None, ""
        for player in (0, 1):
            self.input.player(player).on("buzz", partial(self.buzz, player))

    def buzz(self, player):
        if self.first is None:
            self.first = player
            self.clock.delay(1, self.announce)  # After a drum roll.

    def announce(self):
        pads = self.app.input.gamepads
        if self.first == 0:
            name = "The host"
        elif FIXED and self.first not in pads:
            name = f"Player {self.first + 1}"
        else:
            name = pads[self.first].name
        self.first, self.banner = None, f"{name} was first!"


async def start(pilot):
    pilot.quiz = Quiz()
    await pilot.app.boot(pilot.quiz)


async def buzz_in(pilot):
    await pilot.pad("x", 1, player=1)
    await pilot.pad("x", 0, player=1)


async def scenario(pilot):
    await start(pilot)
    await buzz_in(pilot)
    await pilot.advance(1.2)
    assert pilot.quiz.banner == "Gamepad 1 was first!"


invariant = None


async def repro(pilot):
    await start(pilot)
    await buzz_in(pilot)
    await pilot.unplug(player=1)
    await pilot.advance(1.2)
    assert pilot.quiz.banner
