import asyncio

import pytest
from helpers import Boom, Gate, Probe, Recorder, names

from scenekit import AppScene, SceneError, action
from scenekit.testing import Pilot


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


async def test_a_dialog_closes_with_the_transition_that_opened_it(pilot, app):
    await app.boot(Level())
    opening, other = Probe(), Probe()
    for options, runs in [
        ({}, (2, 0)),
        ({"transition": other}, (3, 1)),
        ({"transition": None}, (4, 1)),
    ]:
        answer = asyncio.create_task(app.ask(dialog := Confirm(), transition=opening))
        await pilot.advance(1)
        dialog.dismiss(True, **options)
        assert await pilot.wait(answer) is True
        assert (opening.painted.count(0) // 2, other.painted.count(0) // 2) == runs


@pytest.mark.parametrize("transition", [None, Probe(duration=0.5)])
@pytest.mark.parametrize("enter_takes", [0, 0.1])
async def test_a_task_of_an_arriving_scene_waits_its_turn(pilot, app, transition, enter_takes):
    class Tutorial(AppScene):
        async def enter(self):
            self.start_task(self.app.ask, Confirm())
            if enter_takes:
                await asyncio.sleep(enter_takes)

    await app.boot(Level())
    assert await app.replace(Tutorial(), transition=transition)
    assert pilot.frame == pytest.approx(60 * (enter_takes + (0.5 if transition else 0)), abs=1)
    await pilot.step()
    assert names(app.scenes) == ["Tutorial", "Confirm"]


async def test_a_tasks_navigation_is_dropped_if_its_scene_never_arrives(pilot, app, log):
    async def enter(scene):
        scene.start_task(app.replace, AppScene("next"))
        await asyncio.sleep(0.1)
        raise Boom

    await app.boot(Level())
    with pytest.raises(Boom):
        await app.push(Recorder("a", log, enter=enter))
    await pilot.step()
    assert names(app.scenes) == ["Level"]


async def test_a_hook_cannot_ask_by_waiting_for_a_task(log):
    async with Pilot(on_error=log.append) as pilot:
        scene = Recorder("a", [], enter=lambda scene: scene.start_task(pilot.app.ask, Confirm()))
        with pytest.raises(SceneError, match="could never finish"):
            await pilot.app.boot(scene)


async def test_a_loop_around_ask_cannot_freeze_the_shutdown(pilot, app):
    async def insist():
        for _ in range(100):
            await app.ask(Confirm(), transition=Probe(duration=4))
        raise AssertionError("Nothing else had a turn.")

    await app.boot(level := Level())
    level.start_task(insist)
    await pilot.step(3)
    assert await app.quit()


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
