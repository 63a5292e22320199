"""Volume and rebinding."""

from functools import partial

from state import open_settings
from ui import Choice, Menu

from scenekit import action


class Options(Menu[None]):
    title = "Options"

    async def load(self) -> None:
        self.settings = await open_settings(self)

    def choices(self) -> list[Choice]:
        keys: list[Choice] = [
            (f"{name.title()}: {self.describe(name)}", partial(self.rebind, name))
            for name in ("up", "down", "left", "right", "dash")
        ]
        return [(f"Volume: {self.settings.volume}", self.louder), *keys, ("Reset keys", self.reset)]

    def describe(self, name: str) -> str:
        return ", ".join(text.removeprefix("pos:") for text in self.app.input.inputs(name)[:2])

    @action("left", repeat=True)
    def quieter(self) -> None:
        self.turn(-1)

    @action("right", repeat=True)
    def louder(self) -> None:
        self.turn(1)

    def turn(self, step: int) -> None:
        if self.index == 0:
            self.settings.volume = max(0, min(10, self.settings.volume + step))
            self.app.audio.volumes.master = self.settings.volume / 10

    async def rebind(self, name: str) -> None:
        self.note.text = f"Press a key or button for {name}"
        pressed = await self.app.input.capture(cancel=self.app.input.inputs("back"))
        self.note.text = ""
        if pressed is None:
            return
        if clashes := [other for other in self.app.input.clashes(pressed) if other != name]:
            self.note.text = f"{pressed} is already used for {clashes[0]}"
            return
        self.app.input.rebind(name, pressed)
        self.settings.bindings = self.app.input.export_bindings()

    def reset(self) -> None:
        self.settings.bindings = {}
        self.app.input.import_bindings(None)
