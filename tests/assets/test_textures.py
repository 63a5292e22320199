import gc
import random

import pyglet
import pytest
from artwork import COLORS, swatches
from helpers import BLACK, BLUE, GREEN, RED, WHITE, Flat, Recorder, near, pixel
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pyglet import gl
from pyglet.image import Animation, ImageGrid, TextureGrid
from pyglet.sprite import Sprite
from pyglet.text.formats.structured import ImageElement

from scenekit import AppScene, AssetError
from scenekit._backend.packing import Packer
from scenekit._backend.pyglet import allocator
from scenekit._backend.pyglet.census import Census
from scenekit.filters import Shader
from scenekit.testing import Pilot

either_way = pytest.mark.parametrize("atlas", [True, False], ids=["shared", "own"])


def read(texture):
    data = texture.get_image_data().get_bytes("RGBA", -texture.width * 4)
    return Image.frombytes("RGBA", (texture.width, texture.height), bytes(data))


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(0).randbytes(3 * width * height))


class Level(AppScene):
    def __init__(self, *paths, **options):
        self.paths, self.options = paths, options

    async def load(self):
        self.art = await self.assets.images(self.paths, **self.options)

    async def enter(self):
        self.sprites = [Sprite(image, batch=self.batch) for image in self.art]


@pytest.fixture
def colors(tmp_path):
    for name, color in (("red", RED), ("green", GREEN), ("blue", BLUE)):
        Image.new("RGB", (8, 8), color).save(tmp_path / f"{name}.png")


