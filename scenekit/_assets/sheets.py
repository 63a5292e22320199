"""Sprite sheets, as Aseprite and TexturePacker describe them in JSON.

Each frame is cut out and put back as the artist drew it. pyglet could show it in place, but an
anchor would then undo its trimming, and smooth scaling would mix it with its neighbours.
"""

from __future__ import annotations

import collections
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypeVar

import msgspec

from scenekit._assets.files import AssetFile, explain, is_absolute, normalize
from scenekit._assets.pictures import UNTIMED_FRAME, Pictures, Style
from scenekit._base.errors import nearest
from scenekit._base.images import Pixels, as_shown, check_frames, open_image
from scenekit._base.text import read_text

if TYPE_CHECKING:
    from PIL.Image import Image
    from pyglet.image import Texture
    from pyglet.image.animation import Animation

T = TypeVar("T")
Anchor: TypeAlias = tuple[float, float] | Literal["pivot"]
MAX_REPEATS = 1000
_Length = Annotated[int, msgspec.Meta(ge=0)]
_NUMBERED = re.compile(r"(.*?)[ _\-/.]*(\d+)(\.[A-Za-z]\w*)?")


class _Named(Mapping[str, T]):
    def __init__(self, what: str, items: dict[str, T]) -> None:
        self._what, self._items = what, items
        self._by_stem = {posixpath.splitext(name)[0]: item for name, item in items.items()}

    def __getitem__(self, name: str) -> T:
        if name in (found := self._items if name in self._items else self._by_stem):
            return found[name]
        known = f" It has: {', '.join(list(self._items)[:12]) or 'none'}."
        raise KeyError(f"{self._what} called {name!r}.{nearest(str(name), self._items) or known}")

    def __contains__(self, name: object) -> bool:
        return name in self._items or name in self._by_stem

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


class Sheet(_Named["Texture | Animation"]):
    """A sprite sheet. `sheet[name]` is the animation of that name, or else the image."""

    def __init__(
        self, path: str, images: dict[str, Texture], animations: dict[str, Animation]
    ) -> None:
        super().__init__(f"{path} has nothing", {**animations, **images, **animations})
        self.images: Mapping[str, Texture] = _Named(f"{path} has no image", images)
        """In the file's order. A name's extension may be left out."""
        self.animations: Mapping[str, Animation] = _Named(f"{path} has no animation", animations)
        """One for each tag or, with no tags, for each run of numbered names such as `walk_01`."""


def check_anchor(anchor: Any) -> Anchor:
    if anchor == "pivot":
        return "pivot"
    if not isinstance(anchor, tuple | list) or len(anchor) != 2 or max(map(abs, anchor)) > 2:
        raise ValueError(f'anchor is "pivot", or two fractions such as (0.5, 0), not {anchor!r}.')
    return anchor[0], anchor[1]


class _Box(msgspec.Struct, frozen=True):
    w: _Length
    h: _Length
    x: int = 0
    y: int = 0


class _Point(msgspec.Struct, frozen=True):
    x: float
    y: float


class _Frame(msgspec.Struct, rename="camel"):
    frame: _Box  # Its size is from before any rotation.
    filename: str = ""
    rotated: bool = False
    sprite_source_size: _Box | None = None  # Where it goes in the untrimmed picture.
    source_size: _Box | None = None
    duration: Annotated[float, msgspec.Meta(ge=0)] = 0  # Milliseconds.
    pivot: _Point | None = None
    anchor: _Point | None = None  # The pivot, in the flavour for PixiJS.


class _Tag(msgspec.Struct):
    name: str
    first: _Length = msgspec.field(name="from")
    to: _Length
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Annotated[int, msgspec.Meta(ge=0, le=MAX_REPEATS)] = 0  # 0 is for ever.


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    frame_tags: list[_Tag] = []


class _Page(msgspec.Struct):
    frames: list[_Frame] | dict[str, _Frame]
    image: str = ""


class _Document(msgspec.Struct):
    frames: list[_Frame] | dict[str, _Frame] = []
    textures: list[_Page] = []  # In place of `frames`, in the flavour for Phaser.
    animations: dict[str, list[str]] = {}
    meta: _Meta = msgspec.field(default_factory=_Meta)


def decode_sheet(file: AssetFile, style: Style, anchor: Anchor) -> Pictures:
    document = _read(file)
    pages = document.textures or [_Page(document.frames, document.meta.image)]
    listed = [(page, frame) for page in pages for frame in _frames_of(page)]
    if not listed:
        raise ValueError("it lists no frames. Export it from Aseprite or TexturePacker as JSON.")
    frames = [frame for _, frame in listed]
    runs = _runs(document, [frame.filename for frame in frames])

    # Frames that an editor has merged share a texture.
    looks = [(id(page), *_look(frame), _anchor(frame, anchor)) for page, frame in listed]
    unique = dict(zip(looks, listed, strict=True))
    sizes = [frame.source_size or frame.frame for _, frame in unique.values()]
    check_frames(len(unique), sum(size.w * size.h for size in sizes))
    pixels: dict[object, Pixels] = {}
    for page in pages:
        picture = _picture(file, page.image)
        for look, (its_page, frame) in unique.items():
            if its_page is page:
                pixels[look] = style.pixels(_cut(picture, frame))

    def assemble(textures: list[Any]) -> Sheet:
        by_look = dict(zip(pixels, textures, strict=True))
        images = [by_look[look] for look in looks]
        for image, frame in zip(images, frames, strict=True):
            x, y = _anchor(frame, anchor)
            image.anchor_x, image.anchor_y = round(x * image.width), round(y * image.height)
        timed = [
            (i, f.duration / 1000 or UNTIMED_FRAME) for i, f in zip(images, frames, strict=True)
        ]
        animations = {
            name: style.animation([timed[index] for index in order], loop=loops)
            for name, (order, loops) in runs.items()
        }
        named = {frame.filename: image for frame, image in zip(frames, images, strict=True)}
        return Sheet(file.path, named, animations)

    return Pictures(list(pixels.values()), style.atlas, assemble)


