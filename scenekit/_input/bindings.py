"""Which inputs stand for an action."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeGuard

import attrs

from scenekit._input import names

Inputs: TypeAlias = str | int | Iterable[str | int]
"""One input or several. An `int` is a symbol from `pyglet.window.key`."""


@attrs.frozen
class Chord:
    """A control, and the modifiers that must be down with it."""

    control: str
    modifiers: frozenset[str] = frozenset()

    @property
    def controls(self) -> tuple[str, ...]:
        """What a device may report for it: `shift` is either shift key."""
        return names.MODIFIER_KEYS.get(self.control, (self.control,))

    def __str__(self) -> str:
        return "+".join([*(m for m in names.MODIFIER_KEYS if m in self.modifiers), self.control])


@attrs.frozen
class Binding:
    """A button (one chord), an axis (negative, positive) or a vector (left, right, down, up)."""

    text: str
    chords: tuple[Chord, ...]

    @property
    def shape(self) -> str:
        return {1: "a button", 2: "an axis", 4: "a vector"}[len(self.chords)]

    @property
    def devices(self) -> set[str]:
        return {names.device_of(chord.control) for chord in self.chords}

    @property
    def is_on_pad(self) -> bool:
        """Each player has a pad of their own, but they share the keyboard and the mouse."""
        return self.devices == {"pad"}


Table: TypeAlias = dict[str, tuple[Binding, ...]]


def parse_chord(text: str) -> Chord:
    # A final "+" is the plus key, or half of a stick's axis, and not a separator.
    *held, last = re.split(r"(?<=.)\+(?=.*\S)", text.strip() or text)
    modifiers = [names.control(name) for name in held]
    for modifier in modifiers:
        if modifier not in names.MODIFIER_KEYS:
            raise ValueError(f"{text!r}: a chord begins with ctrl, alt, shift or cmd.")
    return Chord(names.control(last), frozenset(modifiers))


@functools.lru_cache(maxsize=1024)
def parse_binding(text: str) -> Binding:
    if shorthand := names.SHORTHANDS.get(names.squash(text)):
        return Binding(names.squash(text), parse_binding(shorthand).chords)
    # A final "/" is the slash key.
    chords = tuple(parse_chord(part) for part in re.split(r"(?<=.)/(?=.*\S)", text))
    if len(chords) not in (1, 2, 4):
        raise ValueError(
            f"{text!r} has {len(chords)} parts. An axis has two (negative/positive), "
            "and a vector has four (left/right/down/up)."
        )
    return Binding("/".join(map(str, chords)), chords)


def is_list(inputs: Inputs) -> TypeGuard[Iterable[str | int]]:
    return isinstance(inputs, Iterable) and not isinstance(inputs, str)


def parse_inputs(inputs: Inputs) -> tuple[Binding, ...]:
    parsed = []
    for item in inputs if is_list(inputs) else [inputs]:
        if not isinstance(item, str | int) or isinstance(item, bool):
            raise TypeError(f"An input is a name such as 'space', not {item!r}.")
        parsed.append(parse_binding(item if isinstance(item, str) else names.key_name(item)))
    return tuple(dict.fromkeys(parsed))


def parse_table(bindings: Mapping[str, Inputs] | None) -> Table:
    if not isinstance(bindings, Mapping | None):
        raise TypeError(f"Bindings are a dict such as {{'jump': ['space']}}, not {bindings!r}.")
    table = {}
    for action, inputs in (bindings or {}).items():
        try:
            table[action] = parse_inputs(inputs)
        except (TypeError, ValueError) as error:
            raise type(error)(f"Cannot bind {action!r}. {error}") from None
    return table


def merge(*tables: Table) -> Table:
    """Add tables together, action by action."""
    merged: Table = {}
    for table in tables:
        for action, bindings in table.items():
            merged[action] = tuple(dict.fromkeys((*merged.get(action, ()), *bindings)))
    return merged


DEFAULTS = parse_table({"accept": ["enter", "num_enter", "pad:a"], "back": ["escape", "pad:b"]})
