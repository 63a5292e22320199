"""`python -m scenekit.dev`, with a game that is edited while it runs."""

import json
import subprocess
import sys
import time

import pytest
from PIL import Image, ImageGrab

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They type with xdotool.")

MAIN = """
import scenekit
from scenes import Title

scenekit.run(Title(), size=(320, 240), caption="edited", save_dir="saves")
print("the script went on")
"""
SCENES = """
import gc

import attrs
import pyglet

import scenekit
from scenekit import AppScene, action, filters

VERSION = "one"


@attrs.define
class Item:
    name: str


@attrs.define
class Progress:
    coins: int = 0
    bag: list[Item] = attrs.Factory(list)


class Talker(AppScene[Item]):
    bindings = {"crash": "c", "ask": "a", "count": "m"}
    said = False

    def update(self, dt):
        if not self.said and self.is_input_enabled:
            self.said = True
            print(VERSION, *self.app.scenes.scenes(), *self.facts())

    def facts(self):
        return []

    @action("crash")
    def crash(self):
        self.progress.coins += 100
        raise LookupError("no such door")

    @action("ask")
    async def ask(self):
        await self.app.ask(Talker("dialog"))

    @action("count")
    async def count(self):
        gc.unfreeze()
        while sum(isinstance(o, type) and o.__name__ == "Item" for o in gc.get_objects()) > 1:
            gc.collect()
            await self.clock.sleep(0)  # The last version is kept until every scene is back.
        print("one version is alive")


class Title(Talker):
    async def load(self):
        self.app.set_up = True

    @action("accept")
    def play(self):
        self.app.replace(Level(3))


@attrs.define(repr=False)
class Level(Talker):
    restorable = True
    x: int

    async def load(self):
        assert self.app.set_up
        self.progress = await self.app.saves.open("slot", Progress)
        self.tile = await self.assets.image("art/tile.png", nearest=True)

    async def enter(self):
        self.sprite = pyglet.sprite.Sprite(self.tile, batch=self.batch)
        self.sprite.scale = 400
        self.add_filter(filters.Shader.from_file("look.glsl"))
        self.app.push(Hud())

    def facts(self):
        return self.x, self.progress.coins

    @action("accept")
    def walk(self):
        self.x, self.said = self.x + 1, False
        self.progress.coins += 10

    @action("back")
    def pause(self):
        self.app.push(Pause(self, self.progress))


class Hud(AppScene):
    is_overlay, pauses_below, takes_input = True, False, False


class Pause(Talker):
    is_overlay = True

    def __init__(self, level, progress):
        self.level, self.progress, self.row = level, progress, 0

    def facts(self):
        level = self.app.scenes.scenes()[0]
        return self.row, self.level is level, self.progress is level.progress

    @action("accept")
    def down(self):
        self.row, self.said = self.row + 1, False
"""
LOOK = "vec4 effect(vec2 uv) { return getColor(uv).rgba; }"
LEVEL = "<scene Level> <scene Hud>"
PATIENCE = 60


class Desk:
    def __init__(self, launch, folder):
        self.folder = folder
        (folder / "art").mkdir()
        self.paint("red")
        for name, text in (("main.py", MAIN), ("scenes.py", SCENES), ("look.glsl", LOOK)):
            (folder / name).write_text(text.replace('"saves"', repr(str(folder / "saves"))))
        (folder / "saves").mkdir()
        head = {"format": 2, "slot": "slot", "saved_at": "2027-01-05T09:00:00+00:00", "version": 1}
        self.save = json.dumps({**head, "data": {"coins": 5, "bag": []}})
        (folder / "saves/slot.json").write_text(self.save)
        self.game = launch("-m", "scenekit.dev", folder / "main.py")
        self.game.until("one <scene Title>")
        self.game.focus()
        self.press("Return", f"one {LEVEL} 3 5")
        self.press("Return", f"one {LEVEL} 4 15")

    def paint(self, color):
        Image.new("RGB", (1, 1), color).save(self.folder / "art/tile.png")

    def edit(self, old, new, name="scenes.py"):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def press(self, key, answer):
        self.game.xdo("key", key)
        return self.game.until(answer)

    def shows(self, color):
        deadline, display = time.monotonic() + PATIENCE, self.game.env["DISPLAY"]
        while (seen := ImageGrab.grab((2, 2, 3, 3), xdisplay=display).getpixel((0, 0))) != color:
            assert time.monotonic() < deadline, seen


