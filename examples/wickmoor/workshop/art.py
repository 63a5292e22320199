"""Draws the tiles and the heroes: python examples/wickmoor/workshop/art.py"""

import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps
from PIL.ImageDraw import Draw, ImageDraw

ASSETS = Path(__file__).parents[1] / "assets"
INK, GRASS, DARK_GRASS, SKIN, WOOD = "#261c2c", "#5c8a4e", "#4a7546", "#f2c49b", "#7a5238"


def speckled(pen: ImageDraw, ground: str | None, specks: str, count: int, length: int = 1) -> None:
    dice = random.Random(specks + str(count))
    if ground:
        pen.rectangle((0, 0, 15, 15), ground)
    for _ in range(count):
        x, y = dice.randrange(16 - length), dice.randrange(16)
        pen.line((x, y, x + length - 1, y), specks)


def tufts(pen: ImageDraw, tips: str | None = None) -> None:
    pen.rectangle((0, 0, 15, 15), GRASS)
    for x, y in ((4, 6), (11, 12), *([(12, 4), (3, 13)] if tips else [])):
        pen.line((x - 1, y - 2, x, y, x + 1, y - 3), DARK_GRASS)
        if tips:
            pen.point(((x - 1, y - 3), (x + 1, y - 4), (x, y - 2), (x + 2, y - 3)), tips)


def water(pen: ImageDraw, step: int) -> None:
    pen.rectangle((0, 0, 15, 15), "#3b6496")
    for x, y in ((2, 4), (9, 11)):
        pen.line((x + step, y, x + step + 3, y), "#6f9fc8")


def cobbles(pen: ImageDraw) -> None:
    pen.rectangle((0, 0, 15, 15), "#8a8088")
    for row in range(4):
        for x in range(-4 * (row % 2), 16, 8):
            pen.rectangle((x, 4 * row, x + 6, 4 * row + 2), "#a0969a")


def fringe(pen: ImageDraw) -> None:
    """Grass that hangs over the top of a road or a shore. The map turns it for the other sides."""
    for x, depth in enumerate((1, 2, 2, 1, 1, 2, 3, 2, 1, 1, 2, 2, 3, 2, 1, 1)):
        pen.line((x, 0, x, depth - 1), GRASS)
        pen.point((x, depth), DARK_GRASS)


def pine(pen: ImageDraw) -> None:
    pen.ellipse((2, 12, 13, 15), "#00000030")
    pen.rectangle((7, 12, 8, 14), WOOD)
    for top, half in ((5, 7), (2, 5), (0, 3)):
        bottom = top + half
        pen.polygon((7, top, 8, top, 8 + half, bottom, 7 - half, bottom), "#2f5d46", "#21423a")
        pen.line((7, top + 1, 9 - half, bottom - 1), "#44805a")


def rock(pen: ImageDraw) -> None:
    pen.ellipse((1, 11, 15, 15), "#00000030")
    pen.polygon((2, 13, 3, 6, 7, 3, 12, 5, 14, 13), "#8d8a96", "#55505f")
    pen.line((4, 7, 7, 4, 10, 5), "#bdb9c2")


def fence(pen: ImageDraw) -> None:
    for y in (6, 10):
        pen.rectangle((0, y, 15, y + 1), "#a87850")
    for x in (2, 10):
        pen.rectangle((x, 3, x + 2, 14), "#a87850", WOOD)


def wall(pen: ImageDraw, opening: str = "") -> None:
    pen.rectangle((0, 0, 15, 15), "#e6d3ae")
    pen.rectangle((0, 0, 15, 1), "#a8906f")
    pen.rectangle((0, 14, 15, 15), "#8d8a96")
    pen.line((0, 0, 0, 13), WOOD)
    if opening == "window":
        pen.rectangle((4, 4, 12, 10), "#ffd873", WOOD)
        pen.line((8, 4, 8, 10), WOOD)
    elif opening == "door":
        pen.rectangle((4, 4, 12, 15), WOOD, INK)
        pen.point((10, 10), "#ffd873")


def roof(pen: ImageDraw) -> None:
    pen.rectangle((0, 0, 15, 15), "#a84a44")
    for row in range(4):
        pen.line((0, 4 * row + 3, 15, 4 * row + 3), "#7a3038")
        for x in range(2 * (row % 2), 16, 4):
            pen.line((x, 4 * row + 1, x, 4 * row + 2), "#8e3c3e")


def awning(pen: ImageDraw) -> None:
    for x in range(0, 16, 4):
        pen.rounded_rectangle((x, 4, x + 3, 15), 1, "#f5ead0" if x % 8 else "#3b7fa6")
    pen.line((0, 4, 15, 4), INK)


def crate(pen: ImageDraw) -> None:
    pen.rectangle((1, 0, 2, 15), WOOD)
    pen.rectangle((0, 8, 15, 15), "#a87850", WOOD)
    for x, color in ((4, "#d9564a"), (8, "#ffc857"), (12, "#8fbf5a")):
        pen.ellipse((x - 1, 5, x + 2, 8), color)


def coin(pen: ImageDraw, half: int) -> None:
    pen.ellipse((5, 13, 10, 14), "#00000030")
    pen.ellipse((7 - half, 3, 8 + half, 11), "#ffc857", "#a8672c")
    pen.line((7, 5, 7, 8), "#fff4c4")


