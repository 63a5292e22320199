"""arcade views that the tests share."""

import arcade
import arcade.gui
from helpers import RED

COIN = ":resources:sounds/coin1.wav"


class Plain(arcade.View):
    """It fills itself with one colour, and logs its hooks and keys. Keywords become attributes."""

    def __init__(self, name="view", log=None, color=RED, **more):
        super().__init__()
        self.label, self.log, self.color = name, [] if log is None else log, color
        self.updates, self.sizes = [], []
        vars(self).update(more)

    def on_show_view(self):
        self.log.append(f"{self.label} show")

    def on_hide_view(self):
        self.log.append(f"{self.label} hide")

    def on_key_press(self, symbol, modifiers):
        self.log.append(f"{self.label} press {chr(symbol)}")

    def on_key_release(self, symbol, modifiers):
        self.log.append(f"{self.label} release {chr(symbol)}")

    def on_resize(self, width, height):
        self.sizes.append((width, height))

    def on_update(self, delta_time):
        self.updates.append(delta_time)

    def on_draw(self):
        self.clear(self.color)


class Ticking(Plain):
    """Its constructor starts a timer."""

    def __init__(self, *args, **more):
        super().__init__(*args, **more)
        self.ticks = 0
        arcade.schedule(self.tick, 0.1)

    def tick(self, delta_time):
        self.ticks += 1


class Button(arcade.View):
    """A button in the middle. It enables its GUI once, and never disables it."""

    def __init__(self):
        super().__init__()
        self.clicks, self.gui = 0, arcade.gui.UIManager()
        self.gui.enable()
        button = arcade.gui.UIFlatButton(width=20, height=10)
        button.on_click = self.count
        self.gui.add(arcade.gui.UIAnchorLayout()).add(button)

    def count(self, event):
        self.clicks += 1

    def on_draw(self):
        self.clear(RED)
        self.gui.draw()


def pixel(pilot, x, y):
    """From the bottom left."""
    image = pilot.screenshot()
    return image.getpixel((x, image.height - 1 - y))
