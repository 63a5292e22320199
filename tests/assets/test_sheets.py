import asyncio
import json

import pytest
from artwork import COLORS, write_sheet
from PIL import Image
from pyglet.sprite import Sprite
from test_textures import noise, read

from scenekit import AppScene, AssetError, AssetLoader


def numbers(animation):
    return [COLORS.index(read(frame.image).getpixel((0, 0))[:3]) for frame in animation.frames]


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(
    ("tag", "order", "loops"),
    [
        ({}, [1, 2, 3], True),
        ({"direction": "reverse"}, [3, 2, 1], True),
        ({"direction": "pingpong"}, [1, 2, 3, 2], True),
        ({"direction": "pingpong_reverse"}, [3, 2, 1, 2], True),
        ({"direction": "pingpong", "to": 1}, [1], True),
        ({"repeat": "2"}, [1, 2, 3, 1, 2, 3], False),
        ({"direction": "pingpong", "repeat": "3"}, [1, 2, 3, 2, 1, 2, 3], False),
    ],
)
async def test_aseprites_tags(assets, tmp_path, as_array, tag, order, loops):
    tags = [{"name": "walk", "from": 1, "to": 3, "color": "#000000ff", **tag}]
    write_sheet(tmp_path / "hero.json", tags=tags, as_array=as_array)
    sheet = await assets.sheet("hero.json")
    durations = [(n + 1) / 10 for n in order]
    assert (list(sheet.animations), numbers(sheet["walk"])) == (["walk"], order)
    assert [f.duration for f in sheet["walk"].frames] == [
        *durations[:-1],
        durations[-1] if loops else None,
    ]
    assert list(sheet.images) == [f"hero {n}.aseprite" for n in range(4)]
    assert sheet["hero 2"] is sheet.images["hero 2.aseprite"]


async def test_numbered_names_make_animations(assets, tmp_path):
    document = write_sheet(path := tmp_path / "a.json", as_array=True)
    for frame, name in zip(
        document["frames"], ("run_10.png", "run_9.png", "cat/01", "cat/02"), strict=True
    ):
        frame["filename"] = name
    path.write_text(json.dumps(document))
    sheet = await assets.sheet("a.json")
    assert {name: numbers(run) for name, run in sheet.animations.items()} == {
        "run": [1, 0],
        "cat": [2, 3],
    }
    with pytest.raises(
        KeyError, match=r"a\.json has no animation called 'rum'. Did you mean 'run'"
    ):
        sheet.animations["rum"]


@pytest.mark.parametrize("flavour", ["hash", "array", "phaser"])
@pytest.mark.parametrize("rotated", [False, True])
async def test_a_trimmed_and_rotated_frame_is_as_it_was_drawn(assets, tmp_path, flavour, rotated):
    part, drawn = noise(5, 3), Image.new("RGBA", (10, 8))
    drawn.paste(part, (4, 1))
    page = Image.new("RGBA", (16, 16), "white")
    page.paste(part.rotate(-90 * rotated, expand=True), (2, 6))
    (tmp_path / "art").mkdir()
    page.save(tmp_path / "art/page.png")
    frame = {
        "frame": {"x": 2, "y": 6, "w": 5, "h": 3},
        "rotated": rotated,
        "trimmed": True,
        "spriteSourceSize": {"x": 4, "y": 1, "w": 5, "h": 3},
        "sourceSize": {"w": 10, "h": 8},
        "pivot": {"x": 0.5, "y": 0.75},
    }
    listed = [{"filename": name, **frame} for name in ("key.png", "twin.png")]
    document = {
        "hash": {"frames": {"key.png": frame, "twin.png": frame}, "meta": {"image": "page.png"}},
        "array": {"frames": listed, "meta": {"image": "C:\\Art\\page.png"}},
        "phaser": {"textures": [{"image": "page.png", "frames": listed}]},
    }[flavour]
    (tmp_path / "art/a.json").write_text(json.dumps(document), "utf-8-sig")
    sheet = await assets.sheet("art/a.json", nearest=True)
    assert (read(sheet["key"]).tobytes(), sheet["key"].anchor_x) == (drawn.tobytes(), 0)
    pinned = (await assets.sheet("art/a.json", anchor="pivot"))["key"]
    assert (pinned.anchor_x, pinned.anchor_y) == (5, 2)
    standing = (await assets.sheet("art/a.json", anchor=(0.5, 0)))["twin"]
    assert (standing.anchor_x, standing.anchor_y) == (5, 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"x": 12', '"x": 13', "its frame 'hero 3.aseprite' lies outside the picture"),
        ('"to": 1', '"to": 4', "its tag 'walk' needs frames 0 to 4, and it has 4"),
        ('"w": 4', '"w": "wide"', r"it is not the JSON of Aseprite .*\.frame\.w"),
        ('"frames"', '"layers"', "it lists no frames"),
        ("strip.png", "Strips.png", "Cannot load Strips.png: .* Did you mean 'strip.png'"),
        ('{"w": 4', '{"w": 9000000', "its 4 frames have 144 million pixels"),
    ],
)
async def test_a_broken_sheet(assets, tmp_path, old, new, message):
    write_sheet(path := tmp_path / "a.json", tags=[{"name": "walk", "from": 0, "to": 1}])
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(AssetError, match=f"Cannot load a.json: {message}"):
        await assets.sheet("a.json")


