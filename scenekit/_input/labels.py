"""Inputs as a player would call them."""

from __future__ import annotations

import re
from collections.abc import Callable

from scenekit._input import names
from scenekit._input.bindings import Binding, Chord, parse_binding

_WHOLES = {
    parse_binding(text).chords: label
    for text, label in {
        "arrows": "Arrows",
        "pad:dpad": "D-pad",
        **{
            f"pad:{side}{axes}": f"{side.title()} stick"
            for side in ("left", "right")
            for axes in ("x", "y", "xy")
        },
    }.items()
}
_WAYS = {"x-": "left", "x+": "right", "y-": "down", "y+": "up"}
_SIDES = {"l": "left", "r": "right"}
_SPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"pad:(left|right)([xy][-+])", lambda m: f"{m[1]} stick {_WAYS[m[2]]}"),
    (r"pad:(left|right|up|down)", r"D-pad \1"),
    (r"pad:(left|right)stick", r"\1 stick click"),
    (r"pad:(left|right)(\w+)", r"\1 \2"),
    (r"pad:(\w+)", lambda m: f"Pad {m[1].title()}"),
    (r"mouse:(left|middle|right)", r"\1 click"),
    (r"mouse:wheel(\w+)", r"wheel \1"),
    (r"mouse:(\d)", r"mouse \1"),
    (r"key:(\d+)", lambda m: _unnamed(int(m[1]))),
    (r"num_(\w+)", lambda m: f"keypad {m[1].replace('_', ' ')}"),
    (r"(page|caps|num|scroll)(up|down|lock)", r"\1 \2"),
    (
        r"([lr])(shift|ctrl|alt|meta|windows|command|option)",
        lambda m: f"{_SIDES[m[1]]} {m[2].title()}",
    ),
]


def describe(binding: Binding, label_of: Callable[[str], str]) -> str:
    """`label_of` says which key is in a position."""
    if whole := _WHOLES.get(binding.chords):
        return whole
    parts = [_chord(chord, label_of) for chord in binding.chords]
    if len(parts) == 4:
        parts = [parts[n] for n in (3, 0, 2, 1)]  # As in WASD.
        if all(len(part) == 1 and part.isalpha() for part in parts):
            return "".join(parts)
    return "/".join(parts)


def _unnamed(symbol: int) -> str:
    """pyglet puts the code of a key that has no symbol into the upper half of the number."""
    return chr(symbol) if 0xA0 < symbol <= 0xFF else f"key {symbol >> 32 or symbol}"


def _chord(chord: Chord, label_of: Callable[[str], str]) -> str:
    *modifiers, _ = str(Chord("", chord.modifiers)).split("+")
    return "+".join(map(_control, [*modifiers, label_of(chord.control)]))


def _control(name: str) -> str:
    if 0x20 < names.KEYS.get(name, 0) < 0x7F:
        name = chr(names.KEYS[name])
    for pattern, spelling in _SPELLINGS:
        if re.fullmatch(pattern, name):
            name = re.sub(f"^{pattern}$", spelling, name)
            break
    return name[:1].upper() + name[1:]
