"""`ArcadeScene`, and arcade's drawing under a virtual resolution, in layers and with filters."""

import threading

import arcade
import arcade.gui
import attrs
import pytest
from arcade.experimental import Shadertoy
from artwork import write_map
from helpers import BLACK, BLUE, GREEN, RED, WHITE, Flat
from PIL import Image
from views import Button, Plain, pixel

from scenekit import AppScene, AssetError, SceneError
from scenekit.arcade import ArcadeScene, ViewScene
from scenekit.filters import Shader
from scenekit.testing import Pilot

pytestmark = [pytest.mark.usefixtures("arcade_windows"), pytest.mark.pilot(size=(64, 36))]

INVERT = Shader("vec4 effect(vec2 uv) { vec4 c = getColor(uv); return vec4(c.a - c.rgb, c.a); }")


class Corners(ArcadeScene):
    """Green at the top right, through a camera, and blue at the bottom left, through none."""

    clear_color = RED

    async def enter(self):
        self.camera = arcade.Camera2D(position=(0, 0))

    def draw(self):
        width, height = self.window.size
        with self.camera.activate():
            arcade.draw_lbwh_rectangle_filled(width / 2 - 4, height / 2 - 4, 99, 99, GREEN)
        arcade.draw_lbwh_rectangle_filled(-99, -99, 103, 103, BLUE)


