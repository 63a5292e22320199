"""The red tint of a hit lives on the app's overlay, and stays if the cave is left as it fades."""

import pyglet

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"gl": True, "size": (64, 36)}
SEA = (20, 60, 120)


class Chart(AppScene):
    clear_color = SEA

    def __init__(self, tint):
        self.tint = tint

    @action("accept")
    def dive(self):
        self.app.replace(Cave(self.tint))


class Cave(AppScene):
    clear_color = (30, 30, 30)

    def __init__(self, tint):
        self.tint = tint

    async def enter(self):
        if FIXED:
            self.defer(lambda: setattr(self.tint, "opacity", 0))

    @action("accept")
    def touch_urchin(self):
        self.tint.opacity = 180
        self.clock.tween(self.tint, 0.6, opacity=0)

    @action("back")
    def surface(self):
        self.app.replace(Chart(self.tint))


async def start(pilot):
    overlay = pilot.app.layers.overlay
    pilot.tint = pyglet.shapes.Rectangle(0, 0, 8000, 8000, (255, 0, 0, 0), batch=overlay)
    await pilot.app.boot(Chart(pilot.tint))


async def scenario(pilot, linger=0.8):
    await start(pilot)
    for key, seconds in [("enter", 0.1), ("enter", linger), ("escape", 1)]:
        await pilot.press(key, hold=seconds)
    assert pilot.screenshot().getpixel((32, 18)) == SEA


invariant = None


async def repro(pilot):
    await scenario(pilot, linger=0.1)
