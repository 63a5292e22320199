"""Prints each app state and scene hook, with no window: python examples/console_trace.py"""

import asyncio

from scenekit import AppScene, SceneCoordinator


class Talker(AppScene):
    async def enter(self) -> None:
        print(self.name, "enter")

    async def exit(self) -> None:
        print(self.name, "exit")

    async def suspend(self) -> None:
        print(self.name, "suspend")

    async def resume(self) -> None:
        print(self.name, "resume")


async def main() -> None:
    async with SceneCoordinator(print) as app:
        await app.boot(Talker("title"))
        await app.replace(Talker("play"))
        await app.push(Talker("pause"))
        await app.pop()


if __name__ == "__main__":
    asyncio.run(main())
