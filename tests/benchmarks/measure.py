"""The workloads. Each engine's script supplies only the way that its users would do the work."""

import collections
import ctypes
import itertools
import json
import os
import random
import sys
import time
from time import perf_counter

STARTED = perf_counter()

ART = os.environ["BENCH_ART"]
BALLS = [f"{ART}/red.png", f"{ART}/blue.png"]
PICTURES = [f"{ART}/{n}.png" for n in range(200)]
MAP_TILES = [f"{ART}/tiles/{n}.png" for n in range(300)]
LABELS = ["Continue", "New game", "Load", "Options", "Credits", "Quit"]
BIG, SMALL, SECONDS = (1280, 720), (320, 240), 0.7
FULL_HD = 1920, 1080
TILES = [(x * 16, y * 16) for _ in range(3) for x in range(20) for y in range(12)]


def report(**figures):
    os.write(1, json.dumps(figures).encode() + b"\n")
    os._exit(0)  # Some engines take longer to tear down than to measure.


def main(workloads):
    report(**workloads[sys.argv[1]](*sys.argv[2:]))


def percentile(values, share=0.5):
    return sorted(values)[int(share * (len(values) - 1))]


def finish_drawing():
    ctypes.CDLL("libGL.so.1").glFinish()


def spots(seed):
    rng = random.Random(seed)
    return [(rng.randrange(BIG[0] - 32), rng.randrange(BIG[1] - 32)) for _ in range(2000)]


def microseconds(work, calls=1):
    """The median cost of one call, where `work()` makes `calls` of them."""
    samples, stop = [], perf_counter() + 0.6
    while (began := perf_counter()) < stop or len(samples) < 3:
        work()
        samples.append((perf_counter() - began) / calls * 1e6)
    return percentile(samples)


def repeated(pair):
    return microseconds(lambda: [pair() for _ in range(50)], 50)


def transition(step, start, is_busy):
    """Unthrottled frames of update, draw, flip and glFinish, over three runs of an effect."""

    def frame(first=lambda: None):
        began = perf_counter()
        first()
        step()
        finish_drawing()
        return (perf_counter() - began) * 1000

    plain = [frame() for _ in range(20)][5:]
    runs = []
    for _ in range(3):
        runs.append([frame(start)])
        while is_busy():
            runs[-1].append(frame())
        runs[-1] += [frame(), frame()]
    return {
        "plain_frame_ms": percentile(plain),
        "frame_ms": percentile(runs[1] + runs[2]),
        "first_longest_ms": max(runs[0]),
        "longest_ms": (max(runs[1]) + max(runs[2])) / 2,
    }


def steady(step):
    """The median of unthrottled frames that are all alike."""
    times = []
    for _ in range(40):
        began = perf_counter()
        step()
        finish_drawing()
        times.append((perf_counter() - began) * 1000)
    return {"frame_ms": percentile(times[10:])}


def opening(open_it, step):
    """The time until the first frame of something is on the screen, and then a steady frame."""
    step()
    began = perf_counter()
    open_it()
    step()
    finish_drawing()
    return {"open_ms": (perf_counter() - began) * 1000, **steady(step)}


def tile_map(images, batch):
    from pyglet.sprite import Sprite

    rng, cells = random.Random(1), itertools.product(range(40), range(23))
    return [Sprite(rng.choice(images), x * 32, y * 32, batch=batch) for x, y in cells]


def own_work(step):
    """What a frame costs the game's own thread, without the rasteriser's threads."""
    times = []
    for _ in range(60):
        began = time.thread_time()
        step()
        times.append((time.thread_time() - began) * 1000)
        finish_drawing()
    return {"own_ms": percentile(times[10:])}


class Churn:
    """200,000 linked objects. Each call is a frame, and makes 100 more that live for 120 frames."""

    class Thing:
        def __init__(self):
            self.position, self.tags, self.owner = [0, 0], {"a": [1]}, self

    def __init__(self):
        self.world = [self.Thing() for _ in range(200_000)]
        self.particles, self.stamps = collections.deque(maxlen=12_000), []

    def __call__(self):
        self.stamps.append(perf_counter())
        self.particles.extend(self.Thing() for _ in range(100))
        if len(self.stamps) == 1500:
            report(longest_ms=max(b - a for a, b in itertools.pairwise(self.stamps[5:])) * 1000)


class Pacing:
    """Call it on each frame. After half a second to warm up it takes five, and reports."""

    def __init__(self):
        self.calls, self.stamps = 0, []

    def __call__(self):
        now = perf_counter()
        self.calls += 1
        if self.calls <= 30:
            self.cpu = time.process_time()
            return
        self.stamps.append(now)
        if (span := now - self.stamps[0]) >= 5:
            pairs = zip(self.stamps, self.stamps[1:], strict=False)
            errors = [abs(after - before - 1 / 60) * 1000 for before, after in pairs]
            report(
                hz=len(errors) / span,
                median_error_ms=percentile(errors),
                p99_error_ms=percentile(errors, 0.99),
                cpu_percent=(time.process_time() - self.cpu) / span * 100,
            )


class Loading:
    """Call `frame` at the start of each frame, and `done` when every texture exists."""

    def __init__(self):
        self.stamps = [perf_counter()]

    def frame(self):
        self.stamps.append(perf_counter())

    def done(self):
        finish_drawing()
        self.frame()
        gaps = [after - before for before, after in zip(self.stamps, self.stamps[1:], strict=False)]
        report(total_ms=sum(gaps) * 1000, longest_ms=max(gaps) * 1000)


def world(count=10_000):
    """About 100 bytes of JSON for each thing."""
    import dataclasses

    fields = [("name", str), ("x", float), ("y", float), ("hp", int), ("tags", list[str])]
    thing = dataclasses.make_dataclass("Thing", fields)
    things = [thing(f"thing{n}", n * 0.37, n * 1.1, n % 100, ["a", "b"]) for n in range(count)]
    return dataclasses.make_dataclass("World", [("things", list[thing])])(things)


def first_frame():
    finish_drawing()
    report(start_ms=(perf_counter() - STARTED) * 1000)