def _read(file: AssetFile) -> _Document:
    try:
        return msgspec.convert(json.loads(read_text(file.read())), _Document, strict=False)
    except (ValueError, msgspec.ValidationError) as error:
        raise ValueError(f"it is not the JSON of Aseprite or TexturePacker. {error}") from error


def _frames_of(page: _Page) -> Iterable[_Frame]:
    if isinstance(page.frames, list):
        return page.frames
    return (msgspec.structs.replace(f, filename=name) for name, f in page.frames.items())


def _look(frame: _Frame) -> tuple[object, ...]:
    return frame.frame, frame.rotated, frame.sprite_source_size, frame.source_size


def _anchor(frame: _Frame, asked: Anchor) -> tuple[float, float]:
    if asked != "pivot":
        return asked
    if (pivot := frame.pivot or frame.anchor) is None:
        raise ValueError(
            f"its frame {frame.filename!r} has no pivot. Pass an anchor such as (0.5, 0) instead."
        )
    return pivot.x, 1 - pivot.y


def _picture(sheet: AssetFile, name: str) -> Image:
    name = normalize(name or posixpath.splitext(posixpath.basename(sheet.path))[0] + ".png")
    # Aseprite may write the whole path that the picture had on the artist's machine.
    file = sheet.beside(posixpath.basename(name) if is_absolute(name) else name)
    try:
        with open_image(file.read()) as image:
            return as_shown(image)
    except (OSError, ValueError) as cause:
        raise explain(file, cause) from cause


def _cut(picture: Image, frame: _Frame) -> Image:
    from PIL import Image

    box, size, at = frame.frame, frame.source_size or frame.frame, frame.sprite_source_size
    width, height = (box.h, box.w) if frame.rotated else (box.w, box.h)
    if min(box.x, box.y) < 0 or box.x + width > picture.width or box.y + height > picture.height:
        raise ValueError(
            f"its frame {frame.filename!r} lies outside the picture, which is {picture.width} by "
            f"{picture.height}. Export the two files again, together."
        )
    part = picture.crop((box.x, box.y, box.x + width, box.y + height))
    if frame.rotated:  # It was turned clockwise.
        part = part.transpose(Image.Transpose.ROTATE_90)
    # Aseprite's inner padding makes a frame larger than its source, by the same on each side.
    padding = ((box.w - at.w) // 2, (box.h - at.h) // 2) if at else (0, 0)
    whole = Image.new("RGBA", (size.w or 1, size.h or 1))
    whole.paste(part, (at.x - padding[0], at.y - padding[1]) if at else (0, 0))
    return whole


def _runs(document: _Document, names: list[str]) -> dict[str, tuple[list[int], bool]]:
    """For each animation, the indexes of its frames and whether it loops."""
    if tags := document.meta.frame_tags:
        return {tag.name: (_order(tag, len(names)), not tag.repeat) for tag in reversed(tags)}
    if document.animations:
        index = {name: index for index, name in enumerate(names)}
        if unknown := {n for each in document.animations.values() for n in each} - index.keys():
            raise ValueError(f"an animation needs the frame {min(unknown)!r}, which it lacks.")
        listed = document.animations.items()
        return {name: ([index[n] for n in each], True) for name, each in listed if each}
    numbered = collections.defaultdict(list)
    for position, name in enumerate(names):
        if match := _NUMBERED.fullmatch(name):
            numbered[match[1]].append((int(match[2]), position))
    for name in names:  # Beside `coin.png`, `coin2.png` is only another picture.
        numbered.pop(posixpath.splitext(name)[0], None)
    return {name: ([at for _, at in sorted(run)], True) for name, run in numbered.items()}


def _order(tag: _Tag, count: int) -> list[int]:
    if not tag.first <= tag.to < count:
        raise ValueError(
            f"its tag {tag.name!r} needs frames {tag.first} to {tag.to}, and it has {count}. "
            "Export every frame, each with a name of its own."
        )
    there = list(range(tag.first, tag.to + 1))[:: -1 if tag.direction.endswith("reverse") else 1]
    if not tag.direction.startswith("pingpong"):
        return there * (tag.repeat or 1)
    if not tag.repeat:
        return there + there[-2:0:-1]
    # Aseprite counts each way as one repeat.
    return there[:1] + [i for turn in range(tag.repeat) for i in there[:: (-1) ** turn][1:]]
