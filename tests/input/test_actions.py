import asyncio
import json

import pytest
from pyglet.window import key

from scenekit import AppScene, InputContext, SceneError, action
from scenekit._input.names import KEYS
from scenekit.testing import Pilot


class Player(AppScene):
    bindings = {
        "jump": ["Space", "pad:a", "mouse:left"],
        "move": ["left/right", "pad:leftx"],
        "aim": ["wasd", "pad:rightxy", "pad:dpad"],
        "save": "Ctrl + S",
        "run": ["shift", "pad:righttrigger"],
        "zoom": ["mouse:wheelup", "+"],
    }

    def __init__(self):
        self.seen = []

    def update(self, dt):
        for name in self.bindings:
            for edge in ("pressed", "released"):
                if getattr(self.input, edge)(name):
                    self.seen.append(f"{name} {edge}")


@pytest.fixture
async def player(app):
    await app.boot(Player())
    return app.scenes.top


def test_key_names_are_pyglets():
    for name, symbol in KEYS.items():
        assert getattr(key, f"_{name}" if name.isdigit() else name.upper()) == symbol


@pytest.mark.parametrize("name", ["space", "pad:a", "mouse:left", key.SPACE])
async def test_a_tap_within_one_frame_is_seen_once(pilot, player, name):
    pilot.key_down(name)
    pilot.key_up(name)
    await pilot.step(3)
    assert player.seen == ["jump pressed", "jump released"]


async def test_auto_repeat_is_not_a_press(pilot, player):
    for _ in range(3):
        pilot.key_down("space")
        await pilot.step()
    assert (player.seen, player.input.held("jump")) == (["jump pressed"], True)


async def test_a_chord_hides_its_plain_key_but_a_modifier_does_not(pilot, player):
    pilot.key_down("ctrl+s")
    await pilot.step()
    assert (player.seen, player.input.vector("aim")) == (["save pressed"], (0, 0))
    pilot.key_up("ctrl+s")
    pilot.key_down("rshift")
    pilot.key_down("s")
    assert (player.input.held("run"), player.input.vector("aim")) == (True, (0, -1))


async def test_axes_vectors_and_dead_zones(pilot, player):
    axis, vector = player.input.axis, player.input.vector
    pilot.key_down("left")
    assert axis("move") == -1
    pilot.key_down("right")
    assert axis("move") == 0
    await pilot.focus(False)
    await pilot.focus(True)
    for tilt, expected in [(0.19, 0), (0.6, 0.5), (-1, -1)]:
        await pilot.pad("leftx", tilt)
        assert axis("move") == pytest.approx(expected)
    await pilot.pad("righttrigger", 0.6)
    assert axis("run") == pytest.approx(0.5)
    pilot.key_down("w")
    await pilot.pad("right", 1)
    assert vector("aim") == pytest.approx((0.7071, 0.7071), abs=1e-4)
    assert vector("move", "run").length() == pytest.approx(1)


async def test_a_trembling_stick_presses_once(pilot, player):
    for tilt in (0.62, 0.58, 0.62, 0.58, 0):
        await pilot.pad("leftx", tilt)
    assert player.seen == ["move pressed", "move released"]


async def test_unplugging_releases_only_that_gamepad(pilot, player):
    await pilot.pad("a", 1, player=0)
    await pilot.pad("leftx", 1, player=1)
    await pilot.unplug(player=0)
    assert (player.input.held("jump"), player.input.axis("move")) == (False, 1)
    assert player.seen[-1] == "jump released"


@pytest.mark.parametrize("name", ["mouse:wheelup", "plus"])
async def test_the_wheel_and_the_plus_key(pilot, player, name):
    await pilot.press(name)
    assert player.seen == ["zoom pressed", "zoom released"]


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        *[("ESC", "escape"), ("Return", "enter"), ("Page Up", "pageup"), (" ", "space")],
        *[("Shift + Control + S", "ctrl+shift+s"), ("ctrl++", "ctrl+plus"), ("/", "slash")],
        *[("A / D", "a/d"), ("-/+", "minus/plus"), ("Pad:D-Pad Up", "pad:up"), ("WASD", "wasd")],
        *[("pad:leftx+", "pad:leftx+"), ("Left Shift", "lshift"), (1078, "key:1078")],
        *[("Pos: Q", "pos:q"), ("ctrl+pos:/", "ctrl+pos:slash")],
    ],
)
async def test_names_are_read_as_people_type_them(app, typed, standard):
    app.input.push(InputContext({"any": typed}))
    assert app.input.inputs("any") == [standard]


async def test_unknown_names_suggest_the_nearest(app, player):
    class Typo(AppScene):
        @action("acept")
        def go(self): ...

    with pytest.raises(ValueError, match=r"Cannot bind 'jump'.*Did you mean 'space'"):
        InputContext({"jump": "spcae"})
    with pytest.raises(ValueError, match="Did you mean 'jump'"):
        player.input.held("jmup")
    with pytest.raises(ValueError, match=r"Typo\.go.*Did you mean 'accept'"):
        app.push(Typo())


@pytest.mark.pilot(bindings={"jump": "z"})
async def test_a_scenes_bindings_add_to_the_apps(pilot, player):
    await pilot.press("z")
    await pilot.press("space")
    assert player.seen == ["jump pressed", "jump released"] * 2


async def test_an_async_action_does_not_start_again_while_it_lives(pilot, app, log):
    class Slow(AppScene):
        @action("accept")
        async def swing(self):
            log.append(1)
            await self.clock.sleep(1)

    await app.boot(Slow())
    for _ in range(40):
        await pilot.press("enter")
    assert log == [1, 1]


async def test_rebinding_triggers_nothing_reports_clashes_and_survives_a_restart(
    pilot, app, player
):
    capture = asyncio.create_task(app.input.capture())
    await pilot.step()
    with pytest.raises(SceneError, match="already waiting"):
        await app.input.capture()
    await pilot.press("enter")
    assert app.input.rebind("jump", await capture) == ["accept"]
    assert (player.seen, player.input.held("accept")) == ([], False)
    await app.saves.write("bindings", json.loads(json.dumps(app.input.export_bindings())))

    async with Pilot(save_dir=app.saves.directory) as restarted:
        restarted.app.input.import_bindings(await restarted.app.saves.read("bindings"))
        await restarted.app.boot(again := Player())
        await restarted.press("space")
        await restarted.press("enter")
        assert again.seen == ["jump pressed", "jump released"]


@pytest.mark.parametrize("name", ["ctrl+k", "lshift", "pad:lefty-", "mouse:right"])
async def test_capture_names_any_input(pilot, app, player, name):
    capture = asyncio.create_task(app.input.capture())
    await pilot.step()
    await pilot.press(name)
    assert (await capture, player.seen) == (name, [])


async def test_bindings_can_be_set_on_a_scene_and_added_later(pilot, app):
    scene = Player()
    scene.bindings = {"jump": "j"}
    await app.boot(scene)
    scene.input.bind("jump", "k")
    for name in ("space", "j", "k"):
        await pilot.press(name)
    assert scene.seen == ["jump pressed", "jump released"] * 2


async def test_a_context_passes_typing_and_dragging_to_a_pyglet_handler(pilot, app, log):
    class Field:
        on_text = log.append

        def on_mouse_drag(self, *args):
            log.append(args)

    context = InputContext()
    context.add_handlers(Field())
    app.input.push(context)
    await pilot.type("hé")
    pilot.key_down("mouse:right")
    await pilot.move(3, 4)
    assert (log, app.input.mouse) == (["h", "é", (3, 4, 3, 4, 4, 0)], (3, 4))
