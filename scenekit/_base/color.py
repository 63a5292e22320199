"""pyglet's colours: three or four whole numbers from 0 to 255."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

Color: TypeAlias = Sequence[int]


def rgba(color: Color) -> tuple[int, ...]:
    """`color` with an alpha. Raises `ValueError` unless it is a colour."""
    if not (
        isinstance(color, tuple | list)
        and len(color) in (3, 4)
        and all(isinstance(part, int) and 0 <= part <= 255 for part in color)
    ):
        raise ValueError(
            f"A colour is three or four whole numbers from 0 to 255, such as (255, 128, 0), "
            f"not {color!r}."
        )
    return (*color, 255)[:4]


def premultiplied(color: Color) -> tuple[float, ...]:
    """`color` as OpenGL blends it."""
    *parts, alpha = (part / 255 for part in rgba(color))
    return (*(part * alpha for part in parts), alpha)
