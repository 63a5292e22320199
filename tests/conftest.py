import pytest
from hypothesis import HealthCheck, settings

import scenekit.testing  # noqa: F401  Before any test imports pyglet's graphics.

pytest_plugins = ["pytester"]

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture
def log():
    return []


@pytest.fixture
def app(pilot):
    return pilot.app