async def test_a_picture_keeps_its_name_beside_a_numbered_one(assets, tmp_path):
    write_sheet(path := tmp_path / "a.json", names="coin{}.png")
    path.write_text(path.read_text().replace("coin0", "coin"))
    sheet = await assets.sheet("a.json")
    assert (sheet["coin"], dict(sheet.animations)) == (sheet.images["coin.png"], {})
    assert ("coin2" in sheet, "gem" in sheet, len(list(sheet))) == (True, False, 4)


async def test_tiles_are_cut_in_reading_order_and_leave_no_seams(game, assets, tmp_path):
    grid = Image.new("RGB", (12, 11), "white")
    for n, color in enumerate(COLORS):
        grid.paste(Image.new("RGB", (4, 4), color), (1 + n % 2 * 5, 1 + n // 2 * 5))
    grid.save(tmp_path / "a.png")
    tiles = await assets.tiles("a.png", (4, 4), margin=1, spacing=1)
    assert [read(tile).getcolors() for tile in tiles] == [[(16, (*c, 255))] for c in COLORS]
    await game.app.boot(scene := AppScene())
    scene.sprite = Sprite(tiles[0], -0.5, -0.5, batch=scene.batch)
    scene.sprite.scale = 41
    await game.step()
    assert game.screenshot().getcolors() == [(160 * 90, COLORS[0])]
    with pytest.raises(AssetError, match="12 by 11, which makes 0 tiles of 16 by 16"):
        await assets.tiles("a.png", (16, 16))
    with pytest.raises(ValueError, match=r"a size such as \(16, 16\)"):
        await assets.tiles("a.png", 16)


# Loaders that need other files.


async def each_line(text, file, assets):
    return {line: await assets.load(file.beside(line), LIST) for line in text.split()}


LIST = AssetLoader(bytes.decode, link=each_line)


async def test_what_a_file_needs_counts_in_the_progress(game, tmp_path):
    async def pictures(text, file, assets):
        return await assets.images(map(file.beside, text.split()))

    (tmp_path / "map").write_text(" ".join(f"{n}.png" for n in range(100)))
    for n in range(100):
        Image.new("RGB", (1, 1)).save(tmp_path / f"{n}.png")
    with game.app.assets.scope() as scope:
        loading, seen = (
            asyncio.ensure_future(scope.load("map", AssetLoader(bytes.decode, link=pictures))),
            [],
        )
        await game.until(lambda: seen.append(scope.progress) or loading.done())
    assert (seen == sorted(set(seen)), len(seen) > 6, seen[-1]) == (True, True, 1)


async def test_a_missing_or_circular_reference_names_both_files(assets, tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {"a": "sub\\b", "sub/b": "../c", "c": ""}.items():
        (tmp_path / name).write_text(text)
    assert await assets.load("a", LIST) == {"sub\\b": {"../c": {}}}
    for name, text in {"d": "gone", "e": "f", "f": "e"}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(AssetError, match=r"(?s)Cannot load gone.*d refers to it"):
        await assets.load("d", LIST)
    with pytest.raises(AssetError, match="it needs itself, as e > f > e"):
        await assets.load("e", LIST)
