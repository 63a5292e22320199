"""JSON text for people: what is short takes one line, and anything else a line for each item."""

from __future__ import annotations

import itertools
import json
from typing import Any

import msgspec

from scenekit._base.pacing import give_way
from scenekit._saves.codec.errors import MAX_BYTES, TooLarge

LINE = 100  # The characters, roughly, above which a list or a dict is spread out.
CHUNK = 1024  # Items between two turns for the game's thread.

_NEWLINE, _QUOTE = b'\n"'
_encode = msgspec.json.Encoder().encode


def text_of(data: Any) -> bytes:
    """`data` may hold pieces that `spread` has made."""
    return _texts_of([data])[0]


def _texts_of(items: list[Any]) -> list[bytes]:
    try:
        # Rows of numbers stay tight, and so does what has been laid out already.
        return [
            msgspec.json.format(text, indent=0)
            if type(item) in (dict, list) and _QUOTE in text and _NEWLINE not in text
            else text
            for item, text in zip(items, map(_encode, items), strict=True)
        ]
    except (UnicodeEncodeError, msgspec.DecodeError):
        # Half of a surrogate pair, as in a file name that is not Unicode.
        escape = json.JSONEncoder(default=lambda piece: json.loads(bytes(piece))).encode
        return [escape(item).encode() for item in items]


def spread(data: Any) -> msgspec.Raw:
    is_dict, lines, size = type(data) is dict, [], 0
    keys, items = list(data) if is_dict else [], list(data.values()) if is_dict else data
    for start in range(0, len(items), CHUNK):
        chunk = items[start : start + CHUNK]
        if is_dict:
            names = _texts_of(keys[start : start + CHUNK])
            texts = list(map(b": ".join, zip(names, _texts_of(chunk), strict=True)))
        elif not {int, float, bool}.issuperset(map(type, chunk)):
            texts = _texts_of(chunk)
        elif len(chunk) == len(items):
            return msgspec.Raw(_encode(chunk))  # A row of a grid stays one row.
        else:
            texts = [_encode(chunk)[1:-1]]
        lines.append(b",\n".join(texts).replace(b"\n", b"\n "))
        if (size := size + len(lines[-1])) > MAX_BYTES:
            raise TooLarge
        give_way()
    return msgspec.Raw((b"{\n %b\n}" if is_dict else b"[\n %b\n]") % b",\n ".join(lines))


def parse(text: str | bytes) -> Any:
    """With the standard library, which unlike msgspec can stop for a frame on the way."""
    count = itertools.count(1)

    def keep(made: object) -> object:
        if not next(count) % 256:
            give_way()
        return made

    return json.loads(text, object_hook=keep)


def parse_without(text: str, key: str) -> Any:
    """As `parse`, for a dict whose `key` is only checked. That is ten times as fast."""
    try:
        pieces = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except msgspec.DecodeError:  # It knows no NaN and no half of a surrogate pair.
        return parse(text)
    return {name: None if name == key else parse(bytes(raw)) for name, raw in pieces.items()}
