"""A `SceneStack` by itself, with no window and no frames: python examples/stack_alone.py"""

import asyncio

from scenekit import AppScene, SceneStack


class Download(AppScene):
    async def load(self) -> None:
        print("downloading")
        try:
            await asyncio.Event().wait()  # A server that never answers.
        finally:
            print("download stopped")


async def main() -> None:
    stack = SceneStack()
    stack.add_observer(lambda event: print(event.kind, stack.scenes()))
    await stack.start(AppScene("menu"))
    older = stack.push(Download())
    await asyncio.sleep(0)
    newer = stack.push(AppScene("options"))
    print("committed:", await older, await newer)
    await stack.shutdown()


if __name__ == "__main__":
    asyncio.run(main())
