"""A game that starts in full screen, and whose F11 switches that."""

import scenekit
from scenekit import AppScene, action


class Level(AppScene):
    bindings = {"switch": "f11"}

    def resize(self, width, height):
        print("size", width, height)

    @action("switch")
    def switch(self):
        self.app.fullscreen = not self.app.fullscreen

    @action("switch", release=True)
    def released(self):
        print("released")


scenekit.run(Level(), size=(300, 200), fullscreen=True)
