"""A game with progress to lose, which ends in the way that its first argument names."""

import asyncio
import contextlib
import ctypes
import os
import sys
import threading

import pyglet

import scenekit
from scenekit import AppScene
from scenekit.transitions import Crossfade


async def deaf():
    while True:
        with contextlib.suppress(BaseException):
            await asyncio.sleep(0.05)


async def leave():
    sys.exit(3)


class Leaver(AppScene):
    async def enter(self):
        sys.exit(3)


class Level(AppScene):
    async def enter(self):
        self.app.register_save(self.save, scene=self)
        self.clock.delay(0.05, getattr(self, sys.argv[1]))

    async def save(self):
        await self.app.saves.write("slot", 99)
        print("saved")

    async def exit(self):
        print("exit")

    def wait(self):
        print("ready")

    def timer(self):
        sys.exit(3)

    def task(self):
        self.start_task(leave)

    def unowned_task(self):
        self.leaving = asyncio.create_task(leave())
        self.leaving.add_done_callback(asyncio.Task.exception)

    def hook(self):
        self.app.push(Leaver())

    def global_clock(self):
        pyglet.clock.schedule_once(lambda dt: sys.exit(3), 0)

    def callback(self):
        """A handler on the window, called through ctypes as on Windows and macOS."""
        self.app.window.push_handlers(on_move=lambda x, y: sys.exit(3))
        ctypes.CFUNCTYPE(None)(lambda: self.app.window.dispatch_event("on_move", 0, 0))()

    def key_handler(self):
        self.app.window.push_handlers(on_key_press=lambda *_: sys.exit(3))
        self.wait()

    def console(self):
        """Windows calls this routine on a new thread, and ends the process when it returns."""

        def close():
            ctypes.windll.kernelbase.CtrlRoutine(2)
            os._exit(0)

        threading.Thread(target=close).start()

    def stalled(self):
        """Windows runs a loop of its own for the message in the next two arguments."""

        async def watch():
            user32, window = ctypes.WinDLL("user32"), self.app.window
            steps, drawn = pyglet.app.platform_event_loop, []
            steps.step = lambda timeout, step=steps.step: (drawn.clear(), step(timeout))[1]
            window.push_handlers(on_refresh=drawn.append)
            handle = ctypes.c_void_p(window._hwnd)
            user32.PostMessageW(handle, int(sys.argv[2]), int(sys.argv[3]), 0)
            while len(drawn) < 5:
                await self.clock.sleep(0)
            print("five frames within one step")
            user32.PostMessageW(handle, 0x100, 0x1B, 0)  # Escape.
            self.app.quit()

        self.start_task(watch)

    def after_quit(self):
        self.app.quit()
        sys.exit(3)

    def closed_window(self):
        self.app.push(AppScene(), transition=Crossfade(live=True))
        self.app.clock.delay(0.1, self.app.window.close)

    def deaf_task(self):
        self.start_task(deaf)
        self.clock.delay(0.05, self.app.quit)

    def deaf_unowned_task(self):
        self.stubborn = asyncio.create_task(deaf())
        self.clock.delay(0.05, self.app.quit)


timeout = 1 if "deaf" in sys.argv[1] else 60
scenekit.run(Level, size=(160, 90), name="ways", shutdown_timeout=timeout)
print("returned")
