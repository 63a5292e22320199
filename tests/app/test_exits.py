"""`sys.exit()` and the close button, with no window. tests/window has the real ones."""

import asyncio
import signal
import sys

import anyio
import pytest
from helpers import Boom, Gate, Probe, Recorder, names, run, turns

import scenekit
from scenekit import AppScene, SceneCoordinator, SceneStack, action
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade


class Leaver(AppScene):
    def __init__(self, where):
        self.where = where

    def leave(self, where):
        if where == self.where:
            sys.exit(3)

    async def load(self):
        self.leave("load")

    async def enter(self):
        self.clock.delay(0, lambda: self.leave("timer"))
        self.defer(lambda: self.leave("clean-up"))
        self.start_task(self.work)
        await asyncio.sleep(0)
        self.leave("enter")

    async def exit(self):
        self.leave("exit")

    async def work(self):
        await self.clock.sleep(0)
        self.leave("task")
        async with anyio.create_task_group():
            self.leave("anyio group")

    def update(self, dt):
        self.leave("update")

    @action("accept")
    def plain(self):
        self.leave("action")

    @action("accept")
    async def waiting(self):
        self.leave("async action")
        self.dismiss()


@pytest.mark.parametrize(
    "where",
    [
        "load",
        "enter",
        "exit",
        "clean-up",
        "timer",
        "task",
        "anyio group",
        "update",
        "action",
        "async action",
    ],
)
async def test_sys_exit_saves_and_keeps_its_code(log, where):
    with pytest.raises(SystemExit) as raised:  # noqa: PT012
        async with Pilot() as pilot:
            pilot.app.register_save(lambda: log.append("saved"))
            await pilot.app.boot(Recorder("below", log))
            await pilot.app.push(Leaver(where))
            await pilot.step(2)
            await pilot.press("enter")
            assert pilot.app.state == "shutdown"
    assert (raised.value.code, log[-2:]) == (3, ["saved", "below exit"])


async def test_sys_exit_from_on_error_or_an_observer(log):
    for options in ({"on_error": lambda _: sys.exit(3)}, {"observer": lambda _: sys.exit(3)}):
        with pytest.raises(SystemExit, match="3"):  # noqa: PT012
            async with Pilot(**options) as pilot:
                pilot.app.boot(Recorder("a", log, enter=Boom()))
                await pilot.step()


async def test_an_exit_whose_save_fails_does_not_look_like_a_success():
    with pytest.raises(ZeroDivisionError):  # noqa: PT012
        async with Pilot() as pilot:
            pilot.app.register_save(lambda: 1 / 0)
            await pilot.app.boot(Recorder("a", [], enter=lambda _: sys.exit(0)))


@pytest.mark.parametrize(("second_save", "code"), [(lambda: None, 0), (lambda: 1 / 0, 1)])
def test_every_app_saves_before_an_exit_ends_a_loop_of_ones_own(log, second_save, code):
    async def slow():
        await turns(100)
        second_save()
        log.append("second saved")

    async def main():
        first, second = SceneCoordinator(), SceneCoordinator()
        first.register_save(lambda: log.append("first saved"))
        second.register_save(slow)
        await first.boot(Recorder("a", [], exit=lambda _: sys.exit(0)))
        await second.boot(AppScene())
        first.pop()
        await turns(1000)

    with pytest.raises(SystemExit) as raised:
        run(main())
    assert (raised.value.code, log) == (code, ["first saved", "second saved"][: 2 - code])


def test_a_signal_quits_every_app(log):
    async def main():
        running, other = SceneCoordinator(), SceneCoordinator()
        running.register_save(lambda: log.append("running saved"))
        other.register_save(lambda: log.append("other saved"))
        await other.boot(AppScene())
        await running.run(Recorder("a", [], enter=lambda _: signal.raise_signal(signal.SIGINT)))
        assert other.state == "shutdown"
        await other.quit()

    run(main())
    assert sorted(log) == ["other saved", "running saved"]


async def test_run_inside_an_event_loop_names_the_call_to_use():
    with pytest.raises(RuntimeError, match=r"await app\.run"):
        scenekit.run(AppScene)


def test_a_bare_stack_exits_its_scenes_first(log):
    async def main():
        stack = SceneStack()
        await stack.start(Recorder("a", log))
        await stack.push(Recorder("b", log, load=lambda _: sys.exit(3)))
        await turns(1000)

    with pytest.raises(SystemExit, match="3"):
        run(main())
    assert log[-1] == "a exit"


