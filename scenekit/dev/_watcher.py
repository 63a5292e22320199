"""Notices when a file that the game has read is changed by anything but the game."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import watchfiles

from scenekit._base.origin import is_games_file

_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/")
_WRITING = os.O_WRONLY | os.O_RDWR


class Watcher:
    """It learns the files from Python's audit events, so it never crawls a folder."""

    wants_new_modules = False  # A failed import names no file.

    def __init__(self, ignored: Path, undo: ExitStack) -> None:
        self.has_changed = threading.Event()
        self._ignored = (*_SYSTEM, str(ignored))
        self._stamps: dict[Path, object] = {}
        self._written: set[Path] = set()
        self._folders: set[Path] = set()
        self._stop = threading.Event()
        sys.addaudithook(self._audit)
        thread = threading.Thread(target=self._watch, name="scenekit-dev")
        thread.start()
        undo.callback(thread.join)
        undo.callback(self._stop.set)

    def start_afresh(self) -> None:
        self._stamps = {path: _stamp(path) for path in list(self._stamps)}
        self.has_changed.clear()

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("open", "os.rename"):
            name, is_write = (args[0], args[2] & _WRITING) if event == "open" else (args[1], True)
            with contextlib.suppress(TypeError, ValueError, OSError):  # It may be a descriptor.
                self._note(Path(os.fsdecode(name)).absolute(), is_write=bool(is_write))

    def _note(self, path: Path, *, is_write: bool) -> None:
        if path.suffix == ".pyc":
            path = Path(importlib.util.source_from_cache(str(path)))
        if str(path).startswith(self._ignored) or not is_games_file(str(path)):
            return
        if is_write:
            self._written.add(path)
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
                self.has_changed.set()
            if folders != self._folders or any(Path(path) in folders for _, path in events):
                return

    def _is_stale(self) -> bool:
        stamps = self._stamps
        is_stale = any(_stamp(p) != s for p, s in stamps.copy().items() if p not in self._written)
        return is_stale and stamps is self._stamps


def _stamp(path: Path) -> object:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size, stat.st_ino
