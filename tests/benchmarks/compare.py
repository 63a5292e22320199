"""Runs each workload on scenekit and on its peers in turn, and prints the ratios.

Arguments: words that pick workloads, such as `nav` or `fade`. It needs a display, and Linux.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import venv
from pathlib import Path

import art

import scenekit

HERE = Path(__file__).parent
CACHE = HERE.parents[1] / ".nox" / "peers"
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 5))

PEERS = {
    "arcade": "arcade==3.3.3",
    "cocos2d": "cocos2d==0.6.10",
    "kivy": "kivy==2.3.1",
    "pyglet": "pyglet==2.1.19",
    "textual": "textual~=8.2",
}
MAIN_STACK = "main stack"  # scenekit itself, with no layer.
WORKLOADS = {
    "nav": ("kivy", "arcade", "cocos2d", "textual"),
    "transition crossfade": ("kivy",),
    "transition crossfade live": ("kivy",),
    "transition fade": ("arcade", "cocos2d"),
    "transition slide": ("cocos2d", "kivy"),
    "pause": ("arcade",),
    "pixel_art": ("arcade",),
    "menu": ("arcade",),
    "map 100": ("arcade",),
    "map 316": ("arcade",),
    "layer": (MAIN_STACK,),
    "hitch": ("pyglet",),
    "tiles": ("pyglet",),
    "load sharp": ("arcade",),
    "load smooth": ("arcade",),
    "many": (),
    "huge": (),
    "save": ("pyglet",),
    "pacing": ("pyglet",),
    "startup": ("arcade", "kivy", "pyglet"),
}


def python_for(engine):
    if engine == "scenekit":
        return sys.executable
    home = CACHE / engine
    if not (home / "ready").exists():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run([home / "bin/pip", "install", "-qq", PEERS[engine], "pillow"], check=True)
        (home / "ready").touch()
    return home / "bin/python"


def measure(engine, workload):
    if engine == MAIN_STACK:
        engine, workload = "scenekit", f"{workload} main"
    words = workload.split()[: 3 if engine == "scenekit" else 2]  # No peer has `live`.
    command = [python_for(engine), HERE / f"with_{engine}.py", *words]
    env = {**os.environ, "BENCH_ART": str(CACHE / "art")}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    if done.returncode:
        sys.exit(f"{engine} failed at {workload}:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def main():
    art.make(CACHE / "art")
    compileall.compile_dir(Path(scenekit.__file__).parent, quiet=1)  # As pip does for the peers.
    for workload, peers in WORKLOADS.items():
        if sys.argv[1:] and set(sys.argv[1:]).isdisjoint(workload.split()):
            continue
        engines = ("scenekit", *peers)
        # The first round fills the file and shader caches, and is dropped.
        rounds = [{e: measure(e, workload) for e in engines} for _ in range(ROUNDS + 1)][1:]
        print(f"\n{workload}")
        for figure in rounds[0]["scenekit"]:
            ours = [each["scenekit"][figure] for each in rounds]
            print(f"  {figure:<17} {statistics.median(ours):8.3f}   at most {max(ours):.3f}")
            for peer in (peer for peer in peers if figure in rounds[0][peer]):
                theirs = [each[peer][figure] for each in rounds]
                ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
                print(
                    f"    {peer:<15} {statistics.median(theirs):8.3f}   "
                    f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
