import signal
import sys
from contextlib import ExitStack
from types import SimpleNamespace
from unittest import mock

import pytest

from scenekit._backend.pyglet import system


@pytest.mark.parametrize(
    "how", ["timer", "task", "unowned_task", "hook", "global_clock", "after_quit"]
)
def test_sys_exit_saves_and_keeps_its_code(launch, how):
    assert launch("ways_out.py", how).ends() == (3, ["saved", "exit"])


def test_a_window_that_the_game_closes_in_mid_transition(launch):
    assert launch("ways_out.py", "closed_window").ends() == (0, ["saved", "exit", "returned"])


def test_a_hangup(launch):
    game = launch("ways_out.py", "wait")
    game.until("ready")
    game.process.send_signal(signal.SIGHUP)
    assert game.ends() == (0, ["saved", "exit", "returned"])


@pytest.mark.parametrize(("how", "code"), [("deaf_task", 1), ("deaf_unowned_task", 0)])
def test_a_task_that_swallows_everything_cannot_keep_the_process_alive(launch, how, code):
    ended, lines = launch("ways_out.py", how).ends()
    assert (ended, lines[0], "exit" in lines) == (code, "saved", True)
    assert any("deaf" in line and "abandoned" in line for line in lines)


def test_windows_logging_off_is_agreed_to_and_quits(monkeypatch, log):
    monkeypatch.setattr(sys, "platform", "win32")
    window = SimpleNamespace(_event_handlers={})
    with ExitStack() as undo:
        system.on_logout(window, lambda: log.append("quit"), undo)
        assert (window._event_handlers[0x11](0x11, 0, 0), log) == (1, ["quit"])
    assert window._event_handlers == {}


def test_the_quit_item_of_a_macos_menu_is_given_a_target_that_quits(monkeypatch, log):
    """Against a mock of pyglet's Cocoa bindings, so it shows the wiring and no more."""
    cocoapy = mock.Mock()
    bar = cocoapy.ObjCClass().sharedApplication().mainMenu()
    menu = bar.itemAtIndex_().submenu()
    menu.indexOfItemWithTarget_andAction_.return_value = 2
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", cocoapy)
    monkeypatch.setattr(sys, "platform", "darwin")
    with ExitStack() as undo:
        system.quit_on_signals(lambda: log.append("quit"), undo)
        (method,) = cocoapy.ObjCSubclass().method().call_args.args
        method(None, None)
    targets = [call.args[0] for call in menu.itemAtIndex_().setTarget_.call_args_list]
    assert (method.__name__, log) == ("terminate_", ["quit"])
    assert targets == [cocoapy.ObjCClass().alloc().init(), None]
