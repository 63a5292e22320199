"""A game that prints each action and key. F1 prints what is held, and F2 captures an input."""

import win32_keys

import scenekit
from scenekit import AppScene, action

NAMES = (
    *("1", "2", "tab", "shift+tab", "period", "num_6", "q", "z", "slash", "question", "at"),
    *("grave", "ctrl+s", "alt+e", "e", "enter", "num_enter", "right"),
    f"key:{53 << 32}",
)


class Typist(AppScene):
    bindings = {"move": "wasd", "report": "f1", "capture": "f2", "alt_gr": "f3"}
    bindings |= {name: name for name in NAMES}

    async def enter(self):
        self.pressed, self.down, self.text = [], [], ""
        for name in NAMES:
            self.input.on(name, lambda name=name: self.pressed.append(name))
        self.clock.delay(0.1, lambda: print("ready"))

    def on_key_press(self, symbol, modifiers):
        self.down.append(symbol)

    def on_key_release(self, symbol, modifiers):
        self.down.remove(symbol)

    def on_text(self, text):
        self.text += text

    @action("report")
    def report(self):
        held = [name for name in NAMES if self.input.held(name)]
        move = [round(way) for way in self.input.vector("move")]
        keys = self.down[:-1]
        print(
            ascii(
                {
                    "pressed": self.pressed,
                    "held": held,
                    "move": move,
                    "text": self.text,
                    "keys": keys,
                }
            )
        )
        print("reported")
        self.pressed, self.text = [], ""

    @action("alt_gr")
    def press_alt_gr(self):
        """From here, so that both of its messages are waiting when the first is handled."""
        for key in (win32_keys.CTRL, win32_keys.RIGHT_ALT):
            win32_keys.send(key, time=1)
        print("alt gr")

    @action("capture")
    async def capture(self):
        print("capturing")
        name = await self.app.input.capture()
        print(name, *self.app.input.clashes(name))
        print("captured")


scenekit.run(Typist(), size=(160, 90), caption="typist")
