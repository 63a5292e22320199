"""A real Win32 window, worked with the messages that Windows itself would send."""

import ast
import ctypes
import sys

import pytest
from win32_keys import CTRL, RIGHT_ALT, send

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="It needs Windows.")

WM_QUERYENDSESSION, WM_ENDSESSION, WM_SYSCOMMAND, WM_POPUPSYSTEMMENU = 0x11, 0x16, 0x112, 0x313
SC_SIZE = 0xF000
ONE, SLASH, S, F1 = (0x31, 2), (0xBF, 53), (0x53, 31), (0x70, 59)
SHIFT, F3 = (0x10, 42), (0x72, 61)
ENTER, NUM_ENTER, RIGHT, NUM_RIGHT = (0x0D, 28), (0x0D, 0x11C), (0x27, 0x14D), (0x27, 77)
FRENCH_Z = (0x5A, 17)


class Window:
    def __init__(self, game, caption):
        self.game, self.user32 = game, ctypes.WinDLL("user32")
        game.until("ready")
        self.user32.FindWindowW.restype = ctypes.c_void_p
        self.handle = ctypes.c_void_p(self.user32.FindWindowW(None, caption))
        self.user32.SetForegroundWindow(self.handle)

    def report(self):
        send(F1)
        send(F1, up=True)
        return ast.literal_eval(self.game.until("reported")[-1])

    def chord(self, *keys):
        """It is reported while it is down, since pyglet learns of Shift ahead of other keys."""
        for key in keys:
            send(key)
        seen = self.report()
        for key in reversed(keys):
            send(key, up=True)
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
    assert window.chord(CTRL, RIGHT_ALT, S)["pressed"] == ["ctrl+s"]
    seen = window.chord(FRENCH_Z)
    assert (seen["pressed"], seen["move"]) == (["z"], [0, 1])


def test_alt_gr_is_neither_ctrl_nor_alt(launch):
    window = Window(game := launch("typist.py"), "typist")
    send(F3)
    send(F3, up=True)
    game.until("alt gr")
    send(S)
    seen = window.report()
    for key in (S, CTRL, RIGHT_ALT):
        send(key, up=True)
    assert (seen["pressed"], seen["move"], seen["keys"]) == ([], [0, -1], [0xFFEA, ord("s")])
    assert window.chord(CTRL, S)["pressed"] == ["ctrl+s"]


def test_logging_off_saves_before_the_message_is_answered(launch):
    window = Window(game := launch("ways_out.py", "wait"), "ways")
    assert window.user32.SendMessageW(window.handle, WM_QUERYENDSESSION, 0, 0)
    window.user32.SendMessageW(window.handle, WM_ENDSESSION, 1, 0)
    game.process.kill()
    assert game.ends()[1][:2] == ["saved", "exit"]


def test_closing_the_console_saves(launch):
    assert launch("ways_out.py", "console").ends()[1][:2] == ["saved", "exit"]


def test_an_exit_from_a_handler_on_the_window_is_not_swallowed(launch):
    Window(game := launch("ways_out.py", "key_handler"), "ways")
    send(F1)
    send(F1, up=True)
    assert game.ends() == (3, ["saved", "exit"])


@pytest.mark.parametrize(
    "message", [(WM_SYSCOMMAND, SC_SIZE | 8), (WM_POPUPSYSTEMMENU, 0)], ids=["resize", "menu"]
)
def test_frames_and_tasks_go_on_while_windows_holds_the_thread(launch, message):
    ended = launch("ways_out.py", "stalled", *message).ends()
    assert ended == (0, ["five frames within one step", "saved", "exit", "returned"])
