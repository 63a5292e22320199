"""A HUD that outlives levels, with toasts and pixel art: python examples/lasting_hud.py

The arrows move. Collect the coins, and walk off the right edge to reach the next level. Walking
into the pit respawns you. Escape pauses.
"""

import random

import pyglet
from pyglet.math import Vec2

import scenekit
from scenekit import AppScene, action
from scenekit.filters import Blur
from scenekit.transitions import Crossfade, Iris, Slide

GROUNDS = ("#2c4a38", "#4a3a2c", "#2c3450")
START, PIT = Vec2(20, 80), Vec2(160, 40)


class Game(AppScene):
    """It owns what lasts: the coins, the HUD and the layer of toasts."""

    async def enter(self) -> None:
        self.coins, self.number = 0, 1
        self.levels = self.add_layer()
        self.toasts = self.add_layer(area=(0.55, 0, 0.45, 0.15), on_conflict="queue")
        self.bar = pyglet.shapes.Rectangle(0, 162, 320, 18, (0, 0, 0, 170), batch=self.screen)
        self.hud = pyglet.text.Label("", 6, 167, font_size=8, batch=self.screen)
        await self.levels.push(Level(self))

    def update(self, dt: float) -> None:
        if self.hud.text != (text := f"Level {self.number}    Coins {self.coins}"):
            self.hud.text = text

    def toast(self, text: str) -> None:
        self.toasts.replace(Toast(text), transition=Slide(direction="up", duration=0.2))

    @action("back")
    async def pause(self) -> None:
        await self.app.ask(Pause(), transition=Slide(direction="down", duration=0.3))


class Level(AppScene):
    bindings = {"move": ["arrows", "pad:leftxy"]}

    def __init__(self, game: Game) -> None:
        self.game, self.clear_color = game, GROUNDS[game.number % len(GROUNDS)]

    async def enter(self) -> None:
        circle = pyglet.shapes.Circle
        self.pit = circle(*PIT, 18, color=(8, 8, 12), batch=self.batch)
        self.coins = [
            circle(x, random.randrange(70, 140), 4, color=(255, 210, 70), batch=self.batch)
            for x in range(60, 300, 50)
        ]
        self.hero = circle(*START, 7, color=(240, 240, 255), batch=self.batch)

    def update(self, dt: float) -> None:
        at = self.hero.position = Vec2(*self.hero.position) + self.input.vector("move") * 90 * dt
        for coin in [coin for coin in self.coins if at.distance(Vec2(*coin.position)) < 11]:
            self.coins.remove(coin)
            coin.delete()
            self.game.coins += 1
            self.game.toast("You found a coin")
        if at.distance(PIT) < 16:
            self.start_task(self.respawn)
        elif at.x > self.size[0]:
            self.game.number += 1
            self.layer.replace(Level(self.game), transition=Slide())

    async def respawn(self) -> None:
        async with self.layer.covered(Iris(center=PIT)):
            self.hero.position = START


class Toast(AppScene):
    is_overlay, pauses_below, takes_input = True, False, False

    def __init__(self, text: str) -> None:
        self.text = text

    async def enter(self) -> None:
        self.box = pyglet.shapes.Rectangle(0, 4, 140, 20, (20, 20, 30, 220), batch=self.batch)
        self.label = pyglet.text.Label(self.text, 8, 10, font_size=8, batch=self.screen)
        self.clock.delay(1.5, lambda: self.dismiss(transition=Crossfade()))


class Pause(AppScene):
    is_overlay = True

    async def enter(self) -> None:
        self.add_filter(Blur(5), beneath=True)
        self.panel = pyglet.shapes.Rectangle(100, 65, 120, 50, (20, 20, 30, 230), batch=self.batch)
        self.label = pyglet.text.Label("Paused", 160, 84, anchor_x="center", batch=self.screen)

    @action("back")
    def carry_on(self) -> None:
        self.dismiss()


if __name__ == "__main__":
    scenekit.run(Game(), virtual_size=(320, 180), pixelated=True, caption="A lasting HUD")
