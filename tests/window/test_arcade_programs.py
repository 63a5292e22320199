"""Whole arcade programs in real windows."""

import os
import subprocess
import sys

import likeness
import pytest
from PIL import ImageGrab

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They type with xdotool.")

GAME = """
import sys

import arcade
import pyglet


class Talker(arcade.View):
    def on_show_view(self):
        self.said = None

    def on_update(self, delta_time):
        if self.said != (now := self.window.get_size()):
            self.said = now
            print(type(self).__name__, *now, flush=True)

    def on_hide_view(self):
        print("hide", type(self).__name__, self.window.context is not None)

    def on_draw(self):
        self.clear(arcade.color.RED)
        if getattr(self, "tells", False) and self.window._width != 320:
            self.tells = False
            print("drawn larger")


class Menu(Talker):
    def on_key_press(self, symbol, modifiers):
        self.tells = True
        dot = pyglet.image.SolidColorImagePattern((0, 0, 255, 255)).create_image(8, 8)
        self.window.set_mouse_cursor(pyglet.window.ImageMouseCursor(dot, 4, 4))
        self.window.set_mouse_position(300, 200)
        print("key")

    def on_mouse_press(self, x, y, button, modifiers):
        print("click", x, y)
        self.window.show_view(level := Level())
        print(self.window.current_view is level)


class Level(Talker):
    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.S:
            self.window.set_size(200, 100)
        else:
            self.window.close()


print(sys.argv[1:], __name__)
window = arcade.Window(320, 240, "game", antialiasing=False)
window.show_view(Menu())
arcade.run()
print("the script went on", window.context)
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    return tmp_path / "game.py"


def test_an_unchanged_game_in_a_resized_window(launch, game):
    game = launch("-m", "scenekit.arcade", game, "--transition", "none", "--easy")
    assert game.until("Menu 320 240") == ["['--easy'] __main__"]
    game.focus()
    game.xdo("windowmove", game.window, 0, 0, "windowsize", "--sync", game.window, 800, 480)
    for _ in range(3):  # A later frame proves that an earlier one has been shown.
        game.xdo("key", "a")
        game.until("drawn larger")
    screen = ImageGrab.grab(xdisplay=game.env["DISPLAY"])
    row = [screen.getpixel((x, 200))[0] for x in (79, 80, 719, 720)]
    assert (row, screen.getpixel((680, 80))) == ([0, 255, 255, 0], (0, 0, 255))
    game.xdo("mousemove", 100, 439, "click", 1)
    assert game.until("Level 320 240") == ["click 10 20", "hide Menu True", "True"]
    game.xdo("key", "s")
    game.until("Level 200 100")
    game.xdo("key", "q")
    assert game.ends() == (0, ["hide Level True", "the script went on None"])


def test_ctrl_c_hides_the_view(launch, game):
    game = launch("-m", "scenekit.arcade", "--size", "640x480", game)
    game.until("Menu 320 240")
    game.process.send_signal(2)
    assert game.ends() == (0, ["hide Menu True", "the script went on None"])


TWO_VIEWS = """
import arcade

import scenekit.arcade
from scenekit.transitions import Iris


class First(arcade.View):
    def on_update(self, delta_time):
        scenekit.arcade.get_app().scenes.add_observer(lambda event: print(event.type))
        self.window.show_view(Second())


class Second(arcade.View):
    def on_update(self, delta_time):
        if not scenekit.arcade.get_app().scenes.transitioning:
            arcade.exit()


arcade.Window(64, 64, antialiasing=False)
"""


@pytest.mark.parametrize(
    ("start", "command", "plays"),
    [
        ("scenekit.arcade.run(First())", [], True),
        ("scenekit.arcade.run(First, transition=Iris())", [], True),
        ("scenekit.arcade.run(First(), transition=None)", [], False),
        ("arcade.run(First())", ["-m", "scenekit.arcade", "--transition", "slide"], True),
    ],
)
def test_show_view_plays_a_transition_unless_told_none(launch, tmp_path, start, command, plays):
    (script := tmp_path / "game.py").write_text(TWO_VIEWS + start)
    events = ["transition_start", "commit", "transition_end"] if plays else ["commit"]
    assert launch(*command, script).ends() == (0, events)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing.py"], "nothing.py is not a file"),
        (["--transition", "fad", "x.py"], "'fad' is not one of: none, barwipe"),
        (["--size", "big", "x.py"], "Write it as 1280x720"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    command = [sys.executable, "-m", "scenekit.arcade", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "name", ["view_screens_minimal", "gui.3_buttons", "sprite_move_scrolling", "gl.3d_cube"]
)
def test_an_example_of_arcades_looks_the_same(name, display, tmp_path):
    assert likeness.compare(name, tmp_path, {**os.environ, "DISPLAY": display}) == ("same", "")


SCENES = """
import arcade
import attrs

import scenekit.arcade
from scenekit import action
from scenekit.arcade import ArcadeScene


class Title(ArcadeScene):
    async def enter(self):
        print("title")

    @action("accept")
    def play(self):
        self.app.replace(Level(7))


@attrs.define
class Level(ArcadeScene):
    door: int

    async def load(self):
        self.coin = arcade.Sprite(await self.load_texture(":resources:images/items/coinGold.png"))

    def draw(self):
        arcade.draw_sprite(self.coin)
        if not hasattr(self, "said") and self.is_input_enabled:
            self.said = print("one", self.door, *self.window.size)


scenekit.arcade.run(Title, size=(320, 240), virtual_size=(160, 120))
"""


def test_reloading_returns_to_an_arcade_scene_in_the_same_window(launch, tmp_path):
    (script := tmp_path / "game.py").write_text(SCENES)
    game = launch("-m", "scenekit.dev", script)
    game.until("title")
    game.focus()
    window = game.window
    game.xdo("key", "Return")
    game.until("one 7 160 120")
    script.write_text(SCENES.replace('"one"', '"two"'))
    assert game.until("two 7 160 120") == ["title"]
    game.focus()
    assert game.window == window
    game.process.terminate()
    assert game.ends() == (0, [])


def test_reloading_says_that_it_needs_scenekits_loop(launch, game):
    game = launch("-m", "scenekit.dev", game)
    game.until(
        "scenekit._base.errors.SceneError: The game starts pyglet's own loop, which cannot be "
        "reloaded. Start it with one of scenekit's run() functions instead."
    )
    assert "the script went on None" not in game.seen
