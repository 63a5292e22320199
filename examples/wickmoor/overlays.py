"""What opens over the world: a conversation, the shop, and a toast."""

from functools import partial

import attrs
from pyglet.shapes import BorderedRectangle
from pyglet.text import Label
from story import CREAM, FONT, GOLD, INK, WARES, open_progress

from scenekit import AppScene, action
from scenekit.ui import Button, Menu, Row


class Dialogue(AppScene[None]):
    """A key finishes the line that is being typed, and then turns the page. Escape skips it all."""

    is_overlay = True

    def __init__(self, speaker: str, *lines: str) -> None:
        self.speaker, self.lines = speaker, list(lines)

    async def enter(self) -> None:
        self.audio.duck(0.5)
        self.frame = BorderedRectangle(16, 6, 288, 48, 1, INK, GOLD, batch=self.batch)
        self.who = Label(
            self.speaker, 24, 41, color=GOLD, font_name=FONT, font_size=6, batch=self.screen
        )
        self.words = Label(
            "",
            24,
            29,
            width=272,
            multiline=True,
            color=CREAM,
            font_name=FONT,
            font_size=6,
            batch=self.screen,
        )
        self.type_line()

    def type_line(self) -> None:
        self.typed, length = 0.0, len(self.lines[0])
        self.typing = self.clock.tween(self, length / 40, typed=length)

    def update(self, dt: float) -> None:
        self.words.text = self.lines[0][: int(self.typed)]

    @action("accept")
    @action("talk")
    def hurry(self) -> None:
        if self.typing.active:
            self.typing.finish()
        elif self.lines[1:]:
            del self.lines[0]
            self.type_line()
        else:
            self.dismiss()

    @action("back")
    def skip(self) -> None:
        self.dismiss()


@attrs.define
class Shop(Menu[None]):
    restorable = True  # So a player who quits here comes back here.
    is_overlay = True
    title = "Odile's stall"

    slot: str

    async def load(self) -> None:
        self.progress = await open_progress(self, self.slot)
        self.icons = await self.assets.tiles("tiles.png", (16, 16), nearest=True)
        self.till = await self.assets.sound("coin.ogg")

    def rows(self) -> list[Row]:
        bag, coins = self.progress.bag, self.progress.coins
        wares = [
            Button(
                name,
                partial(self.buy, name),
                value="Sold" if name in bag else f"{price} coins",
                enabled=name not in bag and price <= coins,
                image=self.icons[icon],
                hint=hint,
            )
            for name, (price, icon, hint) in WARES.items()
        ]
        return [*wares, Button("Leave", self.dismiss)]

    def buy(self, name: str) -> None:
        self.progress.coins -= WARES[name].price
        self.progress.bag.append(name)
        self.audio.play(self.till, pitch=0.75)


class Toast(AppScene):
    is_overlay, pauses_below, takes_input = True, False, False

    def __init__(self, text: str) -> None:
        self.text = text

    async def enter(self) -> None:
        self.label = Label(
            self.text,
            160,
            149,
            anchor_x="center",
            color=INK,
            font_name=FONT,
            font_size=6,
            batch=self.screen,
        )
        half = self.label.content_width // 2 + 6
        self.frame = BorderedRectangle(
            160 - half, 144, 2 * half, 16, 1, CREAM, INK, batch=self.batch
        )
        self.clock.delay(2.5, self.dismiss)
