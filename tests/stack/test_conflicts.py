import asyncio

import anyio
import pytest
from helpers import Gate, Recorder, names, take, turns

from scenekit import SceneStack


@pytest.fixture(autouse=True)
async def _menu(stack, log):
    await stack.start(Recorder("menu", log))
    log.clear()


async def held(start, log, hook="enter", name="level"):
    gate = Gate()
    op = start(Recorder(name, log, **{hook: gate}))
    await gate.reached.wait()
    return op, gate


async def test_a_superseded_scene_exits_once_and_is_never_top(stack, log):
    tops = []
    stack.add_observer(lambda event: tops.append(stack.top.name))
    older, gate = await held(stack.replace, log)
    newer = stack.replace(Recorder("title", log))
    gate.open()
    assert (await older, await newer) == (False, True)
    assert log == ["menu exit", "level enter", "level exit", "title enter"]
    assert tops == ["title"]


async def test_a_cancelled_load_touches_no_other_scene(stack, log):
    older, _ = await held(stack.replace, log, "load")
    older.cancel()
    assert await older is False
    assert log == ["level load"]


async def test_mashing_runs_only_the_last(stack, log):
    ops = [stack.push(Recorder(str(n), log)) for n in range(5)]
    assert await asyncio.gather(*ops) == [False] * 4 + [True]
    assert log == ["menu suspend", "4 enter"]


async def test_a_scene_that_never_started_is_still_released(stack, log):
    scene = Recorder("first", log)
    scene.defer(lambda: log.append("released"))
    older = stack.push(scene)
    stack.push(Recorder("second", log))
    assert await older is False
    assert log[0] == "released"


async def test_a_hook_that_swallows_its_cancellation_still_does_not_commit(stack, log):
    gate = Gate()

    async def stubborn(_):
        try:
            await gate()
        except asyncio.CancelledError:
            await asyncio.sleep(0)

    older = stack.push(Recorder("level", log, enter=stubborn))
    await gate.reached.wait()
    older.cancel()
    assert await older is False
    assert names(stack) == ["menu"]


async def test_exit_always_finishes(stack, log):
    gate = Gate()

    async def slow_exit(_):
        await gate()
        log.append("finished")

    await stack.push(Recorder("a", log, exit=slow_exit))
    stack.replace(Recorder("b", log))
    await gate.reached.wait()
    newer = stack.replace(Recorder("c", log))
    await turns()
    gate.open()
    await newer
    assert log[2:] == ["a exit", "finished", "c enter"]


async def test_a_pop_is_hurried_rather_than_cancelled(stack, log):
    await stack.push(Recorder("pause", log))
    log.clear()
    assert await asyncio.gather(stack.pop(), stack.push(Recorder("x", log))) == [True, True]
    assert log == ["pause exit", "menu resume", "menu suspend", "x enter"]


async def test_a_pop_that_cancels_a_push_removes_nothing(stack, log):
    push, _ = await held(stack.push, log)
    pop = stack.pop()
    assert (await pop, push.done, await push, pop.removed) == (False, True, False, ())
    assert log == ["menu suspend", "level enter", "level exit", "menu resume"]


async def test_queue_waits_and_ignore_gives_up(stack, log):
    first, gate = await held(stack.push, log)
    queued = stack.push(Recorder("b", log), on_conflict="queue")
    assert await stack.push(Recorder("c", log), on_conflict="ignore") is False
    gate.open()
    assert (await first, await queued) == (True, True)
    assert names(stack) == ["menu", "level", "b"]


async def test_newer_cancels_queued_ones_too(stack, log):
    await held(stack.push, log)
    queued = stack.push(Recorder("b", log), on_conflict="queue")
    await stack.push(Recorder("c", log))
    assert (await queued, names(stack)) == (False, ["menu", "c"])


async def test_the_constructor_sets_the_default_policy(log):
    stack = SceneStack(on_conflict="queue")
    await asyncio.gather(*(stack.push(Recorder(name, log)) for name in "abc"))
    assert names(stack) == ["a", "b", "c"]


