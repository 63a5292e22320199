"""A clock, an input context and an asset scope of your own: python examples/registering.py"""

import asyncio

from scenekit import AppScene, InputContext
from scenekit.testing import Pilot


class Weather:
    def pause(self) -> None:
        print("weather paused")

    def resume(self) -> None:
        print("weather running")


class Terrain:
    def close(self) -> None:
        print("terrain closed")


class Level(AppScene):
    async def enter(self) -> None:
        cheats = InputContext({"heal": "ctrl+h"})
        cheats.on("heal", lambda: print("healed"))
        self.app.register_input_context(self, self.app.input, cheats)
        self.app.register_clock(self, Weather())
        self.app.register_asset_scope(self, Terrain())


async def main() -> None:
    async with Pilot() as pilot:  # It stands in for a player.
        await pilot.app.boot(Level())
        await pilot.press("ctrl+h")
        await pilot.app.push(AppScene("pause"))
        await pilot.press("ctrl+h")
        await pilot.app.pop()


if __name__ == "__main__":
    asyncio.run(main())
