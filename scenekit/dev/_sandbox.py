"""Keeps each run of a game from the player's saves, and from the runs before it."""

from __future__ import annotations

import gc
import importlib
import logging
import os
import shutil
import sys
import tempfile
import typing
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scenekit._backend.pyglet.reuse import KeptWindow, forget_game
from scenekit._base.classes import forget_classes
from scenekit._base.origin import is_games_module
from scenekit._base.patching import patch
from scenekit._saves.names import save_files_in
from scenekit._saves.store import SaveStore


class Sandbox:
    def __init__(self, undo: ExitStack) -> None:
        self.folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="scenekit-")))
        self.window = KeptWindow(undo)
        self._copies: dict[Path, Path] = {}
        self._modules, self._path = set(sys.modules), sys.path[:]
        self._working_folder = Path.cwd()
        patch(undo, SaveStore, "__init__", self._make_store)
        # Bytecode is told from its source by the second and the size, which two quick saves share.
        sys.dont_write_bytecode = True

    def _make_store(self, real: Any, store: SaveStore, *args: Any, **kwargs: Any) -> None:
        real(store, *args, **kwargs)
        if not (original := store.directory).is_relative_to(self.folder):
            if original not in self._copies:
                self._copies[original] = Path(tempfile.mkdtemp(dir=self.folder))
                for file in save_files_in(original):
                    shutil.copy(file, self._copies[original])
            store.directory = self._copies[original]

    def forget_saves(self) -> None:
        self._copies.clear()

    def forget_game(self) -> None:
        modules = [n for n in sys.modules.keys() - self._modules if is_games_module(sys.modules[n])]
        for name in modules:
            del sys.modules[name]
        sys.path[:] = self._path
        os.chdir(self._working_folder)
        importlib.invalidate_caches()
        _close_logs()
        self.window.reset()
        forget_game(sys.path[0])
        forget_classes()
        for clear in vars(typing).get("_cleanups", ()):  # They remember `AppScene[Answer]`.
            clear()
        gc.collect()


def _close_logs() -> None:
    """The script adds its handlers again."""
    known = logging.root, *logging.root.manager.loggerDict.values()
    for logger in (each for each in known if isinstance(each, logging.Logger)):
        for handler in [h for h in logger.handlers if isinstance(h, logging.StreamHandler)]:
            logger.removeHandler(handler)
            handler.close()
