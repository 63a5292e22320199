"""Input events, as scenes see them."""

from __future__ import annotations

from typing import Any, TypeAlias

import attrs

Source: TypeAlias = tuple[object, str]
"""A gamepad, or `None` for keyboard and mouse, and one of its controls."""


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
    """True for a release that stands in for one that the scene will not see."""
