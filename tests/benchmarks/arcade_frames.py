"""What a frame of an unchanged arcade game costs under scenekit, and under `arcade.run`.

Arguments: names of arcade's examples. It needs a display. A frame is the processor time of the
whole process from one flip to the next, so it has the loop's own work and none of its sleep.
"""

import json
import os
import random
import runpy
import statistics
import subprocess
import sys
import time

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 5))
WARM, FRAMES = 20, 90
EXAMPLES = (
    *("sprite_minimal", "sprite_bouncing_coins", "platform_tutorial.19_shooting"),
    *("gui.2_widgets", "shapes"),
)


def play(name, runner):
    import arcade
    from pyglet import gl

    flip, stamps = arcade.Window.flip, []

    def show(window):
        flip(window)
        gl.glFinish()
        stamps.append((time.process_time(), time.thread_time()))
        if len(stamps) > WARM + FRAMES:
            spent = (1000 * (b - a) / FRAMES for a, b in zip(stamps[WARM], stamps[-1], strict=True))
            print(json.dumps(list(spent)), flush=True)
            os._exit(0)

    arcade.Window.flip = show
    random.seed(1)
    module = f"arcade.examples.{name}"
    sys.argv = ["game", module]
    runpy.run_module("scenekit.arcade" if runner == "scenekit" else module, run_name="__main__")


def measure(name, runner):
    command = [sys.executable, __file__, "--play", name, runner]
    env = {**os.environ, "ALSOFT_DRIVERS": "null"}
    done = subprocess.run(command, env=env, capture_output=True, check=True, timeout=300)
    return json.loads(done.stdout.splitlines()[-1])


def main():
    for name in sys.argv[1:] or EXAMPLES:
        rounds = [(measure(name, "scenekit"), measure(name, "arcade")) for _ in range(ROUNDS + 1)]
        print(name)
        for index, figure in enumerate(("whole process", "the game's thread")):
            ours, theirs = ([pair[side][index] for pair in rounds[1:]] for side in (0, 1))
            ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
            print(
                f"  {figure:<18} {statistics.median(ours):7.2f} ms, "
                f"arcade {statistics.median(theirs):7.2f} ms   "
                f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})",
                flush=True,
            )


if __name__ == "__main__":
    play(*sys.argv[2:]) if sys.argv[1:2] == ["--play"] else main()
