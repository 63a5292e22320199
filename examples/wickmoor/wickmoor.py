"""Wickmoor, a small role-playing game for one or two: python examples/wickmoor/wickmoor.py

Walk with WASD, talk with Space and pause with Escape. A second player joins with the right Shift.
"""

import math
from functools import partial

from journey import Journey
from story import OPTIONS, SLOTS

import scenekit
from scenekit import AssetError, SaveError
from scenekit.transitions import Fade
from scenekit.ui import Button, Menu, Options, Row, SlotPicker


class Title(Menu[None]):
    """It stays at the bottom of the stack."""

    title = "Wickmoor"
    menu_area = 0.52, 0, 0.44, 1

    async def load(self) -> None:
        self.moor = await self.assets.tilemap("moor.tmx", nearest=True)
        self.tune = await self.assets.music("moor.ogg")
        self.latest = await self.app.saves.latest(SLOTS)

    async def enter(self) -> None:
        self.moor.show(self.batch)
        self.audio.music(self.tune)  # The moor wants the same, so it carries on.

    async def resume(self) -> None:
        self.latest = await self.app.saves.latest(SLOTS)

    def draw(self) -> None:
        x, y = self.moor["Beacon"].center
        self.look_at(x + 90 + 20 * math.sin(self.clock.time / 4), y - 20, within=self.moor.size)
        super().draw()

    def rows(self) -> list[Row]:
        rows: list[Row] = [
            Button("Play", self.choose),
            Button("Options", lambda: self.app.push(Options())),
            Button("Quit", self.app.quit),
        ]
        return [Button("Continue", partial(self.play, self.latest)), *rows] if self.latest else rows

    async def choose(self) -> None:
        if slot := await self.app.ask(SlotPicker(SLOTS)):
            await self.play(slot)

    async def play(self, slot: str) -> None:
        try:
            scenes = await self.app.saves.place(slot) or [Journey(str(slot))]
            await self.app.push(scenes, transition=Fade())
        except (SaveError, AssetError):
            self.note = f"{slot} could not be loaded."


if __name__ == "__main__":
    scenekit.run(Title(), caption="Wickmoor", **OPTIONS)
