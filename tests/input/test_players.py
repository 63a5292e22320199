import asyncio

import pytest
from helpers import take

from scenekit import AppScene, action
from scenekit.testing import Pilot

BINDINGS = {"move": ["wasd", "arrows", "pad:leftxy"], "fire": ["space", "mouse:left", "pad:x"]}
pytestmark = pytest.mark.pilot(bindings=BINDINGS)


@pytest.fixture
async def scene(app):
    await app.boot(AppScene())
    return app.scenes.top


def moves(scene):
    return [view.vector("move").x for view in (*map(scene.input.player, (0, 1)), scene.input)]


async def test_pads_pushed_opposite_ways_are_each_their_players(pilot, app, scene):
    await pilot.pad("leftx", -1, player=0)
    await pilot.pad("leftx", 1, player=1)
    assert moves(scene) == [-1, 1, 0]
    assert [pad.name for pad in app.input.gamepads.values()] == ["Gamepad 0", "Gamepad 1"]
    await pilot.unplug(player=0)
    assert (moves(scene), list(app.input.gamepads)) == ([0, 1, 1], [1])


async def test_the_first_poll_of_a_player_sees_that_frames_press(pilot, scene):
    await pilot.pad("x", 1, player=1)
    assert [scene.input.player(n).pressed("fire") for n in (0, 1)] == [False, True]
    await pilot.pad("x", 1, player=0)
    assert [v.pressed("fire") for v in (scene.input.player(0), scene.input)] == [True, False]


async def test_handlers_for_one_player(pilot, app, log):
    class Duel(AppScene):
        async def enter(self):
            self.input.player(0).on("fire", lambda: log.append("zero"))
            self.input.player(0).add_handlers(Buttons())

        @action("fire", player=1, repeat=True)
        def one(self):
            log.append("one")

    class Buttons:
        def on_button_press(self, pad, button):
            log.append(pad.name)

    await app.boot(Duel())
    await pilot.pad("x", 1, player=1)
    await pilot.pad("x", player=0)
    await pilot.press("space")
    await pilot.advance(0.35)
    assert log == ["one", "Gamepad 0", "zero", "zero", "one"]


async def test_keys_that_a_player_is_given_are_no_longer_player_zeros(pilot, app, scene):
    assert app.input.player(1).rebind("move", "arrows") == []
    assert [app.input.player(n).inputs("move") for n in (0, 1, 2)] == [
        ["wasd", "pad:leftxy"],
        ["pad:leftxy", "arrows"],
        ["pad:leftxy"],
    ]
    pilot.key_down("left")
    assert moves(scene) == [0, -1, -1]
    pilot.key_down("d")
    assert moves(scene) == [1, -1, 0]


async def test_sharing_one_key_of_a_vector_is_a_clash_and_takes_nothing(app):
    assert app.input.player(1).rebind("move", "j/l/s/i") == ["move"]
    assert app.input.player(0).inputs("move") == BINDINGS["move"]
    with pytest.raises(ValueError, match="Each direction needs its own"):
        app.input.rebind("move", "j/j/k/i")


async def test_a_modifier_that_was_down_already_is_not_captured(pilot, app, scene):
    pilot.key_down("rshift")
    capture = asyncio.create_task(app.input.capture())
    await pilot.step()
    await pilot.press("ctrl+j")
    assert await capture == "ctrl+j"


async def test_a_layer_gets_the_keys_of_its_player(pilot, app, scene, log):
    class Half(AppScene):
        def on_key_press(self, symbol, modifiers):
            log.append(self.name)

        @action("fire")
        def fire(self):
            log.append(f"{self.name} fires")

    app.input.player(1).rebind("fire", "j")
    for number in (0, 1):
        await scene.add_layer(player=number).push(Half(str(number)))
    await pilot.press("j")
    assert take(log) == ["1", "1 fires"]
    await pilot.press("space")
    assert log == ["0", "0 fires"]


async def test_one_input_replaces_its_own_device_and_a_list_all(app):
    app.input.rebind("fire", "j")
    app.input.rebind("fire", "pad:y")
    assert app.input.inputs("fire") == ["j", "mouse:left", "pad:y"]
    app.input.rebind("fire", ["k"])
    assert app.input.inputs("fire") == ["k"]
    app.input.rebind("move", "j/l/k/i")
    assert app.input.inputs("move") == ["j/l/k/i", "pad:leftxy"]


async def test_a_change_to_one_device_leaves_each_scenes_and_players_others_alone(pilot, app):
    class Title(AppScene):
        bindings = {"accept": "mouse:left"}

    class Level(AppScene):
        bindings = {"accept": "pad:y"}

    await app.boot(Title())
    app.input.player(1).rebind("accept", "k")
    app.input.rebind("accept", "j")
    app.input.import_bindings(app.input.export_bindings())
    await app.replace(level := Level())
    for name in ("mouse:left", "enter", "pad:y", "j"):
        pilot.key_down(name)
        assert level.input.held("accept") == (name in ("pad:y", "j"))
        pilot.key_up(name)
    app.input.rebind("accept", "pad:start")
    assert app.input.player(1).inputs("accept") == ["pad:start", "k"]


@pytest.mark.parametrize(
    ("name", "inputs"), [("move", "j"), ("move", ["wasd", "j/l"]), ("fire", "arrows")]
)
async def test_an_input_of_the_wrong_shape_is_refused(app, name, inputs):
    with pytest.raises(ValueError, match=rf"Cannot bind '{name}'.* It needs a \w+, such as"):
        app.input.rebind(name, inputs)
    assert app.input.export_bindings() == {}


async def test_keys_clash_between_players_and_buttons_do_not(app):
    second = app.input.player(1)
    assert second.rebind("fire", "w") == ["move"]
    assert second.rebind("fire", "pad:y") == []
    assert app.input.player(0).rebind("accept", "pad:y") == []
    assert (second.clashes("pad:y"), app.input.clashes("w")) == (["fire"], ["move", "fire"])


async def test_every_players_changes_survive_a_restart(app):
    app.input.rebind("fire", "pad:y")
    app.input.player(1).rebind("fire", "j")
    await app.saves.write("bindings", app.input.export_bindings())
    async with Pilot(save_dir=app.saves.directory, bindings=BINDINGS) as restarted:
        router = restarted.app.input
        router.import_bindings(await restarted.app.saves.read("bindings", dict[str, list[str]]))
        assert router.player(1).inputs("fire") == ["pad:y", "j"]
        router.import_bindings(None)
        assert router.player(1).inputs("fire") == ["pad:x"]


@pytest.mark.parametrize(("name", "result"), [("escape", None), ("pad:b", None), ("j", "j")])
async def test_a_capture_can_be_cancelled(pilot, app, scene, name, result):
    capture = asyncio.create_task(app.input.capture(cancel=["escape", "pad:b"]))
    await pilot.step()
    pilot.key_down(name)
    await pilot.step()
    assert (await capture, scene.input.pressed("back")) == (result, False)


async def test_one_players_capture_leaves_the_other_pads_alone(pilot, app, scene):
    pilot.key_down("shift")
    capture = asyncio.create_task(app.input.player(1).capture())
    await pilot.step()
    pilot.key_up("shift")
    await pilot.pad("x", 1, player=0)
    assert (capture.done(), scene.input.pressed("fire")) == (False, True)
    await pilot.pad("y", player=1)
    assert await capture == "pad:y"


async def test_a_player_is_a_number(scene):
    with pytest.raises(ValueError, match="whole number from 0"):
        scene.input.player("1")
