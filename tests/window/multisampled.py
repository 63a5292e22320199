"""Prints whether a multisampled, letterboxed scene looks the same inside transitions as outside."""

import pyglet
from PIL import ImageGrab
from pyglet import gl

import scenekit
from scenekit.transitions import Crossfade, Pixelate

window = pyglet.window.Window(
    200, 80, config=gl.Config(sample_buffers=1, samples=4, double_buffer=True)
)
frames = []


class Slanted(scenekit.AppScene):
    async def enter(self):
        self.shape = pyglet.shapes.Triangle(0, 0, 80, 9, 31, 80, (255, 0, 0, 200), batch=self.batch)


def keep_frame():
    # From the X server, since Mesa's glReadPixels gives one sample and not the average.
    x, y = window.get_location()
    frames.append(ImageGrab.grab((x, y, x + 200, y + 80)).tobytes())


class Director(Slanted):
    async def enter(self):
        await super().enter()
        self.start_task(self.play)

    async def play(self):
        await self.clock.sleep(0.3)
        del frames[:-1]
        await self.app.push(Slanted(), transition=Crossfade(duration=0.2))
        await self.app.pop(transition=Pixelate(duration=0.2, max_block=1))
        worst = max(
            abs(a - b) for frame in set(frames) for a, b in zip(frames[-1], frame, strict=True)
        )
        print("smooth", len(set(frames[-1])) > 3, "same", worst <= 1)
        self.app.quit()


window.push_handlers(on_draw=keep_frame)
scenekit.run(Director(), window=window, virtual_size=(80, 80))
