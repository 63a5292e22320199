"""Finding an asset's file, and saying what is wrong with it."""

from __future__ import annotations

import os
import posixpath
import sys
from importlib.resources.abc import Traversable
from pathlib import Path, PurePath

from scenekit._base.errors import nearest


class AssetError(Exception):
    """A file could not be loaded. `path` is as it was asked for, and `__cause__` is the reason."""

    def __init__(self, message: str, path: str) -> None:
        super().__init__(message)
        self.path = path


def find_root(root: str | os.PathLike[str] | Traversable | None) -> Traversable:
    if not isinstance(root, str | os.PathLike | None):
        return root
    # Fixed now, so that the working directory does not matter later.
    return Path(root).absolute() if root is not None else _SCRIPT_FOLDER


_script = getattr(sys.modules.get("__main__"), "__file__", None)
_SCRIPT_FOLDER = Path(_script).resolve().parent if _script else Path.cwd()


def normalize(path: str | os.PathLike[str]) -> str:
    """One spelling for each file, so that `./a.png` and `a.png` share a load."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"An asset's path is a string or a Path, not {path!r}.")
    return posixpath.normpath(PurePath(path).as_posix())


def explain(root: Traversable, path: str, cause: BaseException) -> AssetError:
    if not isinstance(cause, FileNotFoundError) or (root / path).is_file():
        reason = str(cause) or type(cause).__name__
    else:
        reason = f"there is no such file in {root}.{_near_match(root, path)}"
    error = AssetError(f"Cannot load {path}: {reason}", path)
    error.__cause__ = cause
    return error


def _near_match(root: Traversable, path: str) -> str:
    folder, found = root, ""
    *folders, _ = path.split("/")
    for name in folders:
        children = folder.iterdir() if folder.is_dir() else ()
        match = next((c for c in children if c.name.casefold() == name.casefold()), None)
        if match is None:
            return ""
        folder, found = match, f"{found}{match.name}/"
    return (
        nearest(path, (found + child.name for child in folder.iterdir())) if folder.is_dir() else ""
    )
