"""Which key an event is about, whatever the layout and the modifiers make of its symbol."""

from __future__ import annotations

import functools
from typing import NamedTuple

from scenekit._backend.events import Key
from scenekit._input import names
from scenekit._input.events import InputSource
from scenekit._input.names import MOD_COMMAND, MOD_SHIFT

_UNSHIFTED = {shifted: plain for plain, shifted in names.SHIFTED.items()}
_COMMANDS, _OPTIONS = ("lcommand", "rcommand"), ("loption", "roption")  # On a Mac.
_SILENT = (*names.MODIFIER_OF, "capslock")
_MODIFIER_OF = {**names.MODIFIER_OF, "ralt": ""}  # It may be AltGr, which only the bits tell.


class Stroke(NamedTuple):
    source: InputSource
    symbol: int  # For pyglet handlers, at both the press and the release.
    is_down: bool


class Keyboard:
    def __init__(self) -> None:
        self._held: dict[object, Stroke] = {}  # By key code.
        self._places = dict(names.POSITIONS)  # Those of a US layout, until a key shows otherwise.
        self._labels: dict[str, str] = {}  # By position.

    def strokes(self, event: str, symbol: int | None, bits: int, key: Key | None) -> list[Stroke]:
        """What a press or release means: nothing for auto-repeat, and on macOS perhaps several."""
        key = key or _on_us_keyboard(symbol, bits)
        if event == "on_key_release":
            return self._release(key.code, symbol)
        # macOS sends no release while Cmd is down, and no auto-repeat at any time.
        strokes = self._release(key.code) if bits & MOD_COMMAND else []
        if key.code not in self._held and (source := _identify(key)):
            if symbol not in names.KEY_NAMES or names.key_name(symbol) not in source.names:
                symbol = names.symbol_of(source.control)
            self._held[key.code] = stroke = Stroke(source, symbol, True)
            strokes.append(stroke)
            if source.position:
                is_letter = key.is_latin and 0xA0 < (key.plain or 0) <= 0xFF and source.is_borrowed
                self._labels[source.position] = chr(key.plain or 0) if is_letter else source.control
                self._places[source.control] = source.position
        return strokes

    def _release(self, code: object, symbol: int | None = None) -> list[Stroke]:
        held = self._held
        if code not in held:  # The press may have come from a program, and had no code.
            code = next((other for other in held if held[other].symbol == symbol), None)
        if code is None:
            return []
        codes = [code]
        if held[code].source.control in _COMMANDS:
            codes[:0] = (other for other in held if held[other].source.control not in _SILENT)
        return [Stroke(*held.pop(each)[:2], False) for each in codes]

    @property
    def hides_releases(self) -> bool:
        """Whether a key that counts as down may well be up."""
        return self._holds(*_COMMANDS)

    def _holds(self, *controls: str) -> bool:
        return any(stroke.source.control in controls for stroke in self._held.values())

    def forget(self) -> None:
        self._held.clear()

    def modifiers(self, bits: int = 0) -> frozenset[str]:
        """Those that are down, or that an event's `bits` say are."""
        held = [_MODIFIER_OF.get(stroke.source.control, "") for stroke in self._held.values()]
        if bits:
            held += [name for name, mask in names.MODIFIER_BITS.items() if bits & mask]
        return frozenset(filter(None, held))

    def types(self, source: InputSource, modifiers: frozenset[str]) -> bool:
        """Whether pressing a key makes a character."""
        if (others := modifiers - {"shift"}) and not (others == {"alt"} and self._holds(*_OPTIONS)):
            return False
        symbol = names.symbol_of(source.typed if source.typed in names.KEYS else source.control)
        return symbol < 0xFE00 or symbol in names.KEYPAD

    def place_of(self, control: str) -> str:
        """One name for a key, whether it is given by its letter or by its position."""
        return self._places.get(control, control)

    def label_of(self, control: str) -> str:
        """What is printed on the key in a position, as far as the keys pressed so far show."""
        return self._labels.get(control) or control.removeprefix("pos:")


@functools.lru_cache(512)
def _on_us_keyboard(symbol: int | None, bits: int) -> Key:
    """For an event that a program has made, such as the Pilot."""
    name = names.KEY_NAMES.get(symbol or 0, "")
    plain = _UNSHIFTED.get(name, name)
    position = plain if plain in names.POSITIONS else None
    return Key(
        position or symbol, position, names.KEYS.get(plain) if bits & MOD_SHIFT else symbol, symbol
    )


@functools.lru_cache(512)
def _identify(key: Key) -> InputSource | None:
    """A key goes by its label, if that is one that games bind, or else by its position."""
    own, position = names.KEY_NAMES.get(key.plain or 0), key.position
    # The digits of a French keyboard need Shift, and those of the keypad need Num Lock.
    is_fixed = position is not None and (position.isdigit() or position.startswith("num_"))
    label = position if position and (is_fixed or not own or not key.is_latin) else own
    typed = names.key_name(key.typed) if key.typed else None
    if not (label := label or typed):
        return None  # macOS has keys with no symbol at all.
    # The Greek Q key types a semicolon, and Alt with Shift is Meta.
    is_stray = label in _SILENT or (not key.is_latin and key.typed == key.plain)
    if typed == label or (is_stray and typed in names.KEYS):
        typed = None
    is_borrowed = label == position != own and not is_fixed and len(label) > 1
    return InputSource(None, label, typed, position and names.POSITIONS[position], is_borrowed)
