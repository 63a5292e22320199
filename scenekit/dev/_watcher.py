"""Notices when a file that the game has read is changed by anything but the game."""

from __future__ import annotations

import _thread
import contextlib
import importlib.util
import math
import os
import signal
import sys
import threading
import time
import types
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import watchfiles

from scenekit._base.origin import is_games_file

_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/")
_WRITING = os.O_WRONLY | os.O_RDWR
_OWN_WRITE = 1.0  # Seconds for which a file that the game rewrites may go on changing.
_PATIENCE = 2.0  # Seconds for which a game may ignore a change.


class EndlessLoop(Exception):
    pass


class Watcher:
    """It learns the files from Python's audit events, so it never crawls a folder."""

    wants_new_modules = False  # A failed import names no file.

    def __init__(self, ignored: Path, undo: ExitStack) -> None:
        self.has_changed = threading.Event()
        self._ignored = (*_SYSTEM, str(ignored))
        self._stamps: dict[Path, object] = {}
        self._written: dict[Path, float] = {}  # Until when its changes are the game's own.
        self._folders: set[Path] = set()
        self._stop = threading.Event()
        self._changed_at = math.inf
        undo.callback(signal.signal, signal.SIGABRT, signal.signal(signal.SIGABRT, _break_out))
        sys.addaudithook(self._audit)
        thread = threading.Thread(target=self._watch, name="scenekit-dev")
        thread.start()
        undo.callback(thread.join)
        undo.callback(self._stop.set)

    def start_afresh(self) -> None:
        self._stamps = {path: _stamp(path) for path in list(self._stamps)}
        self._changed_at = math.inf
        self.has_changed.clear()

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename"):
            name, flags = (
                (args[0], args[2]) if event == "open" else (args[1], os.O_RDWR | os.O_TRUNC)
            )
            with contextlib.suppress(TypeError, ValueError, OSError):  # It may be a descriptor.
                self._note(Path(os.fsdecode(name)).absolute(), flags)

    def _note(self, path: Path, flags: int) -> None:
        if path.suffix == ".pyc":
            path = Path(importlib.util.source_from_cache(str(path)))
        if str(path).startswith(self._ignored) or not is_games_file(str(path)):
            return
        if flags & _WRITING:  # A log or a database may stay open.
            self._written[path] = time.time() + (_OWN_WRITE if flags & os.O_TRUNC else math.inf)
        elif path not in self._stamps and not path.is_dir():
            self._stamps[path] = _stamp(path)
            self._folders.add(next(filter(Path.is_dir, path.resolve().parents)))

    def _watch(self) -> None:
        while not self._stop.wait(0.02):
            if folders := self._folders.copy():
                with contextlib.suppress(FileNotFoundError):  # One has just been removed.
                    self._watch_until_there_are_more(folders)

    def _watch_until_there_are_more(self, folders: set[Path]) -> None:
        batches = watchfiles.watch(
            *filter(Path.is_dir, folders),
            watch_filter=None,
            recursive=False,
            step=25,
            debounce=200,
            rust_timeout=100,
            yield_on_timeout=True,
            stop_event=self._stop,
            ignore_permission_denied=True,
        )
        for count, events in enumerate(batches):
            has_module = any(path.endswith(".py") for _, path in events)
            # The first look is for what was saved before the watching began.
            if (has_module and self.wants_new_modules) or (
                (events or not count) and self._is_stale()
            ):
                self._changed_at = min(self._changed_at, time.time())
                self.has_changed.set()
            if time.time() - self._changed_at > _PATIENCE:
                _thread.interrupt_main(signal.SIGABRT)
            if folders != self._folders or any(Path(path) in folders for _, path in events):
                return

    def _is_stale(self) -> bool:
        stamps = self._stamps
        for path, stamp in stamps.copy().items():
            if (new := _stamp(path)) != stamp:
                if time.time() > self._written.get(path, 0):
                    return stamps is self._stamps
                stamps[path] = new
        return False


def _break_out(number: int, frame: types.FrameType | None) -> None:
    if frame and frame.f_code.co_filename[:1] != "<" and is_games_file(frame.f_code.co_filename):
        raise EndlessLoop(f"The game did not stop within {_PATIENCE:g} s of a save.")


def _stamp(path: Path) -> object:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size, stat.st_ino
