"""Layers, filters, pixelation, overlays and transitions, alone and together."""

import itertools
import sys

import attrs
import pyglet
import pytest
from helpers import BLACK, BLUE, GREEN, IS_WINE, RED, WHITE, Flat, Gate, Recorder, near, pixel
from PIL import Image, ImageChops
from pyglet import gl
from pyglet.math import Mat4, Vec3
from pyglet.shapes import Rectangle

from scenekit import AppScene, SceneError
from scenekit._backend.pyglet.census import Census
from scenekit._tools.gallery import catalogue
from scenekit.filters import Blur, Crt, Grayscale, Shader
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, Fade, Letterbox, ShaderTransition, Slide

pytestmark = pytest.mark.pilot(size=(120, 60))
SAME = "vec4 effect(vec2 uv) { return getColor(uv); }"
SWAP = "vec4 effect(vec2 uv) { return getColor(uv).gbra; }"
TWO_PICTURE = [effect for effect in catalogue() if getattr(effect, "through", 0) is None]


class Box(AppScene):
    def __init__(self, rect, color, batch="batch", **attributes):
        vars(self).update(attributes, rect=rect, color=color, where=batch, draws=0)

    async def enter(self):
        self.box = Rectangle(*self.rect, self.color, batch=getattr(self, self.where))

    def draw(self):
        self.draws += 1
        super().draw()


def worst(a, b):
    return max(high for _, high in ImageChops.difference(a, b).getextrema())


class Busy(AppScene):
    """Translucency that overlaps, added light, text, depth and a framebuffer of its own."""

    async def enter(self):
        self.kept = [
            *(Rectangle(x, 5, 30, 30, (255, 90, 0, 128), batch=self.batch) for x in (5, 20)),
            Rectangle(30, 20, 30, 20, (0, 90, 0, 200), blend_dest=gl.GL_ONE, batch=self.batch),
            pyglet.text.Label(
                "Ag", 60, 5, font_size=20, color=(255, 255, 0, 180), batch=self.screen
            ),
        ]
        self.texture = pyglet.image.Texture.create(16, 16)
        self.target = pyglet.image.Framebuffer()
        self.target.attach_texture(self.texture)
        self.near = pyglet.sprite.Sprite(self.texture, 90, 30, z=100)
        self.far = Rectangle(85, 25, 12, 12, WHITE)

    def draw(self):
        self.target.bind()
        gl.glViewport(0, 0, 16, 16)
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)(0, 1, 0, 1))
        self.target.unbind()
        gl.glViewport(0, 0, *self.app.window.get_framebuffer_size())
        gl.glEnable(gl.GL_DEPTH_TEST)
        self.near.draw()
        self.far.draw()
        gl.glDisable(gl.GL_DEPTH_TEST)
        super().draw()


@pytest.mark.parametrize("home", ["main", "overlay", "layer", "area", "app layer"])
@pytest.mark.parametrize("filtered", [None, "scene", "beneath", "app"])
@pytest.mark.parametrize("pixelated", [False, True])
async def test_a_scene_looks_the_same_however_it_is_drawn(home, filtered, pixelated):
    async with Pilot((120, 60), gl=True) as pilot:
        await pilot.app.boot(plain := Busy())
        plain.clear_color = BLUE
        await pilot.step()
        expected = pilot.screenshot()
    assert expected.getpixel((92, 27)) == GREEN  # The nearer sprite, though it is drawn first.

    def make():
        scene = Busy()
        scene.is_overlay, scene.clear_color = home == "overlay", BLUE if home == "main" else None
        return scene

    width, options = 240 if home == "area" else 120, {}
    if pixelated:
        options = {"pixelated": True, "virtual_size": (width, 60)}
    async with Pilot((width, 60), gl=True, **options) as pilot:
        app, scene = pilot.app, make()
        await app.boot(ground := Flat(BLUE))
        stack = {
            "layer": ground.add_layer,
            "area": lambda: ground.add_layer(area=(0.5, 0, 0.5, 1)),
            "app layer": app.layers.add,
        }.get(home, lambda: app.scenes)()
        await stack.push(scene)
        if filtered == "beneath":
            await stack.push(cover := Flat(None, is_overlay=True))
            cover.add_filter(Shader(SAME), beneath=True)
        elif filtered:
            (scene if filtered == "scene" else app).add_filter(Shader(SAME))

        def check(image):
            # A shader works on colours without their alpha, so it cannot keep light that has none.
            spared = (30, 20, 60, 40) if filtered == "scene" and home != "main" else (0, 0, 0, 0)
            image = image.crop((width - 120, 0, width, 60))
            image.paste(expected.crop(spared), spared)
            assert worst(image, expected) <= 3

        await pilot.step(2)
        check(pilot.screenshot())
        check(await app.screenshot())
        if filtered in (None, "app"):
            for effect in (Crossfade(duration=0.1), Crossfade(duration=0.1, live=True)):
                swapping = stack.replace(make(), transition=effect)
                while not swapping.done:
                    await pilot.step()
                    check(pilot.screenshot())


