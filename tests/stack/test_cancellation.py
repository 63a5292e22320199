"""However a game uses asyncio and anyio, a cancellation reaches it once and the stack goes on."""

import asyncio
import contextlib
import gc

import anyio
import pytest
from helpers import Boom, Gate, Probe, Recorder, names, turns

from scenekit import AppScene
from scenekit.testing import Pilot


@pytest.fixture(params=["load", "enter", "task"])
def cancel(request, pilot, app):
    """Runs `work` as a hook or as a scene task, cancels it, and returns the frames that took."""

    async def cancel(work, *, just_before=lambda: None):
        if request.param == "task":
            await app.boot(scene := AppScene())
            scene.start_task(work)
        else:
            app.boot(Recorder("slow", [], **{request.param: lambda _: work()}))
        await pilot.step(0)
        began = pilot.frame
        just_before()
        assert await app.reset(AppScene("next"))
        assert app.scenes.top.is_input_enabled
        return pilot.frame - began

    return cancel


async def in_a_task(work):
    await asyncio.create_task(work())


async def in_gather(work):
    await asyncio.gather(work())


async def in_a_task_group(work):
    async with asyncio.TaskGroup() as group:
        group.create_task(work())


async def in_wait_for(work):
    await asyncio.wait_for(work(), 60)


async def in_timeouts(work):
    async with asyncio.timeout(60):
        with anyio.move_on_after(60):
            await work()


@pytest.mark.parametrize("nest", [in_a_task, in_gather, in_a_task_group, in_wait_for, in_timeouts])
async def test_a_finally_block_may_wait(cancel, log, nest):
    async def work():
        try:
            await Gate()()
        finally:
            await asyncio.sleep(0.5)
            log.append("finished")

    assert (await cancel(lambda: nest(work)), log) == (30, ["finished"])


async def test_an_anyio_shield_holds_it_off(cancel, log):
    async def work():
        try:
            with anyio.CancelScope(shield=True):
                with anyio.move_on_after(0.25):  # Its own cancellation is not the stack's.
                    await Gate()()
                await anyio.sleep(0.25)
                log.append("written")
            await Gate()()
        finally:
            await asyncio.sleep(0.5)
            log.append("finished")

    assert (await cancel(work), log) == (60, ["written", "finished"])


async def test_it_reaches_the_children_of_an_anyio_group(cancel, log):
    async def child():
        try:
            await Gate()()
        finally:
            with anyio.CancelScope(shield=True):
                await anyio.sleep(0.5)
            log.append("finished")

    async def work():
        async with anyio.create_task_group() as group:
            group.start_soon(child)

    assert (await cancel(work), log) == (30, ["finished"])


@pytest.mark.parametrize("delay", range(4))
async def test_it_is_not_lost_when_wait_for_has_just_got_its_result(cancel, caplog, delay):
    outbox = asyncio.Queue()

    async def work():
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(outbox.get(), 5)

    def send(turns_left=delay):
        if turns_left:
            asyncio.get_running_loop().call_soon(send, turns_left - 1)
        else:
            outbox.put_nowait("bye")

    assert (await cancel(work, just_before=send), caplog.text) == (0, "")


async def test_a_task_that_was_about_to_wake_does_not_go_on(stack, log):
    async def work():
        await gate()
        log.append("went on")

    gate = Gate()
    await stack.start(scene := Recorder("a", [], suspend=lambda _: gate.open()))
    scene.start_task(work)
    stack.push(AppScene())
    await stack.reset(AppScene(), on_conflict="queue")
    assert log == []


@pytest.mark.parametrize(("ignores", "frames"), [(1, 300), (99, 600)])
async def test_code_that_ignores_it_is_cancelled_again_and_then_abandoned(
    cancel, caplog, log, ignores, frames
):
    async def stubborn():
        try:
            for _ in range(ignores):
                with contextlib.suppress(asyncio.CancelledError):
                    await Gate()()
            await Gate()()
        finally:
            log.append("ended")

    tasks = asyncio.all_tasks()
    assert await cancel(stubborn) == pytest.approx(frames, abs=1)
    await turns()
    assert "cancelled again" in caplog.messages[0]
    assert caplog.messages[0].startswith(("slow.load", "slow.enter", "AppScene.stubborn"))
    assert ("abandoned" in caplog.text, log, asyncio.all_tasks()) == (ignores > 1, ["ended"], tasks)


