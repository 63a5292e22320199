"""A scene may use any name that is not public and does not start with `_scenekit`."""

import typing

import pytest

from scenekit import AppScene, LoadingScene, action


@pytest.mark.parametrize("make", [AppScene, lambda: LoadingScene(AppScene, min_time=9)])
async def test_the_library_keeps_one_private_name_on_a_scene(gl_pilot, make):
    await gl_pilot.app.boot(scene := make())
    for member in ("batch", "screen", "clock", "input", "assets"):
        getattr(scene, member)
    await gl_pilot.press("enter")
    await gl_pilot.app.pop()
    private = {n for n in dir(scene) if n.startswith("_")} - set(dir(typing.Generic))
    assert {n for n in private if not n.startswith(("__", "_LoadingScene__"))} == {"_scenekit"}


@pytest.mark.parametrize("name", ["_app", "_entry", "_prepare", "_checked", "_actions", "layer"])
async def test_a_games_own_attribute_is_left_alone(pilot, app, name):
    class Level(AppScene):
        @action("accept")
        def leave(self):
            self.clock.delay(0, self.dismiss)

    setattr(Level, name, "the class's")
    setattr(level := Level(), name, "mine")
    await app.boot([AppScene(), level])
    await pilot.press("enter")
    assert (app.scenes.count, level.app) == (1, app)
    assert (getattr(level, name), getattr(Level, name)) == ("mine", "the class's")
