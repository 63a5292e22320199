"""Keys on Windows, where pyglet reports neither a key's place nor its shifted symbol."""

from __future__ import annotations

import ctypes
import functools
import string
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from scenekit._backend.events import KEY_EVENTS, SCAN_CODES, Key
from scenekit._backend.ports import Send

KEY_MESSAGES = (0x100, 0x101, 0x104, 0x105)  # Down and up, without Alt and with it.
EXTENDED = 0x100  # In a scan code: an arrow, say, and not the keypad's key with the same number.
KEYPAD_ENTER, NUM_ENTER = EXTENDED | 0x1C, 0xFF8D


def adapt(window: Any, send: Send, undo: ExitStack) -> Send:
    current: tuple[int, int] | None = None

    def on_key(handle: Callable[..., object], message: int, virtual: int, details: int) -> object:
        nonlocal current
        current = virtual, details >> 16 & 0x1FF
        try:
            return handle(message, virtual, details)
        finally:
            current = None

    def adapted(event: str, *args: Any) -> bool | None:
        nonlocal current
        if event in KEY_EVENTS and current is not None:
            key, current = _key_of(*current, *args), None  # A handler may dispatch a key too.
            return send(event, *args, key=key)
        return send(event, *args)

    table = window._event_handlers
    for message in KEY_MESSAGES:
        undo.callback(table.__setitem__, message, table[message])
        table[message] = functools.partial(on_key, table[message])
    return adapted


def _key_of(virtual: int, scan: int, symbol: int, modifiers: int) -> Key:
    windows: Any = ctypes
    # pyglet's bits for Shift, Ctrl and Alt are those of VkKeyScan. Ctrl with Alt is AltGr.
    wanted = virtual | (modifiers & (7 if modifiers & 6 == 6 else 1)) << 8
    scan_of = windows.windll.user32.VkKeyScanW
    typed = (ord(mark) for mark in string.punctuation if scan_of(ord(mark)) & 0xFFFF == wanted)
    plain = NUM_ENTER if scan == KEYPAD_ENTER else symbol
    # Remote desktops and on-screen keyboards may send no scan code.
    return Key(scan or -virtual, SCAN_CODES.get(scan), plain, next(typed, symbol))
