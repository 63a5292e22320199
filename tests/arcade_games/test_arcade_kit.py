"""The test kit on arcade games."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import arcade
import arcade.gui
import pytest
from views import Plain

from scenekit import AppScene
from scenekit._backend.pyglet.census import Census
from scenekit.arcade import ViewScene, set_transition
from scenekit.testing import ExploreFailure, Leak, Pilot, explore, monkey
from scenekit.transitions import Fade

pytestmark = pytest.mark.usefixtures("arcade_windows")
SMALL = {"gl": True, "size": (64, 36)}


class Menu(Plain):
    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.P:
            self.window.show_view(Level())


class Level(Plain):
    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.M:
            self.window.show_view(Menu())
        elif symbol == arcade.key.F7 and self.is_broken:
            raise LookupError("no such door")

    is_broken = False


async def start(pilot):
    set_transition(Fade(duration=0.05))
    await pilot.app.boot(ViewScene(Menu()))


async def test_the_monkey_finds_the_keys_that_views_name(monkeypatch):
    assert {"Menu", "Level"} <= set((await monkey(start, runs=3, **SMALL)).scenes)
    monkeypatch.setattr(Level, "is_broken", True)
    with pytest.raises(ExploreFailure, match=r"(?s)no such door.*\(.f7."):
        await monkey(start, runs=10, **SMALL)


async def test_explore_interrupts_a_show_view():
    async def scenario(pilot):
        await start(pilot)
        await pilot.press("p")
        await pilot.step(8)

    def agrees(pilot):
        views = [s.arcade_view for s in pilot.app.scenes.scenes() if isinstance(s, ViewScene)]
        checked.append(views)
        return pilot.app.window.current_view is (views[-1] if views else None)

    checked = []
    await explore(scenario, invariant=agrees, skip=["resize"], **SMALL)
    assert len(checked) > 20


async def test_a_monkey_cannot_break_the_example():
    names = runpy.run_path(Path(__file__).parents[2] / "examples/arcade_views.py")
    report = await monkey(
        lambda pilot: pilot.app.boot(ViewScene(names["Title"]())),
        runs=int(os.environ.get("MONKEY_RUNS", "3")),
        virtual_size=names["SIZE"],
        **SMALL,
    )
    assert "Level" in report.scenes


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("texture", lambda ctx: ctx.texture((4, 4))),
        ("buffer", lambda ctx: arcade.SpriteList()),
        ("framebuffer", lambda ctx: ctx.framebuffer(color_attachments=[ctx.texture((4, 4))])),
    ],
)
async def test_a_gl_object_that_outlives_its_view_is_a_leak(kind, make):
    class Maker(Plain):
        def on_show_view(self):
            self.own = make(self.window.ctx)
            self.log.append(arcade.Sprite(":resources:images/items/coinGold.png"))
            self.on_draw = lambda: arcade.draw_sprite(self.log[0])
            kept.extend([self.own] * is_leaky)

    async def play():
        async with Pilot(**SMALL) as pilot:
            await pilot.app.boot(ViewScene(Maker()))
            await pilot.step()
            await pilot.app.replace(AppScene())

    kept, is_leaky = [], False
    await play()
    is_leaky = True
    with pytest.raises(Leak, match=f"Maker.* left a {kind} of arcade's"):
        await play()


async def test_changing_views_leaves_nothing_on_the_gpu_or_on_the_window():
    class Panel(arcade.gui.UIView):
        def __init__(self):
            super().__init__()
            self.add_widget(arcade.gui.UISpace(color=arcade.color.RED))
            self.sprites = arcade.SpriteList()

    async with Pilot(**SMALL) as pilot:
        census, window, counts = Census(), pilot.app.window, []
        set_transition(Fade(duration=0.05))
        for _ in range(2):
            for _ in range(5):
                window.show_view(Panel())
                await pilot.advance(0.2)
            census.count()
            await pilot.step()
            counts.append((census.count(), len(window._event_stack)))
        assert counts[0] == counts[1]


@pytest.mark.parametrize(
    "imports",
    [
        "arcade, arcade.gui, scenekit.arcade, scenekit.testing",
        "scenekit.testing, arcade, scenekit.arcade",
    ],
)
def test_no_order_of_imports_needs_a_display(imports):
    code = f"""
import asyncio, {imports}

class Game(arcade.Window):
    def on_draw(self):
        self.clear(arcade.color.BLUE)

async def main():
    async with scenekit.testing.Pilot(window=lambda: Game(8, 8)) as pilot:
        await pilot.app.boot(scenekit.arcade.ViewScene(pilot.app.window))
        print(pilot.screenshot().getpixel((1, 1)), arcade.ControllerManager().get_controllers())

asyncio.run(main())
"""
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env) == b"(0, 0, 255) []\n"


def test_importing_scenekit_does_not_import_arcade():
    code = "from scenekit import *; import scenekit.testing, sys; print('arcade' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
