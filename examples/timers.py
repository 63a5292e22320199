"""Timers, tweens and slow motion, all frozen by a pause: python examples/timers.py

Enter toggles slow motion. Escape pauses.
"""

import pyglet

import scenekit
from scenekit import AppScene, action


class Bounce(AppScene):
    async def enter(self) -> None:
        self.ball = pyglet.shapes.Circle(320, 320, 20, color=(255, 200, 80), batch=self.batch)
        self.label = pyglet.text.Label("0 s", 20, 20, font_size=18, batch=self.screen)
        self.clock.every(1, self.count)
        self.start_task(self.bounce)

    def count(self) -> None:
        self.label.text = f"{self.clock.time:.0f} s"

    async def bounce(self) -> None:
        while True:
            await self.clock.tween(self.ball, 1.2, "out_bounce", y=40)
            await self.clock.sleep(0.3)
            await self.clock.tween(self.ball, 0.6, "in_out_cubic", y=320)

    @action("accept")
    def slow_motion(self) -> None:
        self.clock.scale = 0.25 if self.clock.scale == 1 else 1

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
    scenekit.run(Bounce(), size=(640, 360))
