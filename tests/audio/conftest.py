import pytest
from artwork import write_tone

from scenekit.testing import Pilot


@pytest.fixture
async def pilot(tmp_path):
    for name in ("town", "battle", "cave"):
        write_tone(tmp_path / name, 30)
    for name, seconds in (("coin", 0.5), ("speech", 5)):
        write_tone(tmp_path / name, seconds)
    async with Pilot(asset_root=tmp_path) as pilot:
        yield pilot
