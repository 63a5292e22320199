"""A picture of the game, as text for a save file."""

from __future__ import annotations

import base64
import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 320


def encode(picture: Image) -> str:
    picture.thumbnail((SIDE, SIDE))
    picture.save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode()


def decode(text: object) -> Image | None:
    """A thumbnail that is damaged is no reason to lose the save."""
    if not isinstance(text, str):
        return None
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"])
        return picture.convert("RGB") if max(picture.size) <= 4 * SIDE else None
    except Exception:
        return None
