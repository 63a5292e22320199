"""What a frame of an unchanged arcade game, and a tile map, cost with scenekit and without.

Arguments: names of arcade's examples. It needs a display. A frame is the processor time of the
whole process from one flip to the next, so it has the loop's own work and none of its sleep.
"""

import itertools
import json
import os
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def load_map(side, folder):
    """Under a loading screen at 60 Hz, after `arcade.load_tilemap` has done it in one go."""
    import arcade
    import art

    import scenekit.arcade

    side, path = int(side), Path(folder, "map.tmx")
    art.tiled_map(path, side)
    arcade.Window(320, 180, antialiasing=False)
    began, stamps = time.perf_counter(), []
    arcade.load_tilemap(path)
    plain = time.perf_counter() - began

    class Loader(scenekit.arcade.ArcadeScene):
        async def enter(self):
            self.start_task(self.work)

        async def work(self):
            await self.clock.sleep(0.3)
            stamps.append(time.perf_counter())
            await self.load_tilemap(path)
            stamps.append(time.perf_counter())
            longest = max(b - a for a, b in itertools.pairwise(stamps))
            print(json.dumps([stamps[-1] - stamps[0], plain, longest]), flush=True)
            os._exit(0)

        def draw(self):
            stamps.extend([time.perf_counter()] * bool(stamps))
            for x in range(20):
                arcade.draw_lbwh_rectangle_filled(x * 8, 0, 4, 4, arcade.color.RED)

    scenekit.arcade.run(Loader)


def measure(*args, job="--play"):
    command = [sys.executable, __file__, job, *args]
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
    for side in () if sys.argv[1:] else (100, 316):
        with tempfile.TemporaryDirectory() as folder:
            rounds = [measure(str(side), folder, job="--map") for _ in range(ROUNDS)]
        ours, plain, longest = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{side**2} tiles: {ours:.2f} s, arcade {plain:.2f} s, a frame {longest * 1000:.0f} ms"
        )


if __name__ == "__main__":
    job = {"--play": play, "--map": load_map}.get("".join(sys.argv[1:2]))
    job(*sys.argv[2:]) if job else main()
