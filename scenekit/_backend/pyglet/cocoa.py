"""Keys and sizes on macOS. What follows from the order of its events is in `_input`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import pyglet

from scenekit._backend.events import KEY_EVENTS, Key, numbered
from scenekit._backend.ports import Send
from scenekit._base.patching import patch

CAPS_LOCK, FUNCTION = 0xFFE5, 0xFFD2
GREEK = 0x370  # The first alphabet after Latin.
# The keys that pyglet names by the character that they type, which follows Shift and the layout.
POSITIONS = numbered(
    {
        0: "a s d f h g z x c v . b q w e r y t 1 2 3 4 6 5 equal 9 7 minus 8 0",
        30: "bracketright o u bracketleft i p . l j apostrophe k semicolon backslash comma slash",
        45: "n m period . . grave",
    }
)


def adapt(window: Any, send: Send, undo: ExitStack) -> Send:
    latest: Key | None = None
    is_latin = True  # Going by the last letter, since an event tells only of its own key.

    def get_symbol(original: Callable[[Any], int | None], event: Any) -> int | None:
        nonlocal latest, is_latin
        symbol, code = original(event), event.keyCode()
        position = POSITIONS.get(code)
        plain = _plain_symbol(event) if position else symbol
        if position and plain and chr(plain).isalpha():
            is_latin = plain < GREEK
        latest = Key(code, position, plain, symbol, is_latin)
        return symbol

    def adapted(event: str, *args: Any) -> bool | None:
        nonlocal latest
        if event == "on_mouse_motion" and pyglet.options.dpi_scaling == "stretch":
            x, y, dx, dy = args  # pyglet gives the position in points, and the distance in pixels.
            return send(event, x, y, dx / window.scale, dy / window.scale)
        if event not in KEY_EVENTS:
            return send(event, *args)
        key, latest = latest, None
        if args[0] == CAPS_LOCK:  # It is reported as down for as long as its light is on.
            return [send(edge, *args) for edge in KEY_EVENTS][-1]
        if args[0] == FUNCTION:  # It only selects a row of other keys.
            return None
        return send(event, *args, key=key if key and key.typed == args[0] else None)

    patch(undo, sys.modules["pyglet.window.cocoa.pyglet_view"], "getSymbol", get_symbol)
    return adapted


def _plain_symbol(event: Any) -> int | None:
    cocoapy = sys.modules["pyglet.libs.darwin.cocoapy"]
    unmodified = getattr(event, "charactersByApplyingModifiers_", None)  # From macOS 10.15 on.
    text = cocoapy.cfstring_to_string(unmodified(0)) if unmodified else None
    return ord(text[0]) if text else None


def measure_in_points(window: Any, undo: ExitStack) -> None:
    """By default, a window on a Retina screen says that it is twice the size that was asked for."""
    if pyglet.options["dpi_scaling"] == "platform":
        undo.callback(_set_scaling, window, "platform")
        _set_scaling(window, "stretch")


def _set_scaling(window: Any, scaling: Any) -> None:
    pyglet.options.dpi_scaling = scaling  # Cocoa windows read it at each use.
    if window.context is not None:
        window.switch_to()
        window.dispatch_event("_on_internal_resize", *window.get_size())
