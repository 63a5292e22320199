"""Plays arcade's own examples under arcade and under scenekit, and compares the pictures.

Both run in a real window through their own loops, with one seed, one script of input and a clock
that moves only when a frame is shown.
"""

import argparse
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageChops

FRAME = 274 / 2**14  # Just over 1/60 s, and exact, so that both loops get the very same `dt`.
SHOTS = (2, 9, 16, 24)
# It asks a server on the internet for its text.
LEFT_OUT = {"net_process_animal_facts"}


def script(width, height):
    """The events that come after each frame."""
    from pyglet.window import key

    x, y = width // 2, height // 2
    return {
        3: [("on_mouse_motion", x + 40, y + 10, 4, 1), ("on_key_press", key.RIGHT, 0)],
        5: [("on_mouse_press", x, y, 1, 0)],
        6: [("on_mouse_release", x, y, 1, 0)],
        8: [("on_key_release", key.RIGHT, 0)],
        10: [("on_key_press", key.UP, 0)],
        13: [("on_key_release", key.UP, 0)],
        14: [("on_key_press", key.SPACE, 0)],
        15: [("on_key_release", key.SPACE, 0)],
        17: [("on_mouse_motion", 200, 150, -9, -9)],
        18: [("on_mouse_press", 200, 150, 1, 0)],
        19: [("on_mouse_drag", 230, 170, 30, 20, 1, 0)],
        20: [("on_mouse_release", 230, 170, 1, 0)],
        21: [("on_mouse_scroll", 230, 170, 0, 1)],
    }


def play(name, runner, folder):
    """In a process of its own. It writes the pictures."""
    frames, ticks, due = 0, 0, []
    time.perf_counter = time.time = lambda: 1000 + ticks * FRAME
    webbrowser.open = lambda *args, **kwargs: False  # Some have a button for their source.
    import arcade
    import pyglet.app
    from pyglet import gl

    from scenekit._backend.pyglet.gamepads import hide_devices

    hide_devices(ExitStack())  # Looking for them fails in a container.
    pyglet.clock.get_default().__init__(time.perf_counter)
    arcade.perf_info._frame_times.append(999)  # Or its first frame rate divides by zero.
    random.seed(1)
    random.seed = lambda *args: None
    flip, step = arcade.Window.flip, pyglet.app.platform_event_loop.step

    def show(window):
        nonlocal frames
        frames += 1
        if frames in SHOTS:
            size = window._width, window._height
            data = (gl.GLubyte * (size[0] * size[1] * 4))()
            gl.glFinish()
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
            gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
            image = Image.frombytes("RGB", size, bytes(data), "raw", "RGBX", 0, -1)
            image.save(folder / f"{name}.{frames}.{runner}.png", compress_level=1)
        if frames == SHOTS[-1]:
            os._exit(0)
        flip(window)
        due.extend(script(window.width, window.height).get(frames, ()))

    def take_events(timeout):
        nonlocal ticks
        ticks = frames + 1
        while due:
            arcade.get_window().dispatch_event(*due.pop(0))
        return False

    def start():
        step(0)  # What X has queued while the window opened.
        pyglet.app.platform_event_loop.step = take_events
        take_events(0) if runner == "arcade" else None

    arcade.Window.flip = show
    pyglet.app.event_loop.push_handlers(on_enter=start)
    module = f"arcade.examples.{name}"
    if runner == "arcade":
        sys.argv = [module]
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    else:
        from scenekit._app import loop
        from scenekit._time import frames as counting

        async def wait(deadline):
            await loop.let_others_run(1)

        loop.FrameLoop._dt, loop._wait_until = lambda self: FRAME, wait
        counting.USUAL_FRAME = FRAME
        sys.argv = ["scenekit", module, "--transition", "none"]
        runpy.run_module("scenekit.arcade", run_name="__main__")


def pictures(name, runner, folder, env=None):
    """They come with the end of what it has printed."""
    command = [sys.executable, __file__, name, "--play", runner, "--folder", folder]
    env = {**(env or os.environ), "ALSOFT_DRIVERS": "null", "PYTHONHASHSEED": "0"}
    files = [folder / f"{name}.{frame}.{runner}.png" for frame in SHOTS]
    for file in files:
        file.unlink(missing_ok=True)
    try:
        done = subprocess.run(command, env=env, cwd=folder, capture_output=True, timeout=120)
        said = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
    except subprocess.TimeoutExpired:
        said = ["It did not end."]
    return [Image.open(file).convert("RGB") for file in files if file.exists()], "".join(said)


def compare(name, folder, env=None):
    """One of `same`, `unsteady`, `cannot run` and `DIFFERENT`, and the details."""
    wanted, said = pictures(name, "arcade", folder, env)
    if not wanted:
        return "cannot run", said
    got, said = pictures(name, "scenekit", folder, env)
    if not (found := differences(wanted, got)):
        return "same", "" if len(wanted) == len(SHOTS) else f"Both end after {len(got)} pictures."
    if differences(wanted, pictures(name, "arcade", folder, env)[0]):
        return "unsteady", "Two runs under arcade differ from each other."
    return "DIFFERENT", f"{found} {said}"


def differences(wanted, got):
    if [image.size for image in wanted] != [image.size for image in got]:
        return f"{len(got)} pictures for {len(wanted)}, or other sizes."
    boxes = (ImageChops.difference(*pair).getbbox() for pair in zip(wanted, got, strict=True))
    return " ".join(f"frame {n}: {box}" for n, box in zip(SHOTS, boxes, strict=False) if box)


def all_examples():
    root = Path(find_spec("arcade").origin).parent / "examples"
    files = (file for file in sorted(root.rglob("*.py")) if file.stem != "__init__")
    names = (".".join(file.relative_to(root).with_suffix("").parts) for file in files)
    return [name for name in names if name not in LEFT_OUT]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="such as gui.2_widgets (default: all)")
    parser.add_argument("--folder", type=Path, help="keep the pictures here")
    parser.add_argument("--play", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.play:
        play(options.names[0], options.play, options.folder)
        return
    names, verdicts = options.names or all_examples(), []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (options.folder or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        results = pool.map(lambda name: compare(name, folder), names)
        for name, (verdict, details) in zip(names, results, strict=True):
            verdicts.append(verdict)
            print(f"{verdict:11}{name}  {details}", flush=True)
    print(", ".join(f"{verdicts.count(each)} {each}" for each in dict.fromkeys(verdicts)))
    sys.exit("DIFFERENT" in verdicts)


if __name__ == "__main__":
    main()
