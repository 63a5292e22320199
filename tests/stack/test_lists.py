import pytest
from helpers import Boom, Gate, Recorder, names, take


def several(log, **last):
    return [Recorder("b", log, load=None), Recorder("c", log, **{"load": None, **last})]


async def test_all_load_first_and_one_commit_brings_them_in(stack, log):
    await stack.start(Recorder("a", log))
    stack.add_observer(lambda event: log.append((event.to_scene.name, names(stack))))
    assert await stack.replace(several(log))
    assert log[1:] == [
        *("b load", "c load", "a exit", "b enter", "b suspend", "c enter"),
        ("c", ["b", "c"]),
    ]


@pytest.mark.parametrize(
    ("hook", "expected"),
    [
        ("load", ["b load", "c load"]),
        (
            "enter",
            [
                *("b load", "c load", "a suspend", "b enter", "b suspend", "c enter"),
                *("c exit", "b exit", "a resume"),
            ],
        ),
    ],
)
async def test_one_failure_brings_in_none(stack, log, hook, expected):
    await stack.start(Recorder("a", log))
    scenes = several(log, **{hook: [Boom()]})
    with pytest.raises(Boom):
        await stack.push(scenes)
    assert (take(log)[1:], names(stack)) == (expected, ["a"])
    assert await stack.push(scenes)


async def test_a_newer_navigation_cancels_the_whole_list(stack, log):
    older = stack.start(several(log, enter=(gate := Gate())))
    await gate.reached.wait()
    await stack.reset(Recorder("d", log))
    assert (await older, log[-3:]) == (False, ["c exit", "b exit", "d enter"])


async def test_a_covered_scene_of_a_list_can_suspend_the_stack_at_once(stack, log):
    await stack.start([Recorder("a", log, enter=lambda _: stack.suspend()), Recorder("b", log)])
    assert log[-1] == "b suspend"