async def test_going_back_is_put_off_for_a_scene_that_is_about_to_go(stack, log):
    await held(stack.replace, log)
    log.clear()
    with pytest.raises(OSError, match="disk"):
        await stack.replace(Recorder("broken", log, load=OSError("disk")))
    assert log == ["level exit", "broken load", "menu enter"]


async def test_going_back_happens_if_what_it_was_put_off_for_is_cancelled(stack, log):
    gate = Gate()
    stack.replace(Recorder("level", log, enter=Gate(), exit=gate))
    await turns()
    newer = stack.replace(Recorder("title", log))
    await gate.reached.wait()
    newer.cancel()
    gate.open()
    await turns()
    assert log == ["menu exit", "level enter", "level exit", "menu enter"]


@pytest.mark.parametrize("how", ["task", "unstarted task", "wait_for", "anyio"])
async def test_cancelling_the_awaiter_cancels_the_operation(stack, log, how):
    op, _ = await held(stack.push, log)
    if how == "anyio":
        async with anyio.create_task_group() as group:
            group.start_soon(lambda: op)
            await turns()
            group.cancel_scope.cancel()
    elif how == "wait_for":
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(op, 0)
    else:
        task = asyncio.create_task(op)
        await turns(3 if how == "task" else 0)
        task.cancel()
    assert await op is False
    assert names(stack) == ["menu"]


async def test_several_tasks_can_run_one_operation(stack, log):
    op = stack.push(Recorder("a", log))
    assert await asyncio.gather(asyncio.create_task(op), asyncio.create_task(op)) == [True, True]


async def test_a_retired_awaiter_neither_cancels_nor_continues(stack, log):
    async def leave():
        await asyncio.wait_for(stack.replace(Recorder("next", log)), 60)
        log.append("continued")

    stack.top.start_task(leave)
    await turns()
    assert log == ["menu exit", "next enter"]


@pytest.mark.parametrize("hook", ["load", "enter", "suspend", "resume", "exit"])
async def test_a_navigation_from_a_hook_is_queued(stack, log, hook):
    results = []

    async def redirect(_):
        results.extend(await asyncio.gather(stack.push(Recorder("target", log))))

    await stack.push(Recorder("splash", log, **{hook: [redirect]}))
    if hook in ("suspend", "resume"):
        await stack.push(Recorder("cover", log), on_conflict="queue")
    if hook in ("resume", "exit"):
        await stack.pop(on_conflict="queue")
    await turns()
    assert (results, stack.top.name) == ([False], "target")


async def test_the_finally_of_a_retired_task_may_navigate(stack, log):
    async def work():
        try:
            await asyncio.Event().wait()
        finally:
            log.append(await stack.push(Recorder("after", log)))

    stack.top.start_task(work)
    await turns()
    await stack.replace(Recorder("b", log))
    await turns()
    assert (log[0], names(stack)) == (False, ["b", "after"])


async def test_a_redirect_is_dropped_if_its_scene_is_not_committed(stack, log):
    redirects = []

    async def enter(_):
        redirects.append(stack.replace(Recorder("target", log)))
        raise OSError("no")

    with pytest.raises(OSError, match="no"):
        await stack.push(Recorder("splash", log, enter=enter))
    assert (await redirects[0], names(stack)) == (False, ["menu"])


async def test_a_failing_redirect_is_not_repeated_for_ever(stack, log, errors):
    def redirect(_):
        stack.replace(Recorder("broken", log, enter=OSError()))

    await stack.push(Recorder("splash", log, enter=redirect))
    await turns()
    assert (len(take(errors)), names(stack)) == (1, ["menu", "splash"])


async def test_scenes_that_redirect_in_a_circle_do_not_stop_other_tasks(stack, log):
    def again(_):
        stack.replace(Recorder("again", log, enter=again))

    stack.push(Recorder("again", log, enter=again))
    await turns(3)
    assert await stack.reset(Recorder("out", log))
    assert names(stack) == ["out"]
