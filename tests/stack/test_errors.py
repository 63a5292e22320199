import asyncio
import dataclasses
import logging

import pytest
from helpers import Boom, Gate, Recorder, names, take, turns

from scenekit import AppScene, SceneError, SceneStack, action


async def test_a_failed_enter_goes_back_bottom_first(stack, log):
    await stack.push(Recorder("a", log, load=None))
    await stack.push(Recorder("b", log))
    log.clear()
    error = Boom()
    with pytest.raises(Boom) as raised:
        await stack.reset(Recorder("c", log, enter=error))
    assert raised.value is error
    assert log == [
        *("b exit", "a exit", "c enter", "c exit"),
        *("a load", "a enter", "a suspend", "b enter"),
    ]
    assert names(stack) == ["a", "b"]


async def test_going_back_keeps_only_what_the_constructor_deferred(stack, log):
    scene = Recorder("a", [], enter=lambda scene: scene.defer(lambda: log.append("enter")))
    scene.defer(lambda: log.append("constructor"))
    await stack.start(scene)
    scene.defer(lambda: log.append("later"))
    with pytest.raises(Boom):
        await stack.replace(Recorder("b", [], enter=Boom()))
    assert take(log) == ["later", "enter"]
    await stack.pop()
    assert log == ["enter", "constructor"]


async def test_a_failed_suspend_goes_back(stack, log):
    await stack.start(Recorder("a", log, suspend=[Boom()]))
    with pytest.raises(Boom):
        await stack.push(Recorder("b", log))
    assert log == ["a enter", "a suspend", "a resume"]


async def test_a_scene_that_cannot_re_enter_is_dropped(stack, log, errors):
    await stack.start(Recorder("a", log))
    await stack.push(Recorder("b", log, enter=[None, second := Boom()]))
    with pytest.raises(OSError, match="first"):
        await stack.replace(Recorder("c", log, enter=OSError("first")))
    await turns()
    assert (names(stack), take(errors), log[-2:]) == (["a"], [second], ["b exit", "a resume"])


async def test_errors_after_the_commit_skip_nothing(stack, log, errors):
    def broken(*_):
        raise Boom("other")

    await stack.start(Recorder("a", log, resume=Boom("other")))
    await stack.push(Recorder("b", log, exit=Boom("exit")))
    stack.top.defer(lambda: log.append("cleaned"))
    stack.top.defer(broken)
    op = stack.pop()
    with pytest.raises(Boom, match="exit"):
        await op
    await turns()
    assert op.committed
    assert (log[-3:], len(take(errors))) == (["b exit", "cleaned", "a resume"], 2)


async def test_the_exit_of_a_half_entered_scene_masks_nothing(stack, log, caplog):
    with pytest.raises(OSError, match="real"):
        await stack.start(Recorder("a", log, enter=OSError("real"), exit=Boom()))
    (record,) = caplog.records
    assert (record.levelno, record.exc_info[0]) == (logging.ERROR, Boom)


async def test_an_error_with_no_awaiter_is_reported_and_still_raises(stack, log, errors):
    op = stack.start(Recorder("a", log, load=(error := Boom())))
    await turns()
    assert take(errors) == [error]
    with pytest.raises(Boom):
        await op


@pytest.mark.parametrize("wrap", [asyncio.create_task, asyncio.gather, asyncio.shield])
async def test_a_late_starting_awaiter_gets_the_error(stack, log, wrap):
    with pytest.raises(Boom):
        await wrap(stack.start(Recorder("a", log, load=Boom())))
    await turns()


async def test_errors_that_are_not_exceptions_do_not_kill_the_stack(stack, log):
    class ShaderException(BaseException):
        pass

    with pytest.raises(ShaderException):
        await stack.start(Recorder("a", log, enter=ShaderException()))
    assert await stack.start(Recorder("b", log))


@dataclasses.dataclass(frozen=True)
class Frozen(Exception):
    path: str = "map"


class Empty(Exception):
    def __len__(self):
        return 0


@pytest.mark.parametrize("kind", [Frozen, Empty, GeneratorExit])
@pytest.mark.parametrize("slow", [False, True])
async def test_an_odd_exception_reaches_the_awaiter_and_the_stack_goes_back(
    stack, log, errors, kind, slow
):
    async def enter(_):
        await turns(slow)
        raise kind

    await stack.start(Recorder("a", log))
    operation = stack.replace(Recorder("b", log, enter=enter))
    await turns()
    assert (type(operation.errors[0]), operation.errors[0].__notes__) == (
        kind,
        ["Raised in b.enter."],
    )
    assert (names(stack), log[-1]) == (["a"], "a enter")
    assert take(errors) == [operation.errors[0]]