@pytest.mark.parametrize(
    ("in_layer", "filtered", "pixelated", "overlay", "effect"),
    list(itertools.product(*[(False, True)] * 4, ("cut", "fade", "crossfade", "slide"))),
)
async def test_each_combination_half_way_and_at_the_end(
    in_layer, filtered, pixelated, overlay, effect
):
    """The stack has 60 by 30 pixels, each two wide, between bars. Each scene is a stripe."""
    size, options = (120, 30) if in_layer else (60, 30), {"pixelated": pixelated}
    async with Pilot((size[0] * 2, 80), gl=True, virtual_size=size, **options) as pilot:
        app = pilot.app
        await app.boot(game := Flat(WHITE))
        stack = game.add_layer(area=(0.5, 0, 0.5, 1)) if in_layer else app.scenes
        await stack.push(Box((0, 0, 60, 10), RED, clear_color=None if in_layer else WHITE))
        new = Recorder(
            "new", [], is_overlay=overlay, clear_color=None if in_layer or overlay else WHITE
        )

        def enter(scene):
            scene.box = Rectangle(0, 20, 60, 10, RED if filtered else BLUE, batch=scene.batch)
            if filtered:
                scene.add_filter(Shader(SWAP))

        new.script["enter"] = enter
        transition = {
            "cut": None,
            "fade": Fade(duration=0.2, color=GREEN),
            "crossfade": Crossfade(duration=0.2),
            "slide": Slide(duration=0.2, easing=None),
        }[effect]

        def stripes():
            left = 120 * in_layer
            assert (pixel(pilot, 5, 5), pixel(pilot, 5, 40) == WHITE or not in_layer) == (
                BLACK,
                True,
            )
            return [pixel(pilot, left + x, y) for y in (15, 65) for x in (20, 100)]

        pushing = stack.push(new, transition=transition)
        await pilot.step(6 if effect == "fade" else 7)
        old = RED if overlay else WHITE
        expected = {
            "cut": [old, old, BLUE, BLUE],
            "fade": [GREEN] * 4,
            "crossfade": [RED if overlay else (255, 128, 128)] * 2 + [(128, 128, 255)] * 2,
            "slide": [RED, old, WHITE, BLUE],
        }[effect]
        assert all(map(near, stripes(), expected)), stripes()
        await pushing
        await pilot.step()
        assert stripes() == [old, old, BLUE, BLUE]


async def test_the_order_of_drawing(gl_pilot):
    app = gl_pilot.app
    await app.boot(game := Box((0, 0, 60, 60), RED))
    await game.add_layer().push(Box((10, 0, 60, 60), GREEN, "screen"))
    Letterbox(game, share=0.5, color=BLUE).show(0)
    game.hud = Rectangle(30, 0, 60, 60, RED, batch=game.screen)
    await app.layers.add().push(Box((40, 0, 60, 60), GREEN))
    _cursor = Rectangle(50, 0, 60, 60, WHITE, batch=app.layers.overlay)
    await gl_pilot.step()
    assert [pixel(gl_pilot, x, 30) for x in (15, 35, 45, 55)] == [BLUE, RED, GREEN, WHITE]


