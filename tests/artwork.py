"""Files as artists' tools write them."""

import array
import json
import math
import wave

from PIL import Image

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]


def write_tone(path, seconds=0.5, *, hz=400, rate=8000):
    """A WAV file, whatever it is called."""
    second = (round(8000 * math.sin(math.tau * hz * n / rate)) for n in range(rate))
    samples = array.array("h", second) * math.ceil(seconds)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples[: round(seconds * rate)])


def swatches():
    """Four squares of 4 pixels, side by side."""
    image = Image.new("RGB", (16, 4))
    for n, color in enumerate(COLORS):
        image.paste(color, (4 * n, 0, 4 * n + 4, 4))
    return image


def write_sheet(path, *, tags=(), names="hero {}.aseprite", as_array=False):
    swatches().save(path.with_name("strip.png"))
    frames = {
        names.format(n): {
            "frame": {"x": 4 * n, "y": 0, "w": 4, "h": 4},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, "w": 4, "h": 4},
            "sourceSize": {"w": 4, "h": 4},
            "duration": 100 * (n + 1),
        }
        for n in range(4)
    }
    listed = [{"filename": name, **frame} for name, frame in frames.items()]
    meta = {"image": "strip.png", "scale": "1", "frameTags": list(tags)}
    document = {"frames": listed if as_array else frames, "meta": meta}
    path.write_text(json.dumps(document))
    return document


def write_map(root):
    """maps/town.tmx, whose rows are red and blue over green and yellow, from two tilesets.

    Its tile 11, from a third, has a colour in each corner.
    """
    for folder in ("maps", "art"):
        (root / folder).mkdir()
    for name in ("ground", "walls"):
        swatches().save(root / f"art/{name}.png")
    corners = Image.new("RGB", (2, 2))
    corners.putdata(COLORS)
    corners.resize((4, 4), Image.Resampling.NEAREST).save(root / "art/sign.png")
    tileset = (
        '<tileset {} name="{name}" tilewidth="4" tileheight="4" tilecount="4" columns="4">'
        '<image source="{}{name}.png" width="16" height="4"/></tileset>'
    )
    (root / "art/walls.tsx").write_text(tileset.format('version="1.10"', "", name="walls"))
    (root / "maps/town.tmx").write_text(
        '<map version="1.10" tiledversion="1.11.0" orientation="orthogonal" infinite="0" '
        'renderorder="right-down" width="2" height="2" tilewidth="4" tileheight="4" '
        'nextlayerid="2" nextobjectid="1">'
        + tileset.format('firstgid="1"', "../art/", name="ground")
        + '<tileset firstgid="5" source="../art/walls.tsx"/><tileset firstgid="9" name="props" '
        'tilewidth="4" tileheight="4" tilecount="1" columns="0"><tile id="2"><image width="4" '
        'height="4" source="../art/sign.png"/></tile></tileset><layer id="1" name="floor" '
        'width="2" height="2"><data encoding="csv">1,3,6,8</data></layer>'
        '<objectgroup id="2" name="things"><object id="1" name="start" x="4" y="4"><point/>'
        "</object></objectgroup></map>"
    )
