"""Kivy's `ScreenManager` has no stack: a pair is two switches, and depth is screens added."""

import measure  # isort: skip

import os
import sys

width, height = measure.BIG if sys.argv[1] == "transition" else measure.SMALL
graphics = {"WIDTH": width, "HEIGHT": height, "MULTISAMPLES": 0, "MAXFPS": 0}
os.environ |= {f"KCFG_GRAPHICS_{name}": str(value) for name, value in graphics.items()}
os.environ |= {"KIVY_HOME": f"{measure.ART}/kivy", "KIVY_NO_ARGS": "1", "KIVY_LOG_MODE": "PYTHON"}

from kivy.base import EventLoop, runTouchApp  # noqa: E402
from kivy.clock import Clock  # noqa: E402
from kivy.config import Config  # noqa: E402
from kivy.core.image import Image  # noqa: E402
from kivy.core.window import Window  # noqa: E402
from kivy.graphics import Rectangle  # noqa: E402
from kivy.uix import screenmanager  # noqa: E402

Config.remove_option("input", "%(name)s")  # It would search /dev/input.


def step():
    Window.canvas.ask_update()
    EventLoop.idle()
    Window.mainloop()


taps = []


class Listening(screenmanager.Screen):
    def on_enter(self):
        Window.bind(on_key_down=self.down, on_key_up=self.up)

    def on_leave(self):
        Window.unbind(on_key_down=self.down, on_key_up=self.up)

    def down(self, *details):
        taps[:] = [self.name]

    def up(self, *details): ...


def two_screens(effect, kind=screenmanager.Screen):
    manager = screenmanager.ScreenManager(transition=effect)
    for name in "ab":
        manager.add_widget(kind(name=name))
    runTouchApp(manager, embedded=True)
    return manager


def nav():
    manager = two_screens(screenmanager.NoTransition(), Listening)

    def switch(name):
        manager.current = name
        while manager.transition.is_active:
            Clock.tick()
        Window.dispatch("on_key_down", ord("a"), 4, "a", [])
        Window.dispatch("on_key_up", ord("a"), 4)
        assert taps == [name]

    step()
    shallow = measure.repeated(lambda: (switch("b"), switch("a")))
    for n in range(999):
        manager.add_widget(screenmanager.Screen(name=str(n)))
    return {
        "pair_us": shallow,
        "deep_pair_us": measure.repeated(lambda: (switch("b"), switch("a"))),
    }


def transition(name):
    effect = {"crossfade": screenmanager.FadeTransition, "slide": screenmanager.SlideTransition}
    manager, movers = two_screens(effect[name](duration=measure.SECONDS)), []
    for index, screen in enumerate(manager.screens):
        texture = Image(measure.BALLS[index]).texture
        with screen.canvas:
            balls = [
                Rectangle(texture=texture, pos=at, size=(32, 32)) for at in measure.spots(index)
            ]
        movers.append(balls[0])

    def frame():
        for mover in movers:
            mover.pos = (mover.pos[0] + 1) % width, mover.pos[1]
        step()

    def start():
        manager.current = manager.next()

    return measure.transition(frame, start, lambda: manager.transition.is_active)


def startup():
    Window.bind(on_flip=lambda _: measure.first_frame())
    two_screens(screenmanager.NoTransition())
    step()


measure.main(globals())
