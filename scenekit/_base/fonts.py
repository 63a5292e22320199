"""What a font file is called."""

from __future__ import annotations

import io

import attrs

_PLAIN = ("", "regular", "normal", "book", "roman")


@attrs.frozen
class FontFile:
    data: bytes = attrs.field(repr=False)
    family: str
    style: str

    @property
    def name(self) -> str:
        """It tells the faces of one family apart, as in `Lato` and `Lato Bold`."""
        return self.family if self.style.lower() in _PLAIN else f"{self.family} {self.style}"


def read_font(data: bytes) -> FontFile:
    from PIL import ImageFont

    try:
        family, style = ImageFont.truetype(io.BytesIO(data)).getname()
    except OSError as error:
        raise ValueError(f"it is damaged, or is not a TTF or OTF font ({error}).") from None
    return FontFile(data, family or "", (style or "").strip())
