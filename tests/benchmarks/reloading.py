"""Times `python -m scenekit.dev` on a level of Glowworm, in a real window, over 100 saves."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

GAME = """
from level import Level
from state import OPTIONS

import scenekit
from scenekit.filters import Shader


class Timed(Level):
    frames = 0

    async def enter(self):
        await super().enter()
        self.add_filter(Shader("vec4 effect(vec2 uv) { return getColor(uv); }"))

    def draw(self):
        super().draw()
        self.frames += 1
        if self.frames == 2:
            print("The first frame is on the screen.", flush=True)


scenekit.run(Timed("a", 0, intro=False), size=(640, 360), **OPTIONS)
"""


def resident(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(
        shutil.copytree(Path(__file__).parents[2] / "examples/glowworm", f"{temporary}/g")
    )
    (folder / "timed.py").write_text(GAME)
    command = [sys.executable, "-m", "scenekit.dev", folder / "timed.py"]
    env = {**os.environ, "ALSOFT_DRIVERS": "null"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as game:
        try:
            assert game.stdout.readline()
            times = []
            for done in range(1, 101):
                sleep(0.2)
                file = folder / ("level.py" if done % 2 else "assets/worm.png")
                began = perf_counter()
                file.write_bytes(file.read_bytes())
                assert game.stdout.readline()
                times.append(perf_counter() - began)
                if done in (10, 50, 100):
                    print(f"  After {done} saves: {resident(game.pid):.0f} MB")
        finally:
            game.terminate()
    print(f"  From save to screen: {statistics.median(times):.2f} s, at most {max(times):.2f} s")
