"""The inspector, the leak checks and `explore` see every layer."""

import asyncio

import pytest
from helpers import Gate, Recorder

from scenekit import AppScene, Inspector, snapshot
from scenekit.testing import ExploreFailure, Pilot, explore
from scenekit.transitions import Fade


class Game(AppScene):
    async def enter(self):
        self.levels = self.add_layer()
        await self.levels.push(AppScene("level"))


async def test_a_snapshot_the_timeline_and_a_hang_name_the_layer(pilot, app):
    await app.boot(game := Game())
    await app.layers.add().push(AppScene("toast"))
    stuck, inspector = game.levels.push(Recorder("cave", [], load=Gate())), Inspector(app)
    await pilot.step()
    facts = snapshot(app)
    assert [(scene.name, scene.layer, scene.running) for scene in facts.scenes] == [
        ("Game", "main", True),
        ("level", "Game layer 1", False),
        ("toast", "app layer 1", True),
    ]
    assert (facts.operations, facts.waiting_in) == (("push(cave) on Game layer 1",), "cave.load")
    assert "toast on app layer 1: input" in inspector.text
    assert pilot.timeline[2:] == ["Game enter", "level enter", "active", "toast enter", "cave load"]
    with pytest.raises(TimeoutError, match=r"on Game layer 1 is waiting in cave\.load"):
        await pilot.until(lambda: stuck.done, timeout=0.1)


async def test_a_leak_in_a_layer_is_found():
    async def play():
        async with Pilot() as pilot:
            await pilot.app.boot(game := Game())
            leak = Recorder("cave", [], enter=lambda _: asyncio.create_task(Gate()()) and None)
            await game.levels.push(leak)
            await pilot.app.replace(AppScene())

    with pytest.raises(AssertionError, match=r"cave\.enter left the task"):
        await play()


@pytest.mark.parametrize("hook", [None, "exit", "suspend"])
async def test_explore_interrupts_a_layers_navigation(hook):
    async def enter(scene):
        await asyncio.sleep(0.03)
        scene.is_built = True

    def check(scene):
        assert scene.is_built if hook == "exit" else not scene.layer.transitioning or scene.updates

    async def scenario(pilot):
        await pilot.app.boot(game := Game())
        cave = Recorder("cave", [], enter=enter, **({hook: check} if hook else {}))
        await game.levels.replace(cave, transition=Fade(duration=0.05))

    if hook is None:
        assert await explore(scenario) > 20
    else:
        with pytest.raises(
            ExploreFailure, match=r"'push' at frame 0" if hook == "suspend" else "is_built"
        ):
            await explore(scenario)
