"""From start-up to the first level. The title stays at the bottom of the stack."""

from functools import partial

from level import Level
from look import BRIGHT, DIM, NIGHT, caption
from pyglet.sprite import Sprite
from state import SLOTS, open_progress

from scenekit import AppScene, LoadingScene, SaveError, action
from scenekit.transitions import Crossfade, Fade, Iris
from scenekit.ui import Button, Confirm, Menu, Options, Row, SlotPicker

HINTS = ("Moths never leave their line.", "Dash past a moth as it turns.", "The game saves itself.")


class Splash(AppScene):
    clear_color = NIGHT
    default_transition = Fade()

    async def enter(self) -> None:
        self.lead = caption(self, "made with", 200, 12, DIM)
        self.logo = caption(self, "scenekit", 156, 32, BRIGHT)
        self.clock.delay(1.2, self.skip)

    @action("accept")
    def skip(self) -> None:
        self.app.replace(Title(), transition=Crossfade())


class Title(Menu[None]):
    title = "Glowworm"

    async def load(self) -> None:
        self.worm = await self.assets.animation("worm.png", nearest=True)
        self.latest = await self.app.saves.latest(SLOTS)

    async def enter(self) -> None:
        self.help = caption(self, "", 16, 11, DIM)
        self.mascot = Sprite(self.worm, 296, 290, batch=self.batch)
        self.mascot.scale = 3
        self.show_keys()

    async def resume(self) -> None:
        self.show_keys()
        self.latest = await self.app.saves.latest(SLOTS)

    def show_keys(self) -> None:
        describe = self.app.input.describe
        self.help.text = "      ".join(f"{describe(name)[0]}: {name}" for name in ("dash", "pause"))

    def rows(self) -> list[Row]:
        rows: list[Row] = [
            Button("Play", self.choose),
            Button("Options", lambda: self.app.push(Options())),
            Button("Quit", self.app.quit),
        ]
        return [Button("Continue", partial(self.play, self.latest)), *rows] if self.latest else rows

    async def choose(self) -> None:
        if slot := await self.app.ask(SlotPicker(SLOTS, title="Choose a garden")):
            await self.play(slot)

    async def play(self, slot: str) -> None:
        try:
            level = Level(slot, (await open_progress(self, slot)).level)
        except SaveError:
            self.note = f"{slot} cannot be read. Erase it, or choose another."
            return
        loading = LoadingScene(level, Iris(duration=1.0), hints=HINTS, min_time=1.0)
        self.app.push(loading, transition=Fade())

    async def back(self) -> None:
        if await self.app.ask(Confirm("Quit the game?")):
            self.app.quit()
