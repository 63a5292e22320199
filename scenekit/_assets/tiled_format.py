"""Tiled's files, in either of their two forms, with their tilesets and templates filled in.

pytiled-parser refuses half of the orthogonal TMX maps among Tiled's own examples, and a JSON map
whose templates are XML.
"""

from __future__ import annotations

import array
import base64
import json
import sys
import zlib
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree

import msgspec

from scenekit._assets.files import AssetFile, explain
from scenekit._base.text import read_text

T = TypeVar("T")
MAX_CELLS = 4_000_000
_Count = Annotated[int, msgspec.Meta(ge=0)]
_Side = Annotated[int, msgspec.Meta(ge=1)]


class Property(msgspec.Struct):
    name: str
    type: str = "string"
    value: Any = ""


class _Thing(msgspec.Struct, kw_only=True):
    properties: list[Property] = []
    type: str = ""
    class_: str = msgspec.field(name="class", default="")  # In place of `type`, in Tiled 1.9.


class Point(msgspec.Struct):
    x: float = 0
    y: float = 0


class Object(_Thing):
    id: int = 0
    name: str = ""
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0
    gid: _Count = 0
    visible: bool = True
    ellipse: bool = False
    polygon: list[Point] = []
    polyline: list[Point] = []


class Chunk(_Thing):
    x: int = 0
    y: int = 0
    width: _Count = 0
    height: _Count = 0
    data: list[_Count] | str = []


class Layer(Chunk):
    name: str = ""
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[dict[str, Any]] = []  # They may be lacking what their templates have.
    draworder: str = "topdown"
    layers: list[Layer] = []
    image: str = ""
    transparentcolor: str = ""
    offsetx: float = 0
    offsety: float = 0
    opacity: float = 1
    tintcolor: str = "#ffffff"
    visible: bool = True


class Frame(msgspec.Struct):
    tileid: int
    duration: _Count = 0  # Milliseconds.


class TileNote(_Thing):
    id: int = 0
    animation: list[Frame] = []
    image: str = ""
    x: _Count = 0
    y: _Count = 0
    width: _Count = 0
    height: _Count = 0


class Tileset(_Thing):
    firstgid: int = 1
    source: str = ""
    tilewidth: _Side = 1
    tileheight: _Side = 1
    margin: _Count = 0
    spacing: _Count = 0
    image: str = ""
    transparentcolor: str = ""
    tileoffset: Point = msgspec.field(default_factory=Point)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    tiles: list[TileNote] = []


class Template(msgspec.Struct):
    object: dict[str, Any]
    tileset: Tileset | None = None


class Map(_Thing, kw_only=True):
    width: _Count
    height: _Count
    tilewidth: _Side
    tileheight: _Side
    orientation: str = "orthogonal"
    renderorder: str = "right-down"
    tilesets: list[Tileset] = []
    layers: list[Layer] = []


def read(file: AssetFile, kind: type[T]) -> T:
    text = read_text(file.read()).lstrip()
    try:
        return convert(_plain(ElementTree.XML(text)) if text[:1] == "<" else json.loads(text), kind)
    except (ValueError, KeyError, ElementTree.ParseError) as error:
        what = kind.__name__.lower()
        raise ValueError(
            f"it is not a {what} as Tiled saves one, in XML or JSON. {error}"
        ) from error


def read_beside(owner: AssetFile, path: str, kind: type[T]) -> tuple[AssetFile, T]:
    file = owner.beside(path)
    try:
        return file, read(file, kind)
    except (OSError, ValueError) as cause:
        raise explain(file, cause) from cause


def convert(data: object, kind: type[T]) -> T:
    return msgspec.convert(data, kind, strict=False)


def _plain(element: ElementTree.Element) -> dict[str, Any]:
    """An XML element as the JSON form has it, but for its numbers being text."""
    plain: dict[str, Any] = dict(element.attrib)
    for child in element:
        match child.tag:
            case "properties":
                plain["properties"] = list(map(_property, child))
            case "layer" | "objectgroup" | "imagelayer" | "group":
                plain.setdefault("layers", []).append(_plain(child))
            case "tileset" | "object" if element.tag == "template":
                plain[child.tag] = _plain(child)
            case "tileset" | "object" | "tile" | "chunk":
                plain.setdefault(f"{child.tag}s", []).append(_plain(child))
            case "data":
                plain["compression"] = child.get("compression", "")
                plain["chunks"] = [
                    {**c.attrib, "data": _cells(c, child)} for c in child.iter("chunk")
                ]
                plain["data"] = _cells(child, child)
            case "image":
                plain["image"], plain["transparentcolor"] = (
                    child.get("source", ""),
                    child.get("trans", ""),
                )
            case "animation":
                plain["animation"] = [frame.attrib for frame in child]
            case "ellipse":
                plain["ellipse"] = True
            case "tileoffset":
                plain["tileoffset"] = child.attrib
            case "polygon" | "polyline":
                pairs = (pair.split(",") for pair in child.get("points", "").split())
                plain[child.tag] = [{"x": float(x), "y": float(y)} for x, y in pairs]
    return plain


def _cells(element: ElementTree.Element, data: ElementTree.Element) -> list[int] | str:
    text = (element.text or "").strip()
    if data.get("encoding") == "base64":
        return text
    if data.get("encoding") == "csv":
        return [int(cell) for row in text.split() for cell in row.split(",") if cell]
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")]


def _property(element: ElementTree.Element) -> dict[str, Any]:
    kind, value = element.get("type", "string"), element.get("value", element.text or "")
    typed: object = value
    if kind == "class":
        members = map(_property, element.findall("properties/property"))
        typed = {member["name"]: member["value"] for member in members}
    elif kind in ("int", "object", "float", "bool"):
        typed = json.loads(value or "0")
    return {"name": element.attrib["name"], "type": kind, "value": typed}


def properties_of(thing: _Thing) -> dict[str, Any]:
    return {each.name: _value(each) for each in thing.properties}


def _value(property: Property) -> object:
    if property.type == "color":
        return color_of(property.value) if property.value else None
    return float(property.value) if property.type == "float" else property.value


def color_of(text: str) -> tuple[int, ...]:
    """Tiled writes the alpha first, or leaves it out."""
    alpha, *color = bytes.fromhex(text.removeprefix("#").rjust(8, "f"))
    return *color, alpha


def cells_of(chunk: Chunk, compression: str) -> Sequence[int]:
    count, cells = chunk.width * chunk.height, array.array("I")
    if isinstance(chunk.data, list):
        cells.extend(chunk.data)
    elif compression in ("", "zlib", "gzip"):
        data = base64.b64decode(chunk.data)
        # It is never unpacked beyond the size that it should have.
        cells.frombytes(
            zlib.decompressobj(47).decompress(data, 4 * count + 4) if compression else data
        )
        if sys.byteorder == "big":
            cells.byteswap()
    else:
        raise ValueError(
            f"its tiles are compressed with {compression}. In the map's properties, choose CSV or "
            "zlib as the tile layer format."
        )
    if len(cells) != count:
        raise ValueError(f"a layer of {count} tiles has {len(cells)}. Save it again from Tiled.")
    return cells
