import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME = EXAMPLES / "glowworm" / "main.py"
WICKMOOR = EXAMPLES / "wickmoor"
PRINTED = {
    "console_trace.py": "boot, load, title enter, active, load, title exit, play enter, active, "
    "play suspend, pause enter, active, pause exit, play resume, active, shutdown, play exit",
    "stack_alone.py": "start [<scene menu>], downloading, download stopped, "
    "push [<scene menu>, <scene options>], committed: False True",
    "registering.py": "weather paused, weather running, healed, weather paused, weather running, "
    "weather paused, terrain closed",
}
WINDOWED = [path for path in sorted(EXAMPLES.glob("*.py")) if path.name not in PRINTED]


def run_with_no_display(script, cwd):
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run(
        [sys.executable, script], env=env, cwd=cwd, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("name", PRINTED)
def test_a_console_example(name, tmp_path):
    assert ", ".join(run_with_no_display(EXAMPLES / name, tmp_path).splitlines()) == PRINTED[name]


@pytest.mark.parametrize(
    "script",
    [*WINDOWED, GAME, WICKMOOR / "wickmoor.py", "scenekit"],
    ids=lambda path: Path(path).name,
)
def test_an_example_in_a_real_window(launch, script):
    assert launch("drive.py", script).ends() == (0, ["playing"])


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
@pytest.mark.usefixtures("opengl")
@pytest.mark.parametrize("script", [GAME, WICKMOOR / "guide.py"], ids=lambda path: path.parent.name)
def test_with_no_display_a_game_writes_a_tour(tmp_path, script):
    name = f"{script.parent.name}.gif"
    assert name in run_with_no_display(script, tmp_path)
    with Image.open(tmp_path / name) as gif:
        assert gif.n_frames > 50
