"""Which layer gets which input."""

import pytest

from scenekit import AppScene, InputContext, action
from scenekit.testing import Pilot
from scenekit.transitions import Slide

pytestmark = pytest.mark.pilot(size=(200, 100))
LEFT, RIGHT = (0, 0, 0.5, 1), (0.5, 0, 0.5, 1)


class Ears(AppScene):
    bindings = {"move": ["left/right", "pad:leftx"], "fire": "mouse:left"}

    def __init__(self, name, log, keeps=False):
        self.name, self.log, self.keeps = name, log, keeps

    def handle_input(self, event):
        self.log.append((self.name, event.type.removeprefix("on_"), *event.args[:2]))
        return self.keeps


async def split(app, log, **right):
    await app.boot(game := AppScene())
    await game.add_layer(area=LEFT, player=0 if right else None).push(one := Ears("left", log))
    await game.add_layer(area=RIGHT, **right).push(two := Ears("right", log))
    return one, two


async def test_events_go_from_the_highest_layer_down_until_one_keeps_them(pilot, app, log):
    await app.layers.add().push(Ears("toast", log))
    await app.boot(game := Ears("game", log))
    await game.add_layer().push(level := Ears("level", log))
    await game.add_layer().push(Ears("map", log))
    await level.add_layer().push(Ears("room", log))
    await pilot.type("a")
    assert [name for name, *_ in log] == ["toast", "map", "room", "level", "game"]
    level.keeps, log[:] = True, []
    await pilot.type("a")
    assert [name for name, *_ in log] == ["toast", "map", "room", "level"]


async def test_an_action_that_a_layer_handles_goes_no_further(pilot, app, log):
    class Accepts(AppScene):
        @action("accept")
        def accept(self):
            log.append(self.name)

    await app.boot(game := Accepts("game"))
    await (tabs := game.add_layer()).push(Accepts("tab"))
    await pilot.press("enter")
    await tabs.clear()
    await pilot.press("enter")
    assert log == ["tab", "game"]


async def test_the_mouse_is_in_the_areas_pixels_and_only_within_it(log):
    async with Pilot((400, 200), virtual_size=(200, 100)) as pilot:
        one, two = await split(pilot.app, log)
        await pilot.move(300, 40)
        pilot.key_down("mouse:left")
        assert (one.size, one.input.held("fire"), two.input.held("fire")) == (
            (100, 100),
            False,
            True,
        )
        await pilot.move(100, 40)
        pilot.key_up("mouse:left")
        assert (one.input.mouse, two.input.mouse) == ((50, 20), (-50, 20))
    assert log == [
        *(("right", f"mouse_{what}", 50, 20) for what in ("enter", "motion", "press")),
        *(("right", f"mouse_{what}", -50, 20) for what in ("leave", "drag")),
        ("left", "mouse_enter", 50, 20),
        ("right", "mouse_release", -50, 20),
    ]


async def test_areas_nest_and_follow_the_window(pilot, app, log):
    _, two = await split(app, log)
    await (corner := two.add_layer(area=(0.5, 0.5, 0.5, 0.5))).push(inner := Ears("in", log, True))
    await pilot.resize(400, 100)
    await pilot.click(310, 60)
    assert inner.size == (100, 50)
    assert ("in", "mouse_press", 10, 10) in log
    corner.area = (0, 0, 1, 0.25)
    assert inner.size == (200, 25)


async def test_each_player_has_their_own_input(pilot, app, log):
    one, two = await split(app, log, player=1)
    await two.add_layer().push(inner := Ears("inner", []))
    await pilot.pad("leftx", -1, player=1)
    assert [s.input.axis("move") for s in (one, two, inner)] == [0, -1, -1]
    pilot.key_down("right")
    await pilot.pad("a", player=0)
    assert [s.input.axis("move") for s in (one, two)] == [1, -1]
    assert {kind for name, kind, *_ in log if name == "right"} == {"connect", "stick_motion"}


async def test_a_pad_keeps_its_number_when_it_comes_back(pilot, app, log):
    class Pad:
        def __init__(self, name):
            self.name = name

    await split(app, log, player=1)
    for pad in (pads := [Pad("red"), Pad("blue")]):
        app.input.dispatch("on_connect", pad)
    for pad in pads:
        app.input.dispatch("on_disconnect", pad)
    log.clear()
    for name in ("blue", "green"):
        app.input.dispatch("on_connect", Pad(name))
    assert [(name, pad.name) for name, _, pad in log] == [("right", "blue"), ("left", "green")]


async def test_a_modal_context_blocks_its_own_player_and_its_scenes_layers(app, log):
    one, two = await split(app, log, player=1)
    with app.register_input_context(two, app.input, InputContext(modal=True)):
        assert (one.is_focused, two.is_focused) == (True, False)
    app.register_input_context(app.scenes.top, app.input, InputContext(modal=True))
    assert (one.is_focused, two.is_focused) == (False, False)


async def test_a_modal_console_keeps_input_from_the_game_while_it_slides(pilot, app, log):
    class Console(AppScene):
        async def enter(self):
            app.register_input_context(self, app.input, InputContext(modal=True))

    await app.boot(Ears("game", log))
    console = app.layers.add()
    for navigate in (
        lambda: console.push(Console(), transition=Slide()),
        lambda: console.pop(transition=Slide()),
    ):
        sliding = navigate()
        await pilot.step(2)
        while not sliding.done:
            await pilot.type("a")
    assert log == []
    await pilot.type("b")
    assert log == [("game", "text", "b")]


async def test_a_pause_releases_the_keys_of_a_layer(pilot, app, log):
    await split(app, log)
    pilot.key_down("f1")
    await app.push(AppScene())
    assert [kind for name, kind, *_ in log if name == "left"] == ["key_press", "key_release"]
