"""Windows, where pyglet reports neither a key's place nor its shifted symbol."""

from __future__ import annotations

import ctypes
import functools
import string
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import wintypes
from typing import Any

import pyglet

from scenekit._backend.events import KEY_EVENTS, SCAN_CODES, Key
from scenekit._backend.ports import Send

KEY_MESSAGES = (0x100, 0x101, 0x104, 0x105)  # Down and up, without Alt and with it.
WM_ENTERMENULOOP, WM_EXITMENULOOP = 0x211, 0x212
EXTENDED = 0x100  # In a scan code: an arrow, say, and not the keypad's key with the same number.
LEFT_CTRL, RIGHT_ALT, CTRL_AND_ALT = 0x1D, EXTENDED | 0x38, 2 | 4
KEYPAD_ENTER, NUM_ENTER = EXTENDED | 0x1C, 0xFF8D


def adapt(window: Any, send: Send, undo: ExitStack) -> Send:
    current: tuple[int, int] | None = None
    is_alt_gr = False  # Windows reports it as the right Alt, with a left Ctrl that is made up.

    def on_key(handle: Callable[..., object], message: int, virtual: int, details: int) -> object:
        nonlocal current
        current = virtual, _scan_code(details)
        try:
            return handle(message, virtual, details)
        finally:
            current = None

    def adapted(event: str, *args: Any) -> bool | None:
        nonlocal current, is_alt_gr
        if event == "on_deactivate":
            is_alt_gr = False
        if event not in KEY_EVENTS or current is None:
            return send(event, *args)
        (virtual, scan), current = current, None  # A handler may dispatch a key too.
        if scan == LEFT_CTRL:
            is_alt_gr = event == "on_key_press" and _right_alt_is_next()
            if is_alt_gr:
                return None
        symbol, modifiers = args
        key = _key_of(virtual, scan, symbol, modifiers)
        return send(event, symbol, modifiers & ~(CTRL_AND_ALT * is_alt_gr), key=key)

    table = window._event_handlers
    for message in KEY_MESSAGES:
        undo.callback(table.__setitem__, message, table[message])
        table[message] = functools.partial(on_key, table[message])
    # The title bar's menu holds the thread as a drag does, but pyglet knows only of the drag.
    loop = pyglet.app.event_loop
    for message, tell in (
        (WM_ENTERMENULOOP, loop.enter_blocking),
        (WM_EXITMENULOOP, loop.exit_blocking),
    ):
        undo.callback(table.pop, message, None)
        table[message] = functools.partial(lambda tell, *_: tell(), tell)
    return adapted


def _scan_code(details: int) -> int:
    return details >> 16 & 0x1FF


def _right_alt_is_next() -> bool:
    """At the very same time as the message that is being handled."""
    user32, following = _user32(), wintypes.MSG()
    time = user32.GetMessageTime() & 0xFFFFFFFF  # A peek would change it.
    return bool(
        user32.PeekMessageW(ctypes.byref(following), None, KEY_MESSAGES[0], KEY_MESSAGES[-1], 0)
        and _scan_code(following.lParam) == RIGHT_ALT
        and following.time == time
    )


@functools.cache
def _user32() -> Any:
    """Our own, since pyglet has declared its own types on the one that `ctypes.windll` shares."""
    windows: Any = ctypes
    return windows.WinDLL("user32")


def _key_of(virtual: int, scan: int, symbol: int, modifiers: int) -> Key:
    # pyglet's bits for Shift, Ctrl and Alt are those of VkKeyScan. Ctrl with Alt is AltGr.
    has_both = modifiers & CTRL_AND_ALT == CTRL_AND_ALT
    wanted = virtual | (modifiers & (1 | CTRL_AND_ALT * has_both)) << 8
    scan_of = _user32().VkKeyScanW
    typed = (ord(mark) for mark in string.punctuation if scan_of(ord(mark)) & 0xFFFF == wanted)
    plain = NUM_ENTER if scan == KEYPAD_ENTER else symbol
    is_latin = scan_of(ord("a")) & 0xFFFF != 0xFFFF
    # Remote desktops and on-screen keyboards may send no scan code.
    return Key(scan or -virtual, SCAN_CODES.get(scan), plain, next(typed, symbol), is_latin)
