"""A flat picture as plain data, in the pixels of the framebuffer."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import attrs

from scenekit._backend.viewport import Rect

Rgba: TypeAlias = tuple[int, ...]


class Patch(NamedTuple):
    rect: Rect
    radius: float
    color: Rgba
    border: float  # The width of its outline. With 0, it is filled.


class Figure(NamedTuple):
    rect: Rect
    image: Any  # One of pyglet's or of Pillow's.


class Line(NamedTuple):
    text: str
    font: str | None
    size: int
    x: int  # Of its left end.
    y: int  # Of its middle.
    color: Rgba


@attrs.define
class Sketch:
    """The patches are drawn in order, then the figures, and then the lines of text."""

    patches: list[Patch] = attrs.Factory(list)
    figures: list[Figure] = attrs.Factory(list)
    lines: list[Line] = attrs.Factory(list)
