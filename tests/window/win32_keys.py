"""Presses keys on Windows. A key is a virtual key and a scan code, in which 0x100 is "extended"."""

import ctypes
import itertools
import struct

CTRL, RIGHT_ALT = (0x11, 29), (0x12, 0x138)
_times = itertools.count(2)  # Ctrl and the right Alt at one time would be AltGr.


def send(key, *, up=False, time=0):
    virtual, scan = key
    event = struct.pack(
        "I4xHHII20x", 1, virtual, scan & 0xFF, scan >> 8 | 2 * up, time or next(_times)
    )
    assert ctypes.WinDLL("user32").SendInput(1, event, len(event)) == 1
