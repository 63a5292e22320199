"""The input events that a platform sends. They go by pyglet's names."""

from __future__ import annotations

from typing import NamedTuple

# The handler names that a scene, or an object attached to it, may define.
MOUSE_EVENTS = tuple(
    f"on_mouse_{what}"
    for what in ("press", "release", "motion", "drag", "scroll", "enter", "leave")
)
POINTED_EVENTS = (*MOUSE_EVENTS, "on_file_drop")  # Their first arguments are x and y.
KEY_EVENTS = ("on_key_press", "on_key_release")
TEXT_EVENTS = ("on_text", "on_text_motion", "on_text_motion_select")
WINDOW_EVENTS = (
    *("on_activate", "on_deactivate", "on_show", "on_hide"),
    *KEY_EVENTS,
    *TEXT_EVENTS,
    *POINTED_EVENTS,
)
PAD_EVENTS = (
    *("on_button_press", "on_button_release"),
    *("on_stick_motion", "on_dpad_motion", "on_trigger_motion"),
)
DEVICE_EVENTS = (*PAD_EVENTS, "on_connect", "on_disconnect")  # Their first argument is a pad.
# These say how things are, so they go on past a scene that answers by navigating.
NEWS_EVENTS = ("on_activate", "on_deactivate", "on_show", "on_hide", "on_connect", "on_disconnect")
EVENTS = (*WINDOW_EVENTS, *DEVICE_EVENTS)


class Key(NamedTuple):
    """What a platform knows of a key event, beyond the one symbol that pyglet reports."""

    code: object  # The same at its press and at its release.
    position: str | None  # The name of the key that a US keyboard has in its place.
    plain: int | None  # Its symbol with no modifier down.
    typed: int | None  # Its symbol with the modifiers that are down.
    is_latin: bool = True  # Whether the layout has the letters A to Z.


def numbered(rows: dict[int, str]) -> dict[int, str]:
    """A table from runs of names, each given with the code of its first. A dot skips a code."""
    pairs = (pair for first, row in rows.items() for pair in enumerate(row.split(), first))
    return {code: name for code, name in pairs if name != "."}


# The keys that differ between layouts, or with Num Lock, by the scan codes of a PC keyboard.
SCAN_CODES = numbered(
    {
        2: "1 2 3 4 5 6 7 8 9 0 minus equal",
        16: "q w e r t y u i o p bracketleft bracketright",
        30: "a s d f g h j k l semicolon apostrophe grave",
        43: "backslash z x c v b n m comma period slash",
        71: "num_7 num_8 num_9 . num_4 num_5 num_6 . num_1 num_2 num_3 num_0 num_decimal",
        86: "less",  # Beside the left Shift, on European keyboards.
    }
)