async def test_an_area_clips_even_a_clear_and_leaves_no_gap():
    class Clears(AppScene):
        def draw(self):
            gl.glClearColor(0, 1, 0, 1)
            self.app.window.clear()

    async with Pilot((101, 47), gl=True, virtual_size=(43, 20)) as pilot:
        await pilot.app.boot(game := Flat(RED))
        for n, scene in enumerate((Flat(BLUE), Box((-99, -99, 999, 999), WHITE), Clears())):
            await game.add_layer(area=(n / 3, 0, 1 / 3, 1)).push(scene)
        await pilot.step()
        counts = {color: count for count, color in pilot.screenshot().getcolors()}
    assert counts == {BLUE: 33 * 47, WHITE: 35 * 47, GREEN: 33 * 47}


@pytest.mark.parametrize("effect", [Fade(color=GREEN), Slide()], ids=repr)
async def test_a_hud_and_a_toast_stay_above_a_change_of_level(gl_pilot, effect):
    app = gl_pilot.app
    await app.boot(game := Box((0, 0, 10, 10), WHITE, "screen"))
    await (levels := game.add_layer()).push(Flat(RED))
    await app.layers.add().push(Box((110, 0, 10, 10), WHITE))
    for stack, places in ((levels, (5, 115)), (app.scenes, (115,))):
        changing = stack.replace(Flat(BLUE), transition=effect)
        while not changing.done:
            await gl_pilot.step()
            assert {pixel(gl_pilot, x, 5) for x in places} == {WHITE}
            assert pixel(gl_pilot, 60, 5) != WHITE


FLATTENS = """vec4 transition(vec2 uv) {
    return vec4(mix(getFromColor(uv), getToColor(uv), progress).rgb, 1.0);
}"""


@pytest.mark.parametrize(
    "effect", [*TWO_PICTURE, ShaderTransition(FLATTENS)], ids=lambda effect: type(effect).__name__
)
async def test_an_overlay_comes_and_goes_alone(gl_pilot, effect):
    app = gl_pilot.app
    await app.boot(Box((0, 0, 30, 10), RED, clear_color=BLUE))
    await gl_pilot.step()
    strip = gl_pilot.screenshot().crop((0, 45, 120, 60))
    menu = Box((0, 40, 120, 20), WHITE, is_overlay=True)
    for navigate in (lambda: app.push(menu, transition=effect), lambda: app.pop(transition=effect)):
        operation, tops = navigate(), set()
        while not operation.done:
            await gl_pilot.step()
            assert gl_pilot.screenshot().crop((0, 45, 120, 60)) == strip
            tops.add(gl_pilot.screenshot().tobytes())
        assert len(tops) > 5


@pytest.mark.parametrize("frame", [2, 8, 15])
async def test_an_overlay_that_turns_back_leaves_the_level_where_it_is(gl_pilot, frame):
    app = gl_pilot.app
    await app.boot(Box((0, 0, 30, 10), RED, clear_color=BLUE))
    app.push(Box((0, 40, 120, 20), WHITE, is_overlay=True), transition=Slide())
    await gl_pilot.step(frame)
    before, popping = gl_pilot.screenshot(), app.pop(transition=Slide())
    await gl_pilot.step()
    assert gl_pilot.screenshot() == before
    while not popping.done:
        await gl_pilot.step()
        assert [pixel(gl_pilot, x, 5) for x in (0, 29, 30)] == [RED, RED, BLUE]


@pytest.mark.parametrize("frame", [0, 1, 5, 12])
@pytest.mark.parametrize("pixelated", [False, True])
async def test_resizing_during_everything_at_once(frame, pixelated):
    options = {"virtual_size": (60, 30), "fit": "expand", "pixelated": pixelated}
    async with Pilot((120, 60), gl=True, **options) as pilot:
        app = pilot.app
        app.add_filter(Shader(SAME))
        await app.boot(game := Flat(RED))
        await (levels := game.add_layer(area=(0, 0, 0.5, 1))).push(Flat(RED))
        levels.replace(Flat(RED), transition=Slide(live=True, duration=0.3))
        await pilot.step(2)
        pause = Recorder(
            "p", [], is_overlay=True, enter=lambda s: s.add_filter(Blur(), beneath=True)
        )
        app.push(pause, transition=Slide(duration=0.2))
        await pilot.step(frame)
        for size in ((0, 0), (1, 1), (90, 130)):
            await pilot.resize(*size, scale=2)
        for _ in range(20):
            assert all(near(color, RED) for _, color in pilot.screenshot().getcolors())
            await pilot.step()


