"""Text files, as editors save them."""

from __future__ import annotations

import io
import json


def decode(data: bytes, *, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and with any line ends."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read()


def read_text(data: bytes) -> str:
    """As `decode`, with an error that says what to do."""
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"it is not Unicode text ({error}). Save it as UTF-8.") from None
