"""pyglet's input events, as scenekit passes them on."""

from __future__ import annotations

from typing import Any, TypeAlias

import attrs

# The handler names that a scene, or an object attached to it, may define.
MOUSE_EVENTS = tuple(
    f"on_mouse_{what}"
    for what in ("press", "release", "motion", "drag", "scroll", "enter", "leave")
)
TEXT_EVENTS = ("on_text", "on_text_motion", "on_text_motion_select")
WINDOW_EVENTS = (
    *("on_key_press", "on_key_release", "on_file_drop"),
    *("on_activate", "on_deactivate", "on_show", "on_hide"),
    *TEXT_EVENTS,
    *MOUSE_EVENTS,
)
PAD_EVENTS = (
    *("on_button_press", "on_button_release"),
    *("on_stick_motion", "on_dpad_motion", "on_trigger_motion"),
)
EVENTS = (*WINDOW_EVENTS, *PAD_EVENTS, "on_connect", "on_disconnect")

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
