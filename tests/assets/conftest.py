import pytest

from scenekit.testing import Pilot


@pytest.fixture
async def game(tmp_path):
    async with Pilot((160, 90), gl=True, asset_root=tmp_path) as pilot:
        yield pilot


@pytest.fixture
def assets(game):
    return game.app.assets.shared
