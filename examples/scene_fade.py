"""Enter fades from one scene to the next, however you mash it: python examples/scene_fade.py"""

import pyglet

import scenekit
from scenekit import AppScene, action, transition_to
from scenekit.transitions import Fade

COLORS = [(150, 50, 60), (40, 110, 80), (50, 70, 150)]


class Room(AppScene):
    def __init__(self, number: int = 0) -> None:
        self.number, self.clear_color = number, COLORS[number % 3]

    async def enter(self) -> None:
        text = f"Room {self.number + 1}. Press Enter."
        self.label = pyglet.text.Label(text, 40, 40, font_size=24, batch=self.screen)

    @action("accept")
    async def go_on(self) -> None:
        await transition_to(self.app, Room(self.number + 1), Fade())


if __name__ == "__main__":
    scenekit.run(Room(), size=(640, 360))