def tower(pen: ImageDraw) -> None:
    pen.polygon((3, 0, 12, 0, 14, 15, 1, 15), "#e8e2d8", "#55505f")
    pen.polygon((3, 4, 12, 4, 12, 7, 3, 7), "#c4463f")
    pen.rectangle((6, 10, 9, 15), WOOD)


def lantern(pen: ImageDraw, fire: str | None = None) -> None:
    if fire:
        pen.ellipse((0, 1, 15, 15), fire + "70")
    pen.polygon((7, 1, 8, 1, 12, 5, 3, 5), "#c4463f", INK)
    pen.rectangle((4, 6, 11, 12), fire or "#39415e", INK)
    pen.rectangle((2, 13, 13, 15), "#8d8a96", INK)


def sign(pen: ImageDraw) -> None:
    pen.rectangle((7, 8, 8, 15), WOOD)
    pen.rectangle((2, 3, 13, 9), "#c89860", WOOD)
    pen.line((4, 6, 11, 6, 9, 4), WOOD)


def oil(pen: ImageDraw) -> None:
    pen.ellipse((4, 6, 11, 13), "#e8912d", "#7a4420")
    pen.rectangle((6, 3, 9, 6), "#d8c8a8", "#7a4420")
    pen.point((6, 8), "#fff4c4")


def boots(pen: ImageDraw) -> None:
    pen.polygon((4, 3, 9, 3, 9, 9, 13, 10, 13, 13, 4, 13), "#a87850", "#5a3a28")
    pen.line((5, 5, 8, 5), "#e6d3ae")


def tally(pen: ImageDraw) -> None:
    pen.rectangle((6, 2, 9, 13), "#d8b078", WOOD)
    for y in (4, 6, 8, 10):
        pen.line((7, y, 8, y), WOOD)


def person(pen: ImageDraw, coat: str, hair: str, facing: str = "down", step: int = 0) -> None:
    pen.ellipse((3, 13, 12, 15), "#00000038")
    for x, lift in ((5, step == 1), (9, step == 2)):
        pen.rectangle((x, 12, x + 1, 14 - lift), INK)
    pen.rounded_rectangle((3, 7, 12, 12), 2, coat, INK)
    pen.rounded_rectangle((3, 0, 12, 8), 3, hair, INK)
    if facing == "down":
        pen.rectangle((5, 4, 10, 7), SKIN)
        pen.point(((6, 5), (9, 5)), INK)
    elif facing == "right":
        pen.rectangle((8, 4, 11, 6), SKIN)
        pen.point((10, 5), INK)


TILES: list[Callable[[ImageDraw], None]] = [
    partial(speckled, ground=GRASS, specks="#679656", count=6),
    tufts,
    partial(tufts, tips="#c58ad0"),
    partial(speckled, ground="#c2a072", specks="#a8885e", count=9, length=2),
    *(partial(water, step=step) for step in (0, 2)),
    cobbles,
    fringe,
    *(pine, rock, fence, wall, partial(wall, opening="window"), partial(wall, opening="door")),
    *(roof, awning, crate, partial(coin, half=3), partial(coin, half=1), tower, lantern),
    *(partial(lantern, fire=fire) for fire in ("#ffe27a", "#ffb347")),
    *(sign, oil, boots, tally),
    partial(person, coat="#3d4f7a", hair="#e8e2d8"),
    partial(person, coat="#c4463f", hair="#3a2a28"),
    partial(person, coat="#e0a83c", hair="#a8672c"),
]


def drawn(draw: Callable[[ImageDraw], None]) -> Image.Image:
    image = Image.new("RGBA", (16, 16))
    draw(Draw(image))
    return image


def save_grid(name: str, images: list[Image.Image]) -> None:
    sheet = Image.new("RGBA", (128, 16 * -(-len(images) // 8)))
    for n, image in enumerate(images):
        sheet.paste(image, (n % 8 * 16, n // 8 * 16))
    sheet.save(ASSETS / name)


def save_heroes() -> None:
    """With the JSON that Aseprite would export."""
    images: list[Image.Image] = []
    tags = []
    for player, looks in enumerate((("#2f8fa0", "#c8642c"), ("#b85aa8", "#f0d070"))):
        for facing in ("down", "up", "right", "left"):
            at, name = len(images), f"{player} {facing}"
            tags += [
                {"name": name, "from": at, "to": at},
                {"name": f"{name} walk", "from": at + 1, "to": at + 2},
            ]
            for step in range(3):
                side = facing.replace("left", "right")
                image = drawn(partial(person, coat=looks[0], hair=looks[1], facing=side, step=step))
                images.append(ImageOps.mirror(image) if facing == "left" else image)
    save_grid("heroes.png", images)
    frames = [
        {
            "filename": str(n),
            "frame": {"x": n % 8 * 16, "y": n // 8 * 16, "w": 16, "h": 16},
            "duration": 140,
        }
        for n in range(len(images))
    ]
    document = {"frames": frames, "meta": {"image": "heroes.png", "frameTags": tags}}
    (ASSETS / "heroes.json").write_text(json.dumps(document) + "\n")


if __name__ == "__main__":
    save_grid("tiles.png", [drawn(draw) for draw in TILES])
    save_heroes()
