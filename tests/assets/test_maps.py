import base64
import gzip
import json
import struct
import zipfile
import zlib

import pyglet
import pytest
from artwork import COLORS, write_map
from helpers import BLACK, BLUE, GREEN, RED, WHITE, near, pixel
from PIL import Image

from scenekit import AppScene, AssetError
from scenekit.testing import Pilot

YELLOW = COLORS[3]
CSV = '<data encoding="csv">1,3,6,8</data>'
RAW = struct.pack("<4I", 1, 3, 6, 8)


class Town(AppScene):
    path = "maps/town.tmx"

    async def load(self):
        self.map = await self.assets.tilemap(self.path, nearest=True)

    async def enter(self):
        self.map.show(self.batch)


@pytest.fixture
def edit(tmp_path):
    write_map(tmp_path)

    def edit(old, new, name="maps/town.tmx"):
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new))

    return edit


async def shown(game):
    await game.app.reset(town := Town())
    await game.step()
    return town


def cells(game):
    return [pixel(game, x, y) for x in (2, 6) for y in (6, 2)]


def encoded(data, compression):
    return f'<data encoding="base64" {compression}>\n {base64.b64encode(data).decode()}\n</data>'


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        '<data encoding="csv">\r\n1,3,\r\n6,8\r\n</data>',
        encoded(RAW, ""),
        encoded(zlib.compress(RAW), 'compression="zlib"'),
        encoded(gzip.compress(RAW), 'compression="gzip"'),
        "<data>" + "".join(f'<tile gid="{n}"/>' for n in (1, 3, 6, 8)) + "</data>",
        '<data encoding="csv"><chunk x="-16" y="5" width="1" height="2">1,6</chunk>'
        '<chunk x="-15" y="5" width="1" height="2">3,8</chunk></data>',
    ],
    ids=["csv", "rows", "base64", "zlib", "gzip", "xml", "infinite"],
)
async def test_each_way_of_storing_tiles(game, edit, data):
    edit(CSV, data)
    town = await shown(game)
    assert (cells(game), town.map.size, town.map.tile_size) == (COLORS, (8, 8), (4, 4))


async def test_its_files_belong_to_the_scene(game, edit):
    await shown(game)
    assert {info.path: info.holders for info in game.app.assets.report()} == dict.fromkeys(
        ["maps/town.tmx", "art/ground.png", "art/walls.png", "art/sign.png"], ("Town",)
    )
    await game.app.replace(AppScene())
    assert game.app.assets.report() == []


async def test_a_json_map_in_an_archive_with_a_template_in_xml(tmp_path, edit):
    layers = [
        {"type": "tilelayer", "width": 2, "height": 1, "data": [0, 8]},
        {
            "type": "objectgroup",
            "objects": [
                {
                    "id": 4,
                    "template": "../art/coin.tx",
                    "x": 0,
                    "y": 4,
                    "properties": [{"name": "worth", "value": 5}],
                }
            ],
        },
    ]
    sizes = {"width": 2, "height": 1, "tilewidth": 4, "tileheight": 4}
    tilesets = [{"firstgid": 5, "source": "../art/walls.tsx"}]
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.writestr(
            "maps/a.tmj",
            json.dumps({**sizes, "layers": layers, "tilesets": tilesets}).encode("utf-16"),
        )
        archive.writestr(
            "art/coin.tx",
            '<template><tileset firstgid="1" source="walls.tsx"/>'
            '<object type="coin" gid="2" width="4" '
            'height="4"><properties><property name="worth" type="int" value="1"/>'
            '<property name="shiny" '
            'type="bool" value="true"/></properties></object></template>',
        )
        for name in ("art/walls.tsx", "art/walls.png"):
            archive.write(tmp_path / name, name)
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        async with Pilot((8, 4), gl=True, asset_root=zipfile.Path(archive)) as game:
            (town := Town()).path = "maps/a.tmj"
            await game.app.boot(town)
            await game.step()
            assert [pixel(game, x, 2) for x in (2, 6)] == [GREEN, YELLOW]
            assert [coin.properties for coin in town.map.find("coin")] == [
                {"worth": 5, "shiny": True}
            ]


