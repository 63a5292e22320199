import asyncio
import dataclasses
import gc
import weakref

import attrs
import pytest
from helpers import Gate, Recorder, names, take

from scenekit import AppScene, SceneError, SceneStack


async def build(stack, log, *scene_names):
    for name in scene_names:
        await stack.push(Recorder(name, log))
    log.clear()


async def test_push_loads_then_suspends_then_enters(stack, log):
    await build(stack, log, "a")
    assert await stack.push(Recorder("b", log, load=None)) is True
    assert log == ["b load", "a suspend", "b enter"]


async def test_pop_commits_before_its_hooks(stack, log):
    await build(stack, log, "a")
    await stack.push(Recorder("b", log, exit=lambda _: log.append(names(stack))))
    log.clear()
    await stack.pop()
    assert log == ["b exit", ["a"], "a resume"]


async def test_reset_loads_then_exits_top_first(stack, log):
    await build(stack, log, "a", "b")
    op = stack.reset(Recorder("c", log, load=None, enter=lambda _: log.append(names(stack))))
    assert await op
    assert log == ["c load", "b exit", "a exit", "c enter", ["a", "b"]]
    assert op.committed
    assert [scene.name for scene in op.removed] == ["b", "a"]


async def test_restarting_a_level_from_its_pause_menu(stack, log):
    class Level(Recorder):
        pass

    await build(stack, log, "map")
    await stack.push(Level("old", log))
    await build(stack, log, "pause")
    await stack.replace(Level("new", log), Level)
    assert log == ["pause exit", "old exit", "new enter"]
    assert names(stack) == ["map", "new"]


async def test_pop_to_resumes_only_its_target(stack, log):
    await build(stack, log, "a", "b", "c")
    await stack.pop_to(stack.scenes()[0])
    assert take(log) == ["c exit", "b exit", "a resume"]
    assert await stack.pop_to(stack.top)
    await stack.clear()
    assert (log, stack.top, stack.count) == (["a exit"], None, 0)


async def test_a_scene_that_does_not_pause_below(stack, log):
    await build(stack, log, "level")
    await stack.push(Recorder("chat", log, pauses_below=False))
    await stack.push(Recorder("pause", log))
    assert take(log) == ["chat enter", "chat suspend", "level suspend", "pause enter"]
    await stack.pop()
    await stack.replace(Recorder("menu", log))
    assert log == [
        *("pause exit", "level resume", "chat resume"),
        *("chat exit", "level suspend", "menu enter"),
    ]


async def test_tasks_end_before_exit_and_cleanups_run_straight_after(stack, log):
    async def cutscene():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            log.append("task ended")

    def enter(scene):
        scene.start_task(cutscene)
        scene.defer(lambda: log.append("first"))
        scene.defer(lambda: log.append("second"))
        scene.defer(lambda: log.append("disposed")).dispose()

    await stack.start(Recorder("a", log, enter=enter))
    await stack.replace(Recorder("b", log))
    assert log == ["a enter", "task ended", "a exit", "second", "first", "b enter"]


async def test_set_and_undo_pairs_nest(stack):
    mouse = []

    class Level(AppScene):
        async def enter(self):
            mouse.append("captured")
            self.defer(lambda: mouse.append("free"))

    await stack.start(Level())
    await stack.replace(Level())
    assert mouse == ["captured", "free", "captured"]


async def test_hooks_that_do_not_wait_run_in_one_turn_and_each_in_its_own_task(stack, log):
    """Otherwise a frame could come between the old scene's exit and the new one's commit."""
    tasks = []

    def hook(scene):
        tasks.append(asyncio.current_task())
        asyncio.get_running_loop().call_soon(lambda: log.append(names(stack)))

    await stack.start(Recorder("a", [], exit=hook))
    await stack.replace(Recorder("b", [], load=hook, enter=hook))
    assert (log, len(set(tasks))) == ([["b"]] * 3, 3)


async def test_observers_hear_each_commit(stack, log):
    with stack.add_observer(lambda e: log.append((e.type, e.kind, e.from_scene, e.to_scene))):
        await stack.start(a := AppScene())
        await stack.push(b := AppScene())
        await stack.pop()
    await stack.pop()
    assert log == [("commit", "start", None, a), ("commit", "push", a, b), ("commit", "pop", b, a)]


@pytest.mark.parametrize(
    "decorate", [attrs.define, attrs.frozen, dataclasses.dataclass, lambda cls: cls]
)
async def test_scenes_are_tracked_by_identity(stack, decorate):
    @decorate
    class Room(AppScene):
        number: int = 1

    first, second = Room(), Room()
    await stack.start(first)
    await stack.push(second)
    await stack.pop_to(first)
    assert stack.top is first
    assert (stack.count, first.name) == (1, "Room")


async def test_a_scene_can_enter_again_but_is_on_one_stack_at_a_time(stack, log):
    scene, other = Recorder("a", log), SceneStack()
    await stack.start(scene)
    with pytest.raises(SceneError, match="already on another stack"):
        other.start(scene)
    stack.pop()
    await stack.push(scene)
    await stack.pop()
    await other.start(scene)
    assert log == ["a enter", "a exit"] * 2 + ["a enter"]


async def test_two_hundred_restarts_leave_nothing_behind(stack):
    subscribers, old = [], []

    class Level(AppScene):
        async def enter(self):
            self.start_task(asyncio.Event().wait)
            subscribers.append(self)
            self.defer(lambda: subscribers.remove(self))

    tasks = len(asyncio.all_tasks())
    for _ in range(200):
        await stack.replace(Level())
        old.append(weakref.ref(stack.top))
    gc.collect()
    assert subscribers == [stack.top]
    assert [ref() for ref in old if ref()] == [stack.top]
    assert len(asyncio.all_tasks()) == tasks + 1


@pytest.mark.skipif(not hasattr(asyncio, "eager_task_factory"), reason="New in Python 3.12.")
async def test_an_eager_task_factory_changes_nothing(stack, log):
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    stack.push(Recorder("a", log))
    await stack.push(Recorder("b", log))
    assert log == ["b enter"]


async def test_suspend_waits_and_navigation_leaves_the_new_top_suspended(stack, log):
    stack.start(Recorder("a", log, enter=(gate := Gate())))
    suspending = stack.suspend()
    await gate.reached.wait()
    gate.open()
    await suspending
    await stack.push(Recorder("b", log))
    await stack.pop()
    await stack.resume()
    assert log == ["a enter", "a suspend", "b enter", "b suspend", "b exit", "a resume"]


async def test_shutdown_cancels_everything_and_cannot_be_superseded(stack, log):
    await build(stack, log, "a", "b")
    push = stack.push(Recorder("c", log, enter=(gate := Gate())))
    await gate.reached.wait()
    shutdown = stack.shutdown()
    shutdown.cancel()
    late = stack.push(Recorder("d", log))
    assert [await op for op in (push, late, shutdown, stack.shutdown())] == [0, 0, 1, 1]
    assert log == ["b suspend", "c enter", "c exit", "b exit", "a exit"]
