"""Runs a script unchanged, presses Enter and Escape in its window, and then closes it."""

import runpy
import sys
from pathlib import Path

import pyglet
from pyglet.window import key

frames = 0


def on_frame(dt):
    global frames
    frames += 1
    for window in pyglet.app.windows:
        if symbol := {5: key.ENTER, 10: key.ENTER, 15: key.ESCAPE}.get(frames):
            window.dispatch_event("on_key_press", symbol, 0)
            window.dispatch_event("on_key_release", symbol, 0)
        if frames == 14:
            print("playing")
        if frames == 30:
            window.dispatch_event("on_close")


pyglet.clock.schedule(on_frame)
sys.argv.pop(0)
if sys.argv[0] == "scenekit":
    runpy.run_module("scenekit", run_name="__main__")
else:
    sys.path.insert(0, str(Path(sys.argv[0]).parent))
    runpy.run_path(sys.argv[0], run_name="__main__")