# Filters.


@pytest.mark.xfail(
    IS_WINE, reason="Mesa samples wrongly on QEMU's default CPU, but not on Nehalem."
)
async def test_a_blur_is_gaussian(gl_pilot):
    await gl_pilot.app.boot(level := Box((0, 0, 60, 60), WHITE))
    level.add_filter(Blur(8))
    await gl_pilot.step()
    edge = [pixel(gl_pilot, x, 40)[0] for x in (44, 56, 59, 60, 63, 75)]
    assert near(edge, (255, 206, 140, 115, 49, 0), 8)


async def test_a_paused_level_is_drawn_and_filtered_once(gl_pilot, monkeypatch):
    app = gl_pilot.app
    await app.boot(game := Flat(BLACK))
    await (levels := game.add_layer()).push(level := Box((0, 0, 60, 60), WHITE))
    await app.push(pause := Box((0, 0, 60, 10), RED, is_overlay=True))
    pause.add_filter(blur := Blur(8), beneath=True)
    await gl_pilot.step()
    with monkeypatch.context() as patch:
        patch.setattr("scenekit._backend.pyglet.canvas.Canvas.filter", None)
        await gl_pilot.step(5)
    assert level.draws == 1
    assert pixel(gl_pilot, 59, 5) == RED
    assert 50 < pixel(gl_pilot, 59, 40)[0] < 230
    blur.radius = 0
    await gl_pilot.step()
    assert (level.draws, pixel(gl_pilot, 59, 40)) == (1, WHITE)
    await gl_pilot.resize(100, 50)
    await levels.replace(Flat(GREEN))
    await gl_pilot.step()
    assert (level.draws, pixel(gl_pilot)) == (2, GREEN)


async def test_a_running_level_is_filtered_afresh_and_through_lower_layers(gl_pilot):
    await gl_pilot.app.boot(level := Flat(RED))
    await gl_pilot.app.layers.add(area=(0, 0, 0.5, 1)).push(chat := Flat(None, is_overlay=True))
    chat.add_filter(Grayscale(), beneath=True)
    for level.clear_color, gray in ((RED, 76), (GREEN, 150)):
        await gl_pilot.step()
        assert [pixel(gl_pilot, x, 5) for x in (5, 115)] == [(gray,) * 3, level.clear_color]


async def test_a_filter_beneath_fades_with_its_overlay(gl_pilot):
    app, reds = gl_pilot.app, []
    await app.boot(Flat(RED))
    pause = Recorder(
        "p", [], is_overlay=True, enter=lambda s: s.add_filter(Grayscale(), beneath=True)
    )
    for navigate in (
        lambda: app.push(pause, transition=Slide(easing=None)),
        lambda: app.pop(transition=Slide(easing=None)),
    ):
        operation = navigate()
        while not operation.done:
            await gl_pilot.step()
            assert len(gl_pilot.screenshot().getcolors()) == 1
            reds.append(pixel(gl_pilot)[0])
    assert (reds[0], min(reds), reds[-1]) == (255, 76, 255)
    assert max(abs(a - b) for a, b in itertools.pairwise(reds)) < 10


async def test_filters_apply_in_order_until_they_are_disposed(gl_pilot):
    await gl_pilot.app.boot(scene := Flat(RED))
    first = scene.add_filter(Shader(SWAP))
    scene.add_filter(gray := Grayscale(amount=0))
    scene.clock.tween(gray, 0.1, "out_back", amount=1)
    await gl_pilot.advance(0.2)
    assert pixel(gl_pilot) == (29, 29, 29)
    first.dispose()
    await gl_pilot.step()
    assert pixel(gl_pilot) == (76, 76, 76)


async def test_a_shaders_uniforms(gl_pilot, tmp_path):
    (path := tmp_path / "tint.glsl").write_text(
        "uniform float level; // = 0.2\nuniform sampler2D ramp;\n"
        "vec4 effect(vec2 uv) {"
        "return vec4(level, time, texture(ramp, uv).b * resolution.y / 60.0, 1); }"
    )
    await gl_pilot.app.boot(scene := Flat(RED))
    scene.add_filter(tint := Shader.from_file(path, {"ramp": Image.new("RGB", (2, 2), BLUE)}))
    await gl_pilot.advance(0.5)
    assert near(pixel(gl_pilot), (51, 128, 255))
    scene.clock.tween(tint.params, 0.1, level=1)
    await gl_pilot.advance(0.2)
    assert pixel(gl_pilot)[0] == 255