async def test_a_map_of_300_tiles_is_one_draw_call(game, tmp_path):
    for n in range(300):
        Image.new("RGB", (32, 32), (n % 256, n // 256, 9)).save(tmp_path / f"{n}.png")
    await game.app.boot(level := Level(*(f"{n}.png" for n in range(300))))
    assert len(level.batch.group_map) == 1
    assert [read(image).getcolors() for image in level.art] == [
        [(1024, (n % 256, n // 256, 9, 255))] for n in range(300)
    ]


async def test_a_large_image_or_one_that_asks_has_a_texture_of_its_own(assets, tmp_path):
    for side in (256, 257):
        Image.new("RGB", (side, 1)).save(tmp_path / f"{side}.png")
    images = [
        *await assets.images(["256.png", "257.png"]),
        await assets.image("256.png", atlas=False),
    ]
    assert [image.uv == (0, 0, 1, 1) for image in images] == [False, True, True]


@pytest.mark.parametrize("nearest", [False, True])
async def test_a_shared_image_is_drawn_as_its_own_texture_is(game, colors, tmp_path, nearest):
    noise(12, 8).save(tmp_path / "a.png")
    shots = []
    for atlas in (True, False):
        await game.app.reset(
            level := Level("red.png", "a.png", "blue.png", nearest=nearest, atlas=atlas)
        )
        image = level.art[1]
        image.anchor_x, image.anchor_y = 3, 2
        grid = ImageGrid(image, 2, 3)
        parts = [image, image.get_region(2, 1, 6, 5), grid[4], TextureGrid(grid)[1, 2]]
        parts += [image.get_transform(flip_x=True), image.get_transform(rotate=90)]
        level.sprites += [
            Sprite(part, 20 + n % 3 * 50, 15 + n // 3 * 40, batch=level.batch)
            for n, part in enumerate(parts)
        ]
        for sprite in level.sprites[3:]:
            sprite.scale = 3
        for sprite in level.sprites[:3]:
            sprite.visible = False
        await game.step()
        shots.append(game.screenshot().tobytes())
    assert len(set(shots[0])) > 100
    assert near(*shots, tolerance=2)


@pytest.mark.parametrize("nearest", [False, True])
async def test_neighbours_do_not_bleed(game, colors, nearest):
    await game.app.boot(level := Level("red.png", "green.png", "blue.png", nearest=nearest))
    level.sprites[0].visible = level.sprites[2].visible = False
    for scale in (0.3, 1, 9.7):
        level.sprites[1].update(x=30.5, y=5.5, scale=scale, rotation=scale)
        await game.step()
        assert {color for _, color in game.screenshot().getcolors()} == {BLACK, GREEN}


async def test_frames_of_different_shapes_keep_them(game, tmp_path):
    for side in (4, 20):
        Image.new("RGB", (side, side), RED).save(tmp_path / f"{side}.png")
    await game.app.boot(level := Level("4.png", "20.png"))
    level.sprites[1].visible = False
    level.sprites[0].image = Animation.from_image_sequence(level.art, 0.5)
    await game.advance(0.7)
    assert game.screenshot().getbbox() == (0, 70, 20, 90)


async def test_a_nine_patch_can_change_its_image(game, colors):
    await game.app.boot(level := Level("red.png", "green.png"))
    panel = pyglet.gui.NinePatch(level.art[0], 20, 20, width=90, height=60, batch=level.batch)
    panel.image = level.art[1]
    await game.step()
    assert pixel(game) == GREEN


async def test_a_sharp_shared_image_stays_sharp_in_a_shader(game, assets, tmp_path):
    swatches().resize((4, 1), 0).save(tmp_path / "ramp.png")
    source = "uniform sampler2D ramp; vec4 effect(vec2 uv) { return texture(ramp, uv); }"
    await game.app.boot(AppScene())
    game.app.add_filter(Shader(source, {"ramp": await assets.image("ramp.png", nearest=True)}))
    await game.step()
    assert {color for _, color in game.screenshot().getcolors()} == set(COLORS)


@either_way
@pytest.mark.parametrize("mode", ["RGBA", "P", "LA"])
async def test_a_smooth_sprite_has_no_dark_fringe(game, tmp_path, atlas, mode):
    cloud = Image.new("RGBA", (9, 9))
    for spot in ((1, 1), (4, 4), (5, 4), (8, 7)):
        cloud.putpixel(spot, (*WHITE, 255))
    (cloud.quantize(2) if mode == "P" else cloud.convert(mode)).save(tmp_path / "a.png")
    await game.app.boot(level := Level("a.png", atlas=atlas))
    level.sprites[0].scale, level.clear_color = 9, WHITE
    await game.step()
    assert game.screenshot().convert("L").getextrema()[0] >= 253
    assert read(level.art[0]).getchannel("A").tobytes() == cloud.getchannel("A").tobytes()


@pytest.mark.parametrize("is_software", [True, False])
async def test_a_large_image_arrives_whole_over_several_frames(
    game, assets, tmp_path, monkeypatch, is_software
):
    if not is_software:
        monkeypatch.setattr(allocator, "is_needed", lambda window: False)
    image = noise(2048, 3).resize((2048, 2100)).convert("RGBA")
    for y in range(0, 2100, 3):  # Some of these gaps lie at the edge of a strip.
        image.paste((0, 0, 0, 0), (0, y, 1024, y + 2))
    image.save(tmp_path / "a.png", compress_level=0)
    got = read(await game.wait(assets.image("a.png")))
    assert game.frame > 1
    assert Image.composite(got, image, image).tobytes() == image.tobytes()
    assert got.getchannel("A").tobytes() == image.getchannel("A").tobytes()
    assert BLACK not in {got.getpixel((9, y))[:3] for y in range(1, 2100)}


@pytest.mark.parametrize("frames", [0, 1, 2])
@pytest.mark.parametrize("quits", [False, True])
async def test_a_large_image_that_is_given_up_leaves_nothing(game, tmp_path, frames, quits):
    Image.new("1", (4096, 4096)).save(tmp_path / "a.png")
    census = Census()
    before = census.count()["Texture"]
    game.app.boot(Level("a.png", nearest=True))
    await game.step(frames)
    await (game.app.quit() if quits else game.app.reset(AppScene()))
    await game.step(8)
    assert census.count()["Texture"] == before


async def test_memory_is_flat_over_1000_levels_that_share_some_tiles(tmp_path):
    rng, colors = random.Random(0), [(n, 255 - n, 7) for n in range(120)]
    for n, color in enumerate(colors):
        Image.new("RGB", (rng.randint(1, 200), rng.randint(1, 200)), color).save(
            tmp_path / f"{n}.bmp"
        )
    async with Pilot((8, 8), gl=True, asset_root=tmp_path, check_leaks=False) as pilot:
        census, pages, chosen = Census(), [], list(range(12))
        before = census.count()["Texture"]
        for _ in range(1000):
            chosen = rng.sample(chosen, 8) + rng.sample(range(120), 4)
            await pilot.app.reset(level := Level(*(f"{n}.bmp" for n in chosen)))
            pages.append(len({image.id for image in level.art}))
            assert read(level.art[0]).getcolors()[0][1] == (*colors[chosen[0]], 255)
        assert max(*pages, census.count()["Texture"] - before) <= 2
        await pilot.app.reset(AppScene())
        assert census.count()["Texture"] == before


@given(
    st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40)) | st.integers(0, 99), max_size=80)
)
def test_places_never_overlap_and_every_page_comes_back(moves):
    packer, taken, pages, freed = Packer(64), [], set(), 0
    for move in [*moves, *[0] * len(moves)]:
        if isinstance(move, tuple):
            (width, height), (shelf, x) = move, packer.take(*move)
            cells = {(shelf.page, x + i, shelf.y + j) for i in range(width) for j in range(height)}
            assert max(x + width, shelf.y + height) <= 64
            assert all(cells.isdisjoint(other) for other, _ in taken)
            taken.append((cells, (shelf, x, width)))
            pages.add(shelf.page)
        elif taken:
            freed += packer.give_back(*taken.pop(move % len(taken))[1])
    assert freed == len(pages)


# Images that outlive their scene.


@either_way
@pytest.mark.parametrize("where", ["next scene", "overlay", "no batch"])
async def test_an_image_lasts_as_long_as_a_sprite_shows_it(game, colors, atlas, where):
    def show(scene):
        batch = {"next scene": scene.batch, "overlay": game.app.layers.overlay}.get(where)
        frames = Animation.from_image_sequence([a.get_region(0, 0, 4, 4) for a in level.art], 1)
        scene.sprite = Sprite(frames, batch=batch)
        if batch is None:
            scene.draw = scene.sprite.draw

    await game.app.boot(level := Level("red.png", "green.png", atlas=atlas))
    name = level.art[0].id
    await game.app.replace(results := Recorder("results", [], enter=show))
    with game.app.assets.scope() as scope:  # It would take the place of a freed image.
        await scope.image("blue.png", atlas=atlas)
        await game.step()
        assert pixel(game, 2, 2) == RED
        await game.advance(1.2)
        assert pixel(game, 2, 2) == GREEN
    results.sprite.delete()
    results.draw = lambda: None
    await game.advance(1.1)
    assert not gl.glIsTexture(name)


@either_way
@pytest.mark.parametrize(
    "use",
    [
        lambda image, cell: Sprite(image),
        lambda image, cell: Sprite(cell),
        lambda image, cell: Sprite(image.get_transform(flip_x=True)),
        lambda image, cell: image.blit(0, 0),
        lambda image, cell: image.bind(),
        lambda image, cell: image.get_image_data(),
    ],
)
async def test_a_freed_image_names_its_file_and_its_scene(game, assets, colors, atlas, use):
    await assets.image("blue.png")  # So that the page stays.
    await game.app.boot(level := Level("red.png", atlas=atlas))
    cell = TextureGrid(ImageGrid(level.art[0], 2, 2))[0]
    await game.app.replace(AppScene())
    with pytest.raises(AssetError, match=r"red\.png was freed when Level let go"):
        use(level.art[0], cell)


@either_way
async def test_a_toast_that_is_gone_does_not_break_the_next(game, assets, colors, atlas):
    overlay, blue = game.app.layers.overlay, await assets.image("blue.png", atlas=atlas)
    await game.app.boot(level := Level("red.png", atlas=atlas))
    old, new = Sprite(level.art[0], batch=overlay), Sprite(blue, batch=overlay)
    await game.step()
    old.delete()
    await game.app.replace(Flat(GREEN))
    await game.step()
    assert pixel(game, 2, 2) == BLUE
    new.delete()


@pytest.mark.parametrize("kind", ["nine patch", "within text"])
async def test_what_is_no_plain_sprite_keeps_its_image_too(game, colors, kind):
    await game.app.boot(level := Level("red.png"))
    overlay, name = game.app.layers.overlay, level.art[0].id
    if kind == "nine patch":
        toast = pyglet.gui.NinePatch(level.art[0], 40, 40, width=30, height=30, batch=overlay)
    else:
        text = pyglet.text.document.FormattedDocument(" ")
        text.insert_element(0, ImageElement(level.art[0]))
        toast = pyglet.text.layout.TextLayout(text, x=40, y=40, batch=overlay)
    for _ in range(2):
        await game.app.replace(AppScene())
        await game.app.replace(Level("blue.png"))
    await game.step()
    assert RED in {color for _, color in game.screenshot().getcolors()}
    toast.delete()
    await game.app.replace(AppScene())
    assert not gl.glIsTexture(name)


async def test_a_toast_on_its_way_to_a_layer_keeps_the_image_that_it_was_handed(game, colors):
    def show(scene):
        scene.sprite = Sprite(level.art[0], batch=scene.batch)

    await game.app.boot(level := Level("red.png"))
    game.app.layers.add().push(
        Recorder("toast", [], load=lambda _: game.app.clock.sleep(2), enter=show)
    )
    await game.app.replace(AppScene())
    await game.advance(2.1)
    assert pixel(game, 2, 2) == RED


async def test_pyglet_is_left_as_it_was_and_quit_frees_even_what_is_shown(tmp_path, colors):
    before = dict(vars(pyglet.sprite.Sprite))
    async with Pilot(gl=True, asset_root=tmp_path) as pilot:
        sprite = Sprite(await pilot.app.assets.shared.image("red.png"))
        name = sprite.image.id
        await pilot.app.quit()
        gc.collect()
        assert not gl.glIsTexture(name)
    assert vars(pyglet.sprite.Sprite) == before