@pytest.fixture
def desk(launch, tmp_path):
    return Desk(launch, tmp_path)


def test_code_an_image_and_a_shader_are_shown_in_the_same_window_at_the_same_place(desk):
    game = desk.game
    desk.shows((255, 0, 0))
    desk.edit('"one"', '"two"')
    assert "the script went on" not in game.until(f"two {LEVEL} 4 15")
    desk.paint("lime")
    desk.shows((0, 255, 0))
    desk.edit(".rgba", ".rbga", "look.glsl")
    desk.shows((0, 0, 255))
    desk.press("Return", f"two {LEVEL} 5 25")
    assert game.xdo("search", "--onlyvisible", "--name", "edited") == game.window
    game.process.terminate()
    assert game.until("the script went on") == []
    assert game.ends() == (0, [])
    assert [file.read_text() for file in (desk.folder / "saves").iterdir()] == [desk.save]


def test_an_error_is_shown_in_the_window_and_the_next_save_recovers(desk):
    game = desk.game
    desk.edit("VERSION = ", "VERSION = = ")
    game.until("SyntaxError: invalid syntax")
    desk.shows((44, 14, 20))
    desk.edit('= = "one"', '= "two"')
    game.until(f"two {LEVEL} 4 15")
    desk.press("c", "LookupError: no such door")
    desk.shows((44, 14, 20))
    desk.edit("art/tile", "art/missing")
    game.until("Raised in Level.load.")
    Image.new("RGB", (1, 1), "blue").save(desk.folder / "art/missing.png")
    game.until(f"two {LEVEL} 4 115")
    desk.shows((0, 0, 255))
    desk.edit("import gc", "import gc, unwritten")
    game.until("ModuleNotFoundError: No module named 'unwritten'")
    desk.shows((44, 14, 20))
    (desk.folder / "unwritten.py").touch()
    game.until(f"two {LEVEL} 4 115")


def test_other_scenes_start_afresh_and_a_dialog_is_left_out(desk):
    game = desk.game
    desk.press("Escape", f"one {LEVEL} <scene Pause> 0 True True")
    desk.press("Return", f"one {LEVEL} <scene Pause> 1 True True")
    desk.press("a", f"one {LEVEL} <scene Pause> <scene dialog>")
    desk.edit('"one"', '"two"')
    game.until(f"two {LEVEL} <scene Pause> 0 True True")
    desk.edit("def __init__(self, level, progress)", "def __init__(self, level, progress, more)")
    why = "Pause.__init__() missing 1 required positional argument: 'more'"
    game.until(f"scenekit.dev: Pause is left out: {why}.")
    desk.edit("    x: int\n", "    x: int\n    y: int = 0\n")
    game.until(f"two {LEVEL} 4 15")


def test_an_edit_that_is_half_done_keeps_the_place(desk):
    game = desk.game
    desk.edit("    x: int\n", "    x: int\n    y: int\n")
    desk.shows((44, 14, 20))
    desk.edit("y: int\n", "y: int = 0\n")
    game.until(f"one {LEVEL} 4 15")
    desk.edit("scenekit.run", "# scenekit.run", "main.py")
    desk.shows((44, 14, 20))
    desk.edit("# scenekit.run", "scenekit.run", "main.py")
    game.until(f"one {LEVEL} 4 15")
    desk.edit(
        "        raise Look",
        "        print('looping')\n        while True: pass\n        raise Look",
    )
    game.until(f"one {LEVEL} 4 15")
    desk.press("c", "looping")
    desk.edit("while True: pass", "pass")
    game.until(f"one {LEVEL} 4 115")


