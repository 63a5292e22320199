import pytest

from scenekit import SceneStack


@pytest.fixture
def errors():
    return []


@pytest.fixture
async def stack(errors):
    stack = SceneStack(on_error=errors.append)
    yield stack
    await stack.shutdown()
    assert errors == []
