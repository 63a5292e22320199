"""The pictures that the workloads use. They are the same on every run."""

import random

from PIL import Image, ImageChops, ImageDraw

MAP = (
    '<map version="1.10" tiledversion="1.11.0" orientation="orthogonal" renderorder="right-down" '
    'infinite="0" width="{side}" height="{side}" tilewidth="16" tileheight="16" nextlayerid="2" '
    'nextobjectid="1"><tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" '
    'tilecount="256" columns="16"><image source="set.png" width="256" height="256"/></tileset>'
    '<layer id="1" name="floor" width="{side}" height="{side}"><data encoding="csv">{cells}</data>'
    "</layer></map>"
)


def make(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for color in ("red", "blue"):
        ball = Image.new("RGBA", (96, 96))
        ImageDraw.Draw(ball).ellipse((1, 1, 94, 94), color, "white", 5)
        ball.reduce(3).save(folder / f"{color}.png")
    for name, count, side in (("", 200, 512), ("many", 20_000, 16), ("huge", 4, 4096)):
        (folder / name).mkdir(exist_ok=True)
        for n in range(count):
            if not (path := folder / name / f"{n}.png").exists():
                painting(random.Random(n), side).save(path)
    for side in (100, 316):
        tiled_map(folder / f"map{side}.tmx", side)
    (folder / "tiles").mkdir(exist_ok=True)
    for n in range(300):
        Image.new("RGBA", (32, 32), (n % 256, 80, n // 2, 255)).save(folder / f"tiles/{n}.png")


def tiled_map(path, side):
    """One layer of 256 different tiles of 16 pixels."""
    rng = random.Random(side)
    Image.frombytes("RGB", (256, 256), rng.randbytes(3 * 256**2)).save(path.with_name("set.png"))
    cells = ",".join(str(rng.randint(1, 256)) for _ in range(side**2))
    path.write_text(MAP.format(side=side, cells=cells))


def painting(rng, side):
    """Smooth-edged, shaded blobs on a clear ground: about 110 kB at 512 pixels, like game art."""
    image = Image.new("RGBA", (2 * side, 2 * side))
    pen = ImageDraw.Draw(image)
    for _ in range(60):
        centre = rng.uniform(0.3, 1.7) * side, rng.uniform(0.3, 1.7) * side
        shape = (*centre, rng.uniform(0.05, 0.25) * side)
        pen.regular_polygon(
            shape, rng.randint(3, 9), rng.random() * 90, tuple(rng.randbytes(3)), "black"
        )
    light = Image.frombytes("L", (32, 32), bytes(rng.choices(range(200, 256), k=1024)))
    shading = light.resize((side, side), Image.Resampling.BILINEAR).convert("RGBA")
    return ImageChops.multiply(image.reduce(2), shading)