async def test_a_filters_mistakes_are_raised_at_the_call(gl_pilot):
    await gl_pilot.app.boot(scene := Flat(RED))
    for message, mistake in {
        "<source>:2:": lambda: scene.add_filter(Shader("vec4 effect(vec2 uv) {\nreturn oops; }")),
        "does not define": lambda: Shader("wobble.glsl"),
        "no uniform called": lambda: Shader(SAME, params={"size": 1}),
        r"Write Blur\(\)": lambda: scene.add_filter(Blur),
        "is_overlay": lambda: scene.add_filter(Blur(), beneath=True),
        "radius must be": lambda: Blur(float("nan")),
    }.items():
        with pytest.raises((ValueError, TypeError, SceneError), match=message):
            mistake()
    await gl_pilot.step()
    assert pixel(gl_pilot) == RED


async def test_a_crt_has_a_line_for_each_row_and_spares_the_bars():
    async with Pilot((160, 80), gl=True, virtual_size=(20, 20), pixelated=True) as pilot:
        await pilot.app.boot(Flat(WHITE))
        pilot.app.add_filter(Crt(curvature=0, vignette=0))
        pilot.app.add_filter(
            Shader("vec4 effect(vec2 uv) { return vec4(1.0 - getColor(uv).rgb, 1); }")
        )
        await pilot.step()
        column = [pixel(pilot, 80, y) for y in range(80)]
        assert column[:4] * 20 == column
        assert len(set(column)) > 1
        assert pixel(pilot, 5, 5) == BLACK


async def test_filters_need_no_opengl(pilot, app):
    await app.boot(scene := AppScene())
    scene.add_filter(Blur())
    app.add_filter(Crt())
    await pilot.step()
    with pytest.raises(SceneError, match="gl=True"):
        await app.screenshot()


# Pixel art, cameras and screenshots.


@pytest.mark.parametrize("effect", [None, Slide(), Fade(cover_screen=True)], ids=repr)
async def test_everything_pixelated_is_in_whole_pixels(effect):
    class Art(AppScene):
        async def enter(self):
            self.view = Mat4.from_translation(Vec3(0.4, 0.3, 0))
            self.disc = pyglet.shapes.Circle(10.3, 7.7, 6, batch=self.batch)

    async with Pilot((96, 80), gl=True, virtual_size=(24, 16), pixelated=True) as pilot:
        await pilot.app.boot(Art())
        pilot.app.replace(Art(), transition=effect)
        for _ in range(12):
            await pilot.step()
            image = pilot.screenshot()
            assert image == image.resize((24, 20), 0).resize(image.size, 0)
            assert image.getbbox()
        assert (await pilot.app.screenshot(scene=pilot.app.scenes.top)).size == (24, 16)


async def test_smooth_tiles_show_no_seams_under_a_moving_camera():
    async with Pilot((100, 50), gl=True, virtual_size=(32, 16), pixelated=True) as pilot:
        await pilot.app.boot(level := Flat(RED))
        atlas = pyglet.image.ImageData(2, 1, "RGB", bytes((*GREEN, *RED))).get_texture()
        tile = atlas.get_region(0, 0, 1, 1)
        level.tiles = [pyglet.sprite.Sprite(tile, x, 8, batch=level.batch) for x in range(-9, 40)]
        for tenths in range(12):
            level.view = Mat4.from_translation(Vec3(tenths / 10, 0, 0))
            await pilot.step()
            assert all(near(pixel(pilot, x, 26), GREEN, 1) for x in range(100))


@pytest.mark.parametrize("speed", [0.5, 0.25, 0.7])
async def test_a_hero_that_the_camera_follows_stands_still(speed):
    async with Pilot((32, 16), gl=True, virtual_size=(32, 16), pixelated=True) as pilot:
        await pilot.app.boot(level := Box((0, 0, 3, 3), RED))
        boxes = set()
        for at in (frame * speed for frame in range(12)):
            level.box.position = at, at
            level.view = Mat4.from_translation(Vec3(16 - at, 8 - at, 0))
            await pilot.step()
            boxes.add(pilot.screenshot().getbbox())
        assert boxes == {(16, 5, 19, 8)}


