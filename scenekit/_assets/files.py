"""Finding an asset's file, and saying what is wrong with it."""

from __future__ import annotations

import io
import os
import posixpath
import unicodedata
from pathlib import PurePath, PureWindowsPath
from typing import TYPE_CHECKING, TypeAlias

import attrs

from scenekit._base.errors import nearest

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

MAX_FILE_BYTES = 256 << 20


class AssetError(Exception):
    """A file could not be loaded. `path` is as it was asked for, and `__cause__` is the reason."""

    def __init__(self, message: str, path: str) -> None:
        super().__init__(message)
        self.path = path


@attrs.frozen(eq=False, weakref_slot=False)
class AssetFile:
    """The file that a loader is loading. A scope takes it in place of a path."""

    root: Traversable
    path: str
    """From the `root`, with forward slashes."""

    @property
    def location(self) -> Traversable:
        """A `pathlib.Path` to it, unless the assets are in an archive."""
        if self.path.isascii():
            return self.root / self.path
        found = self.root
        for name in PurePath(self.path).parts:
            # macOS writes an accent as a character of its own, and editors do not.
            spellings = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
            choices = [found / spelling for spelling in (name, *spellings)]
            found = next((c for c in choices if c.is_file() or c.is_dir()), choices[0])
        return found

    def read(self) -> bytes:
        with self.location.open("rb") as stream:
            if stream.seek(0, io.SEEK_END) > MAX_FILE_BYTES:
                raise ValueError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it up.")
            stream.seek(0)
            return stream.read()

    def beside(self, path: str | os.PathLike[str]) -> AssetFile:
        """The file that this one means by `path`, which starts from its own folder."""
        path = normalize(path)
        folder = "" if is_absolute(path) else posixpath.dirname(self.path)
        return AssetFile(self.root, _from_root(self.root, normalize(posixpath.join(folder, path))))


AssetPath: TypeAlias = str | os.PathLike[str] | AssetFile


def normalize(path: AssetPath) -> str:
    """One spelling for each file, so that `./art/a.png` and `art\\a.png` share a load."""
    if not isinstance(path, str | os.PathLike | AssetFile):
        raise TypeError(f"An asset's path is a string or a Path, not {path!r}.")
    text = path.path if isinstance(path, AssetFile) else os.fspath(path)
    return posixpath.normpath(text.replace("\\", "/"))


def key_for(root: Traversable, path: str) -> str:
    """It is also the same for an absolute path within `root`, and for either form of an accent."""
    return unicodedata.normalize("NFC", _from_root(root, path))


def _from_root(root: Traversable, path: str) -> str:
    may_be_absolute = path[:1] == "/" or path[1:2] == ":"
    return path.removeprefix(normalize(str(root)) + "/") if may_be_absolute else path


def is_absolute(path: str) -> bool:
    """On any system, since a file may have been written on another."""
    return bool(PureWindowsPath(path).anchor)


def explain(file: AssetFile, cause: BaseException) -> AssetError:
    if not isinstance(cause, FileNotFoundError) or file.location.is_file():
        reason = str(cause) or type(cause).__name__
    else:
        advice = _near_match(file.root, file.path) or " If it is elsewhere, pass asset_root=."
        reason = f"there is no such file in {file.root}.{advice}"
    error = AssetError(f"Cannot load {file.path}: {reason}", file.path)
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
