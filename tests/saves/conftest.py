import pytest

from scenekit import SaveStore


@pytest.fixture
def store(tmp_path):
    return SaveStore(tmp_path / "saves")
