"""Scenes and effects that the tests share."""

import asyncio
import ctypes
import sys

import pytest

from scenekit import AppScene, PhasedTransition

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_x11 = pytest.mark.skipif(sys.platform != "linux", reason="It needs X11.")


class Boom(Exception):
    pass


class Gate:
    """Holds a hook open until the test lets it go."""

    def __init__(self):
        self.reached, self._open = asyncio.Event(), asyncio.Event()

    async def __call__(self, *_):
        self.reached.set()
        await self._open.wait()

    def open(self):
        self._open.set()


class Recorder(AppScene):
    """Logs its hooks. `enter=x` raises x, or calls it with the scene. A list gives one a visit."""

    def __init__(self, name, log, **behaviour):
        super().__init__(name)
        self.log = log
        self.updates = []
        self.script = {
            hook: behaviour.pop(hook)
            for hook in ("load", "enter", "exit", "suspend", "resume")
            if hook in behaviour
        }
        vars(self).update(behaviour)

    async def _hook(self, hook):
        if hook != "load" or hook in self.script:
            self.log.append(f"{self.name} {hook}")
        step = self.script.get(hook)
        if isinstance(step, list):
            step = step.pop(0) if step else None
        if isinstance(step, BaseException):
            raise step
        if step is not None and hasattr(result := step(self), "__await__"):
            await result

    async def load(self):
        await self._hook("load")

    async def enter(self):
        await self._hook("enter")

    async def exit(self):
        await self._hook("exit")

    async def suspend(self):
        await self._hook("suspend")

    async def resume(self):
        await self._hook("resume")

    def update(self, dt):
        self.updates.append(dt)


class Flat(AppScene):
    def __init__(self, color, **attributes):
        vars(self).update(attributes, clear_color=color)


class Probe(PhasedTransition):
    """Logs its coverage, and needs no OpenGL."""

    def __init__(self, painted=None, **options):
        super().__init__(**{"duration": 0.2, **options})
        self.painted = [] if painted is None else painted

    def paint(self, ctx, coverage):
        self.painted.append(coverage)


def names(stack):
    return [scene.name for scene in stack.scenes()]


def take(log):
    """What has been logged since the last call."""
    taken, log[:] = log[:], []
    return taken


async def turns(count=30):
    for _ in range(count):
        await asyncio.sleep(0)


def run(main):
    """As `asyncio.run`, which would drop the loop that older versions of pytest-asyncio keep."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(main)


def pixel(pilot, x=None, y=None):
    """A pixel of the last frame, from the bottom left. The default is the middle."""
    image = pilot.screenshot()
    x, y = (image.width // 2, image.height // 2) if x is None else (x, y)
    return image.getpixel((x, image.height - 1 - y))


def near(actual, expected, tolerance=3):
    return all(abs(a - b) <= tolerance for a, b in zip(actual, expected, strict=True))


async def run_pasted(code, names, folder):
    """Run the test that the monkey has printed."""
    exec(code, names)
    await names["test_what_the_monkey_found"](*[folder] * ("tmp_path" in code))