TANGLED = """
import enum, logging, os, sys

import attrs

import scenekit
from scenekit import AppScene, action

VERSION = "one"
progress = None
os.chdir("art")
logging.root.addHandler(logging.StreamHandler())


class Power(enum.Flag):
    JUMP, DASH = 1, 2


@attrs.define
class Progress:
    party: list[list[int]] = attrs.Factory(lambda: [[10]])


@attrs.define(repr=False)
class Room(AppScene):
    restorable = True
    visits: list[int] = attrs.field(init=False, factory=list)


class Intro(AppScene):
    def update(self, dt):
        self.dismiss()


class Level(AppScene):
    def __init__(self, number, powers=Power(0)):
        self.number, self.powers = number, powers

    async def enter(self):
        self.items, self.inner = ["key"], self.add_layer()
        await self.inner.push(Room())
        self.app.push(Intro())

    async def resume(self):
        print("playing", self.number)

    @action("accept")
    async def next(self):
        global progress
        progress = self.app.kept = await self.app.saves.open("slot", Progress)
        self.app.replace(Level(3, Power.JUMP | Power.DASH))

    @action("back")
    def look(self):
        self.inner.top.visits.append(7)
        self.app.push(Sheet(progress.party[0], self.items))


class Sheet(AppScene):
    def __init__(self, member, items):
        self.member, self.items, self.said = member, items, False

    async def enter(self):
        self.level = self.app.scenes.scenes()[0]

    def update(self, dt):
        level, app = self.level, self.app
        if not self.said:
            self.said = True
            is_linked = self.member is progress.party[0] is app.kept.party[0]
            shared = is_linked, self.items is level.items
            own = level.number, Power.DASH in level.powers, level.inner.top.visits
            print(VERSION, app.scenes.count, *shared, *own, len(logging.root.handlers), *app.size)


try:
    scenekit.run(Level(1), size=(320, 240), name="tangled")
except Exception as error:
    print(repr(error))
    sys.exit(1)
"""


def test_scenes_come_back_one_by_one_and_share_what_they_shared(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "art").mkdir()
    (script := tmp_path / "game.py").write_text(TANGLED)
    game = launch("-m", "scenekit.dev", script)
    game.until("playing 1")
    game.focus()
    for key, answer in (
        ("Return", "playing 3"),
        ("Escape", "one 2 True True 3 True [7] 1 320 240"),
    ):
        game.xdo("key", key)
        game.until(answer)
    script.write_text(TANGLED.replace("self.said = True", "1 / 0"))
    game.until("ZeroDivisionError('division by zero')")
    script.write_text(TANGLED.replace('"one"', '"two"').replace("320", "400"))
    game.until("two 2 True True 3 True [7] 1 400 240")


RESTLESS = """
import attrs

import scenekit
from scenekit import AppScene

VERSION = "one"


class Splash(AppScene):
    async def enter(self):
        print("press a key")
        await self.app.input.capture()
        self.app.replace(Level(0))


@attrs.define(repr=False)
class Level(AppScene):
    restorable = True
    lives: int

    def update(self, dt):
        if not self.lives:
            self.app.push(GameOver())


class GameOver(AppScene):
    frames = 0

    def update(self, dt):
        self.frames += 1
        if self.frames == 10:
            print(VERSION, *self.app.scenes.scenes())


scenekit.run(Splash(), size=(320, 240))
"""


def test_a_splash_is_not_waited_for_and_what_update_pushes_comes_once(launch, tmp_path):
    (script := tmp_path / "game.py").write_text(RESTLESS)
    game = launch("-m", "scenekit.dev", script)
    game.until("press a key")
    game.focus()
    game.xdo("key", "x")
    for version in ("one", "two", "three"):
        game.until(f"{version} <scene Level> <scene GameOver>")
        script.write_text(RESTLESS.replace("one", "two" if version == "one" else "three"))


def test_f5_gets_away_from_progress_that_no_longer_fits(desk):
    desk.edit("assert self.app.set_up", "assert self.x == 3")
    desk.game.until("AssertionError")
    desk.shows((44, 14, 20))
    desk.press("F5", "one <scene Title>")
    desk.press("Return", f"one {LEVEL} 3 5")


def test_older_versions_of_the_game_are_freed(desk):
    for version in range(5):
        desk.edit(f'"{version - 1 if version else "one"}"', f'"{version}"')
        desk.game.until(f"{version} {LEVEL} 4 15")
    desk.press("m", "one version is alive")


def test_a_script_that_is_not_there():
    command = [sys.executable, "-m", "scenekit.dev", "gmae.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "gmae.py is not a file" in done.stderr