def test_the_end_of_asyncio_run_lets_a_shutdown_finish(log, caplog):
    async def save():
        await turns()
        log.append("saved")

    async def main():
        app = SceneCoordinator()
        app.register_save(save)
        app.register_save(lambda: 1 / 0)
        await app.boot(Recorder("a", log))
        app.quit()
        while app.state != "shutdown":
            await asyncio.sleep(0)

    run(main())
    assert (log, "ZeroDivisionError" in caplog.text) == (["a enter", "saved", "a exit"], True)


@pytest.mark.parametrize(("save", "code"), [(lambda: None, 0), (lambda: 1 / 0, 1)])
def test_an_exit_from_a_task_that_no_scope_owns(log, save, code):
    async def leave():
        sys.exit(0)

    async def main():
        async with SceneCoordinator() as app:
            app.register_save(lambda: log.append("saving") or save())
            await app.boot(Recorder("a", [], load=lambda _: asyncio.gather(leave())))

    with pytest.raises(SystemExit) as raised:
        run(main())
    assert (raised.value.code, log) == (code, ["saving"])


async def test_a_last_save_that_fails_as_the_app_quits_fails_the_quit(pilot, app):
    saves = [lambda: None, lambda: 1 / 0]
    await app.boot(old := AppScene())
    app.register_save(lambda: saves.pop(0)(), scene=old)
    app.replace(AppScene(), transition=Crossfade(live=True))
    await pilot.step(5)
    with pytest.raises(ZeroDivisionError):
        await app.quit()


async def test_a_cancelled_error_in_plain_code_is_an_error_like_any_other(log):
    class Careless(AppScene):
        def update(self, dt):
            raise asyncio.CancelledError

    async with Pilot(on_error=log.append) as pilot:
        await pilot.app.boot(Careless())
        await pilot.step()
    assert "Careless.update awaited a task or future that was cancelled" in str(log[0])


class Confirm(AppScene[bool]):
    @action("back")
    def no(self):
        self.dismiss(False)


@pytest.mark.parametrize("transition", [None, Probe(duration=1)])
async def test_a_vetoed_close_changes_nothing(pilot, app, log, transition):
    app.on_close_request = lambda: app.ask(Confirm(), default=False)
    op = app.boot(Recorder("slow", log, load=lambda _: asyncio.sleep(1)), transition=transition)
    await pilot.step(10)
    await pilot.close_window()
    assert await op
    await pilot.advance(9)
    assert names(app.scenes) == ["slow", "Confirm"]
    await pilot.press("escape")
    assert (names(app.scenes), app.state) == (["slow"], "active")


async def test_a_close_request_that_never_gets_its_turn_quits(pilot, app, log):
    app.on_close_request = lambda: app.ask(Confirm(), default=False)
    app.boot(Recorder("stuck", log, load=Gate()))
    await pilot.close_window()
    await pilot.until(lambda: app.state == "shutdown")
    assert pilot.frame == 300


async def test_a_close_request_that_a_suspended_app_cannot_answer_quits(pilot, app):
    app.on_close_request = lambda: app.ask(Confirm(), default=False)
    await app.boot(AppScene())
    await app.suspend()
    await pilot.close_window()
    await pilot.until(lambda: app.state == "shutdown", timeout=6)


@pytest.mark.parametrize("answer", [False, True])
@pytest.mark.parametrize("asks_from", ["enter", "task"])
async def test_the_games_own_navigations_wait_until_the_close_dialog_is_answered(
    pilot, app, asks_from, answer
):
    class Splash(AppScene):
        async def enter(self):
            await asyncio.sleep(0.1)
            self.leave() if asks_from == "enter" else self.start_task(self.log_in)

        async def log_in(self):
            await asyncio.sleep(1)
            self.leave()

        def leave(self):
            operations.append(app.replace(AppScene("title")))

    operations = []
    app.on_close_request = lambda: app.ask(Confirm(), default=False)
    app.boot(Splash())
    await pilot.close_window()
    await pilot.advance(2)
    assert names(app.scenes) == ["Splash", "Confirm"]
    app.scenes.top.dismiss(answer)
    assert await operations[0] is not answer
    assert names(app.scenes) == ([] if answer else ["title"])