@pytest.mark.parametrize("pixelated", [False, True])
@pytest.mark.parametrize("scale", [1, 2])
async def test_a_view_sees_only_the_virtual_size(pixelated, scale):
    async with Pilot((64, 36), gl=True, virtual_size=(32, 32), pixelated=pixelated) as pilot:
        await pilot.app.boot(ViewScene(view := Button()))
        await pilot.resize(128 // scale, 64 // scale, scale=scale)
        await pilot.click(64 // scale, 32 // scale)
        await pilot.click(36 // scale, 32 // scale)
        assert (view.size, view.window.rect.top, view.clicks) == ((32, 32), 32, 1)
        row = [pixel(pilot, x, 32) for x in (31, 32, 41, 86, 95, 96)]
        assert row == [BLACK, RED, RED, RED, RED, BLACK]
        assert pixel(pilot, 46, 32) not in (RED, BLACK)
        assert (arcade.get_image().size, arcade.get_pixel(0, 0)) == ((32, 32), RED)


@pytest.mark.pilot(virtual_size=(18, 18))
async def test_a_click_is_in_whole_pixels_and_within_the_window(gl_pilot, log):
    await gl_pilot.app.boot(ViewScene(Plain(on_mouse_press=lambda x, y, *_: log.append((x, y)))))
    for x in (2, 17, 62):
        await gl_pilot.click(x, 5)
    assert repr(log) == "[(0, 2), (1, 2), (17, 2)]"


async def test_scenes_in_layers_have_the_size_of_their_area_and_stay_within_it(gl_pilot):
    class Split(AppScene):
        clear_color = WHITE

        async def enter(self):
            await self.add_layer(area=(0.25, 0, 0.25, 1)).push(Corners())
            await self.add_layer(area=(0.75, 0, 0.25, 1)).push(ViewScene(button))

    button = Button()
    await gl_pilot.app.boot(Split())
    await gl_pilot.step()
    await gl_pilot.click(56, 18)
    bottom = [pixel(gl_pilot, x, 1) for x in (15, 16, 20, 32, 47, 48)]
    top = [pixel(gl_pilot, x, 35) for x in (27, 28, 31, 32)]
    assert (bottom, top) == ([WHITE, BLUE, RED, WHITE, WHITE, RED], [RED, GREEN, GREEN, WHITE])
    assert (button.clicks, gl_pilot.app.window.size) == (1, (64, 36))


@pytest.mark.pilot(virtual_size=(36, 36))
async def test_filters_and_screenshots(gl_pilot):
    await gl_pilot.app.boot(scene := Corners())
    scene.add_filter(INVERT)
    await gl_pilot.step()
    assert [pixel(gl_pilot, x, 1) for x in (13, 14, 20)] == [BLACK, (255, 255, 0), (0, 255, 255)]
    assert (await gl_pilot.app.screenshot()).tobytes() == gl_pilot.screenshot().tobytes()


@pytest.mark.pilot(virtual_size=(18, 18))
@pytest.mark.parametrize("filters", [[], [INVERT, INVERT]])
@pytest.mark.parametrize("how", ["shadertoy", "copy"])
async def test_a_game_that_counts_pixels_is_scaled_too(gl_pilot, how, filters):
    class Halves(Plain):
        def on_draw(self):
            if how == "shadertoy":
                code = "void mainImage(out vec4 c, vec2 at) { c = vec4(0, at.x < 9, at.x > 9, 1); }"
                Shadertoy((18, 18), code).render()
            else:
                ctx = self.window.ctx
                source = ctx.framebuffer(color_attachments=[ctx.texture((18, 18))])
                source.clear(color=BLUE)
                source.clear(color=GREEN, viewport=(0, 0, 9, 18))
                ctx.copy_framebuffer(source, ctx.screen)

    await gl_pilot.app.boot(scene := ViewScene(Halves()))
    for each in filters:
        scene.add_filter(each)
    await gl_pilot.step(2)
    assert [pixel(gl_pilot, x, 34) for x in (13, 14, 29, 34, 49)] == [
        BLACK,
        GREEN,
        GREEN,
        BLUE,
        BLUE,
    ]


async def test_a_translucent_gui_keeps_its_alpha_through_a_filter(gl_pilot):
    class Veil(ArcadeScene):
        is_overlay = True

        async def enter(self):
            self.gui = arcade.gui.UIManager()
            self.gui.add(arcade.gui.UISpace(width=20, height=20, color=(255, 0, 0, 128)))

        def draw(self):
            self.gui.draw()
            arcade.draw_lbwh_rectangle_filled(30, 0, 20, 20, (255, 0, 0, 128))

    await gl_pilot.app.boot([Flat(BLUE), veil := Veil()])
    await gl_pilot.step()
    before = [pixel(gl_pilot, x, 5) for x in (5, 35)]
    veil.add_filter(Shader("vec4 effect(vec2 uv) { return getColor(uv); }"))
    await gl_pilot.step()
    assert [pixel(gl_pilot, x, 5) for x in (5, 35)] == [pytest.approx(c, abs=2) for c in before]


async def test_depth_and_culling_do_not_reach_the_next_scene(gl_pilot):
    class Solid(Plain):
        def on_show_view(self):
            self.window.ctx.enable(self.window.ctx.CULL_FACE, self.window.ctx.DEPTH_TEST)

    class Over(Corners):
        is_overlay, clear_color = True, None

        def draw(self):
            arcade.draw_lbwh_rectangle_filled(0, 0, 9, 9, GREEN)
            arcade.draw_lbwh_rectangle_filled(0, 0, 9, 9, BLUE)

    await gl_pilot.app.boot([ViewScene(Solid()), Over()])
    await gl_pilot.step(2)
    assert pixel(gl_pilot, 1, 1) == BLUE


async def test_its_timers_and_its_gui_follow_it(gl_pilot, log):
    class Shop(ArcadeScene):
        async def enter(self):
            arcade.schedule(lambda delta_time: log.append("tick"), 0.2)
            self.gui = arcade.gui.UIManager()
            self.gui.add(arcade.gui.UIFlatButton()).on_click = lambda event: log.append("click")
            self.gui.enable()

    app, shop = gl_pilot.app, Shop()
    for navigate in (
        lambda: app.boot(shop),
        lambda: app.push(AppScene()),
        lambda: app.reset(AppScene()),
        lambda: app.reset(shop),
    ):
        await navigate()
        await gl_pilot.click(5, 5)
        await gl_pilot.advance(0.25)
    assert log == ["click", "tick", "click", "tick"]


@attrs.define
class Harbour(ArcadeScene):
    restorable = True
    door: int

    async def load(self):
        await self.app.saves.open("slot", dict, place=True, thumbnail=True)

    def draw(self):
        arcade.draw_lbwh_rectangle_filled(0, 0, 99, 99, GREEN)


async def test_it_can_be_the_players_place(gl_pilot):
    await gl_pilot.app.boot(Harbour(3))
    await gl_pilot.wait(gl_pilot.app.save())
    (slot,) = await gl_pilot.wait(gl_pilot.app.saves.slots())
    assert await gl_pilot.wait(gl_pilot.app.saves.place("slot")) == [Harbour(3)]
    assert slot.thumbnail


async def test_textures_and_a_map_load_on_a_worker_with_progress(tmp_path):
    write_map(tmp_path)
    Image.new("P", (4, 4)).save(tmp_path / "hero.png")
    threads, progress = set(), []

    class Tile(arcade.Sprite):
        def __init__(self, **options):
            super().__init__(**options)
            threads.add(threading.current_thread())

    class Level(ArcadeScene):
        async def load(self):
            paths = ["hero.png", ":resources:images/items/coinGold.png"]
            self.textures = await self.load_textures(paths)
            self.sound = await self.load_sound(":resources:sounds/laser1.ogg")
            progress.append(self.assets.progress)
            options = {"floor": {"custom_class": Tile}}
            self.map = await self.load_tilemap("maps/town.tmx", scaling=2, layer_options=options)
            progress.append(self.assets.progress)

        def draw(self):
            self.map.sprite_lists["floor"].draw(pixelated=True)

    async with Pilot((16, 16), gl=True, asset_root=tmp_path) as pilot:
        await pilot.app.boot(level := Level())
        await pilot.step()
        assert [texture.size for texture in level.textures] == [(4, 4), (128, 128)]
        assert [pixel(pilot, *at) for at in ((4, 12), (12, 12), (4, 4))] == [RED, BLUE, GREEN]
        assert level.sound.play().source.duration == level.sound.get_length() > 0
        assert type(level.map) is arcade.TileMap
    assert (0 < progress[0] < progress[1] < 1, threading.main_thread() in threads) == (True, False)
    assert threads


@pytest.mark.parametrize("path", ["nothing.png", ":resources:nothing.png", ":nowhere:a.png"])
@pytest.mark.parametrize("how", ["load_texture", "load_tilemap"])
async def test_a_missing_file_leaves_the_old_scene(gl_pilot, path, how):
    class Level(ArcadeScene):
        async def load(self):
            await getattr(self, how)(path)

    await gl_pilot.app.boot(ViewScene(Plain()))
    with pytest.raises(AssetError, match=f"Cannot load {path}"):
        await gl_pilot.app.replace(Level())
    await gl_pilot.step()
    assert pixel(gl_pilot, 1, 1) == RED


async def test_without_a_window_it_says_what_to_do(pilot):
    with pytest.raises(SceneError, match=r"Corners needs an arcade.Window.*gl=True"):
        await pilot.app.boot(Corners())
