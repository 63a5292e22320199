"""Jump is cleared to show an empty box while waiting for a key, and cancelling keeps it so."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"bindings": {"jump": "space"}}


class Platformer(AppScene):
    jumps = 0

    @action("jump")
    def jump(self):
        self.jumps += 1

    @action("back")
    def options(self):
        self.app.push(Controls())


class Controls(AppScene):
    @action("accept")
    async def rebind_jump(self):
        if not FIXED:
            self.app.input.rebind("jump", [])
        pressed = await self.app.input.capture(cancel=["escape", "pad:b"])
        if pressed:
            self.app.input.rebind("jump", [pressed])

    @action("back")
    def close(self):
        self.dismiss()


async def start(pilot):
    pilot.level = Platformer()
    await pilot.app.boot(pilot.level)


async def scenario(pilot):
    await start(pilot)
    for key in ("escape", "enter", "j", "escape", "j"):
        await pilot.press(key)
        await pilot.advance(0.1)
    assert pilot.level.jumps == 1


def invariant(pilot):
    return len(pilot.app.input.inputs("jump")) > 0


async def repro(pilot):
    await start(pilot)
    for key in ("escape", "enter", "escape", "escape"):
        await pilot.press(key)
        await pilot.advance(0.1)
    assert invariant(pilot)
