"""Prints whether a multisampled, letterboxed scene looks the same however it is drawn."""

import pyglet
from PIL import ImageGrab
from pyglet import gl

import scenekit
from scenekit.filters import Grayscale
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


def worst(first, second):
    return max(abs(a - b) for a, b in zip(first, second, strict=True))


class Director(Slanted):
    async def enter(self):
        await super().enter()
        self.start_task(self.play)

    async def play(self):
        await self.clock.sleep(0.3)
        del frames[:-1]
        await self.app.push(Slanted(), transition=Crossfade(duration=0.2))
        await self.app.pop(transition=Pixelate(duration=0.2, max_block=1))
        is_same = all(worst(frames[0], frame) <= 1 for frame in set(frames))
        del frames[:-1]
        for owner in (self, self.app):
            with owner.add_filter(Grayscale(amount=0)):
                await self.clock.sleep(0.05)
        await (layer := self.add_layer()).push(Slanted())
        self.shape.delete()
        await layer.replace(Slanted(), transition=Crossfade(duration=0.2))
        # A driver may mirror its pattern of samples in a picture, so single pixels may differ.
        is_same &= all(
            len(set(frame)) > 3 and abs(sum(frame) / sum(frames[0]) - 1) < 0.01
            for frame in set(frames)
        )
        print("smooth", len(set(frames[-1])) > 3, "same", is_same)
        self.app.quit()


def blit_as_on_macos(*args, blit=gl.glBlitFramebuffer):
    gl.glGetIntegerv(gl.GL_READ_FRAMEBUFFER_BINDING, source := gl.GLint())
    assert source.value, "OpenGL 4.1 blits from a multisampled window only into its own format."
    blit(*args)


gl.glBlitFramebuffer = blit_as_on_macos
window.push_handlers(on_draw=keep_frame)
scenekit.run(Director(), window=window, virtual_size=(80, 80))
