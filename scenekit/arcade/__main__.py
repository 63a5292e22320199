"""Run an arcade game on scenekit, with no change to its code."""

from __future__ import annotations

import argparse
import contextlib
import importlib.util
import inspect
import re
import runpy
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import arcade
import pyglet.app

from scenekit import transitions
from scenekit._app.coordinator import core_of
from scenekit._backend.viewport import Size
from scenekit._base.patching import patch
from scenekit.arcade._bridge import get_app
from scenekit.arcade._run import run
from scenekit.transitions._listing import effect_classes


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m scenekit.arcade",
        description=__doc__,
        epilog="Other arguments go to the game, as do all after --.",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("script", help="the file that starts the game, or the name of its module")
    add("--transition", type=_transition, help="such as slide or none (default: fade)")
    add(
        "--virtual-size",
        type=_size,
        metavar="WxH",
        help="the size that the game sees, or none (default: that of a window that cannot resize)",
    )
    add("--size", type=_size, metavar="WxH", help="the size that the window opens at")
    add("--fullscreen", action="store_true", help="fill the screen")
    add("--integer-scale", action="store_true", help="enlarge by whole numbers only")
    add("--pixelated", action="store_true", help="draw at the virtual size, and enlarge that")
    ours = sys.argv[1:]
    end = ours.index("--") if "--" in ours else len(ours)
    parsed, rest = parser.parse_known_args(ours[:end])
    options = vars(parsed)
    script = options.pop("script")
    if not (Path(script).is_file() or _is_module(script)):
        parser.error(f"{script} is not a file. Name the script that starts the game.")
    sys.argv = [script, *rest, *ours[end + 1 :]]
    with ExitStack() as undo:
        _StandIn(options, undo)
        if Path(script).is_file():
            sys.path[0] = str(Path(script).resolve().parent)
            runpy.run_path(str(Path(script).absolute()), run_name="__main__")
        else:
            runpy.run_module(script, run_name="__main__", alter_sys=True)


class _StandIn:
    """For `arcade.run`. A window of a fixed size becomes one that scales what the game draws."""

    _fixed: Size | None = None
    _is_running = False

    def __init__(self, options: dict[str, Any], undo: ExitStack) -> None:
        self._options, self._undo = options, undo
        patch(undo, arcade.Window, "__init__", self._open)
        patch(undo, arcade, "run", self._run)
        patch(undo, arcade.window_commands, "run", self._run)
        patch(undo, pyglet.app, "run", lambda real, *args, **kwargs: self._run(real))

    def _open(self, real: Any, *args: Any, **kwargs: Any) -> None:
        call = inspect.signature(real).bind(*args, **kwargs)
        is_fixed = not call.arguments.get("resizable")
        if self._options.get("virtual_size", True):
            call.arguments["resizable"] = True
        real(*call.args, **call.kwargs)
        window, self._fixed = call.args[0], None
        if is_fixed or self._options.keys() & {"pixelated", "integer_scale"}:
            self._fixed = window.get_size() if window.fullscreen else window.get_requested_size()
            patch(self._undo, window, "set_size", self._set_size)

    def _set_size(self, real: Any, width: int, height: int) -> None:
        """The game has chosen another size to draw at."""
        self._fixed = int(width), int(height)
        if self._is_running and "virtual_size" not in self._options:
            core_of(get_app()).services.surface.set_virtual_size(self._fixed)
        real(width, height)

    def _run(self, real: Any, view: arcade.View | None = None) -> None:
        options = {"virtual_size": self._fixed, **self._options}
        if size := options.pop("size", None):
            arcade.Window.set_size(arcade.get_window(), *size)
        self._is_running = True
        try:
            run(view, **options)
        finally:
            self._is_running = False


def _is_module(name: str) -> bool:
    with contextlib.suppress(ImportError, ValueError):
        return not name.endswith(".py") and importlib.util.find_spec(name) is not None
    return False


def _size(text: str) -> Size | None:
    if text.lower() == "none":
        return None
    if not (match := re.fullmatch(r"([1-9]\d{0,3})\s*[xX×,]\s*([1-9]\d{0,3})", text.strip())):  # noqa: RUF001
        raise argparse.ArgumentTypeError(f"{text!r} is not a size. Write it as 1280x720.")
    return int(match[1]), int(match[2])


def _transition(text: str) -> transitions.Transition | None:
    effects: dict[str, Any] = {"none": lambda: None}
    for name, cls in effect_classes().items():
        with contextlib.suppress(TypeError):  # It needs an image or a shader.
            inspect.signature(cls).bind()
            effects[name.lower()] = cls
    if (make := effects.get(re.sub(r"[-_ ]|\(\)$", "", text.lower()))) is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of: {', '.join(effects)}.")
    made: transitions.Transition | None = make()
    return made


if __name__ == "__main__":
    main()
