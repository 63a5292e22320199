import os
from importlib.util import find_spec

import pyglet
import pytest
from hypothesis import HealthCheck, settings

import scenekit.testing  # noqa: F401  Before any test imports pyglet's graphics.
from scenekit._backend.pyglet import library, offscreen

pytest_plugins = ["pytester"]
os.environ["ALSOFT_DRIVERS"] = "null"  # Or OpenAL plays aloud, or complains that it cannot.

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    if "arcade" in collection_path.name and (
        config.getoption("no_opengl") or not find_spec("arcade")
    ):
        return True
    return None


def pytest_addoption(parser):
    parser.addoption("--no-opengl", action="store_true", help="skip what needs OpenGL 3.3")


def pytest_configure(config):
    if config.getoption("no_opengl"):
        pyglet.options.shadow_window = False
        # At the moment that a test asks for it, so that there is no list to keep.
        offscreen.Offscreen.__init__ = lambda *_: pytest.skip("It needs OpenGL 3.3.")


@pytest.fixture(scope="session")
def opengl(pytestconfig):
    """For a test that asks for it in another process, or where a skip would count as a failure."""
    if pytestconfig.getoption("no_opengl"):
        pytest.skip("It needs OpenGL 3.3.")


@pytest.fixture(autouse=True)
def plain_windows(monkeypatch):
    """Collecting the tests of `scenekit.arcade` has imported that, which gives arcade's windows."""
    monkeypatch.setattr(library, "current", library.Library())


@pytest.fixture
def arcade_windows(plain_windows, opengl):
    pytest.importorskip("arcade")
    from scenekit.arcade._library import ArcadeLibrary

    library.current = ArcadeLibrary()


@pytest.fixture
def log():
    return []


@pytest.fixture
def app(pilot):
    return pilot.app
