"""The ways in which an operating system asks a game to end."""

from __future__ import annotations

import ctypes
import functools
import importlib
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from scenekit._backend.ports import Quit
from scenekit._base.errors import log

WM_ENDSESSION = 0x0016
CTRL_CLOSE_EVENT = 2


def quit_on_signals(quit_all: Quit, undo: ExitStack) -> None:
    if threading.current_thread() is not threading.main_thread():
        return
    interrupts = 0

    def on_signal(number: int, frame: object) -> None:
        nonlocal interrupts
        interrupts += number == signal.SIGINT
        if interrupts > 1:
            raise KeyboardInterrupt  # The way out of a game that is stuck.
        quit_all.soon()

    # This also replaces pyglet's handlers on macOS, which end the process without any clean-up.
    numbers = [signal.SIGINT, signal.SIGTERM]
    for name in ("SIGHUP", "SIGBREAK"):
        # A game that was started with `nohup` is meant to outlive its terminal.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            numbers.append(getattr(signal, name))
    for number in numbers:
        undo.callback(signal.signal, number, signal.signal(number, on_signal) or signal.SIG_DFL)
    if hasattr(ctypes, "windll"):
        _quit_with_console(quit_all, undo)
    if sys.platform == "darwin":
        try:
            _quit_on_command_q(quit_all, undo)
        except Exception:  # A game that cannot have this must still start.
            log.warning("Cmd-Q will end the game without saving.", exc_info=True)


def on_logout(window: Any, fn: Callable[[], object], undo: ExitStack) -> None:
    """Call `fn` as a Windows session ends, which pyglet ignores. The process may not outlast it."""
    if sys.platform == "win32" and hasattr(window, "_event_handlers"):

        def end_session(message: int, is_ending: int, reason: int) -> int:
            if is_ending:
                fn()
            return 0

        window._event_handlers[WM_ENDSESSION] = end_session
        undo.callback(window._event_handlers.pop, WM_ENDSESSION, None)


def _quit_with_console(quit_all: Quit, undo: ExitStack) -> None:
    """When its console window is closed, a process lives only until its handlers have returned."""
    windows: Any = ctypes
    has_ended = threading.Event()

    def on_control(event: int) -> bool:  # On a thread of its own.
        if event == CTRL_CLOSE_EVENT:
            quit_all.soon()
            has_ended.wait()
        return event == CTRL_CLOSE_EVENT

    handler = windows.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_control)
    set_handler = windows.windll.kernel32.SetConsoleCtrlHandler
    set_handler(handler, True)
    undo.callback(set_handler, handler, False)
    undo.callback(has_ended.set)  # First, since the handler's thread holds the list of handlers.


def _quit_on_command_q(quit_all: Quit, undo: ExitStack) -> None:
    """pyglet's Quit item sends `terminate:` to the application, which exits on the spot."""
    cocoapy: Any = importlib.import_module("pyglet.libs.darwin.cocoapy")
    target, listeners, _ = _quit_target(cocoapy)
    listeners.append(quit_all)
    undo.callback(listeners.remove, quit_all)
    terminate = cocoapy.get_selector("terminate:")
    bar = cocoapy.ObjCClass("NSApplication").sharedApplication().mainMenu()
    menu = bar.itemAtIndex_(0).submenu() if bar and bar.numberOfItems() else None
    if menu and (index := menu.indexOfItemWithTarget_andAction_(None, terminate)) >= 0:
        item = menu.itemAtIndex_(index)
        item.setTarget_(target)
        undo.callback(item.setTarget_, None)
    # The Dock's Quit and logging out do not go through the menu, and give only this last chance.
    center = cocoapy.ObjCClass("NSNotificationCenter").defaultCenter()
    center.addObserver_selector_name_object_(
        target,
        cocoapy.get_selector("willTerminate:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
    undo.callback(center.removeObserver_, target)


@functools.cache  # Objective-C can register a class only once.
def _quit_target(cocoapy: Any) -> tuple[Any, list[Quit], object]:
    listeners: list[Quit] = []

    def terminate_(self: object, sender: object) -> None:
        for listener in listeners:
            listener.soon()

    def willTerminate_(self: object, notification: object) -> None:
        for listener in listeners:
            listener.now()

    subclass = cocoapy.ObjCSubclass("NSObject", "ScenekitQuitTarget")
    for method in (willTerminate_, terminate_):
        subclass.method("v@")(method)
    # The subclass is kept because it holds the methods' callbacks.
    return cocoapy.ObjCClass("ScenekitQuitTarget").alloc().init(), listeners, subclass
