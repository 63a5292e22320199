"""A game in progress. It owns the HUD and the toasts, while the areas change on its layer."""

import attrs
from area import Area
from overlays import Toast
from pyglet.graphics import Group
from pyglet.math import Vec2
from pyglet.shapes import Rectangle
from pyglet.text import Label
from story import COINS_ON_THE_MOOR, CREAM, FONT, GOLD, INK, open_progress

from scenekit import AppScene, action
from scenekit.filters import Blur
from scenekit.transitions import Crossfade, Fade
from scenekit.ui import Button, Menu, Options, Row


@attrs.define
class Journey(AppScene):
    restorable = True

    slot: str
    area: str = "moor"
    heroes: list[Vec2] = attrs.Factory(list)  # Where each player stands.

    async def load(self) -> None:
        self.progress = await open_progress(self, self.slot)
        await self.assets.font("wickmoor.ttf")

    async def enter(self) -> None:
        self.areas, self.toasts = self.add_layer(), self.add_layer(on_conflict="queue")
        self.strip = Rectangle(0, 166, 320, 14, (*INK, 220), batch=self.screen, group=Group(-1))
        self.purse = Label("", 5, 170, color=GOLD, font_name=FONT, font_size=6, batch=self.screen)
        self.goal = Label(
            "",
            315,
            170,
            anchor_x="right",
            color=CREAM,
            font_name=FONT,
            font_size=6,
            batch=self.screen,
        )
        is_new = not self.heroes
        await self.areas.push(Area(self.area))
        if is_new:
            walk, talk = (self.app.input.describe(name)[0] for name in ("walk", "talk"))
            self.toast(f"Walk with {walk}, and talk with {talk}")

    def draw(self) -> None:
        """The HUD is refreshed here, and not in `update`, so that it follows the shop."""
        progress = self.progress
        purse = f"Coins: {progress.coins}"
        if "Tally stick" in progress.bag:
            purse += f"   On the moor: {COINS_ON_THE_MOOR - len(progress.found)}"
        self.purse.text, self.goal.text = purse, progress.goal

    def toast(self, text: str) -> None:
        self.toasts.replace(Toast(text), transition=Crossfade(duration=0.2))

    @action("back")
    @action("pause")
    def pause(self) -> None:
        self.app.push(Pause(self))

    def on_deactivate(self) -> None:
        self.pause()


class Pause(Menu[None]):
    title = "Paused"
    is_overlay = True

    def __init__(self, journey: Journey) -> None:
        self.journey = journey

    async def enter(self) -> None:
        self.add_filter(Blur(radius=3), beneath=True)
        self.audio.duck(0.3)

    def rows(self) -> list[Row]:
        heroes, key = self.journey.heroes, self.app.input.player(1).describe("talk")[-1]
        return [
            Button("Resume", self.dismiss),
            Button(
                "Send player 2 home",
                heroes.pop,
                enabled=len(heroes) > 1,
                hint=f"Player 2 joins with {key}, or with a second gamepad.",
            ),
            Button("Options", lambda: self.app.push(Options())),
            Button("Back to the title", self.leave, hint="The game saves itself."),
        ]

    def leave(self) -> None:
        self.app.pop_to(self.app.scenes.scenes()[0], transition=Fade())

    @action("pause")
    def unpause(self) -> None:
        self.dismiss()
