"""Where an app's assets are, for code that is not handed an app, such as `Mask("star.png")`."""

from __future__ import annotations

import os
import sys
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from scenekit._stack.activity import current
from scenekit._stack.runner import Runner
from scenekit._stack.scope import Cleanup, Release, Scope

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

RootOption: TypeAlias = "str | os.PathLike[str] | Traversable | None"

_FIRST_FOLDER = Path.cwd()
_roots: weakref.WeakKeyDictionary[Runner, Traversable] = weakref.WeakKeyDictionary()


def script_folder() -> Path:
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return (_FIRST_FOLDER / script).resolve().parent if script else _FIRST_FOLDER


def add_root(root: RootOption, app: Scope) -> Traversable:
    """It is fixed now, so that the working directory does not matter later."""
    if isinstance(root, str | os.PathLike):
        root = Path(root).absolute()
    _roots[app.runner] = found = script_folder() if root is None else root
    app.hold(Cleanup(lambda: _roots.pop(app.runner), Release.DEVICES))
    return found


def running_root() -> Traversable | None:
    """That of the app whose code is running, or else of the newest that has not quit."""
    runner = (activity := current.get()) and activity.runner
    if runner and runner.root in _roots:
        return _roots[runner.root]
    return next(reversed(list(_roots.values())), None)
