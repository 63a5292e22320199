import ast
import os
import re
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "scenekit"

SOURCES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}

# Each may import only those before it.
ORDER = (
    *("_base", "easing", "_stack", "_time", "_backend", "_input", "_saves", "_assets"),
    *("_audio", "_shaders", "filters", "transitions", "_app", "ui", "testing", "_tools"),
    *("_run", "arcade", "dev", "_pytest_plugin", "__main__", "__init__"),
)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(tree, *, annotations=True):
    nodes = [tree]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif annotations or not (
            isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)
        ):
            nodes += ast.iter_child_nodes(node)


def test_imports_point_one_way_annotations_included():
    backwards = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path, tree in SOURCES.items()
        for name in imports(tree)
        if name.startswith("scenekit.")
        and ORDER.index(name.split(".")[1]) > ORDER.index(part_of(path))
    ]
    assert backwards == []


def test_only_the_back_ends_import_pyglet():
    folders = {
        path.parent
        for path, tree in SOURCES.items()
        if any(name.split(".")[0] == "pyglet" for name in imports(tree, annotations=False))
    }
    assert folders == {PACKAGE / "_backend" / "pyglet", PACKAGE / "arcade"}


def test_nothing_outside_its_folder_knows_of_arcade():
    knowing = {part_of(path) for path in SOURCES if "arcade" in path.read_text("utf-8").lower()}
    assert knowing == {"arcade"}


def test_the_private_names_of_arcade_are_in_one_file():
    users = {
        path.name
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if part_of(path) == "arcade"
        and isinstance(node, ast.Attribute)
        and re.match("_[a-z]", node.attr)
        and ast.unparse(node.value) not in ("self", "super()", "sys")
        and node.attr != "_replace"
    }
    assert users == {"_private.py"}


def test_few_private_names_cross_files():
    """It counts `other._name`, where the file itself does not define `_name`."""
    uses = lines = 0
    for path, tree in SOURCES.items():
        source = path.read_text("utf-8")
        own = set(re.findall(r"(?:def |self\.|^\s*)(_\w+)", source, re.MULTILINE))
        lines += source.count("\n")
        uses += sum(
            isinstance(node, ast.Attribute)
            and bool(re.match("_[a-z]", node.attr))
            and node.attr not in own
            for node in ast.walk(tree)
        )
    assert 0 < uses <= 6 * lines / 1000


def test_every_type_that_a_public_call_returns_is_public():
    import scenekit.testing
    import scenekit.transitions
    import scenekit.ui

    modules = scenekit, scenekit.transitions, scenekit.testing, scenekit.ui
    public = {name for module in modules for name in module.__all__}
    classes = [
        n for tree in SOURCES.values() for n in ast.walk(tree) if isinstance(n, ast.ClassDef)
    ]
    inherited = {"Navigator", "Scene"}
    functions = [
        n for tree in SOURCES.values() for n in tree.body if getattr(n, "name", "") in public
    ]
    functions += [n for cls in classes if cls.name in public | inherited for n in cls.body]
    returned = {
        node.id
        for function in functions
        if getattr(function, "returns", None) and not function.name.startswith("_")
        for node in ast.walk(function.returns)
        if isinstance(node, ast.Name)
    }
    assert returned & {cls.name for cls in classes} - public - inherited == set()


def test_every_public_name_is_there_for_both_python_and_type_checkers():
    import scenekit

    typed = re.findall(r"import \w+ as (\w+)", (PACKAGE / "__init__.py").read_text())
    assert sorted(typed) == sorted(name for name in scenekit.__all__ if getattr(scenekit, name))


def test_the_stack_knows_nothing_of_pyglet():
    modules = {
        name.split(".")[0]
        for path, tree in SOURCES.items()
        if part_of(path) == "_stack"
        for name in imports(tree)
    }
    assert modules - sys.stdlib_module_names == {"anyio", "attrs", "scenekit"}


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
print(sorted({"pyglet.gl", "pyglet.window", "PIL"} & set(sys.modules)))
"""
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "[]\n"