@pytest.mark.parametrize("flips", range(8))
async def test_tiles_are_flipped_as_in_tiled(game, edit, tmp_path, flips):
    expected = Image.open(tmp_path / "art/sign.png").convert("RGB")
    edit("1,3,6,8", f"0,0,{flips << 29 | 11},0")
    for bit, flip in ((1, "TRANSPOSE"), (4, "FLIP_LEFT_RIGHT"), (2, "FLIP_TOP_BOTTOM")):
        expected = expected.transpose(Image.Transpose[flip]) if flips & bit else expected
    await shown(game)
    assert game.screenshot().crop((0, 86, 4, 90)).tobytes() == expected.tobytes()


async def test_a_group_moves_fades_and_describes_its_layers(game, edit):
    solid = '<properties><property name="solid" type="bool" value="true"/></properties>'
    edit(
        "<layer ",
        f'<group offsetx="8" offsety="-8" opacity="0.5" tintcolor="#ffff00">{solid}<layer ',
    )
    edit("</layer>", "</layer></group>")
    town = await shown(game)
    assert near(pixel(game, 10, 14), (128, 0, 0))
    assert pixel(game, 14, 14) == pixel(game, 2, 2) == BLACK
    at = [
        town.map.properties_at(x, y) for x, y in ((8, 8), (15.9, 15.9), (7.9, 8), (8, 16), (-99, 9))
    ]
    assert at == [{"solid": True}] * 2 + [{}] * 3
    boxes = (0, 0, 8.5, 8.5), (0, 0, 8, 99), (0, 0, 99, 8), (-9, -9, 99, 99)
    assert [bool(town.map.properties_at(*box)) for box in boxes] == [True, False, False, True]


async def test_a_hidden_layer_is_not_drawn_and_its_tiles_still_count(game, edit):
    edit('name="floor"', 'name="floor" visible="0"')
    edit(
        "</tileset>",
        '<tile id="1"><properties><property name="speed" type="float" value="2"/></properties>'
        "</tile></tileset>",
        "art/walls.tsx",
    )
    town = await shown(game)
    assert (cells(game), [town.map.properties_at(x, 1) for x in (1, 5)]) == (
        [BLACK] * 4,
        [{"speed": 2.0}, {}],
    )


async def test_an_animated_tile_follows_its_scene(game, edit):
    frames = '<frame tileid="0" duration="500"/><frame tileid="2" duration="500"/>'
    edit(
        "</tileset>",
        f'<tile id="1"><animation>{frames}</animation></tile></tileset>',
        "art/walls.tsx",
    )
    await shown(game)
    (pause := AppScene()).is_overlay = True
    seen = [pixel(game, 2, 2)]
    for then in (game.step, lambda: game.app.push(pause), game.app.pop):
        await then()
        await game.advance(0.6)
        seen.append(pixel(game, 2, 2))
    assert seen == [RED, BLUE, BLUE, RED]


async def test_an_image_layer_with_a_colour_that_stands_for_nothing(game, edit):
    edit(
        "</layer>",
        '</layer><imagelayer><image source="../art/ground.png" trans="00ff00"/></imagelayer>',
    )
    await shown(game)
    assert [pixel(game, x, 6) for x in (2, 6, 14)] == [RED, BLUE, YELLOW]


