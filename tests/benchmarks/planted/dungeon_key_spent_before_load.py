"""The key is spent before the vault loads, so a failed or cancelled trip leaves it locked."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

from scenekit import AppScene, AssetError, action
from scenekit.transitions import Iris

FIXED = False
ROOT = Path(tempfile.mkdtemp())
(ROOT / "vault.json").write_text('{"chests": 3}')
OPTIONS = {"asset_root": ROOT}


class Hall(AppScene):
    def __init__(self, hero):
        self.hero, self.message = hero, ""

    @action("accept")
    async def use_door(self):
        if not self.hero.vault_open:
            if not self.hero.keys:
                self.message = "It is locked."
                return
            self.hero.keys -= 1
            if FIXED:
                self.hero.vault_open = True
        try:
            await self.app.replace(Vault(self.hero), transition=Iris())
        except AssetError:
            self.message = "The vault could not be loaded. Try again."


class Vault(AppScene):
    def __init__(self, hero):
        self.hero = hero

    async def load(self):
        self.map = await self.assets.json("vault.json")

    async def enter(self):
        self.hero.vault_open = True

    @action("back")
    def leave(self):
        self.app.replace(Hall(self.hero), transition=Iris())


async def start(pilot):
    pilot.hero = SimpleNamespace(keys=1, vault_open=False)
    await pilot.app.boot(Hall(pilot.hero))


async def scenario(pilot):
    await start(pilot)
    await pilot.press("enter")
    await pilot.advance(1)
    assert isinstance(pilot.app.scenes.top, Vault)
    assert pilot.hero.keys == 0


def invariant(pilot):
    return pilot.hero.keys == 1 or pilot.hero.vault_open


async def repro(pilot):
    await start(pilot)
    pilot.fail_next("load")
    await pilot.press("enter")
    await pilot.advance(1)
    assert invariant(pilot)
