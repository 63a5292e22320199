"""Run a game, and show each change to its code or its assets as soon as that is saved."""

from __future__ import annotations

import argparse
import importlib.util
import sys
from contextlib import ExitStack
from pathlib import Path

from scenekit._backend.pyglet.offscreen import has_display


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scenekit.dev", description=__doc__)
    parser.add_argument("script", type=Path, help="the file that starts the game")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for the game")
    options = parser.parse_args()
    if not options.script.is_file():
        parser.error(f"{options.script} is not a file. Name the script that starts the game.")
    if importlib.util.find_spec("watchfiles") is None:
        parser.error('this needs watchfiles. Install it with: pip install "scenekit[dev]"')
    if not has_display():
        parser.error("there is no display to show the game on. Set DISPLAY, or use xvfb-run.")
    from scenekit.dev._reloader import Reloader

    script = options.script.resolve()
    sys.argv, sys.path[0] = [str(script), *options.arguments], str(script.parent)
    with ExitStack() as undo:
        Reloader(script, undo).run()


if __name__ == "__main__":
    main()