@pytest.mark.parametrize("frames", [1, 2, 3, 5])
async def test_a_picture_that_was_just_used_for_something_else_is_not_stale(frames):
    async with Pilot((640, 360), gl=True, virtual_size=(320, 180), pixelated=True) as pilot:
        await pilot.app.boot([level := Flat(GREEN), Flat(RED)])
        await pilot.step(frames)
        assert (await pilot.app.screenshot(scene=level)).getcolors() == [(320 * 180, GREEN)]
        await pilot.step(frames)
        pilot.app.scenes.top.clear_color = BLUE
        pilot.app.replace(Flat(BLUE), transition=Crossfade())
        await pilot.step(frames + 1)
        assert near(pixel(pilot), BLUE)


async def test_a_scissor_box_stays_where_it_is_under_a_filter():
    class Clipped(Box):
        def draw(self):
            gl.glEnable(gl.GL_SCISSOR_TEST)
            gl.glScissor(40, 10, 20, 20)
            super().draw()
            gl.glDisable(gl.GL_SCISSOR_TEST)

    async with Pilot((120, 60), gl=True, virtual_size=(60, 60)) as pilot:
        await pilot.app.boot(scene := Clipped((0, 0, 60, 60), RED))
        scene.add_filter(Shader(SAME))
        await pilot.step()
        assert pilot.screenshot().getbbox() == (40, 30, 60, 50)


async def test_an_area_can_be_tweened_shut(gl_pilot):
    await gl_pilot.app.boot(game := Flat(RED))
    await (panel := game.add_layer(area=(0, 0, 0.5, 1))).push(Flat(BLUE))
    await gl_pilot.wait(game.clock.tween(panel, 0.3, "out_back", area=(0, 0, 0, 1)))
    assert gl_pilot.screenshot().getcolors() == [(120 * 60, RED)]


async def test_a_filter_beneath_holds_while_one_menu_replaces_another(gl_pilot):
    def menu():
        return Recorder(
            "p", [], is_overlay=True, enter=lambda s: s.add_filter(Grayscale(), beneath=True)
        )

    await gl_pilot.app.boot([Flat(RED), menu()])
    replacing = gl_pilot.app.replace(menu(), transition=Crossfade())
    while not replacing.done:
        await gl_pilot.step()
        assert near(pixel(gl_pilot), (76, 76, 76), 1)


async def test_a_thumbnail_shows_the_level_that_the_place_names(gl_pilot):
    @attrs.define
    class Campaign(AppScene):
        restorable = True
        number: int = 0

    await gl_pilot.app.boot(game := Campaign())
    await gl_pilot.app.saves.open("slot", list[int], place=True, thumbnail=True)
    await (levels := game.add_layer()).push(Flat(RED))
    game.number += 1
    await levels.replace(Flat(BLUE), transition=Fade())
    assert (await gl_pilot.app.saves.slots())[0].thumbnail.getpixel((5, 5)) == BLUE


async def test_to_screen_and_to_world_agree_with_what_is_drawn(gl_pilot):
    await gl_pilot.app.boot(scene := Box((9, 4, 2, 2), RED))
    assert scene.to_world(3, 4) == (3, 4)
    scene.view = (
        Mat4.from_translation(Vec3(60, 10, 0)).rotate(0.5, Vec3(0, 0, 1)).scale(Vec3(3, 3, 1))
    )
    await gl_pilot.step()
    at = scene.to_screen(10, 5)
    assert pixel(gl_pilot, int(at.x), int(at.y)) == RED
    assert tuple(scene.to_world(*at)) == pytest.approx((10, 5))


async def test_a_screenshot_of_one_scene_and_a_thumbnail_under_a_cover(gl_pilot):
    app = gl_pilot.app
    await app.boot(game := AppScene())
    await (levels := game.add_layer()).push(
        [level := Flat("#f00"), Flat("#0000ff80", is_overlay=True)]
    )
    levels.push(Recorder("slow", [], load=Gate()), transition=Fade(color="#00ff00"))
    await gl_pilot.advance(1)
    await app.saves.write("slot", 1, thumbnail=True)
    shots = [
        await app.screenshot(),
        await app.screenshot(scene=level),
        (await app.saves.slots())[0].thumbnail,
    ]
    assert all(map(near, [shot.getpixel((5, 5)) for shot in shots], [GREEN, RED, RED]))
    assert pixel(gl_pilot) == GREEN
    with pytest.raises(SceneError, match="can be drawn only"):
        await app.screenshot(scene=AppScene())