async def test_a_loop_around_a_bare_except_never_runs_again(pilot, cancel, log):
    async def deaf():
        while True:
            with contextlib.suppress(BaseException):
                await asyncio.sleep(1)
            log.append("again")

    await cancel(deaf)
    log.clear()
    gc.collect()
    await pilot.advance(5)
    assert log == []


@pytest.mark.parametrize("hook", ["load", "enter", "suspend", "exit"])
async def test_a_caught_task_group_failure_leaves_later_cancellations_working(log, hook):
    async def offline():
        await asyncio.sleep(0.01)
        raise Boom

    async def optional(_):
        with contextlib.suppress(ExceptionGroup):
            await in_a_task_group(offline)

    async with Pilot() as pilot:
        app = pilot.app
        app.register_save(lambda: log.append("saved"))
        await app.boot(Recorder("a", [], **{hook: optional}))
        navigate = app.replace if hook == "exit" else app.push
        op = navigate(Recorder("b", [], **{hook: [optional]}), transition=Probe(duration=9))
        await pilot.until(lambda: op.committed)
        await pilot.close_window()
        assert await app.quit()
    assert log == ["saved"]


async def test_a_hook_that_cancels_its_own_task_fails_only_its_operation(stack, log):
    async def enter(_):
        asyncio.current_task().cancel()
        await Gate()()

    await stack.start(Recorder("a", log))
    with pytest.raises(RuntimeError, match=r"b\.enter awaited a task or future that was cancelled"):
        await stack.replace(Recorder("b", log, enter=enter))
    assert (names(stack), await stack.push(AppScene())) == (["a"], True)


async def test_cancelling_every_task_goes_back_and_leaves_a_working_stack(stack, log):
    await stack.start(Recorder("a", log))
    op = stack.replace(Recorder("b", log, enter=(gate := Gate())))
    await gate.reached.wait()
    for task in asyncio.all_tasks() - {asyncio.current_task()}:
        task.cancel()
    assert (await op, log[-2:]) == (False, ["b exit", "a enter"])
    assert await stack.push(AppScene())


async def test_cancelling_every_task_before_an_operation_begins_gives_the_input_back(stack, log):
    await stack.start(scene := Recorder("a", log))
    op = stack.push(AppScene())
    for task in asyncio.all_tasks() - {asyncio.current_task()}:
        task.cancel()
    assert (await op, scene.is_input_enabled) == (False, True)


@pytest.mark.parametrize(
    "wait",
    [
        lambda scene: scene.clock.sleep(9),
        lambda scene: scene.app.ask(AppScene()),
        lambda scene: scene.app.replace(AppScene()),
    ],
)
class TestAWaitThatNeedsTheSceneOrTheStack:
    async def test_no_shield_protects_it(self, pilot, app, log, wait):
        async def work():
            try:
                with anyio.CancelScope(shield=True):
                    await wait(scene)
            finally:
                await asyncio.sleep(0.5)
                log.append("finished")

        await app.boot(scene := AppScene())
        scene.start_task(work)
        await pilot.step(0)
        assert await app.quit()
        assert (pilot.frame, log) == (30, ["finished"])

    async def test_a_loop_that_swallows_its_errors_is_abandoned(self, caplog, wait):
        async def deaf():
            for _ in range(10_000):
                with contextlib.suppress(Exception, asyncio.CancelledError):
                    await wait(scene)

        with pytest.raises(TimeoutError, match="deaf was still running"):  # noqa: PT012
            async with Pilot(shutdown_timeout=0.02) as pilot:
                await pilot.app.boot(scene := AppScene())
                scene.start_task(deaf)
        assert "abandoned" in caplog.text
