import asyncio

import pytest
from helpers import Boom, Gate, Probe, Recorder, names

from scenekit import AppScene, SceneError, action


class Confirm(AppScene[bool]):
    is_overlay = True

    @action("accept")
    def yes(self):
        self.dismiss(True)

    @action("back")
    def no(self):
        self.dismiss(False)


class Level(AppScene):
    def __init__(self):
        self.answers = []

    @action("back")
    async def leave(self):
        answer = await self.app.ask(Confirm(), default="gone")
        self.answers.append((answer, self.is_input_enabled))


async def test_an_async_action_awaits_a_dialog(pilot, app):
    await app.boot(level := Level())
    for key in ("escape", "enter", "escape", "escape"):
        await pilot.press(key)
    assert level.answers == [(True, True), (False, True)]
    assert names(app.scenes) == ["Level"]


@pytest.mark.parametrize(
    "remove",
    [
        lambda app: app.replace(AppScene()),
        lambda app: app.pop_to(Level),
        lambda app: app.reset(AppScene()),
        lambda app: app.quit(),
    ],
)
async def test_a_dialog_that_is_removed_gives_the_default(pilot, app, remove):
    await app.boot(Level())
    answer = asyncio.create_task(app.ask(dialog := Confirm(), default="gone"))
    await pilot.step()
    await app.push(AppScene(), on_conflict="queue")
    dialog.dismiss(True)  # Not on top, so it has not taken effect.
    app.pop()
    await remove(app)
    assert await answer == "gone"


async def test_dismiss_waits_until_its_scene_is_on_top(pilot, app):
    await app.boot(Level())
    answer = asyncio.create_task(app.ask(dialog := Confirm()))
    await pilot.step()
    push = app.push(AppScene("toast"), transition=Probe())
    dialog.dismiss(True)
    dialog.dismiss(False)
    assert await push
    assert names(app.scenes) == ["Level", "Confirm", "toast"]
    await app.pop()
    assert (await answer, names(app.scenes)) == (True, ["Level"])


async def test_a_dialog_may_dismiss_itself_as_it_enters(app, log):
    await app.boot(Level())
    assert await app.ask(Recorder("d", log, enter=lambda scene: scene.dismiss(7))) == 7


async def test_dismiss_counts_from_the_push_until_the_scene_has_left(pilot, app):
    await app.boot(Level())
    app.push(dialog := Confirm())
    dialog.dismiss()
    await pilot.step()
    assert names(app.scenes) == ["Level"]
    dialog.dismiss()
    await app.push(dialog)
    assert names(app.scenes) == ["Level", "Confirm"]


async def test_a_dismissal_whose_save_fails_can_be_tried_again(log):
    from scenekit.testing import Pilot

    async with Pilot(on_error=log.append) as pilot:
        await pilot.app.boot(Level())
        answer = asyncio.create_task(pilot.app.ask(dialog := Confirm()))
        with pilot.app.register_save(lambda: 1 / 0, scene=dialog):
            await pilot.step()
            await pilot.press("enter")
        await pilot.press("escape")
        assert (await answer, len(log)) == (False, 1)


async def test_a_dialog_that_never_arrives_or_fails(pilot, app, log):
    await app.boot(Level())
    answer = asyncio.create_task(app.ask(Recorder("d", log, load=Gate()), "never"))
    await pilot.step()
    await app.pop()
    assert await answer == "never"
    with pytest.raises(Boom):
        await app.ask(Recorder("d", log, enter=Boom()))


async def test_cancelling_the_caller_dismisses_the_dialog(pilot, app):
    await app.boot(Level())
    answer = asyncio.create_task(app.ask(Confirm()))
    await pilot.step()
    answer.cancel()
    await pilot.step()
    assert names(app.scenes) == ["Level"]


@pytest.mark.parametrize(
    "wait", [lambda scene: scene.app.ask(Confirm()), lambda scene: scene.clock.sleep(1)]
)
async def test_a_wait_that_could_never_end_in_a_hook(app, log, wait):
    with pytest.raises(SceneError, match=r"never finish inside a\.enter"):
        await app.boot(Recorder("a", log, enter=wait))


async def test_preload_runs_while_the_game_goes_on(pilot, app, log):
    await app.boot(menu := Recorder("menu", log))
    with app.preload(level := Recorder("level", log, load=(gate := Gate()))):
        await pilot.step(3)
        assert (len(menu.updates), menu.is_input_enabled) == (3, True)
        op = app.replace(level)
        await pilot.step()
    gate.open()
    assert await op
    assert log == ["menu enter", "level load", "menu exit", "level enter"]


async def test_a_discarded_preload_is_released_and_can_start_again(pilot, app, log):
    def load(scene):
        scene.defer(lambda: log.append("released"))
        return Gate()()

    await app.boot(AppScene())
    with app.preload(level := Recorder("level", log, load=[load])):
        await pilot.step()
    await app.push(level)
    assert log == ["level load", "released", "level load", "level enter"]


async def test_a_failed_preload_fails_the_navigation_that_joins_it(pilot, app, log):
    await app.boot(AppScene())
    app.preload(level := Recorder("level", log, load=Boom()))
    await pilot.step()
    with pytest.raises(Boom):
        await app.push(level)