async def test_a_plain_game_with_layers_makes_no_picture_and_no_pass(gl_pilot, monkeypatch):
    monkeypatch.setattr("scenekit._backend.pyglet.picture.Picture", None)
    monkeypatch.setattr("scenekit._backend.pyglet.renderer.compile_program", None)
    await gl_pilot.app.boot(game := Flat(RED))
    await game.add_layer(area=(0, 0, 0.5, 1)).push(Flat(BLUE))
    await gl_pilot.step()
    assert [pixel(gl_pilot, x, 5) for x in (5, 115)] == [BLUE, RED]


async def test_a_thousand_layers_and_filters_leave_gl_objects_flat(gl_pilot):
    app, census, ramp = gl_pilot.app, Census(), Image.new("L", (2, 2))
    source = "uniform sampler2D ramp;\nvec4 effect(vec2 uv) { return texture(ramp, uv); }"
    await app.boot(game := Flat(RED))

    async def churn(count):
        for n in range(count):
            layer = (game.add_layer if n % 2 else app.layers.add)(area=(0, 0, 0.1 + n % 9 / 10, 1))
            await layer.push([Flat(BLUE), scene := Box((0, 0, 9, 9), GREEN, is_overlay=True)])
            scene.add_filter(Shader(source, {"ramp": ramp}))
            scene.add_filter(Blur(n % 7), beneath=True)
            with app.add_filter(Grayscale()):
                await gl_pilot.step()
            await layer.close()
        return census.count()

    before = await churn(126)
    assert await churn(1008) == before


async def test_a_layer_that_overhangs_is_cut_off_at_its_owners_edge():
    async with Pilot((160, 40), gl=True, virtual_size=(80, 40)) as pilot:
        await pilot.app.boot(game := Flat(BLUE))
        await game.add_layer(area=(-0.25, 0, 0.75, 1)).push(left := Flat(GREEN))
        await left.add_layer(area=(0.75, 0, 1, 1)).push(Flat(RED), transition=Slide())
        await game.add_layer(area=(0.75, 0, 0.5, 1)).push(glass := Flat(None, is_overlay=True))
        glass.add_filter(Blur(), beneath=True)
        await pilot.step()
        row = [pixel(pilot, x, 20) for x in (39, 40, 79, 80, 119, 120)]
        assert all(map(near, row, [BLACK, GREEN, RED, BLUE, BLUE, BLACK]))


@pytest.mark.parametrize("effect", [Crossfade(), Fade(color="#0000")], ids=repr)
async def test_a_filter_beneath_fades_in_on_a_layer_of_its_own(gl_pilot, effect):
    await gl_pilot.app.boot(Flat(RED))
    menu = Recorder(
        "p", [], is_overlay=True, enter=lambda s: s.add_filter(Grayscale(), beneath=True)
    )
    pushing, reds = gl_pilot.app.layers.add().push(menu, transition=effect), []
    while not pushing.done:
        await gl_pilot.step()
        reds.append(pixel(gl_pilot)[0])
    assert (reds[0], reds[-1]) == (255, 76)
    assert max(a - b for a, b in itertools.pairwise(reds)) < 12


async def test_an_effect_hides_the_overlay_except_where_it_is_on_an_app_layer(gl_pilot):
    app = gl_pilot.app
    _cursor = Rectangle(0, 0, 20, 20, WHITE, batch=app.layers.overlay)
    await app.layers.add().push(Box((10, 0, 20, 20), RED))
    app.boot(Recorder("a", [], load=Gate()), transition=Fade(color=GREEN))
    await gl_pilot.advance(1)
    assert [pixel(gl_pilot, x, 5) for x in (5, 15, 25)] == [GREEN, WHITE, RED]


