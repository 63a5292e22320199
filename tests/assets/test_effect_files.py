import subprocess
import sys

import pytest
from helpers import BLUE, GREEN, RED, Flat, pixel
from PIL import Image

from scenekit import AssetError, ShaderError
from scenekit.filters import Shader
from scenekit.testing import Pilot
from scenekit.transitions import Mask, ShaderTransition

READS = "uniform sampler2D paint; vec4 {}(vec2 uv) {{ return texture(paint, uv); }}"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "fx").mkdir()
    Image.new("RGB", (2, 2), GREEN).save(tmp_path / "fx/green.png")
    Image.new("L", (2, 2), 255).save(tmp_path / "fx/white.png")
    for name in ("transition", "effect"):
        (tmp_path / f"fx/{name}.glsl").write_text(READS.format(name))
    return tmp_path


def effects():
    params = {"paint": "fx\\green.png"}
    return (
        Mask("fx/white.png"),
        ShaderTransition.from_file("fx/transition.glsl", params=params),
        Shader.from_file("fx/effect.glsl", params),
    )


@pytest.mark.parametrize("before_the_app", [True, False])
async def test_masks_and_shaders_start_at_the_asset_root(root, before_the_app):
    early = before_the_app and effects()
    async with Pilot((16, 9), gl=True, asset_root=root) as pilot:
        *transitions, shader = early or effects()
        seen = []
        for transition in transitions:
            await pilot.app.reset(Flat(RED))
            pilot.app.replace(Flat(BLUE), transition=transition)
            await pilot.advance(0.4)
            seen.append(pixel(pilot))
        await pilot.advance(1)
        pilot.app.add_filter(shader)
        await pilot.step()
        assert [*seen, pixel(pilot)] == [BLUE, GREEN, GREEN]


async def test_a_mistake_shows_as_soon_as_the_root_is_known(root):
    early = Mask("fx/whit.png")
    async with Pilot((16, 9), gl=True, asset_root=root) as pilot:
        with pytest.raises(FileNotFoundError, match=r"Did you mean 'fx/white\.png'"):
            Mask("fx/whit.png")
        with pytest.raises(ShaderError, match="does not define"):
            ShaderTransition.from_file("fx/effect.glsl")
        await pilot.app.boot(red := Flat(RED))
        with pytest.raises(AssetError, match=r"fx/whit\.png"):
            await pilot.app.replace(Flat(BLUE), transition=early)
        assert pilot.app.scenes.top is red


def test_with_no_app_they_start_beside_the_main_script(root):
    (root / "fx/main.py").write_text(
        "from scenekit.filters import Shader\n"
        "print(*Shader.from_file('effect.glsl', {'paint': 'green.png'}).params)"
    )
    assert subprocess.check_output([sys.executable, "fx/main.py"], cwd=root, text=True) == "paint\n"
