"""Runs the Python blocks of each page in order, then plays the scenes and tests in them."""

import ast
import inspect
import re
import sys
import types
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest
from artwork import write_map, write_sheet, write_tone
from PIL import Image

import scenekit
from scenekit import AppScene
from scenekit.testing import Pilot

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
LIBRARIES = {"moderngl": ["moderngl"], "imgui": ["imgui_bundle", "OpenGL"]}


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def needs_arguments(scene):
    """Such a scene is played only if another scene of its page leads to it."""
    try:
        inspect.signature(scene).bind()
    except TypeError:
        return True
    return False


def skip_without_its_library(page):
    for module in LIBRARIES.get(page.stem, ()):
        if not find_spec(module):
            pytest.skip(f"It needs {module}.")


PAGES = [page for page in (ROOT / "README.md", *sorted(DOCS.rglob("*.md"))) if blocks(page)]


@pytest.fixture
def new_pilot(tmp_path):
    for name in ("hero.png", "tiles.png"):
        Image.new("RGB", (4, 4)).save(tmp_path / name)
    (tmp_path / "level.json").write_text("[]")
    (tmp_path / "enemies.csv").write_text("bat,3")
    write_sheet(tmp_path / "hero.json", tags=[{"name": "walk", "from": 0, "to": 1}])
    write_map(tmp_path)
    for name in ("town.ogg", "coin.wav"):
        write_tone(tmp_path / name)
    return lambda **options: Pilot((64, 36), gl=True, asset_root=tmp_path, **options)


@pytest.mark.filterwarnings("ignore:draw_text is an extremely slow")
@pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix().removeprefix("docs/")
)
async def test_the_code_on_a_page(page, new_pilot, monkeypatch, request):
    skip_without_its_library(page)
    if page.stem == "arcade":
        request.getfixturevalue("arcade_windows")
    module = types.ModuleType("game")
    monkeypatch.setitem(sys.modules, "game", module)
    monkeypatch.setattr(scenekit, "run", run := mock.create_autospec(scenekit.run))
    names = vars(module)
    async with new_pilot() as pilot:
        names["app"] = pilot.app
        for block in blocks(page):
            code = compile(block, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if inspect.iscoroutine(result := eval(code, names)):
                await result
        await pilot.advance(3)

    bindings = run.call_args and run.call_args.kwargs.get("bindings")
    for name, value in names.items():
        if name.startswith("test_"):
            async with new_pilot() as pilot:
                await value(*[pilot][: len(inspect.signature(value).parameters)])
        elif isinstance(value, type) and issubclass(value, AppScene) and value.__module__ == "game":
            if needs_arguments(value):
                continue
            async with new_pilot(bindings=bindings) as pilot:
                await pilot.app.boot(value())
                for key in ("space", "ctrl+s", "enter", "right", "escape", "escape"):
                    await pilot.press(key, hold=0.7)
