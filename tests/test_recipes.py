"""Plays the scenes of the recipes, as the manual prints them, and checks what they draw."""

import sys
import types

import pytest
from test_docs import DOCS, blocks, skip_without_its_library

import scenekit
from scenekit import AppScene, action
from scenekit._backend.pyglet.census import Census
from scenekit.filters import Blur, Grayscale
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, Fade

SIZE = 640, 360
BLACK, WHITE, RED, GRASS = (0, 0, 0), (255, 255, 255), (255, 0, 0), (36, 64, 44)
LAKE, MAP, ORANGE, NIGHT = (40, 90, 200), (51, 51, 51), (255, 128, 0), (20, 16, 28)

# Each has the window's size, the app's options, and the corner and scale of the scene within it.
WINDOWS = {
    "plain": (SIZE, {}, (0, 0), 1),
    "side bars": ((500, 180), {"virtual_size": SIZE}, (90, 0), 0.5),
    "pixel art": ((640, 440), {"virtual_size": SIZE, "pixelated": True}, (0, 40), 1),
}


@pytest.fixture
def recipe(monkeypatch, opengl):
    def run(name):
        skip_without_its_library(page := DOCS / "recipes" / f"{name}.md")
        monkeypatch.setattr(scenekit, "run", lambda *args, **options: None)
        monkeypatch.setitem(sys.modules, "game", module := types.ModuleType("game"))
        for block in blocks(page):
            exec(compile(block, page.name, "exec"), vars(module))
        return module

    return run


class Game(Pilot):
    """A Pilot that looks and clicks in scene pixels."""

    def __init__(self, window):
        size, options, self.corner, self.scale = WINDOWS[window]
        super().__init__(size, gl=True, **options)

    def in_window(self, x, y):
        return int(self.corner[0] + x * self.scale), int(self.corner[1] + y * self.scale)

    def assert_shows(self, colors):
        image = self.screenshot()
        for point, color in colors.items():
            x, y = self.in_window(*point)
            assert image.getpixel((x, image.height - 1 - y)) == pytest.approx(color, abs=3), point

    async def tap(self, x, y):
        await self.click(*self.in_window(x, y))
        await self.step(2)


class Pause(AppScene):
    is_overlay = True

    async def enter(self):
        self.add_filter(Blur(radius=1), beneath=True)


async def assert_survives_everything(game, make_scene, colors):
    app = game.app
    await app.boot(make_scene())
    await game.step(2)
    game.assert_shows(colors)

    app.replace(make_scene(), transition=Crossfade(duration=0.1))
    await game.step(3)
    assert app.scenes.transitioning
    game.assert_shows(colors)
    await game.until(lambda: not app.scenes.transitioning)
    await app.replace(make_scene(), transition=Fade(duration=0.05))
    with app.scenes.top.add_filter(Grayscale(amount=0)):
        await game.step()
        game.assert_shows(colors)

    await app.push(Pause())
    await game.step()
    game.assert_shows(colors)
    if app.size != app.window.get_size():
        await game.resize(700, 360)
        game.corner, game.scale = (30, 0), 1
        game.assert_shows({**colors, (-10, 180): BLACK})
    await app.pop()
    await game.step()
    game.assert_shows(colors)


async def assert_frees_its_objects(game, make_scene):
    census, counts = Census(), []
    await game.app.boot(AppScene())
    for _ in range(2):  # The first visit fills pyglet's caches.
        await game.app.push(make_scene())
        await game.step(2)
        await game.app.pop()
        await game.step()
        counts.append(census.count())
    assert counts[0] == counts[1]


@pytest.mark.parametrize("window", WINDOWS)
async def test_a_click_picks_the_crate_under_the_pointer(recipe, window):
    async with Game(window) as game:
        await game.app.boot(level := recipe("camera").Level())
        await game.press("mouse:wheeldown")
        await game.tap(416, 276)  # 120 from the hero each way, at a zoom of 0.8.
        assert [c.position for c in level.crates if c.color[:3] == RED] == [(1200, 800)]
        game.assert_shows({(416, 276): RED, (320, 180): WHITE})


async def test_the_camera_follows_the_hero_as_far_as_the_edge(recipe):
    camera = recipe("camera")
    async with Pilot((160, 90), gl=True) as pilot:
        await pilot.app.boot(level := camera.Level())
        await pilot.press("right", hold=0.1)
        await pilot.advance(1)
        assert level.hero.x == pytest.approx(1130)
        assert level.to_screen(*level.hero.position) == pytest.approx((80, 45), abs=0.5)

        level.hero.position = camera.WIDTH, camera.HEIGHT
        await pilot.advance(1)
        await pilot.app.push(Pause())
        await pilot.resize(320, 180)
        assert level.to_world(320, 180) == pytest.approx((camera.WIDTH, camera.HEIGHT))

        level.zoom = 0.25
        await pilot.resize(*SIZE)
        assert level.to_world(320, 180) == pytest.approx((camera.WIDTH / 2, camera.HEIGHT / 2))


@pytest.mark.parametrize("window", WINDOWS)
async def test_the_minimap_and_the_world_are_both_drawn(recipe, window):
    colors = {(125, 75): LAKE, (30, 30): MAP, (430, 240): LAKE, (410, 220): GRASS}
    async with Game(window) as game:
        await assert_survives_everything(game, recipe("framebuffer").Level, colors)


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("scene", ["Triangle", "TwoPasses"])
async def test_moderngl_draws_in_the_scene(recipe, scene, window):
    colors = {(236, 128): ORANGE, (404, 128): ORANGE, (320, 110): NIGHT, (320, 310): NIGHT}
    async with Game(window) as game:
        await assert_survives_everything(game, getattr(recipe("moderngl"), scene), colors)


async def test_a_moderngl_pass_leaves_nothing_behind_for_the_next_scene(recipe):
    async with Game("side bars") as game:
        await game.app.boot(first := recipe("moderngl").TwoPasses())
        await game.step()
        assert first.texture.read()[:4] == bytes([0, 0, 255, 255])
        await game.app.replace(AppScene())
        await game.step()
        game.assert_shows({(320, 180): BLACK})


PANEL = {(30, 246): (37, 38, 37), (250, 256): (37, 38, 37), (10, 260): GRASS, (270, 260): GRASS}


@pytest.mark.parametrize("window", WINDOWS)
async def test_the_panel_is_drawn_in_the_scene(recipe, window):
    async with Game(window) as game:
        await assert_survives_everything(game, recipe("imgui").Level, {**PANEL, (460, 180): WHITE})


@pytest.mark.parametrize("window", WINDOWS)
async def test_the_panel_takes_its_own_clicks_unless_it_is_covered(recipe, window, log):
    class Level(recipe("imgui").Level):
        bindings = {"fire": "mouse:left"}

        @action("fire")
        def fire(self):
            log.append("fire")

    async with Game(window) as game:
        await game.app.boot(Level())
        await game.app.push(Pause())
        await game.tap(60, 280)
        await game.app.pop()
        await game.step(2)
        game.assert_shows({(460, 180): WHITE})

        await game.tap(60, 280)
        game.assert_shows({(460, 180): RED})
        assert log == []

        await game.move(*game.in_window(400, 100))
        await game.tap(400, 100)
        assert log == ["fire"]


@pytest.mark.parametrize(
    ("page", "scene"), [("framebuffer", "Level"), ("moderngl", "TwoPasses"), ("imgui", "Level")]
)
async def test_a_scene_frees_its_opengl_objects(recipe, page, scene):
    async with Game("side bars") as game:
        await assert_frees_its_objects(game, getattr(recipe(page), scene))
