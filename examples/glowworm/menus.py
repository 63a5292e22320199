"""From start-up to the first level. The title stays at the bottom of the stack."""

from functools import partial

from level import Level
from options import Options
from pyglet.sprite import Sprite
from state import SLOTS, open_progress, open_settings
from ui import BRIGHT, DIM, NIGHT, Choice, Confirm, Menu, caption

from scenekit import AppScene, LoadingScene, SaveError, action
from scenekit.transitions import Crossfade, Fade, Iris, Slide

HINTS = ("Moths never leave their line.", "Dash past a moth as it turns.", "The game saves itself.")
SLIDE = Slide(duration=0.3)


class Splash(AppScene):
    clear_color = NIGHT
    default_transition = Fade()

    async def load(self) -> None:
        try:
            self.settings = await open_settings(self)
        except SaveError:  # Settings are not worth refusing to start over.
            await self.app.saves.delete("settings")
            self.settings = await open_settings(self)

    async def enter(self) -> None:
        self.app.input.import_bindings(self.settings.bindings)
        self.app.audio.volumes.master = self.settings.volume / 10
        self.lead = caption(self, "made with", 200, 12, DIM)
        self.logo = caption(self, "scenekit", 156, 32, BRIGHT)
        self.clock.delay(1.2, self.skip)

    @action("accept")
    def skip(self) -> None:
        self.app.replace(Title(), transition=Crossfade())


class Title(Menu[None]):
    title = "Glowworm"
    default_transition = SLIDE

    async def load(self) -> None:
        self.settings = await open_settings(self)
        self.worm = await self.assets.animation("worm.png", nearest=True)

    async def enter(self) -> None:
        await super().enter()
        self.note.text = "Arrows: move      Enter: choose      Space: dash      Esc: pause"
        self.mascot = Sprite(self.worm, 130, 272, batch=self.batch)
        self.mascot.scale = 3

    def choices(self) -> list[Choice]:
        choices: list[Choice] = [
            ("Play", lambda: self.app.push(Slots(), transition=SLIDE)),
            ("Options", lambda: self.app.push(Options(), transition=SLIDE)),
            ("Quit", self.app.quit),
        ]
        if slot := self.settings.last_slot:
            choices.insert(0, ("Continue", partial(play, self, slot)))
        return choices

    async def go_back(self) -> None:
        if await self.app.ask(Confirm("Quit the game?"), default=False):
            self.app.quit()


class Slots(Menu[None]):
    title = "Choose a garden"

    async def load(self) -> None:
        self.saved = {str(slot): slot.summary or "damaged" for slot in await self.app.saves.slots()}

    def choices(self) -> list[Choice]:
        return [
            (f"{slot}: {self.saved.get(slot, 'new game')}", partial(self.pick, slot))
            for slot in SLOTS
        ]

    async def pick(self, slot: str) -> None:
        if slot in self.saved and await self.app.ask(Confirm("Erase it first?"), False):
            await self.app.saves.delete(slot)
        await play(self, slot)


async def play(menu: Menu[None], slot: str) -> None:
    try:
        progress = await open_progress(menu, slot)
    except SaveError:
        menu.note.text = f"{slot} cannot be read. Start it afresh, or choose another."
        return
    settings = await open_settings(menu)
    settings.last_slot = slot
    level = Level(slot, progress.level)
    go = menu.app.push if isinstance(menu, Title) else menu.app.replace
    go(LoadingScene(level, Iris(duration=1.0), hints=HINTS, min_time=1.0), transition=Fade())