@pytest.mark.parametrize("zoom", [1, 0.25])
async def test_a_camera_sees_any_part_of_a_large_map(game, edit, zoom):
    edit('width="2" height="2"', 'width="400" height="400"')
    edit("1,3,6,8", ",".join(str(1 + (n % 400 // 100 + n // 40_000) % 4) for n in range(160_000)))
    town, seen = await shown(game), []
    for x, y in ((200, 1400), (1400, 1400), (600, 200), (-9000, 0), (1000, 1400)):
        town.look_at(x, y, zoom=zoom)
        await game.step()
        seen.append({pixel(game, *at) for at in ((40, 0), (80, 45), (120, 89))})
    assert seen == [{RED}, {YELLOW}, {RED}, {BLACK}, {BLUE}]


async def test_a_sprite_can_go_between_two_layers(game, edit):
    edit(
        "</layer>",
        '</layer><layer name="trees" width="2" height="2"><data encoding="csv">2,0,0,0</data>'
        "</layer>",
    )
    town = await shown(game)
    between = pyglet.shapes.Rectangle(
        0, 0, 4, 8, WHITE, batch=town.batch, group=town.map.group("floor")
    )
    above = pyglet.shapes.Rectangle(4, 0, 4, 4, BLACK, batch=town.batch)
    await game.step()
    assert (cells(game), between.visible, above.visible) == (
        [GREEN, WHITE, BLUE, BLACK],
        True,
        True,
    )
    with pytest.raises(KeyError, match=r"no layer called 'tree'.* Did you mean 'trees'"):
        town.map.group("tree")


async def test_objects_have_y_up_and_each_visit_has_its_own(game, edit):
    edit(
        "</objectgroup>",
        '<object id="2" name="door" class="gate" x="1" y="2" width="3" height="4"><properties>'
        '<property name="says">a\nb</property>'
        '<property name="tint" type="color" value="#80ff0000"/>'
        '<property name="loot" type="class"><properties><property name="n" type="int" value="2"/>'
        '</properties></property></properties></object><object id="3" name="path" x="2" y="2">'
        '<polyline points="0,0 4,-1 -1,3"/></object><object id="4" name="coin" gid="2" x="4" y="8" '
        'width="4" height="4"/></objectgroup>',
    )
    town = await shown(game)
    door, path, coin = (town.map[name] for name in ("door", "path", "coin"))
    assert (door.x, door.y, door.center, town.map.find("gate")) == (1, 2, (2.5, 4), [door])
    assert door.properties == {"says": "a\nb", "tint": (255, 0, 0, 128), "loot": {"n": 2}}
    assert [door.contains(5, 3, margin=margin) for margin in (0, 1)] == [False, True]
    assert (path.points, path.x, path.y, path.width) == ([(2, 6), (6, 7), (1, 3)], 1, 3, 5)
    assert pixel(game, 6, 2) == GREEN
    town.map.remove(coin)
    town.map.remove(coin)
    await game.step()
    assert pixel(game, 6, 2) == YELLOW
    with pytest.raises(KeyError, match="no object called 'coin'"):
        town.map["coin"]
    assert (await shown(game)).map["coin"].id == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("orthogonal", "isometric", "it is isometric, and tilemap.. draws only orthogonal"),
        ("walls.tsx", "wals.tsx", "art/wals.tsx: there is no such file.*Did you mean"),
        ("sign.png", "gone.png", "art/gone.png: there is no such file"),
        ("1,3,6,8", "1,3,6,99", "it uses tile 99, which none of its tilesets has"),
        ("1,3,6,8", "1,3", "a layer of 4 tiles has 2"),
        (CSV, encoded(RAW, 'compression="zstd"'), "compressed with zstd.*choose CSV"),
        ('width="2" height="2" tile', 'width="9000" height="9000" tile', "the limit is 4,000,000"),
        ("</map>", "", "it is not a map as Tiled saves one"),
    ],
    ids=lambda text: text[:12],
)
async def test_a_bad_map_names_the_cause(assets, edit, old, new, message):
    edit(old, new)
    with pytest.raises(AssetError, match=message):
        await assets.tilemap("maps/town.tmx")


async def test_a_map_loads_with_no_window(tmp_path, edit):
    async with Pilot(asset_root=tmp_path) as pilot:
        await pilot.app.boot(town := Town())
        assert (town.map["start"].center, "start" in town.map, "end" in town.map) == (
            (4, 4),
            True,
            False,
        )


@pytest.mark.parametrize(
    ("rest", "inside", "outside"),
    [
        ('width="4" height="1" rotation="90">', (-0.5, 5), (3, 7.5)),
        ('width="4" height="4"><ellipse/>', (2, 4.1), (0.3, 4.3)),
        ('><polygon points="0,0 4,0 0,4"/>', (1, 7), (3, 5)),
        ('><polyline points="0,0 4,0 0,4"/>', (2, 6), (1, 7)),
    ],
)
async def test_contains_follows_an_objects_shape(game, edit, rest, inside, outside):
    edit("</objectgroup>", f'<object name="it" {rest}</object></objectgroup>')
    thing = (await shown(game)).map["it"]
    assert (thing.contains(*inside), thing.contains(*outside)) == (True, False)
    assert thing.contains(*outside, margin=3.5)


async def test_under_pytest_assets_are_in_the_working_folder(tmp_path, edit, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with Pilot() as pilot:
        await pilot.app.boot(town := Town())
        assert town.map.size == (8, 8)
