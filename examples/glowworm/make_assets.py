"""Draws and synthesises the game's art and sound: python examples/glowworm/make_assets.py"""

import math
import wave
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageDraw

ASSETS = Path(__file__).parent / "assets"
RATE = 11025


def canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (16, 16))
    return image, ImageDraw.Draw(image)


def hedge() -> Image.Image:
    image, pen = canvas()
    pen.rectangle((0, 0, 15, 15), "#173b34")
    for x, y in ((0, 0), (8, 1), (3, 8), (10, 9)):
        pen.ellipse((x, y, x + 6, y + 5), "#22564a")
        pen.line((x + 2, y + 1, x + 4, y + 1), "#35806a")
    return image


def grass() -> Image.Image:
    image, pen = canvas()
    pen.rectangle((0, 0, 15, 15), "#12162b")
    for x, y in ((3, 4), (11, 11)):
        pen.line((x - 1, y - 1, x, y, x + 1, y - 2), "#1d2745")
    return image


def door(color: str) -> Image.Image:
    image, pen = canvas()
    pen.rounded_rectangle((1, 0, 14, 19), 6, color, "#8a6240", 2)
    return image


def worm(step: int) -> Image.Image:
    image, pen = canvas()
    pen.ellipse((0, 7 - step, 7, 14 - step), "#d8ff6a", "#9bd34a")
    pen.ellipse((4, 5 + step, 10, 11 + step), "#e58f4b")
    pen.ellipse((8, 3, 15, 10), "#ffb869")
    pen.point(((11, 6), (13, 6)), "#30180c")
    pen.line((10, 3, 9, 1), "#ffb869")
    pen.line((13, 3, 14, 1), "#ffb869")
    return image


def moth(step: int) -> Image.Image:
    image, pen = canvas()
    for tip in (step * 3, 15 - step * 3):
        pen.polygon((8, 7, tip, 2, tip, 12), "#b58bd8", "#7a52a8")
    pen.rectangle((7, 4, 8, 12), "#f0e4ff")
    pen.point(((6, 4), (9, 4)), "#ff5470")
    return image


def spark(step: int) -> Image.Image:
    image, pen = canvas()
    far = 4 + step
    pen.polygon(
        (8, 8 - far, 10, 6, 8 + far, 8, 10, 10, 8, 8 + far, 6, 10, 8 - far, 8, 6, 6), "#ffd84a"
    )
    pen.rectangle((7, 7, 9, 9), "#fffbe0")
    return image


def glow() -> Image.Image:
    image = Image.new("RGBA", (64, 64), "#c8ff70")
    distance = Image.radial_gradient("L").resize((64, 64))
    image.putalpha(distance.point(lambda far: int(110 * max(0, 1 - far / 180) ** 2)))
    return image


def write_tune(name: str, notes: Iterable[int], seconds: float) -> None:
    """Plucked notes, in semitones from the A at 440 Hz."""
    samples, length = bytearray(), int(RATE * seconds)
    for note in notes:
        step = math.tau * 440 * 2 ** (note / 12) / RATE
        for n in range(length):
            level = min(1, n / 60) * (1 - n / length) ** 2
            samples.append(
                round(128 + 60 * level * (math.sin(step * n) + 0.3 * math.sin(2 * step * n)))
            )
    with wave.open(str(ASSETS / f"{name}.wav"), "wb") as file:
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(samples)


def main() -> None:
    stills = {"hedge": hedge(), "grass": grass(), "glow": glow()}
    for name, image in {**stills, "door": door("#2a1c14"), "door_lit": door("#ffe9a0")}.items():
        image.save(ASSETS / f"{name}.png")
    for draw in (worm, moth, spark):
        path = ASSETS / f"{draw.__name__}.png"
        draw(0).save(path, save_all=True, append_images=[draw(1)], duration=180, loop=0)
    chords = ((-12, -5, 0, 3), (-16, -9, -4, 0), (-9, -2, 3, 7), (-14, -7, -2, 2))
    write_tune("music", (chord[n] for chord in chords for n in (0, 1, 2, 3, 2, 1)), 0.3)
    write_tune("pickup", (12, 19), 0.06)
    write_tune("caught", (0, -3, -7, -13), 0.1)


if __name__ == "__main__":
    main()
