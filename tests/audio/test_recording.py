"""Real players, whose output OpenAL writes to a file. They check what is heard, not when."""

import array
import cmath
import ctypes.util
import itertools
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from artwork import write_tone

from scenekit import SceneCoordinator

HERE = Path(__file__).parent
RATE, WINDOW = 16000, 160
TOWN, BATTLE, RAIN = 400, 1000, 2000

needs_openal = pytest.mark.skipif(
    sys.platform != "linux" or not ctypes.util.find_library("openal"),
    reason="It needs OpenAL Soft.",
)


@pytest.fixture
def play(tmp_path):
    for name, hz in (("town", TOWN), ("battle", BATTLE), ("rain", RAIN)):
        write_tone(tmp_path / f"{name}.wav", 0.25, hz=hz, rate=RATE)
    shutil.copytree(HERE / "fixtures", tmp_path, copy_function=shutil.copy, dirs_exist_ok=True)
    (tmp_path / "openal.conf").write_text(
        f"[general]\nfrequency={RATE}\nchannels=mono\nsample-type=int16\n"
        f"[wave]\nfile={tmp_path / 'out.wav'}\n"
    )

    def play(game, path="town.wav", driver="openal"):
        env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        env |= {"ALSOFT_CONF": str(tmp_path / "openal.conf"), "ALSOFT_DRIVERS": "wave"}
        command = [sys.executable, HERE / "recorded.py", game, tmp_path, path]
        done = subprocess.run(
            command, env=env | {"PYGLET_AUDIO": driver}, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return play


def recording(folder):
    """Without the silence at either end."""
    samples = array.array("h", (folder / "out.wav").read_bytes().partition(b"data")[2][4:])
    loud = [n for n, sample in enumerate(samples) if abs(sample) > 500]
    return samples[loud[0] : loud[-1]]


def levels(samples, hz):
    """A tone's loudness in each hundredth of a second, as a share of its usual loudness."""
    turns = [cmath.exp(1j * math.tau * hz * n / RATE) for n in range(WINDOW)]
    found = [
        abs(sum(map(complex.__mul__, turns, samples[start : start + WINDOW])))
        for start in range(0, len(samples) - WINDOW, WINDOW)
    ]
    usual = sorted(found)[-10]
    return [level / usual for level in found]


@needs_openal
@pytest.mark.parametrize("path", ["town.wav", "tone.ogg", "tone.mp3"])
def test_there_is_no_gap_between_scenes_or_at_a_loop(play, tmp_path, path):
    play("carry_on", path)
    samples = recording(tmp_path)[1000:-1000]
    # A steady tone repeats exactly, so even one lost or added sample shows.
    slips = [abs(a - b) for a, b in zip(samples, samples[RATE // TOWN :], strict=False)]
    assert len(samples) > 3 * RATE / 4
    assert max(slips) < max(samples) * (0.01 if path == "town.wav" else 0.3)


@needs_openal
def test_ducking_pausing_suspending_and_a_crossfade_are_heard(play, tmp_path):
    def word(level):
        words = {"off": (0, 0.02), "low": (0.27, 0.33), "full": (0.95, 2)}
        return next((word for word, (low, high) in words.items() if low <= level <= high), None)

    play("story")
    samples = recording(tmp_path)
    mix = list(zip(*(levels(samples, hz) for hz in (TOWN, BATTLE, RAIN)), strict=True))
    runs = itertools.groupby(tuple(map(word, moment)) for moment in mix)
    assert [state for state, run in runs if None not in state and len(list(run)) > 9] == [
        ("full", "off", "off"),
        ("full", "off", "full"),
        ("low", "off", "off"),
        ("full", "off", "full"),
        ("off", "off", "off"),
        ("full", "off", "full"),
        ("off", "full", "off"),
    ]
    together = [town + battle for town, battle, _ in mix if min(town, battle) > 0.2]
    assert (len(together) > 5, together) == (True, pytest.approx([1] * len(together), abs=0.15))


@pytest.mark.parametrize("driver", [pytest.param("openal", marks=needs_openal), "silent"])
def test_six_hundred_effects_leave_no_player_behind(opengl, play, driver):
    busy, after = map(int, play("gunfire", driver=driver).split())
    assert (1 < busy <= 65, after) == (True, 1)


async def test_a_failing_device_costs_only_the_sound(tmp_path, monkeypatch, caplog):
    write_tone(tmp_path / "a.wav")
    async with SceneCoordinator(asset_root=tmp_path) as app:
        sound = await app.assets.shared.sound("a.wav")
        driver = sys.modules["pyglet.media"].get_audio_driver()
        monkeypatch.setattr(driver, "create_audio_player", lambda *_: 1 / 0)
        app.audio.music(sound)
        for _ in range(5):
            app.update(0.1)
        assert [each.name for each in app.audio.playing] == ["a.wav"]
    assert [record.getMessage()[:34] for record in caplog.records] == [
        "The sound device cannot play a.wav"
    ]
