"""The game that the tests of slots and places play."""

import attrs

from scenekit import AppScene, SaveStore


@attrs.define
class Progress:
    coins: int = 0
    level: int = 1
    bag: list[str] = attrs.Factory(list)


async def on_disk(app, slot="slot1"):
    return await SaveStore(app.saves.directory).read(slot, Progress)


def files_of(app):
    return {path.name: path.stat().st_ino for path in app.saves.directory.glob("*")}


class Level(AppScene):
    async def load(self):
        self.progress = await self.app.saves.open("slot1", Progress)
