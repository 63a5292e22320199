import asyncio

import anyio
import pytest
from helpers import Boom, Recorder

from scenekit import AppScene, SceneError


async def test_it_outlives_the_scene_that_started_and_awaits_it(pilot, app, log):
    async def upload(score):
        await asyncio.sleep(1)
        log.append(score)

    class Results(AppScene):
        async def enter(self):
            self.start_task(self.send)

        async def send(self):
            await app.start_task(upload, 1200)
            log.append("the scene heard")

    await app.boot(Results())
    await pilot.step()
    await app.replace(AppScene())
    await pilot.advance(1.1)
    assert log == [1200]


async def test_quit_cancels_it_after_the_scenes_and_respects_its_shield(pilot, app, log):
    async def listen():
        with anyio.CancelScope(shield=True):
            await anyio.sleep(1)
            log.append("sent")
        await anyio.sleep_forever()

    await app.boot(Recorder("a", log))
    task = app.start_task(listen)
    await pilot.step()
    await pilot.quit()
    assert (log[-2:], task.cancelled()) == (["a exit", "sent"], True)
    with pytest.raises(SceneError, match="The app has quit"):
        app.start_task(listen)


async def test_it_gives_a_result_and_its_error_ends_the_game(pilot, app):
    async def fail():
        raise Boom

    await app.boot(AppScene())
    assert await pilot.wait(app.start_task(asyncio.sleep, 1, "done")) == "done"
    with pytest.raises(TypeError, match="without calling work"):
        app.start_task(3)
    app.start_task(fail)
    with pytest.raises(Boom, match=r"Raised in app\.fail"):
        await pilot.until(lambda: False)
