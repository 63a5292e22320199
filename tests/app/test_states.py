import asyncio
import logging

import pytest
from helpers import Boom, Gate, Probe, Recorder, names, take, turns

from scenekit import AppScene, AppState, SceneCoordinator, action
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade

TRACE = (
    "boot, load, title enter, active, load, title exit, play enter, active, "
    "play suspend, pause enter, active, pause exit, play resume, active, shutdown, play exit"
)


async def test_the_trace(log):
    app = SceneCoordinator(log.append)
    await app.boot(Recorder("title", log))
    await app.replace(Recorder("play", log))
    await app.push(Recorder("pause", log))
    await app.pop()
    await app.quit()
    assert ", ".join(log) == TRACE


async def test_states_ends_after_shutdown(app):
    states = app.states()
    await app.boot(AppScene())
    await app.suspend()
    await app.resume()
    await app.quit()
    seen = [state async for state in states]
    assert seen == ["boot", "load", "active", "suspended", "active", "shutdown"]
    assert [state async for state in app.states()] == []


async def test_failure_lasts_until_an_operation_succeeds(app, log):
    await app.boot(AppScene())
    with pytest.raises(Boom):
        await app.push(Recorder("a", log, enter=(error := Boom())))
    cancelled = app.push(Recorder("b", log, load=(gate := Gate())))
    await gate.reached.wait()
    cancelled.cancel()
    await cancelled
    assert (app.state, app.failure) == (AppState.failure, error)
    await app.push(AppScene())
    assert (app.state, app.failure) == (AppState.active, None)


async def test_an_observer_may_navigate_and_may_fail(app, log):
    def observer(state):
        registration.dispose()
        app.push(Recorder("queued", log))
        raise Boom

    registration = app.add_observer(observer)
    with pytest.raises(Boom):
        await app.boot(Recorder("first", log))
    assert names(app.scenes) == ["first", "queued"]


async def test_two_coordinators_in_one_process(pilot, log):
    async with SceneCoordinator() as one, SceneCoordinator() as two:
        await asyncio.gather(one.boot(Recorder("a", log)), two.boot(Recorder("b", log)))
        one.update(0.01)
        assert (one.scenes.top.updates, two.scenes.top.updates) == ([0.01], [])
    assert log[2:] == ["b exit", "a exit"]


async def test_async_with_quits_inside_a_cancelled_anyio_scope(log):
    import anyio

    with anyio.CancelScope() as scope:
        async with SceneCoordinator() as app:
            await app.boot(Recorder("a", log, exit=lambda _: turns()))
            scope.cancel()
    assert app.quit().done


async def test_dt_is_clamped(app):
    await app.boot(scene := Recorder("a", []))
    for dt in (60, -1, float("nan")):
        app.update(dt)
    assert scene.updates == [0.1, 0, 0]


@pytest.mark.parametrize("kind", ["replace", "push"])
@pytest.mark.parametrize("transition", [Probe(), Crossfade(live=True)])
async def test_an_update_that_asks_on_every_frame_navigates_once(pilot, app, log, kind, transition):
    class Finished(AppScene):
        def update(self, dt):
            getattr(app, kind)(Recorder("next", log), transition=transition)

    await app.boot(Finished())
    await pilot.advance(1)
    assert log == ["next enter"]


async def test_a_scene_whose_tasks_are_ending_never_runs_again(pilot, app):
    async def lingering():
        try:
            await Gate()()
        finally:
            await asyncio.sleep(1)

    await app.boot(scene := Recorder("a", []))
    scene.start_task(lingering)
    app.pop()
    await pilot.step()
    app.resume()
    await pilot.step()
    assert scene.updates == []


class Broken(AppScene):
    def __init__(self, where):
        self.where = where

    def fail(self, where):
        if where == self.where:
            raise Boom

    async def enter(self):
        self.clock.delay(0, lambda: self.fail("timer"))
        self.start_task(self.work)

    async def work(self):
        await self.clock.sleep(0)
        self.fail("task")

    def update(self, dt):
        self.fail("update")

    def draw(self):
        self.fail("draw")

    def resize(self, width, height):
        self.fail("resize")

    @action("accept")
    def accept(self):
        self.fail("action")

    def on_key_press(self, symbol, modifiers):
        self.fail("handler")


@pytest.mark.parametrize(
    "where", ["update", "draw", "resize", "timer", "task", "action", "handler"]
)
async def test_a_scene_error_ends_the_app_without_saving(gl_pilot, log, where):
    app = gl_pilot.app
    app.register_save(lambda: log.append("saved"))
    await app.boot(Recorder("below", log))
    await app.push(Broken(where))
    await gl_pilot.press("enter")
    assert gl_pilot.timeline[-4:] == ["failure", "shutdown", "Broken exit", "below exit"]
    with pytest.raises(Boom) as raised:
        await app.quit()
    assert "Broken." in raised.value.__notes__[0]
    assert "saved" not in log


async def test_a_broken_draw_raises_once_however_long_the_shutdown_takes(gl_pilot):
    await gl_pilot.app.boot(Broken("draw"))
    gl_pilot.app.register_save(lambda: asyncio.sleep(1))
    gl_pilot.app.save()
    await gl_pilot.step(5)
    with pytest.raises(Boom):
        await gl_pilot.app.quit()
    assert gl_pilot.frame == 60


async def test_a_save_that_has_begun_survives_a_crash(pilot, app, log):
    gate = Gate()

    async def slow():
        await gate()
        log.append("finished")

    app.register_save(slow)
    app.register_save(lambda: log.append("begun after the crash"))
    await app.boot(Broken("update"))
    app.save()
    await pilot.step()
    gate.open()
    with pytest.raises(Boom):
        await app.quit()
    assert log == ["finished"]


@pytest.mark.pilot(on_error=(handled := []).append)
async def test_on_error_replaces_the_policy(pilot, app):
    await app.boot(Broken("update"))
    await pilot.step(2)
    assert (len(take(handled)), app.state) == (2, "active")


@pytest.mark.parametrize("failing", ["navigation", "save"])
async def test_the_game_goes_on_after_a_failed_navigation_or_save(log, caplog, failing):
    def broken_save():
        raise Boom

    async def attempt():
        async with asyncio.TaskGroup() as group:
            op = app.save() if failing == "save" else app.push(Recorder("b", log, load=Boom()))
            group.create_task(op)

    async with SceneCoordinator() as app:
        await app.boot(Recorder("a", log))
        with app.register_save(broken_save):
            app.scenes.top.start_task(attempt)
            await turns()
        assert app.scenes.top.is_input_enabled
    (record,) = caplog.records
    assert record.levelno == logging.ERROR
    assert "Boom" in caplog.text


async def test_a_failed_boot_that_nobody_awaits_ends_the_app(log):
    with pytest.raises(Boom):  # noqa: PT012
        async with Pilot() as pilot:
            pilot.app.boot(Recorder("a", log, enter=Boom()))
            await pilot.step()
    assert pilot.app.state == "shutdown"
