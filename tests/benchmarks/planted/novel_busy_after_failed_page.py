"""A page that fails to load returns early with the busy flag set, and all input is dead."""

import tempfile
from pathlib import Path

from scenekit import AppScene, AssetError, action

FIXED = False
ROOT = Path(tempfile.mkdtemp())
for number in range(1, 4):
    (ROOT / f"page{number}.txt").write_text(f"It was night number {number}.")
OPTIONS = {"asset_root": ROOT}


class Cover(AppScene):
    @action("accept")
    def read(self):
        self.app.replace(Story())


class Story(AppScene):
    async def enter(self):
        self.page, self.text, self.busy = 0, "Chapter one", False

    @action("accept")
    async def turn_page(self):
        if self.busy or self.page == 3:
            return
        self.busy = True
        try:
            text = await self.assets.text(f"page{self.page + 1}.txt")
        except AssetError:
            self.text = "That page could not be read. Press Enter to try again."
            if FIXED:
                self.busy = False
            return
        await self.clock.sleep(0.3)  # The page turns.
        self.page, self.text, self.busy = self.page + 1, text, False

    @action("back")
    def close_book(self):
        if not self.busy:
            self.app.replace(Cover())


async def start(pilot):
    await pilot.app.boot(Cover())


async def scenario(pilot):
    await start(pilot)
    for _ in range(3):
        await pilot.press("enter")
        await pilot.advance(0.5)
    assert pilot.app.scenes.top.page == 2
    await pilot.press("escape")


invariant = None


async def repro(pilot):
    await start(pilot)
    await pilot.press("enter")
    pilot.fail_next("load")
    for _ in range(2):
        await pilot.press("enter")
        await pilot.advance(0.5)
    assert pilot.app.scenes.top.page == 1
