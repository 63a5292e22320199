import asyncio

import pytest
from helpers import BLUE, GREEN, RED, Boom, Gate, Recorder, names, pixel, take

from scenekit.transitions import Crossfade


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


@pytest.mark.parametrize("transition", [None, Crossfade(duration=0.1, live=True)])
async def test_only_those_in_play_update_and_no_frame_shows_a_part(gl_pilot, log, transition):
    def scene(name, color, **options):
        return Recorder(name, log, enter=lambda _: asyncio.sleep(0.1), clear_color=color, **options)

    await gl_pilot.app.boot(scene("title", RED))
    world, town = scene("world", GREEN), scene("town", GREEN)
    chat = scene("chat", BLUE, pauses_below=False)
    op = gl_pilot.app.reset([world, town, chat], transition=transition)
    while not op.committed:
        assert world.updates == town.updates == []
        await gl_pilot.step()
        assert pixel(gl_pilot)[1] == 0
    await op
    await gl_pilot.step()
    assert (world.updates, len(town.updates), chat.is_input_enabled) == (
        [],
        len(chat.updates),
        True,
    )
    assert town.updates


async def test_a_newer_navigation_cancels_the_whole_list(stack, log):
    older = stack.start(several(log, enter=(gate := Gate())))
    await gate.reached.wait()
    await stack.reset(Recorder("d", log))
    assert (await older, log[-3:]) == (False, ["c exit", "b exit", "d enter"])


async def test_a_covered_scene_of_a_list_can_suspend_the_stack_at_once(stack, log):
    await stack.start([Recorder("a", log, enter=lambda _: stack.suspend()), Recorder("b", log)])
    assert log[-1] == "b suspend"
