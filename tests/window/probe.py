"""A game that prints what happens to it."""

import asyncio
import signal
import sys
import threading

import pyglet

from scenekit import AppScene, SceneCoordinator, action


class Level(AppScene):
    bindings = {"walk": "d", "ask": "f1", "exit": "f2", "crash": "f3", "post": "f4", "close": "f5"}

    async def enter(self):
        self.app.register_save(lambda: print("saved"))
        self.clock.delay(0.1, lambda: print("ready"))

    async def exit(self):
        print(self.name, "exit")

    @action("walk")
    def down(self):
        print(self.name, "down")

    @action("walk", release=True)
    def up(self):
        print(self.name, "up")

    def on_text(self, text):
        print(self.name, "text")

    def on_mouse_press(self, x, y, button, modifiers):
        print("click", round(x), round(y))

    def resize(self, width, height):
        print("size", width, height)

    @action("ask")
    def report(self):
        print(self.name, "held", self.input.held("walk"))

    @action("back")
    def pause(self):
        self.app.push(Pause())

    @action("exit")
    def leave(self):
        pyglet.app.exit()

    @action("close")
    def close(self):
        self.app.window.dispatch_event("on_close")

    @action("crash")
    def crash(self):
        raise ZeroDivisionError

    @action("post")
    def post(self):
        self.player = pyglet.media.synthesis.Silence(0.05).play()
        self.player.push_handlers(on_eos=lambda: print("eos"))
        pyglet.clock.schedule_once(lambda dt: print("global clock"), 0)
        threading.Thread(target=self.app.window.post_event, args=("on_text", "x")).start()


class Pause(Level):
    async def enter(self):
        self.clock.delay(1, lambda: print("past auto-repeat"))

    def pause(self):
        self.dismiss()


def pyglet_state(window):
    loop, clock = pyglet.app.event_loop, pyglet.clock.get_default()
    return (
        *(loop.is_running, loop.has_exit, type(window)._enable_event_queue),
        *(
            list(window._event_stack),
            "on_key_press" in vars(window),
            "schedule_once" in vars(clock),
        ),
        *(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)),
    )


async def main():
    window = pyglet.window.Window(400, 200, "probe", resizable=True)
    options = {"virtual_size": (100, 100)} if "virtual" in sys.argv else {}
    before = pyglet_state(window)
    bystander = asyncio.create_task(asyncio.Event().wait())
    try:
        await SceneCoordinator(window=window, **options).run(Level())
    finally:
        print("restored", pyglet_state(window) == before and not bystander.done())


asyncio.run(main())
