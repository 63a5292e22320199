"""Two players, each with a camera and a map of their own: python examples/split_screen.py

WASD moves the left player, and the arrows move the right one. Tab and Enter open their maps, while
the other plays on. Escape pauses both. Each may use a gamepad instead.
"""

import random

import pyglet
from pyglet.math import Mat4, Vec2, Vec3

import scenekit
from scenekit import AppScene, action
from scenekit.filters import Blur, Grayscale
from scenekit.transitions import Crossfade, Slide

WORLD = 800
TREES = [Vec2(random.uniform(0, WORLD), random.uniform(0, WORLD)) for _ in range(90)]
COLORS = [(255, 120, 90), (110, 190, 255)]
BINDINGS = {"move": ["wasd", "pad:leftxy"], "map": ["tab", "pad:y"]}
players = [Vec2(370, 400), Vec2(430, 400)]


class Field(AppScene):
    """The world, as one player sees it."""

    clear_color = "#24402c"

    def __init__(self, number: int) -> None:
        self.number = number

    async def enter(self) -> None:
        circle = pyglet.shapes.Circle
        self.trees = [circle(*at, 14, color=(50, 110, 60), batch=self.batch) for at in TREES]
        self.dots = [circle(0, 0, 10, color=color, batch=self.batch) for color in COLORS]

    def update(self, dt: float) -> None:
        players[self.number] += self.input.vector("move") * 200 * dt
        x, y = Vec2(*self.size) / 2 - players[self.number]
        self.view = Mat4.from_translation(Vec3(x, y, 0))
        for dot, at in zip(self.dots, players, strict=True):
            dot.position = at

    @action("map")
    def open_map(self) -> None:
        self.layer.push(Map(), transition=Slide(direction="up", duration=0.3))


class Map(AppScene):
    is_overlay = True

    async def enter(self) -> None:
        self.add_filter(Grayscale(), beneath=True)
        self.paper = pyglet.shapes.Rectangle(40, 60, 240, 240, (235, 220, 180), batch=self.batch)
        self.pins = [pyglet.shapes.Circle(0, 0, 5, color=c, batch=self.screen) for c in COLORS]

    def update(self, dt: float) -> None:
        for pin, at in zip(self.pins, players, strict=True):
            pin.position = Vec2(40, 60) + at * 240 / WORLD

    @action("map")
    def close(self) -> None:
        self.dismiss(transition=Slide(direction="up", duration=0.3))


class Game(AppScene):
    async def enter(self) -> None:
        self.app.input.player(1).rebind("move", "arrows")
        self.app.input.player(1).rebind("map", "enter")
        for number in (0, 1):
            half = self.add_layer(area=(number / 2, 0, 0.5, 1), player=number)
            await half.push(Field(number))
        self.divider = pyglet.shapes.Rectangle(318, 0, 4, 360, (10, 10, 10), batch=self.screen)

    @action("back")
    async def pause(self) -> None:
        await self.app.ask(Pause(), transition=Crossfade(duration=0.2))


class Pause(AppScene):
    is_overlay, clear_color = True, "#00000060"

    async def enter(self) -> None:
        self.add_filter(Blur(), beneath=True)
        self.label = pyglet.text.Label(
            "Paused", 320, 170, font_size=28, anchor_x="center", batch=self.screen
        )

    @action("back")
    def carry_on(self) -> None:
        self.dismiss()


if __name__ == "__main__":
    scenekit.run(Game(), bindings=BINDINGS, virtual_size=(640, 360), caption="Split screen")
