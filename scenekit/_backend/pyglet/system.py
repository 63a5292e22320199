"""The ways in which an operating system asks a game to end."""

from __future__ import annotations

import functools
import importlib
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from scenekit._base.errors import log

WM_ENDSESSION = 0x0016


def quit_on_signals(quit_all: Callable[[], object], undo: ExitStack) -> None:
    if threading.current_thread() is not threading.main_thread():
        return
    interrupts = 0

    def on_signal(number: int, frame: object) -> None:
        nonlocal interrupts
        interrupts += number == signal.SIGINT
        if interrupts > 1:
            raise KeyboardInterrupt  # The way out of a game that is stuck.
        quit_all()

    # This also replaces pyglet's handlers on macOS, which end the process without any clean-up.
    numbers = [signal.SIGINT, signal.SIGTERM]
    for name in ("SIGHUP", "SIGBREAK"):
        # A game that was started with `nohup` is meant to outlive its terminal.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            numbers.append(getattr(signal, name))
    for number in numbers:
        undo.callback(signal.signal, number, signal.signal(number, on_signal) or signal.SIG_DFL)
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


def _quit_on_command_q(quit_all: Callable[[], object], undo: ExitStack) -> None:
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


@functools.cache  # Objective-C can register a class only once.
def _quit_target(cocoapy: Any) -> tuple[Any, list[Callable[[], object]], object]:
    listeners: list[Callable[[], object]] = []

    def terminate_(self: object, sender: object) -> None:
        for listener in listeners:
            listener()

    subclass = cocoapy.ObjCSubclass("NSObject", "ScenekitQuitTarget")
    subclass.method("v@")(terminate_)
    # The subclass is kept because it holds the method's callback.
    return cocoapy.ObjCClass("ScenekitQuitTarget").alloc().init(), listeners, subclass
