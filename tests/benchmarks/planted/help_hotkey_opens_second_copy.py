"""The app-wide help key checks only the top scene, so help opens again over its own subpage."""

from scenekit import AppScene, InputContext, action

FIXED = False
OPTIONS = {}


class Farm(AppScene):
    pass


class Page(AppScene):
    is_overlay = True

    @action("back")
    def close(self):
        self.dismiss()


class Controls(Page):
    pass


class Help(Page):
    @action("accept")
    def show_controls(self):
        self.app.push(Controls())


def open_help(app):
    scenes = app.scenes.scenes() if FIXED else [app.scenes.top]
    if not any(isinstance(scene, Help) for scene in scenes):
        app.push(Help(), on_conflict="ignore")


async def start(pilot):
    await pilot.app.boot(Farm())
    hotkeys = InputContext({"help": "f1"})
    hotkeys.on("help", lambda: open_help(pilot.app))
    pilot.app.input.push(hotkeys)


async def scenario(pilot):
    await start(pilot)
    for key, count in [("f1", 2), ("enter", 3), ("escape", 2), ("escape", 1)]:
        await pilot.press(key, hold=0.1)
        assert pilot.app.scenes.count == count


def invariant(pilot):
    return sum(isinstance(scene, Help) for scene in pilot.app.scenes.scenes()) <= 1


async def repro(pilot):
    await start(pilot)
    for key in ("f1", "enter", "f1"):
        await pilot.press(key, hold=0.1)
    assert invariant(pilot)
