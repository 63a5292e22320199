"""The editor marks its map as saved before writing, so a failed save is never tried again."""

from scenekit import AppScene, SaveError, action

FIXED = False
OPTIONS = {}


class Editor(AppScene):
    bindings = {"save": "s"}

    def __init__(self):
        self.walls, self.dirty, self.notice = 0, False, ""

    @action("accept")
    def build(self):
        self.walls += 1
        self.dirty = True

    @action("save")
    async def save(self):
        if not self.dirty:
            return
        walls = self.walls
        if not FIXED:
            self.dirty = False
        try:
            await self.app.saves.write("map", walls)
        except SaveError:
            self.notice = "Could not save. Press S to try again."
        else:
            self.notice = "Saved."
            if FIXED:
                self.dirty = self.walls != walls


async def start(pilot):
    pilot.editor = Editor()
    await pilot.app.boot(pilot.editor)


async def scenario(pilot):
    await start(pilot)
    for key in ("enter", "enter", "s"):
        await pilot.press(key, hold=0.2)
    assert await pilot.app.saves.read("map") == 2


async def invariant(pilot):
    # A map with no "unsaved" mark is on the disk.
    return pilot.editor.dirty or (await pilot.app.saves.read("map") or 0) == pilot.editor.walls


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("save")
    for key in ("enter", "s", "s"):
        await pilot.press(key, hold=0.2)
    assert await pilot.app.saves.read("map") == 1
