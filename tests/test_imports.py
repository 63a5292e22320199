import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "scenekit"

# Each folder may import those before it, and the small modules at the top of the package.
LAYERS = (
    *("_stack", "_time", "_input", "_saves", "_graphics", "_assets", "_transition"),
    *("_window", "_app", "transitions", "testing", "_tools"),
)


def imports(folder):
    """What its modules import when they run, which leaves out imports for annotations."""
    for path in (PACKAGE / folder).glob("*.py"):
        nodes = [ast.parse(path.read_text("utf-8"))]
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
                nodes += ast.iter_child_nodes(node)


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_point_one_way(folder):
    used = {name.split(".")[1] for name in imports(folder) if name.startswith("scenekit.")}
    assert used.isdisjoint(LAYERS[LAYERS.index(folder) + 1 :])


def test_every_public_name_is_there_for_both_python_and_type_checkers():
    import scenekit

    typed = re.findall(r"import \w+ as (\w+)", (PACKAGE / "__init__.py").read_text())
    assert sorted(typed) == sorted(name for name in scenekit.__all__ if getattr(scenekit, name))


def test_the_stack_knows_nothing_of_pyglet():
    modules = {name.split(".")[0] for name in imports("_stack")}
    assert modules - sys.stdlib_module_names == {"attrs", "scenekit"}


def test_an_app_without_a_window_needs_neither_a_display_nor_opengl():
    code = """
import asyncio, sys, scenekit.transitions
from scenekit import *

async def main():
    async with SceneCoordinator() as app:
        app.update(0)
        app.boot(AppScene(), transition=scenekit.transitions.Fade())
        await asyncio.sleep(0)
        app.draw()

asyncio.run(main())
print(sorted({"pyglet.gl", "pyglet.window", "PIL", "cattrs"} & set(sys.modules)))
"""
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "[]\n"
