import json
import struct
import subprocess
import sys
import unicodedata
import wave
import zipfile
import zlib
from pathlib import Path

import pyglet
import pytest
from helpers import BLUE, RED, near
from PIL import Image, ImageFont

from scenekit import AppScene, AssetError
from scenekit.testing import Pilot


def corners(texture):
    """Top left and bottom right, as RGBA."""
    data = texture.get_image_data().get_bytes("RGBA", -texture.width * 4)
    return tuple(data[:4]), tuple(data[-4:])


def picture(mode, top, bottom):
    image = Image.new(mode, (33, 17), bottom)
    image.paste(Image.new(mode, (33, 8), top))
    return image


COLORS = picture("RGB", RED, BLUE)
OPAQUE = (*RED, 255), (*BLUE, 255)
TURNED = Image.Exif()
TURNED[0x0112] = 6


@pytest.mark.parametrize(
    ("name", "image", "options", "expected"),
    [
        ("rgb.png", COLORS, {}, OPAQUE),
        ("keyed.png", COLORS, {"transparency": RED}, ((*RED, 0), OPAQUE[1])),
        ("rgba.png", picture("RGBA", (*RED, 9), OPAQUE[1]), {}, ((*RED, 9), OPAQUE[1])),
        ("palette.png", COLORS.quantize(2), {}, OPAQUE),
        ("grey.png", picture("L", 50, 200), {}, ((50, 50, 50, 255), (200, 200, 200, 255))),
        ("la.png", picture("LA", (50, 9), (7, 99)), {}, ((50, 50, 50, 9), (7, 7, 7, 99))),
        ("1bit.png", picture("1", 1, 0), {}, ((255,) * 4, (0, 0, 0, 255))),
        (
            "16.png",
            picture("I;16", 0x8080, 0),
            {"transparency": 0},
            ((128, 128, 128, 255), (0,) * 4),
        ),
        ("cmyk.jpg", COLORS.convert("CMYK"), {"quality": 100}, OPAQUE),
        (
            "turned.jpg",
            COLORS.rotate(90, expand=True),
            {"exif": TURNED, "quality": 100, "subsampling": 0},
            OPAQUE,
        ),
        ("a.webp", COLORS, {"lossless": True}, OPAQUE),
        ("a.gif", COLORS, {}, OPAQUE),
        ("a.bmp", COLORS, {}, OPAQUE),
        ("really a jpeg.png", COLORS, {"format": "JPEG", "subsampling": 0, "quality": 100}, OPAQUE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_images_are_upright_and_in_the_right_colours(
    assets, tmp_path, name, image, options, expected
):
    image.save(tmp_path / name, **options)
    texture = await assets.image(name)
    assert (texture.width, texture.height) == (33, 17)
    assert all(map(near, corners(texture), expected))


async def test_nearest_filtering_is_a_texture_of_its_own(assets, tmp_path):
    COLORS.save(tmp_path / "a.png")
    smooth, sharp = await assets.image("./a.png"), await assets.image("a.png", nearest=True)
    assert smooth is await assets.image(Path("a.png"))
    assert (smooth.mag_filter, sharp.mag_filter) == (pyglet.gl.GL_LINEAR, pyglet.gl.GL_NEAREST)


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
async def test_an_animation(assets, tmp_path, name):
    frames = [COLORS, picture("RGB", BLUE, RED)]
    frames[0].save(
        tmp_path / name, save_all=True, append_images=frames[1:], duration=[50, 200], lossless=True
    )
    animation = await assets.animation(name)
    assert [frame.duration for frame in animation.frames] == [0.05, 0.2]
    assert corners(animation.frames[1].image) == OPAQUE[::-1]


async def test_a_sound_and_a_font(assets, tmp_path):
    with wave.open(str(tmp_path / "beep.WAV"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    (tmp_path / "a.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    assert (await assets.sound("beep.WAV")).duration == 0.5
    assert pyglet.font.have_font(await assets.font("a.ttf"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_text_and_json_as_editors_save_them(assets, tmp_path, encoding):
    (tmp_path / "a.json").write_text('{"name":\n"Zoë"}', encoding, newline="\r\n")
    assert await assets.text("a.json") == '{"name":\n"Zoë"}'
    (await assets.json("a.json")).clear()
    assert await assets.json("a.json") == {"name": "Zoë"}


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("art/hero.png", "Did you mean 'Art/Hero.png'"),
        ("nowhere/a.png", "no such file"),
        ("Art", "Cannot load Art"),
        ("text.png", "damaged, or is not one of"),
        ("cut.png", "truncated"),
        ("wide.png", "20000 by 1"),
    ],
)
async def test_a_missing_or_broken_image(assets, tmp_path, path, message):
    (tmp_path / "Art").mkdir()
    Image.effect_noise((64, 64), 99).save(tmp_path / "Art/Hero.png")
    Image.new("1", (20_000, 1)).save(tmp_path / "wide.png")
    (tmp_path / "text.png").write_text("hello")
    (tmp_path / "cut.png").write_bytes((tmp_path / "Art/Hero.png").read_bytes()[:999])
    if path == "art/hero.png" and (tmp_path / path).exists():
        pytest.skip("This file system ignores case.")
    with pytest.raises(AssetError, match=message) as raised:
        await assets.images(["Art/Hero.png", path])
    assert (raised.value.path, raised.value.__cause__ is not None) == (path, True)


async def test_broken_json_says_where_and_can_be_mended(assets, tmp_path):
    (tmp_path / "a.json").write_text("[1,\n2 3]")
    with pytest.raises(AssetError, match=r"a\.json: .*line 2"):
        await assets.json("a.json")
    (tmp_path / "a.json").write_text("[1]")
    assert await assets.json("a.json") == [1]


async def test_a_package_resource_as_root_and_no_opengl(tmp_path):
    class Level(AppScene):
        async def load(self):
            self.image = await self.assets.image("a.png")
            self.walk = await self.assets.animation("a.png")
            self.data = await self.assets.json("levels/1.json")

    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.writestr("levels/1.json", json.dumps([1]))
        with archive.open("a.png", "w") as file:
            COLORS.save(file, "PNG")
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        async with Pilot(asset_root=zipfile.Path(archive)) as pilot:
            await pilot.app.boot(level := Level())
    assert (level.image.width, len(level.walk.frames), level.data) == (33, 1, [1])


def test_the_default_root_is_beside_the_main_script(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/a.txt").write_text("found")
    (tmp_path / "game/main.py").write_text(
        "import asyncio, scenekit\n"
        "async def main():\n"
        "    async with scenekit.SceneCoordinator() as app:\n"
        "        print(await app.assets.shared.text('a.txt'))\n"
        "asyncio.run(main())"
    )
    command = [sys.executable, "game/main.py"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "found\n"


async def test_a_planar_tiff_is_opaque(assets, tmp_path):
    end = 8 + 2 + 10 * 12 + 4
    tags = {256: 1, 257: 1, 258: end, 259: 1, 262: 2, 273: end + 6, 277: 3, 278: 1, 279: end + 12}
    data = b"II*\0" + struct.pack("<IH", 8, 10)
    for tag, value in {**tags, 284: 2}.items():
        data += struct.pack("<HHII", tag, 3, 3 if value >= end else 1, value)
    data += bytes(4) + struct.pack("<9H", 8, 8, 8, end + 18, end + 19, end + 20, 1, 1, 1)
    (tmp_path / "a.tif").write_bytes(data + bytes([200, 100, 50]))
    assert corners(await assets.image("a.tif"))[0] == (200, 100, 50, 255)


async def test_an_apngs_picture_for_old_viewers_is_no_frame(assets, tmp_path):
    frames = [COLORS, picture("RGB", BLUE, RED)]
    picture("RGB", 0, 0).save(
        tmp_path / "a.png", save_all=True, append_images=frames, default_image=True, duration=50
    )
    got = [(corners(f.image), f.duration) for f in (await assets.animation("a.png")).frames]
    assert got == [(OPAQUE, 0.05), (OPAQUE[::-1], 0.05)]


def face(family, style, weight, width):
    """Pillow's own font under another name, with its letters `width` times as wide."""
    data = bytearray(ImageFont.load_default(12).font_bytes)
    entries = (struct.unpack_from(">4sII", data, 12 + 16 * n) for n in range(data[5]))
    table = {name: start for name, _, start in entries}
    for codec in ("ascii", "utf-16-be"):
        for old, new in (("Aileron", family), ("Regular", style.ljust(7))):
            data = data.replace(old.encode(codec), new.encode(codec))
    struct.pack_into(">H", data, table[b"OS/2"] + 4, weight)
    struct.pack_into(">H", data, table[b"OS/2"] + 62, {400: 0x40, 700: 0x20}.get(weight, 0))
    struct.pack_into(">H", data, table[b"head"] + 44, weight == 700)
    (units,) = struct.unpack_from(">H", data, table[b"head"] + 18)
    struct.pack_into(">H", data, table[b"head"] + 18, units // width)
    return data


@pytest.mark.parametrize(("family", "order"), [("Zzfirst", 1), ("Zzlater", -1)])
async def test_each_face_of_a_family_draws_by_its_own_name(assets, tmp_path, family, order):
    faces = [("Regular", 400, 1), ("Bold", 700, 2), ("Light", 300, 4)]
    for style, *rest in faces:
        (tmp_path / f"{style}.ttf").write_bytes(face(family, style, *rest))
    names = {style: await assets.font(f"{style}.ttf") for style, *_ in faces[::order]}

    def width(name, **style):
        return pyglet.text.Label("HHHH", font_name=name, font_size=30, **style).content_width

    plain = width(names["Regular"])
    assert names == {"Regular": family, "Bold": f"{family} Bold", "Light": f"{family} Light"}
    assert [round(width(names[style]) / plain) for style, *_ in faces] == [1, 2, 4]
    assert (
        width(family, weight="bold") == width(names["Bold"], weight="bold") == width(names["Bold"])
    )
    assert width(["Nowhere", names["Light"]]) == width(names["Light"])


@pytest.mark.parametrize("on_disk", ["NFC", "NFD"])
async def test_backslashes_and_either_form_of_an_accent_share_a_load(assets, tmp_path, on_disk):
    (file := tmp_path / unicodedata.normalize(on_disk, "forêt/épée.png")).parent.mkdir()
    COLORS.save(file)
    typed = [unicodedata.normalize(form, "forêt\\épée.png") for form in ("NFC", "NFD")]
    assert len(set(await assets.images([*typed, file]))) == 1


def png_of(width, height):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"")


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ((70_000, 1), r"70000 by 1, and this GPU's limit is \d+ pixels a side"),
        ((9000, 9000), "9000 by 9000, and the limit is 67 million pixels"),
        ((10_000, 10_000), "over the limit of 67 million pixels"),
        ((16_000, 16_000), "over the limit of 67 million pixels"),
    ],
)
async def test_a_huge_image_is_refused_by_the_limit_that_it_passes(assets, tmp_path, size, message):
    (tmp_path / "a.png").write_bytes(png_of(*size))
    with pytest.raises(AssetError, match=message):
        await assets.image("a.png")


async def test_too_many_frames_and_too_many_bytes(assets, tmp_path):
    Image.new("P", (500, 500)).save(gif := tmp_path / "a.gif")
    gif.write_bytes(gif.read_bytes()[:-1] + b",\0\0\0\0\1\0\1\0\0\2\2D\1\0" * 299 + b";")
    with pytest.raises(AssetError, match=r"300 frames have 75 million .* 67 million"):
        await assets.animation("a.gif")
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(257 << 20)
    with pytest.raises(AssetError, match="limit of 256 MB"):
        await assets.text("a.txt")


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
async def test_a_large_photo_or_animation_has_its_colours(assets, tmp_path, name):
    first, second = (each.resize((1100, 1000), 0) for each in (COLORS, picture("RGB", BLUE, RED)))
    first.save(
        tmp_path / name, **({"save_all": True, "append_images": [second]} if "png" in name else {})
    )
    got = [corners(frame.image) for frame in (await assets.animation(name)).frames]
    assert all(map(near, got[0], OPAQUE))
    assert got[1:] == [OPAQUE[::-1]] * ("png" in name)