async def test_a_hook_that_awaits_a_cancelled_future_fails_clearly(stack, log):
    future = asyncio.get_running_loop().create_future()
    future.cancel()
    with pytest.raises(SceneError, match=r"a\.load awaited"):
        await stack.start(Recorder("a", log, load=lambda _: future))


class AsyncUpdate(AppScene):
    async def update(self, dt): ...


class PlainEnter(AppScene):
    def enter(self): ...


class ActionNamedResume(AppScene):
    @action("back")
    async def resume(self): ...


class AttributeNamedExit(AppScene):
    def __init__(self):
        self.exit = (3, 4)


@pytest.mark.parametrize(
    ("misuse", "kind", "message"),
    [
        (lambda s: s.push(AppScene), TypeError, r"Write AppScene\(\)"),
        (lambda s: s.push(None), TypeError, "not a scene"),
        (lambda s: s.push(AsyncUpdate()), TypeError, r"AsyncUpdate\.update\(\) is async"),
        (lambda s: s.push(PlainEnter()), TypeError, "Write async def"),
        (lambda s: s.push(ActionNamedResume()), TypeError, "resume is an @action"),
        (lambda s: s.push(AttributeNamedExit()), TypeError, "exit is an attribute"),
        (lambda s: s.push([]), SceneError, "empty list"),
        (lambda s: s.push([AppScene(), AppScene]), TypeError, r"Write AppScene\(\)"),
        (lambda s: s.push([AppScene()] * 2), SceneError, "one scene twice"),
        (lambda s: s.push([AppScene(), s.top]), SceneError, "already on the stack"),
        (lambda s: s.top.dismiss(transition="fade"), TypeError, "not a transition"),
        (lambda s: s.push(s.top), SceneError, "already on the stack"),
        (lambda s: s.start(AppScene()), SceneError, "needs an empty stack"),
        (lambda s: s.pop_to(PlainEnter), SceneError, "cannot find PlainEnter"),
        (lambda s: s.pop_to("a"), TypeError, "scene class"),
        (lambda s: s.pop(transition="fade"), TypeError, "not a transition"),
        (lambda s: s.pop(on_conflict="later"), ValueError, "on_conflict"),
    ],
)
async def test_misuse_is_named_and_cancels_nothing(stack, log, misuse, kind, message):
    await stack.start(Recorder("a", log))
    op = stack.push(Recorder("b", log, enter=(gate := Gate())))
    await gate.reached.wait()
    with pytest.raises(kind, match=message):
        misuse(stack)
    gate.open()
    assert await op


async def test_popping_an_empty_stack(stack, log):
    await stack.start(Recorder("a", log))
    first, queued = stack.pop(), stack.pop(on_conflict="queue")
    with pytest.raises(SceneError, match="empty"):
        await queued
    with pytest.raises(SceneError, match="empty"):
        stack.pop()
    assert await first


async def test_a_hook_overwritten_after_the_check(stack, log):
    await stack.start(Recorder("a", log, enter=lambda scene: setattr(scene, "exit", (3, 4))))
    with pytest.raises(TypeError, match="exit is the name of a hook"):
        await stack.pop()


async def test_a_call_from_another_thread(stack, log):
    with pytest.raises(SceneError, match="call_soon_threadsafe"):
        await asyncio.to_thread(stack.push, Recorder("a", log))


async def test_a_task_error_is_reported_with_its_scene(stack, log, errors):
    async def wander():
        raise Boom

    await stack.start(Recorder("a", log))
    stack.top.start_task(wander)
    await turns()
    assert take(errors)[0].__notes__ == ["Raised in a.wander."]


async def test_the_shutdown_timeout_gives_up_even_on_code_that_ignores_it(log):
    async def deaf(_=None):
        while True:
            try:
                await asyncio.Event().wait()
            except asyncio.CancelledError:
                log.append("ignored")

    stack = SceneStack(shutdown_timeout=0)
    await stack.start(Recorder("a", log))
    await stack.push(Recorder("b", log, exit=deaf))
    with pytest.raises(TimeoutError, match=r"b\.exit was still running"):
        await stack.shutdown()
    assert log[-3:] == ["b exit", "ignored", "a exit"]


async def test_a_bare_stack_says_what_needs_a_coordinator(stack):
    scene = AppScene()
    with pytest.raises(SceneError, match=r"from load\(\) on"):
        _ = scene.clock
    with pytest.raises(SceneError, match="has not begun to load"):
        scene.start_task(asyncio.sleep, 0)
    await stack.start(scene)
    with pytest.raises(SceneError, match="needs a SceneCoordinator"):
        _ = scene.assets
