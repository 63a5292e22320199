"""An existing pyglet program that adopts scenekit a screen at a time: python examples/adopting.py

The old screen keeps its window, its handlers and its batch. Escape opens a new pause scene over it.
"""

import pyglet

import scenekit
from scenekit import AppScene, action


class OldScreen:
    """Written for `window.push_handlers` and `pyglet.clock.schedule`, and not changed."""

    def __init__(self) -> None:
        self.box = pyglet.shapes.Rectangle(0, 160, 40, 40, (240, 120, 90))

    def draw(self) -> None:
        self.box.draw()

    def step(self, dt: float) -> None:
        self.box.x = (self.box.x + 120 * dt) % 640

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.box.y = y


class Wrapped(AppScene):
    async def enter(self) -> None:
        self.old = OldScreen()
        self.attach_node(self.old)

    def update(self, dt: float) -> None:
        self.old.step(dt)

    @action("back")
    def pause(self) -> None:
        self.app.push(Pause())


class Pause(AppScene):
    is_overlay = True
    clear_color = (0, 0, 60, 160)

    @action("back")
    def unpause(self) -> None:
        self.dismiss()


if __name__ == "__main__":
    window = pyglet.window.Window(640, 360, "My old game")
    fps = pyglet.window.FPSDisplay(window)
    window.push_handlers(on_draw=fps.draw)  # The window's own handlers go on working.
    scenekit.run(Wrapped(), window=window)  # In place of pyglet.app.run().
