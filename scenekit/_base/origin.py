"""Telling a game's own code from that of Python and its libraries."""

from __future__ import annotations

import functools
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

# Not later, since `sysconfig` reads files, which an audit hook may be asking about.
_LIBRARIES = Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[1]


@functools.cache
def is_games_file(path: str) -> bool:
    file = Path(path).resolve()
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return not (is_installed or any(map(file.is_relative_to, _LIBRARIES)))


def is_games_module(module: object) -> bool:
    # Not `getattr`, which would make a lazy module load.
    names = getattr(module, "__dict__", {})
    places = [names["__file__"]] if names.get("__file__") else list(names.get("__path__", ()))
    return bool(places) and all(isinstance(p, str) and is_games_file(p) for p in places)


def games_modules() -> list[ModuleType]:
    return list(filter(is_games_module, list(sys.modules.values())))


def is_games_class(cls: type) -> bool:
    """One from a prompt, or from a module that was never registered, counts too."""
    module = sys.modules.get(cls.__module__)
    return (
        module is None
        or cls.__module__ == "__main__"
        or is_games_module(module)
        or (vars(module).get("__spec__") is None and not vars(module).get("__file__"))
    )
