import json

import pytest
from helpers import names
from listed import buttons, in_view, place_of, press

from scenekit import AppScene, Volumes, action
from scenekit.testing import Pilot, monkey
from scenekit.ui import Confirm, Controls, Menu, Options, Toggle

BINDINGS = {"jump": ["space", "pad:x"], "fire": "f", "move": ["wasd", "pad:leftxy"]}
TWO = {1: {"move": "arrows", "jump": "rshift"}}
pytestmark = pytest.mark.pilot(bindings=BINDINGS)


class Sees(AppScene):
    async def load(self):
        app = self.app
        self.seen = app.audio.volumes, app.fullscreen, app.input.inputs("jump")


async def next_run(folder, **options):
    async with Pilot(save_dir=folder, bindings=BINDINGS, **options) as pilot:
        await pilot.app.boot(scene := Sees())
        assert await pilot.app.saves.slots() == []
    return scene.seen


async def rebind(pilot, label, *keys):
    await pilot.choose(label)
    await pilot.advance(0.5)
    await press(pilot, *keys)


async def change_everything(pilot):
    await pilot.app.boot([AppScene(), Options()])
    await pilot.choose("Controls")
    await rebind(pilot, "Jump", "j", "escape")
    await pilot.choose("Fullscreen")
    await press(pilot, "up", "up", "left")


CHANGED = Volumes(music=0.95), True, ["j", "pad:x"]
USUAL = Volumes(), False, ["space", "pad:x"]


async def test_the_options_are_back_before_the_first_load_whatever_the_save_version(tmp_path):
    async with Pilot(save_dir=tmp_path, bindings=BINDINGS) as pilot:
        await change_everything(pilot)
        await pilot.close_window()
    assert await next_run(tmp_path, save_version=7) == CHANGED


async def test_they_are_saved_while_the_screen_is_still_open(tmp_path):
    async with Pilot(save_dir=tmp_path, bindings=BINDINGS) as pilot:
        await change_everything(pilot)
        await pilot.advance(0.6)
        await pilot.app.saves.flush()
        stored = json.loads((tmp_path / "scenekit-settings/settings.json").read_text())
        assert stored["data"]["volumes"]["music"] == 0.95


async def test_settings_as_they_were_first_stored_still_open(tmp_path):
    (tmp_path / "scenekit-settings").mkdir()
    (tmp_path / "scenekit-settings/settings.json").write_text(
        '{"format": 2, "slot": "settings", "saved_at": "2027-01-05T18:00:00+00:00", "version": 1,'
        ' "type": ["Stored"], "data": {"volumes": {"master": 1.0, "music": 0.95, "effects": 1.0},'
        ' "fullscreen": true, "bindings": {"jump (keyboard)": ["j"]}}}'
    )
    assert await next_run(tmp_path) == CHANGED


async def test_a_game_whose_options_were_never_changed_writes_nothing(tmp_path):
    async with Pilot(save_dir=tmp_path) as pilot:
        await pilot.app.boot(options := Options())
        assert "Controls" not in in_view(options)
    assert list(tmp_path.iterdir()) == []


async def test_damaged_settings_do_not_keep_the_player_out(tmp_path, caplog):
    (tmp_path / "scenekit-settings").mkdir()
    (tmp_path / "scenekit-settings/settings.json").write_text("{")
    assert await next_run(tmp_path) == USUAL
    assert "could not all be restored" in caplog.text


async def test_settings_that_could_not_be_read_at_first_are_not_lost(tmp_path):
    async with Pilot(save_dir=tmp_path, bindings=BINDINGS) as pilot:
        await change_everything(pilot)
    file = tmp_path / "scenekit-settings/settings.json"
    file.rename(aside := tmp_path / "aside")
    file.with_suffix(".json.previous").unlink()
    file.mkdir()
    async with Pilot(save_dir=tmp_path, bindings=BINDINGS) as pilot:
        await pilot.app.boot(Options())
        file.rmdir()
        aside.rename(file)
        await press(pilot, "left")
    assert await next_run(tmp_path) == (Volumes(master=0.95, music=0.95), *CHANGED[1:])


async def test_a_saved_binding_of_an_older_shape_is_left_aside(app):
    app.input.import_bindings({"move (keyboard)": ["j/l"]})
    assert app.input.inputs("move") == BINDINGS["move"]


async def test_a_failing_disk_does_not_keep_the_player_in_the_options(pilot, caplog):
    await pilot.app.boot([AppScene("game"), Options()])
    pilot.fail_next("save")
    await press(pilot, "left", "escape")
    await pilot.app.saves.flush()
    assert (names(pilot.app.scenes), "could not be saved" in caplog.text) == (["game"], True)


async def test_a_game_adds_rows_of_its_own(pilot):
    class Mine(Options):
        shake = True

        def __init__(self):
            pass

        def own_rows(self):
            return [Toggle("Shake", self, "shake")]

    await pilot.app.boot(options := Mine())
    await pilot.choose("Shake")
    assert (options.shake, in_view(options)[3:]) == (
        False,
        ["Fullscreen", "Shake", "Controls", "Back"],
    )


