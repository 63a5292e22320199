"""A real Win32 window, worked with the messages that Windows itself would send."""

import ast
import ctypes
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="It needs Windows.")

WM_QUERYENDSESSION, WM_ENDSESSION, WM_SYSCOMMAND, SC_SIZE = 0x11, 0x16, 0x112, 0xF000
# A virtual key, and a scan code. 0x100 marks an extended key.
ONE, SLASH, S, F1 = (0x31, 2), (0xBF, 53), (0x53, 31), (0x70, 59)
SHIFT, CTRL, ALT_GR = (0x10, 42), (0x11, 29), (0x12, 0x138)
ENTER, NUM_ENTER, RIGHT, NUM_RIGHT = (0x0D, 28), (0x0D, 0x11C), (0x27, 0x14D), (0x27, 77)
FRENCH_Z = (0x5A, 17)


class Window:
    def __init__(self, game, caption):
        self.game, self.user32 = game, ctypes.WinDLL("user32")
        game.until("ready")
        self.user32.FindWindowW.restype = ctypes.c_void_p
        self.handle = ctypes.c_void_p(self.user32.FindWindowW(None, caption))
        self.user32.SetForegroundWindow(self.handle)

    def send(self, key, *, up=False):
        virtual, scan = key
        self.user32.keybd_event(virtual, scan & 0xFF, scan >> 8 | 2 * up, None)

    def report(self):
        self.send(F1)
        self.send(F1, up=True)
        return ast.literal_eval(self.game.until("reported")[-1])

    def chord(self, *keys):
        """It is reported while it is down, since pyglet learns of Shift ahead of other keys."""
        for key in keys:
            self.send(key)
        seen = self.report()
        for key in reversed(keys):
            self.send(key, up=True)
        after = self.report()
        assert (after["held"], after["keys"]) == ([], [])
        return seen


def test_keys_have_their_labels_places_and_symbols(launch):
    window = Window(launch("typist.py"), "typist")
    for keys, name in [
        *[((ONE,), "1"), ((SHIFT, ONE), "1"), ((SLASH,), "slash"), ((SHIFT, SLASH), "question")],
        *[((CTRL, S), "ctrl+s"), ((ENTER,), "enter"), ((RIGHT,), "right")],
        *[((NUM_ENTER,), "enter"), ((NUM_RIGHT,), "right")],
    ]:
        assert window.chord(*keys)["pressed"] == [name]
    assert window.chord(CTRL, ALT_GR, S)["pressed"] == []
    seen = window.chord(FRENCH_Z)
    assert (seen["pressed"], seen["move"]) == (["z"], [0, 1])


def test_logging_off_saves_before_the_message_is_answered(launch):
    window = Window(game := launch("ways_out.py", "wait"), "ways")
    assert window.user32.SendMessageW(window.handle, WM_QUERYENDSESSION, 0, 0)
    window.user32.SendMessageW(window.handle, WM_ENDSESSION, 1, 0)
    game.process.kill()
    assert game.ends()[1][:2] == ["saved", "exit"]


def test_closing_the_console_saves(launch):
    assert launch("ways_out.py", "console").ends()[1][:2] == ["saved", "exit"]


def test_an_exit_from_a_handler_on_the_window_is_not_swallowed(launch):
    window = Window(game := launch("ways_out.py", "key_handler"), "ways")
    window.send(F1)
    window.send(F1, up=True)
    assert game.ends() == (3, ["saved", "exit"])


def test_frames_and_tasks_go_on_during_a_resize(launch):
    window = Window(game := launch("ways_out.py", "resizing"), "ways")
    window.user32.PostMessageW(window.handle, WM_SYSCOMMAND, SC_SIZE | 8, 0)  # By a corner.
    game.until("drawn while resizing")
    window.send(ENTER)
    window.send(ENTER, up=True)
    assert game.ends() == (0, ["saved", "exit", "returned"])
