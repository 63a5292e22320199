"""X11, where pyglet reports a key only by a symbol that follows Shift, the locks and the layout."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import pyglet.clock

from scenekit._backend.events import KEY_EVENTS, SCAN_CODES, Key
from scenekit._backend.ports import Send
from scenekit._base.patching import patch

KEY_PRESS, KEY_RELEASE = 2, 3
FIRST_CODE = 8  # A key code is the scan code plus this.
LAYOUT_BITS = 0x6000  # The part of an event's state that says which layout is on.
ALT_GR, RIGHT_ALT = 0xFE03, 0xFFEA
HOME_ROW = range(38, 42)


def adapt(window: Any, send: Send, undo: ExitStack) -> Send:
    current: Any = None
    # pyglet tells auto-repeat by the symbols that are down, which goes wrong once a release has
    # another symbol than its press. So each key is given a set of its own.
    down: dict[int, set[int]] = {}

    def on_key(handle: Callable[[Any], None], event: Any) -> None:
        nonlocal current
        code = event.xkey.keycode
        window.pressed_keys = down.setdefault(code, set())
        if event.type == KEY_RELEASE:
            del down[code]
        current = event.xkey
        try:
            handle(event)
        finally:
            current = None

    def adapted(event: str, *args: Any) -> bool | None:
        nonlocal current
        if event in KEY_EVENTS and current is not None:
            key, current = _key_of(current, args[0]), None  # A handler may dispatch a key too.
            return send(event, *args, key=key)
        if event == "on_deactivate":  # The releases go to another window.
            down.clear()
        elif event == "on_activate":
            release_lost_keys()
        return send(event, *args)

    def release_lost_keys() -> None:
        for code in down.keys() - _keys_down(window) if window.context else ():
            del down[code]
            send("on_key_release", None, 0, key=Key(code, None, None, None))

    def recreate(real: Callable[[Any], None], changes: Any) -> None:
        """Going to or from full screen makes a new window, and the old one's events are lost."""
        real(changes)
        pyglet.clock.schedule_once(lambda dt: release_lost_keys(), 0)

    for table in (window._event_handlers, window._view_event_handlers):
        for kind in (KEY_PRESS, KEY_RELEASE):
            undo.callback(table.__setitem__, kind, table[kind])
            table[kind] = functools.partial(on_key, table[kind])
    patch(undo, window, "_recreate", recreate)
    patch(undo, window, "_event_text_symbol", _with_a_symbol)
    patch(undo, window, "_event_drag_enter", functools.partial(_drag_enter, window))
    patch(undo, window, "_event_drag_drop", lambda drop, event: window._xdnd_format and drop(event))
    return adapted


def _keys_down(window: Any) -> set[int]:
    from pyglet.libs.x11 import xlib

    xlib.XQueryKeymap(window._x_display, bits := (ctypes.c_char * 32)())
    return {code for code in range(256) if bits.raw[code // 8] >> code % 8 & 1}


def _drag_enter(window: Any, enter: Callable[[Any], None], event: Any) -> None:
    """pyglet raises if a drag offers fewer than four types, and if what is dropped is no file."""
    source, flags, *types = event.xclient.data.l
    if flags & 1:
        enter(event)
    else:
        files = window._xdnd_atoms["text/uri-list"]
        window._xdnd_source, window._xdnd_version = source, flags >> 24
        window._xdnd_format = files if files in types else None


def _with_a_symbol(look_up: Callable[[Any], tuple[Any, int]], event: Any) -> tuple[Any, int]:
    """pyglet drops an event with none, such as the release of a Greek 1 while AltGr is down."""
    text, symbol = look_up(event)
    return text, symbol or event.xkey.keycode << 32


def _key_of(event: Any, symbol: int) -> Key:
    code = event.keycode
    is_latin = any(ord("a") <= _plain_symbol(event, other) <= ord("z") for other in HOME_ROW)
    return Key(
        code, SCAN_CODES.get(code - FIRST_CODE), _plain_symbol(event, code), symbol, is_latin
    )


def _plain_symbol(event: Any, code: int) -> int:
    from pyglet.libs.x11 import xlib

    plain, symbol = type(event).from_buffer_copy(event), xlib.KeySym()
    plain.keycode, plain.state = code, event.state & LAYOUT_BITS
    xlib.XLookupString(plain, None, 0, ctypes.byref(symbol), None)
    return RIGHT_ALT if symbol.value == ALT_GR else symbol.value
