import asyncio

import pytest
from helpers import Gate, Probe, Recorder, names, turns

from scenekit import AppScene


class Hud(AppScene):
    is_overlay, pauses_below, takes_input = True, False, False


@pytest.mark.parametrize(
    ("new", "expected"),
    [(AppScene("two"), ["map", "two"]), (Hud("other"), ["map", "one", "hud", "other"])],
)
async def test_replace_takes_the_huds_along_unless_it_brings_one(stack, new, expected):
    await stack.start([AppScene("map"), AppScene("one"), Hud("hud"), Hud("toast")])
    await stack.replace(new)
    assert names(stack) == expected


async def test_levels_that_push_their_own_hud_do_not_pile_up(stack, log):
    for _ in range(3):
        await stack.replace(Recorder("level", log, enter=lambda _: stack.push(Hud())))
        await turns()
    assert names(stack) == ["level", "Hud"]


async def test_dismiss_takes_the_huds_above_along(stack):
    await stack.start(AppScene("level"))
    answer = asyncio.create_task(stack.ask(dialog := AppScene()))
    await turns()
    await stack.push(Hud())
    dialog.dismiss(7)
    assert (await answer, names(stack)) == (7, ["level"])


async def test_a_toast_that_expires_leaves_the_huds_above_it(stack):
    await stack.start(
        [AppScene("level"), toast := Hud("toast"), Hud("map"), health := Hud("health")]
    )
    toast.dismiss()
    await turns()
    assert names(stack) == ["level", "map", "health"]
    await stack.replace(Hud("new"), health)
    assert names(stack) == ["level", "map", "new"]


async def test_a_toast_does_not_cancel_a_level_change(pilot, app):
    await app.boot(AppScene("one"))
    change = app.replace(AppScene("two"), transition=Probe())
    await pilot.step(3)
    toast = app.push(Hud())
    assert (await change, await toast, names(app.scenes)) == (True, True, ["two", "Hud"])


async def test_the_level_plays_on_while_its_hud_loads(pilot, app, log):
    await app.boot(level := Recorder("level", log))
    app.push(hud := Recorder("hud", log, load=Gate(), pauses_below=False, takes_input=False))
    await pilot.step(3)
    assert (len(level.updates), level.is_input_enabled, hud.updates) == (3, True, [])


async def test_a_hud_stops_before_its_last_save(pilot, app, log):
    async def save():
        log.append(len(hud.updates))
        await asyncio.sleep(0.1)

    hud = Recorder("hud", [], pauses_below=False, takes_input=False)
    await app.boot([level := Recorder("level", []), hud])
    app.register_save(save, scene=hud)
    await app.pop()
    assert (log, len(hud.updates), len(level.updates)) == ([0], 0, 6)


async def test_a_pause_does_not_cancel_the_hud_that_a_level_asked_for_as_it_entered(pilot, app):
    hud = Recorder(
        "hud", [], load=lambda _: asyncio.sleep(0.3), pauses_below=False, takes_input=False
    )
    await app.boot(Recorder("level", [], enter=lambda _: app.push(hud)))
    await app.push(AppScene("pause"))
    assert names(app.scenes) == ["level", "hud", "pause"]


async def test_a_scene_that_arrives_covered_gets_its_hud_once_it_is_on_top(stack, log):
    await stack.start([Recorder("world", log, enter=lambda _: stack.push(Hud())), AppScene("shop")])
    await turns()
    assert names(stack) == ["world", "shop"]
    await stack.pop()
    assert names(stack) == ["world", "Hud"]
