"""The `pilot` and `gl_pilot` fixtures. Nothing else of scenekit loads until a test uses one."""

from __future__ import annotations

from collections.abc import AsyncIterator, Generator
from typing import Any

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "pilot(**options): options for scenekit's pilot fixtures")
    if config.pluginmanager.hasplugin("asyncio"):
        config.pluginmanager.register(_fixtures(), "scenekit-fixtures")


def _fixtures() -> object:
    import pytest_asyncio

    def make_pilot(request: pytest.FixtureRequest, *, gl: bool) -> Any:
        from scenekit.testing import Pilot

        options: dict[str, Any] = {"gl": gl}
        for marker in reversed(list(request.node.iter_markers("pilot"))):
            options |= marker.kwargs
        made = request.node.stash[_PILOTS] = [
            *request.node.stash.get(_PILOTS, ()),
            Pilot(**options),
        ]
        return made[-1]

    class Fixtures:
        @pytest_asyncio.fixture
        async def pilot(self, request: pytest.FixtureRequest) -> AsyncIterator[Any]:
            """A scenekit `Pilot` that needs no OpenGL."""
            async with make_pilot(request, gl=False) as pilot:
                yield pilot

        @pytest_asyncio.fixture
        async def gl_pilot(self, request: pytest.FixtureRequest) -> AsyncIterator[Any]:
            """A scenekit `Pilot` that draws offscreen."""
            async with make_pilot(request, gl=True) as pilot:
                yield pilot

    return Fixtures()


_PILOTS = pytest.StashKey[list[Any]]()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """A game's error fails the test itself, and not merely its teardown."""
    try:
        return (yield)
    finally:
        for pilot in item.stash.get(_PILOTS, ()):
            from scenekit.testing._pilot import recorder_of

            recorder_of(pilot).raise_errors()
