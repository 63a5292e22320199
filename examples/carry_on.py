"""Continue: the title shows a picture of the save, and one key brings back the open shop.

python examples/carry_on.py
"""

import attrs
import pyglet

import scenekit
from scenekit import AppScene, action
from scenekit.transitions import Fade


@attrs.define
class Progress:
    coins: int = 10
    swords: int = 0


class Screen(AppScene):
    def write(self, text: str, y: int) -> pyglet.text.Label:
        return pyglet.text.Label(text, 320, y, font_size=16, anchor_x="center", batch=self.screen)


class Playing(Screen):
    restorable = True

    async def load(self) -> None:
        self.progress = await self.app.saves.open("slot1", Progress, place=True, thumbnail=True)

    @action("back")
    def leave(self) -> None:
        self.dismiss()


@attrs.define
class Overworld(Playing):
    bindings = {"move": "arrows"}
    clear_color = (30, 90, 50)

    x: float = 320  # The fields are all that is saved of a scene.
    y: float = 180

    async def enter(self) -> None:
        self.hero = pyglet.shapes.Circle(self.x, self.y, 14, batch=self.batch)
        self.help = self.write("Arrows: walk      Enter: go into town      Escape: title", 20)

    def update(self, dt: float) -> None:
        self.x, self.y = self.hero.position = self.input.vector("move") * 200 * dt + (
            self.x,
            self.y,
        )

    @action("accept")
    def visit(self) -> None:
        self.app.push(Town("Westford" if self.x < 320 else "Eastwick"), transition=Fade())

    @action("back")
    def leave(self) -> None:
        self.app.reset(Title(), transition=Fade())


@attrs.define
class Town(Playing):
    clear_color = (120, 80, 50)

    key: str

    async def enter(self) -> None:
        self.sign = self.write(f"{self.key}      Enter: shop      Escape: leave", 300)

    @action("accept")
    def shop(self) -> None:
        self.app.push(Shop())


@attrs.define
class Shop(Playing):
    is_overlay = True
    clear_color = (0, 0, 0, 170)

    async def enter(self) -> None:
        self.purse = self.write("", 170)

    def update(self, dt: float) -> None:
        now = self.progress
        self.purse.text = f"{now.coins} coins, {now.swords} swords. Enter: buy one for 3"

    @action("accept")
    def buy(self) -> None:
        if self.progress.coins >= 3:
            self.progress.coins -= 3
            self.progress.swords += 1


class Title(Screen):
    async def load(self) -> None:
        self.slots = await self.app.saves.slots()

    async def enter(self) -> None:
        self.help = self.write("Enter: continue" if self.slots else "Enter: new game", 60)
        if self.slots and (picture := self.slots[0].thumbnail):
            pixels = picture.tobytes("raw", "RGB", 0, -1)
            image = pyglet.image.ImageData(*picture.size, "RGB", pixels)
            self.picture = pyglet.sprite.Sprite(image, 160, 120, batch=self.batch)

    @action("accept")
    async def carry_on(self) -> None:
        scenes = await self.app.saves.place("slot1") or [Overworld()]
        await self.app.reset(scenes, transition=Fade())


if __name__ == "__main__":
    scenekit.run(Title(), name="scenekit-carry-on", virtual_size=(640, 360))