async def test_a_checkpoint_from_a_layers_enter_gets_its_thumbnail_afterwards(gl_pilot):
    async def checkpoint(_):
        (await app.saves.open("slot", list[int], thumbnail=True)).append(1)
        await app.save()

    app = gl_pilot.app
    await app.boot(game := AppScene())
    await (levels := game.add_layer()).push(Flat(RED))
    await levels.replace(Recorder("next", [], enter=checkpoint, clear_color=BLUE))
    assert (await app.saves.slots())[0].thumbnail.getpixel((5, 5)) == BLUE


async def test_a_colour_in_text_can_be_tweened(gl_pilot):
    await gl_pilot.app.boot(scene := Flat("#000"))
    scene.clock.tween(scene, 1, clear_color="#FF0000")
    await gl_pilot.advance(0.5)
    assert near(pixel(gl_pilot), (128, 0, 0))
    with pytest.raises(ValueError, match="#ff8000"):
        Fade(color="red")


@pytest.mark.parametrize("home", ["main", "layer"])
@pytest.mark.parametrize("live", [False, True])
async def test_mashing_the_pause_key_never_makes_the_picture_jump(gl_pilot, home, live):
    app, effect = gl_pilot.app, Crossfade(duration=0.5, live=live)
    await app.boot(Flat(RED))
    stack, colors = app.scenes if home == "main" else app.layers.add(), []
    for turn in range(4):
        menu = Recorder("p", [], is_overlay=True, clear_color=(0, 0, 255, 60))
        menu.script["enter"] = lambda scene: scene.add_filter(Grayscale(), beneath=True)
        stack.pop(transition=effect) if turn % 2 else stack.push(menu, transition=effect)
        for _ in range(12 if turn < 3 else 40):
            await gl_pilot.step()
            colors.append(pixel(gl_pilot))
    assert all(near(a, b, 16) for a, b in itertools.pairwise(colors))
    assert colors[-1] == RED != colors[12]


async def test_a_fade_that_takes_over_from_an_overlays_shows_the_new_scenes_colour(gl_pilot):
    await gl_pilot.app.boot(Flat(RED))
    (layer := gl_pilot.app.layers.add()).push(Flat(None, is_overlay=True), transition=Fade())
    await gl_pilot.step(5)
    layer.reset(Flat(BLUE), transition=Fade())
    await gl_pilot.step(25)
    assert pixel(gl_pilot)[0] == 0 < pixel(gl_pilot)[2]


async def test_a_screenshot_of_a_panel_that_is_off_the_screen(gl_pilot):
    await gl_pilot.app.boot(game := Flat(RED))
    await game.add_layer(area=(-0.5, 0, 0.5, 1)).push(panel := Flat(BLUE))
    assert (await gl_pilot.app.screenshot(scene=panel)).getcolors() == [(60 * 60, BLUE)]


async def test_a_hero_that_moves_from_level_to_level_keeps_animating(gl_pilot):
    await gl_pilot.app.boot(game := AppScene())
    frames = [pyglet.image.ImageData(1, 1, "RGB", bytes(color)) for color in (RED, GREEN, BLUE)]
    hero = pyglet.sprite.Sprite(pyglet.image.Animation.from_image_sequence(frames, 0.05))
    levels = game.add_layer()
    for _ in range(3):
        await levels.replace(Recorder("l", [], enter=lambda s: setattr(hero, "batch", s.batch)))
        seen = set()
        for _ in range(12):
            await gl_pilot.step()
            seen.add(pixel(gl_pilot, 0, 0))
        assert seen == {RED, GREEN, BLUE}


async def test_a_toast_fades_in_where_opengl_is_linked_at_the_first_call(gl_pilot, monkeypatch):
    class AsOnWindows:
        func, real = None, gl.glBlendFuncSeparate

        def __call__(self, *args):
            self.real(*args)
            self.func = getattr(self.real, "func", self.real)

    await gl_pilot.app.boot(Flat(BLUE))
    toasts = gl_pilot.app.layers.add()
    monkeypatch.setattr(sys.modules["pyglet.gl"], "glBlendFuncSeparate", AsOnWindows())
    toasts.push(Box((0, 0, 120, 60), RED, is_overlay=True), transition=Crossfade(duration=1))
    await gl_pilot.advance(0.5)
    assert near(pixel(gl_pilot), (128, 0, 128), 12)
