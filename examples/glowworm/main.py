"""Glowworm, a small complete game: python examples/glowworm/main.py

With no display, or with --tour, it plays a short tour by itself and writes that as a GIF.
"""

import asyncio
import sys
from pathlib import Path

import scenekit
from scenekit.testing import has_display


def main() -> None:
    # Imported here, after `scenekit.testing` has had the chance to switch pyglet to offscreen.
    if has_display() and "--tour" not in sys.argv:
        from menus import Splash
        from state import OPTIONS

        scenekit.run(Splash(), caption="Glowworm", **OPTIONS)
    else:
        from autopilot import write_tour

        print("Playing a tour offscreen." if has_display() else "No display: playing offscreen.")
        asyncio.run(write_tour(path := Path("glowworm.gif")))
        print(f"Wrote {path.absolute()}")


if __name__ == "__main__":
    main()
