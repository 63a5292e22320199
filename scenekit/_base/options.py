"""attrs validators for the options of effects and filters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import attrs

from scenekit._base.errors import check_seconds

Validator: TypeAlias = Callable[[object, "attrs.Attribute[Any]", Any], None]


def seconds(_: object, field: attrs.Attribute[float], value: float) -> None:
    check_seconds(field.name, value)


def one_of(*choices: object) -> Validator:
    def check(effect: object, field: attrs.Attribute[Any], value: object) -> None:
        if value not in choices:
            raise ValueError(
                f"{type(effect).__name__}'s {field.name} must be one of "
                f"{', '.join(map(repr, choices))}, not {value!r}."
            )

    return check


def within(low: float, high: float, *, overshoots: bool = False) -> Validator:
    """Whole-number limits ask for a whole number. `overshoots` leaves room for a bouncy tween."""
    whole, room = isinstance(low, int), (high - low) / 2 * overshoots

    def check(effect: object, field: attrs.Attribute[Any], value: Any) -> None:
        kind = int if whole else int | float
        if not isinstance(value, kind) or not low - room <= value <= high + room:
            raise ValueError(
                f"{type(effect).__name__}'s {field.name} must be a {'whole ' * whole}number "
                f"from {low:g} to {high:g}, not {value!r}."
            )

    return check
