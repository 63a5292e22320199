"""Games in real windows. On Linux they have an X server of their own, and xdotool types."""

import ctypes
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

PATIENCE = 60  # Only a failing test ever waits this long.
# From a slow machine, and from Wine where there is no sound card.
NOISE = re.compile("blocked every frame|^ALSA lib")
HOMES_OF_SAVES = ("XDG_DATA_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


@pytest.fixture(scope="session")
def display(opengl):
    if sys.platform == "win32":  # Or else Wine's desktop starts with a game, and keeps its pipe.
        ctypes.windll.user32.GetDesktopWindow()
    if sys.platform != "linux":
        yield ""
        return
    if missing := [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]:
        pytest.fail(f"{', '.join(missing)} not found. Install xvfb, xdotool and x11-xkb-utils.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield ":" + server.stdout.readline().decode().strip()
        finally:
            server.terminate()


class Game:
    """A game in a process of its own. It reports by printing lines."""

    def __init__(self, env, *args):
        self.env, self.seen, self._lines = env, [], queue.Queue()
        self.process = subprocess.Popen(
            [sys.executable, "-u", *map(str, args)],
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        with self.process.stdout as stream:
            for line in stream:
                if not NOISE.search(line):
                    self._lines.put(line.rstrip())
        self._lines.put(None)

    def until(self, wanted):
        """The lines before `wanted`. `None` is the end of the output."""
        start = len(self.seen)
        while (line := self._next()) != wanted:
            assert line is not None, "The game ended:\n" + "\n".join(self.seen)
            self.seen.append(line)
        return self.seen[start:]

    def _next(self):
        try:
            return self._lines.get(timeout=PATIENCE)
        except queue.Empty:
            pytest.fail("The game fell silent after:\n" + "\n".join(self.seen), pytrace=False)

    def xdo(self, *args):
        command = ["xdotool", *map(str, args)]
        done = subprocess.run(
            command, env=self.env, check=True, capture_output=True, timeout=PATIENCE
        )
        return done.stdout.decode().strip()

    def focus(self):
        self.window = self.xdo("search", "--sync", "--onlyvisible", "--name", ".").split()[-1]
        self.xdo("windowfocus", "--sync", self.window)

    def ends(self):
        rest = self.until(None)
        return self.process.wait(PATIENCE), rest


@pytest.fixture
def launch(display, tmp_path):
    games = []

    def launch(script, *args):
        env = {**os.environ, "DISPLAY": display, **dict.fromkeys(HOMES_OF_SAVES, str(tmp_path))}
        games.append(Game(env, script if script == "-m" else Path(__file__).parent / script, *args))
        return games[-1]

    yield launch
    for game in games:
        game.process.kill()
        game.process.wait()
        game._reader.join()