@pytest.mark.parametrize(
    ("label", "keys", "expected", "note"),
    [
        ("Jump", "enter", {"jump": ["enter", "pad:x"]}, ""),
        ("Jump", "pad:b", {"jump": ["space", "pad:b"]}, ""),
        ("Jump", "ctrl+j", {"jump": ["ctrl+j", "pad:x"]}, ""),
        ("Jump", "mouse:left", {"jump": ["space", "pad:x", "mouse:left"]}, ""),
        ("Jump", "escape", {}, ""),
        ("Jump", "space", {}, ""),
        ("Jump", "f", {"jump": ["f", "pad:x"], "fire": ["space"]}, "Swapped with Fire."),
        (
            "Fire",
            "w",
            {"fire": ["w"], "move": ["pos:a/pos:d/pos:s/f", "pad:leftxy"]},
            "Swapped with Move.",
        ),
        ("Fire", "pad:x", {}, "That is in use for Jump."),
        ("Move", "j j pad:a l k i", {"move": ["j/l/k/i", "pad:leftxy"]}, ""),
        (
            "Move",
            "d a s f",
            {"move": ["d/a/s/f", "pad:leftxy"], "fire": ["pos:w"]},
            "Swapped with Fire.",
        ),
        ("Move", "j l escape", {}, ""),
    ],
)
async def test_rebinding(pilot, label, keys, expected, note):
    inputs = pilot.app.input.inputs
    await pilot.app.boot([AppScene(), controls := Controls()])
    before = {name: inputs(name) for name in BINDINGS}
    await rebind(pilot, label, *keys.split())
    assert {name: inputs(name) for name in BINDINGS} == before | expected
    assert (pilot.app.scenes.top, controls.note) == (controls, note)


async def test_the_prompt_gives_up_ignores_a_double_click_and_yields_to_a_dialog(pilot):
    app = pilot.app
    await app.boot([AppScene(), controls := Controls()])
    for _ in range(2):
        await pilot.click(*place_of(controls, "Jump").box.center)
    await pilot.advance(6.1)
    assert app.scenes.top is controls
    await pilot.choose("Jump")
    await app.push(Confirm("Quit?"))
    await press(pilot, "enter")
    assert (app.scenes.top, app.input.export_bindings()) == (controls, {})


@pytest.mark.pilot(bindings=BINDINGS, player_bindings=TWO)
async def test_two_players_swap_a_key_and_reset_to_the_games_own(pilot):
    def jumps():
        return [pilot.app.input.player(n).describe("jump") for n in (0, 1)]

    await pilot.app.boot(controls := Controls())
    await press(pilot, "right")
    await rebind(pilot, "Jump", "space")
    assert jumps() == [["Right Shift", "Pad X"], ["Pad X", "Space"]]
    assert place_of(controls, "Jump").row.text == "Pad X, Space"
    assert pilot.app.input.describe("jump") == ["Right Shift", "Pad X"]
    await pilot.choose("Reset to defaults")
    await pilot.choose("Yes")
    assert jumps() == [["Space", "Pad X"], ["Pad X", "Right Shift"]]


@pytest.mark.pilot(bindings={**BINDINGS, "move": ["wasd", "arrows"]}, player_bindings=TWO)
async def test_the_second_players_keys_do_not_fall_to_the_first(pilot):
    await pilot.app.boot(Controls())
    await rebind(pilot, "Jump", "up")
    moves = [pilot.app.input.player(n).inputs("move") for n in (0, 1)]
    assert moves == [["wasd"], ["left/right/down/space"]]


async def test_in_one_players_half_it_changes_and_resets_only_their_listed_controls(pilot):
    await pilot.app.boot(game := AppScene())
    pilot.app.input.import_bindings(others := {"player 0: jump": ["j"], "player 1: fire": ["k"]})
    await game.add_layer(player=1).push(Controls(["jump"]))
    await pilot.choose("Jump")
    await pilot.pad("y", player=1)
    assert pilot.app.input.export_bindings() == {**others, "player 1: jump (pad)": ["pad:y"]}
    for label in ("Reset to defaults", "Yes"):
        await pilot.choose(label)
    assert pilot.app.input.export_bindings() == others


class Bag(Menu):
    bindings = {"sort": "o", "skip": "space"}

    def __init__(self, log):
        self.log = log

    def rows(self):
        return buttons(self.log, ["potion"])

    @action("jump")
    @action("skip")
    def close(self):
        self.log.append("close")


async def test_a_rebound_key_never_does_two_things_at_once(pilot, log):
    await pilot.app.boot([Bag(log), controls := Controls()])
    await rebind(pilot, "Jump", "o")
    assert controls.note == "That is in use for Sort."
    await rebind(pilot, "Jump", "j")
    await rebind(pilot, "Jump", "space")  # The game itself has given that to two actions.
    await press(pilot, "escape", "space")
    pilot.app.input.rebind("jump", "enter")
    await press(pilot, "enter")
    assert log == ["close", "potion"]


async def test_an_action_that_the_app_lacks_is_named(pilot):
    with pytest.raises(ValueError, match=r"cannot rebind 'dash'.*bindings="):
        await pilot.app.boot(Options(["dash"]))


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ("wasd", "WASD"),
        ("a/d", "A/D"),
        ("ctrl+shift+slash", "Ctrl+Shift+/"),
        ("pageup", "Page up"),
        ("num_4", "Keypad 4"),
        ("f5", "F5"),
        ("key:233", "É"),
        ("mouse:wheelup", "Wheel up"),
        ("pad:lefty+", "Left stick up"),
        ("pad:righttrigger", "Right trigger"),
        ("pad:dpad", "D-pad"),
    ],
)
async def test_inputs_in_a_players_words(inputs, words):
    async with Pilot(bindings={"it": inputs}) as pilot:
        assert pilot.app.input.describe("it") == [words]


async def test_a_monkey_leaves_no_action_without_an_input(tmp_path):
    def all_are_bound(pilot):
        return all(pilot.app.input.player(0).inputs(name) for name in BINDINGS)

    options = {"bindings": BINDINGS, "player_bindings": TWO, "save_dir": tmp_path}
    report = await monkey(
        lambda pilot: pilot.app.boot(Options()), invariant=all_are_bound, runs=40, **options
    )
    assert "Rebinding" in report.scenes
    assert list(tmp_path.rglob("*.json")) == []
