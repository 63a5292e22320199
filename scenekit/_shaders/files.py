"""The files of effects and filters, which are found where assets are."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from scenekit._assets.files import AssetError, AssetFile, explain, normalize
from scenekit._assets.roots import running_root, script_folder
from scenekit._base.errors import ShaderError

T = TypeVar("T")


class AssetNotFoundError(AssetError, FileNotFoundError):
    """A game may catch either."""


class Later(Generic[T]):
    """A file that was named before there was an app, and so an `asset_root`."""

    def __init__(self, path: str, decode: Callable[[bytes], T]) -> None:
        self._path, self._decode = path, decode

    def __repr__(self) -> str:
        return repr(self._path)

    @functools.cached_property
    def value(self) -> T:
        file = AssetFile(running_root() or script_folder(), self._path)
        try:
            return self._decode(file.read())
        except ShaderError:
            raise
        except (OSError, ValueError) as cause:
            error = explain(file, cause)
            kind = AssetNotFoundError if isinstance(cause, FileNotFoundError) else AssetError
            raise kind(str(error), error.path) from cause


def read(path: str | os.PathLike[str], decode: Callable[[bytes], T]) -> T | Later[T]:
    """Read it now if its place is known, so that an error comes from the call that named it."""
    later = Later(normalize(path), decode)
    return later.value if running_root() or Path(path).is_absolute() else later


def now(value: T | Later[T]) -> T:
    return value.value if isinstance(value, Later) else value
