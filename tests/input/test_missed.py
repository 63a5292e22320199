"""What a scene is told as it gains input."""

import pytest
from helpers import Boom, Probe, Recorder, names, take

from scenekit import AppScene, LoadingScene
from scenekit.testing import Pilot


class Ears(AppScene):
    def __init__(self, log):
        self.log = log

    def handle_input(self, event):
        args = [getattr(arg, "name", arg) for arg in event.args]
        self.log.append((event.type.removeprefix("on_"), *args))


async def under_a_menu(pilot, log, *steps):
    await pilot.app.push(AppScene())
    for step in steps:
        await step
    log.clear()
    await pilot.app.pop()
    await pilot.step(2)
    return take(log)


async def test_it_learns_where_the_pointer_is_only_if_that_has_changed(pilot, app, log):
    await pilot.move(1, 2)
    await app.boot(Ears(log))
    await pilot.step(2)
    assert log == [("mouse_motion", 1, 2, 0, 0)]
    assert await under_a_menu(pilot, log, pilot.move(5, 6)) == [("mouse_motion", 5, 6, 0, 0)]
    assert await under_a_menu(pilot, log, pilot.move(9, 9), pilot.move(5, 6)) == []


async def test_it_learns_that_the_pointer_has_left_and_come_back(pilot, app, log):
    async def cross(way, x):
        app.input.dispatch(f"on_mouse_{way}", x, 5)

    await app.boot(Ears(log))
    await pilot.move(1, 2)
    left = await under_a_menu(pilot, log, cross("leave", -1))
    assert left == [("mouse_motion", -1, 5, 0, 0), ("mouse_leave", -1, 5)]
    back = await under_a_menu(pilot, log, cross("enter", 3))
    assert back == [("mouse_enter", 3, 5), ("mouse_motion", 3, 5, 0, 0)]


async def test_it_learns_of_the_focus_if_that_still_holds(pilot, app, log):
    await app.boot(Ears(log))
    assert await under_a_menu(pilot, log, pilot.focus(False), pilot.focus(True)) == []
    assert await under_a_menu(pilot, log, pilot.focus(False)) == [("deactivate",)]
    assert await under_a_menu(pilot, log) == []
    assert await under_a_menu(pilot, log, pilot.focus(True)) == [("activate",)]


@pytest.mark.parametrize(("how", "menus"), [("call", 1), ("task", 1), ("timer", 10)])
async def test_a_level_pauses_if_the_focus_went_during_its_fade(pilot, app, how, menus):
    class Pausing(AppScene):
        def on_deactivate(self):
            getattr(self, how)()

        def call(self):
            return self.app.push(Pausing("pause"))

        def task(self):
            self.start_task(self.save_and_pause)

        def timer(self):
            self.clock.delay(0, self.call)

        async def save_and_pause(self):
            await self.app.save()
            await self.call()

    await app.boot(AppScene())
    app.replace(Pausing("level"), transition=Probe())
    await pilot.focus(False)
    await pilot.advance(2)
    assert names(app.scenes) == ["level", *["pause"] * menus]


async def test_each_half_of_a_split_screen_may_pause(pilot, app):
    class Half(AppScene):
        def on_deactivate(self):
            self.layer.push(AppScene("pause"))

    await app.boot(game := AppScene())
    for layer in (halves := [game.add_layer(player=number) for number in (0, 1)]):
        await layer.push(Half())
    await pilot.focus(False)
    assert [names(layer) for layer in halves] == [["Half", "pause"]] * 2


async def test_it_learns_of_a_pad_that_is_still_gone(pilot, app, log):
    await app.boot(Ears(log))
    for player in (0, 1):
        await pilot.pad("a", player=player)
    steps = pilot.unplug(player=0), pilot.unplug(player=1), pilot.pad("a", player=0)
    assert await under_a_menu(pilot, log, *steps) == [("disconnect", "Gamepad 1")]
    assert await under_a_menu(pilot, log) == []


async def test_a_dialog_learns_that_the_pad_came_back_while_it_was_opening(pilot, app, log):
    class Level(AppScene):
        def on_disconnect(self, pad):
            log.append(self.app.input.player_of(pad))
            self.app.push(Ears(log), transition=Probe())

    await app.boot(Level())
    await pilot.pad("a", player=1)
    await pilot.unplug(player=1)
    await pilot.pad("a", player=1)
    await pilot.advance(1)
    assert log == [1, ("connect", "Gamepad 1")]


async def test_a_new_scene_hears_of_a_pad_that_went_as_it_came_but_of_no_older_one(pilot, app, log):
    await app.boot(Ears([]))
    for player in (0, 1):
        await pilot.pad("a", player=player)
    await pilot.unplug(player=0)
    app.replace(Ears(log), transition=Probe())
    await pilot.step()
    await pilot.unplug(player=1)
    await pilot.advance(1)
    assert log == [("disconnect", "Gamepad 1")]


async def test_a_pad_that_goes_on_a_loading_screen_is_news_to_the_level_alone(pilot, app, log):
    await app.boot(AppScene())
    for player in (0, 1):
        await pilot.pad("a", player=player)
    await app.replace(LoadingScene(Ears(log), min_time=1))
    await pilot.unplug(player=1)
    await pilot.advance(3)
    await app.replace(Ears(log))
    await pilot.step()
    assert log == [("disconnect", "Gamepad 1")]


async def test_going_back_does_not_tell_a_scene_again(pilot, app, log):
    await app.boot(Ears(log))
    await pilot.pad("a")
    await pilot.focus(False)
    log.clear()
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", [], enter=Boom()))
    await pilot.step()
    assert log == []


@pytest.mark.parametrize(("x", "expected"), [(300, [(50, 20, ["a.png"])]), (100, [])])
async def test_a_dropped_file_arrives_in_the_pixels_of_the_area_beneath_it(log, x, expected):
    class Target(AppScene):
        def on_file_drop(self, *args):
            log.append(args)

    async with Pilot((400, 200), virtual_size=(200, 100)) as pilot:
        await pilot.app.boot(game := Target())
        await game.add_layer(area=(0.5, 0, 0.5, 1)).push(Target())
        await pilot.drop(x, 40, "a.png")
    assert log == [*expected, (x / 2, 20, ["a.png"])]
