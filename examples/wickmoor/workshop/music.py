"""Makes the music and the sounds, with oggenc: python examples/wickmoor/workshop/music.py"""

import array
import math
import subprocess
from pathlib import Path

RATE = 22050
# Notes are semitones from the A at 440 Hz, one to a beat. A dot lets the last one ring on.
MOOR = (
    "5 . 8 10 12 . 10 8 7 . 3 5 7 . . . 5 . 8 10 12 . 15 12 10 8 7 3 5 . . .",
    "-19 -12 -7 -12 -16 -9 -4 -9 -21 -14 -9 -14 -24 -17 -12 -17 "
    "-19 -12 -7 -12 -16 -9 -4 -9 -21 -14 -9 -14 -19 -12 -7 -12",
)
TOWN = (
    "10 7 3 7 10 12 10 . 8 5 2 5 8 10 8 . 7 10 15 14 12 8 5 12 10 8 5 2 3 . . .",
    "-21 -9 -14 -9 -21 -9 -14 -9 -26 -10 -14 -10 -26 -10 -14 -10 "
    "-21 -9 -14 -9 -16 -7 -12 -7 -26 -10 -14 -10 -21 -14 -9 .",
)


def write(name: str, beat: float, *voices: str, loops: bool = False) -> None:
    length = round(RATE * beat)
    samples = [0.0] * (length * (len(voices[0].split()) + (not loops) * 2))
    for number, voice in enumerate(voices):
        for place, note in enumerate(voice.split()):
            if note == ".":
                continue
            step = math.tau * 440 * 2 ** (int(note) / 12) / RATE
            for n in range(3 * length):
                level = min(1, n / 100) * (1 - n / (3 * length)) ** 3
                wave = math.sin(step * n) + 0.25 * math.sin((3 - number) * step * n)
                samples[(place * length + n) % len(samples)] += (
                    level * wave
                )  # The end rings into the start.
    peak = max(map(abs, samples))
    data = array.array("h", (round(13000 * sample / peak) for sample in samples)).tobytes()
    path = Path(__file__).parents[1] / "assets" / f"{name}.ogg"
    options = "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--serial=1"
    subprocess.run(["oggenc", *options, "-o", path, "-"], input=data, check=True)


if __name__ == "__main__":
    write("moor", 0.42, *MOOR, loops=True)
    write("town", 0.28, *TOWN, loops=True)
    write("coin", 0.06, "14 19")
    write("select", 0.035, "3 10")
    write("tick", 0.012, "-2")
