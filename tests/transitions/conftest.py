import pytest

from scenekit.testing import Pilot


@pytest.fixture
async def screen():
    async with Pilot((120, 60), gl=True) as pilot:
        yield pilot


@pytest.fixture
def film(screen):
    """Steps an operation to its end, and returns its frames."""

    async def film(operation):
        frames = []
        while not operation.done:
            await screen.step()
            frames.append(screen.screenshot())
        await operation
        return frames

    return film
