"""Input events, as scenes see them."""

from __future__ import annotations

from typing import Any, NamedTuple

import attrs


class InputSource(NamedTuple):
    """One key, button or half of a stick."""

    pad: object  # `None` for the keyboard and the mouse.
    control: str
    typed: str | None = None  # A key's other symbol, such as `question` while Shift is down.
    position: str | None = None  # Such as `pos:w`.
    is_borrowed: bool = False  # Whether `control` is only its US name, which another key may have.

    @property
    def names(self) -> tuple[str | None, ...]:
        return self[1:4]


@attrs.define
class InputEvent:
    """What `handle_input` receives."""

    type: str
    """pyglet's name for the event, such as `on_key_press`."""
    args: tuple[Any, ...]
    """pyglet's arguments for it. Mouse positions are in the scene's own pixels."""
    control: str | None = None
    """The name of the key or button that went down or up."""
    synthetic: bool = False
    """True if it stands in for an event that the scene has missed, or will not see."""
