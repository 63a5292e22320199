"""Changes to files that a crash cannot leave half done, on disks as players have them."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_TEMPORARY = ".writing-"
# Two seconds in all, well within the time that a shutdown allows a save.
_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.1, *(0.125,) * 14)
_CANNOT_SYNC = (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS, errno.EBADF, errno.EACCES, errno.EPERM)


def patiently(step: Callable[[], T]) -> T:
    """Windows refuses to touch a file that another program has open, as a virus scanner does."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()


def read(path: Path, limit: int) -> bytes | None:
    """`None` if there is no such file. Raises `OSError` if it has more than `limit` bytes."""
    try:
        with patiently(lambda: path.open("rb")) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise OSError(f"{path} is over the limit of {limit >> 20} MB")
            return patiently(file.read)
    except FileNotFoundError:
        check_drive(path.parent)
        return None


def names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except FileNotFoundError:
        check_drive(folder)
        return []


def check_drive(folder: Path) -> None:
    """Saves on a drive that is unplugged must not look like a new game."""
    for path in (folder, *folder.parents):
        if path.exists():
            return
        if path.is_symlink() or path == path.parent:
            raise OSError(f"{path} is not there. Connect its drive, or choose another folder")


def replace(path: Path, data: bytes) -> None:
    """Afterwards, or after any failure, `path` holds all of its old content or all of `data`.

    Each writer has a temporary file of its own, so two processes need no lock.
    """
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=_TEMPORARY)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            _sync(file.fileno())
        patiently(lambda: Path(temporary).replace(path))
    except BaseException:
        with contextlib.suppress(OSError):
            Path(temporary).unlink()
        raise
    sync_folder(path.parent)


def remove(path: Path, backup: Path) -> None:
    """Remove both or neither. A crash in between never brings the backup into use."""
    aside = backup.with_name(f"{_TEMPORARY}{os.getpid()}-{backup.name}")
    with contextlib.suppress(FileNotFoundError):
        patiently(lambda: backup.replace(aside))
    try:
        patiently(lambda: path.unlink(missing_ok=True))
    except OSError:
        with contextlib.suppress(FileNotFoundError):
            patiently(lambda: aside.replace(backup))
        raise
    with contextlib.suppress(OSError):  # `sweep` will get it.
        aside.unlink()
    sync_folder(path.parent) if path.parent.is_dir() else check_drive(path.parent)


def _sync(handle: int) -> None:
    if sys.platform == "darwin":  # Its `fsync` stops at the drive's own cache.
        import fcntl

        with contextlib.suppress(OSError):  # Network and FAT drives refuse.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def sync_folder(folder: Path) -> None:
    """A rename or a deletion is not on the disk until its folder is, where that can be asked."""
    if sys.platform == "win32":  # It cannot open a folder.
        return
    try:
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        finally:
            os.close(handle)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC:
            raise


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        check_drive(folder)
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sweep(folder: Path) -> None:
    """Remove what killed writers left. A recent file may belong to one that is still alive."""
    for path in folder.glob(f"{_TEMPORARY}*"):
        with contextlib.suppress(OSError):
            if path.stat().st_mtime < time.time() - 3600:
                path.unlink()
