"""The track is marked clean before it is written, so a failed save is never tried again."""

from scenekit import AppScene, SaveError, action

FIXED = False
OPTIONS = {}


class TrackEditor(AppScene):
    bindings = {"place": "space", "save": "ctrl+s"}

    def __init__(self):
        self.pieces, self.dirty, self.status = [], False, ""

    async def load(self):
        if not self.dirty:
            self.pieces = await self.app.saves.read("track") or []

    async def enter(self):
        self.app.register_save(self.save_on_leaving, scene=self)

    @action("place")
    def place(self):
        self.pieces.append("straight")
        self.dirty = True

    @action("save")
    async def save(self):
        if not self.dirty:
            return
        pieces = list(self.pieces)
        if not FIXED:
            self.dirty = False
        try:
            await self.app.saves.write("track", pieces)
        except SaveError:
            self.status = "Could not save"
        else:
            self.status, self.dirty = "Saved", pieces != self.pieces

    async def save_on_leaving(self):
        for _ in range(3):  # The last chance, so retry.
            await self.save()


async def start(pilot):
    pilot.editor = TrackEditor()
    await pilot.app.boot(pilot.editor)


async def scenario(pilot):
    await start(pilot)
    for key in ("space", "space", "ctrl+s"):
        await pilot.press(key)
    await pilot.advance(0.2)
    assert pilot.editor.status == "Saved"


async def invariant(pilot):
    on_disk = await pilot.app.saves.read("track") or []
    return pilot.editor.dirty or on_disk == pilot.editor.pieces


async def repro(pilot):
    await start(pilot)
    await pilot.press("space")
    pilot.fail_next("save")
    await pilot.press("ctrl+s")
    await pilot.advance(0.2)
    await pilot.quit()
    assert await pilot.app.saves.read("track") == ["straight"]
