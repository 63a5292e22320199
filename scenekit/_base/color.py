"""Colours: pyglet's three or four whole numbers from 0 to 255, or text such as `#14101c`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

Color: TypeAlias = Sequence[int] | str

_HEX = re.compile("#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


def channels(color: Color) -> tuple[int, ...]:
    """Its three or four numbers. Raises `ValueError` unless it is a colour."""
    if isinstance(color, str) and _HEX.fullmatch(color):
        digits = color[1:] if len(color) > 5 else "".join(2 * digit for digit in color[1:])
        return tuple(bytes.fromhex(digits))
    if not (
        isinstance(color, tuple | list)
        and len(color) in (3, 4)
        and all(isinstance(part, int) and 0 <= part <= 255 for part in color)
    ):
        raise ValueError(
            f"A colour is three or four whole numbers from 0 to 255, such as (255, 128, 0), "
            f'or text such as "#ff8000", not {color!r}.'
        )
    return tuple(color)


def rgba(color: Color) -> tuple[int, ...]:
    return (*channels(color), 255)[:4]


def premultiplied(color: Color) -> tuple[float, ...]:
    """`color` as OpenGL blends it."""
    *parts, alpha = (part / 255 for part in rgba(color))
    return (*(part * alpha for part in parts), alpha)
