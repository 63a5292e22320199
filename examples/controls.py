"""Actions over keyboard, mouse and gamepad, with rebinding: python examples/controls.py"""

import pyglet

import scenekit
from scenekit import AppScene, action


class Playground(AppScene):
    bindings = {"move": ["wasd", "arrows", "pad:leftxy"], "grow": ["space", "pad:x"]}

    async def enter(self) -> None:
        self.ball = pyglet.shapes.Circle(320, 180, 20, color=(120, 220, 160), batch=self.batch)
        self.label = pyglet.text.Label(
            "Move, click, Space. Enter rebinds.", 20, 20, batch=self.screen
        )

    def update(self, dt: float) -> None:
        self.ball.position = self.input.vector("move") * 240 * dt + self.ball.position
        self.ball.radius = 40 if self.input.held("grow") else 20

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.ball.position = x, y

    @action("accept")
    async def rebind(self) -> None:
        self.label.text = "Press the new key for growing, or Escape."
        clashes = []
        if pressed := await self.app.input.capture(cancel="escape"):
            clashes = self.app.input.rebind("grow", pressed)
        self.label.text = f"Grow: {', '.join(self.app.input.inputs('grow'))}"
        if clashes:
            self.label.text += f" (also {', '.join(clashes)})"


if __name__ == "__main__":
    scenekit.run(Playground(), size=(960, 540), virtual_size=(640, 360), suspend_unfocused=True)
