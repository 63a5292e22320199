import enum

import attrs
import pytest
from artwork import write_tone
from helpers import Boom, Gate, Recorder, names
from listed import Listed, buttons, in_view, place_of, press

from scenekit import AppScene, SceneError
from scenekit.testing import Pilot, explore, monkey
from scenekit.transitions import Fade
from scenekit.ui import Button, Choice, Confirm, Menu, Slider, Theme, Toggle

# The keyboard and gamepads.


@pytest.mark.parametrize(
    ("down", "up", "accept"),
    [
        ("down", "up", "enter"),
        ("s", "w", "num_enter"),
        ("pad:down", "pad:up", "pad:a"),
        ("pad:lefty-", "pad:lefty+", "pad:a"),
    ],
)
async def test_each_device_moves_round_the_rows_and_presses_one(pilot, log, down, up, accept):
    await pilot.app.boot(Listed(*buttons(log, "abc")))
    await press(pilot, accept, down, accept, up, up, accept, down, accept)
    assert log == ["a", "b", "c", "a"]


async def test_a_held_key_repeats_and_stops_at_the_end(pilot, log):
    await pilot.app.boot(menu := Listed(*buttons(log, range(8))))
    await pilot.press("down", hold=0.65)
    assert menu.selected == 4
    await pilot.press("down", hold=3)
    assert menu.selected == 7


async def test_a_disabled_row_shows_its_hint_and_does_nothing(pilot, log):
    locked = Button("locked", lambda: log.append("locked"), enabled=False, hint="Find the key.")
    await pilot.app.boot(menu := Listed(locked, *buttons(log, "a")))
    await press(pilot, "enter", "up", "enter")
    await pilot.click(*place_of(menu, "locked").box.center)
    assert (log, [line.text for line in menu.get_layout().note]) == (["a"], ["Find the key."])


@pytest.mark.parametrize("key", ["escape", "pad:b", "mouse:right"])
async def test_back_closes_a_menu_but_not_the_game(pilot, key):
    await pilot.app.boot([Listed(name="title"), Listed(name="more")])
    await press(pilot, key, key)
    assert names(pilot.app.scenes) == ["title"]


async def test_an_async_button_does_not_start_again_and_others_still_work(pilot, log):
    gate = Gate()

    async def slow():
        log.append("slow")
        await gate()

    await pilot.app.boot(menu := Listed(Button("slow", slow), *buttons(log, "a")))
    await press(pilot, "enter", "enter")
    await pilot.click(*place_of(menu, "slow").box.center)
    await pilot.choose("a")
    gate.open()
    await pilot.choose("slow")
    assert log == ["slow", "a", "slow"]


async def test_mashing_starts_one_level(pilot, log):
    play = Button("Play", lambda: pilot.app.push(Recorder("level", log), transition=Fade()))
    await pilot.app.boot(Listed(play))
    await press(pilot, *["enter"] * 30)
    assert log == ["level enter"]


async def test_the_selection_stays_with_its_label(pilot, log):
    await pilot.app.boot(menu := Listed(*buttons(log, "abc")))
    await press(pilot, "down")
    menu.listed.insert(0, *buttons(log, "z"))
    await press(pilot, "enter")
    del menu.listed[1:]
    await press(pilot, "enter")
    menu.listed.clear()
    await press(pilot, "enter", "down", "left", "pagedown", "mouse:left", "mouse:wheeldown")
    assert log == ["b", "z"]


# Values.


class Level(enum.Enum):
    VERY_EASY, HARD = 1, 2


@attrs.define
class Values:
    value: object


@pytest.mark.parametrize(
    ("kind", "start", "options", "keys", "expected"),
    [
        (Toggle, False, (), "enter enter right right left", [True, False, True, False]),
        (Slider, 0.9, (), "right right right left enter", [0.95, 1.0, 0.95]),
        (Slider, 0.33, (), "left left", [0.3, 0.25]),
        (Slider, 2, (1, 9), "left left right", [1, 2]),
        (Slider, 8, (0, 10, 4), "right left", [10, 8]),
        (Slider, 70, (0, 10), "left", [9]),
        (Choice, "b", (["a", "c", "b"],), "right enter left", ["a", "c", "a"]),
        (Choice, Level.HARD, (Level,), "right", [Level.VERY_EASY]),
        (Choice, "gone", ({30: "Slow", 60: "Fast"},), "left right", [30, 60]),
    ],
)
@pytest.mark.parametrize("make", [Values, lambda value: {"value": value}], ids=["object", "dict"])
async def test_a_row_changes_its_value(pilot, log, make, kind, start, options, keys, expected):
    row = kind("It", owner := make(start), "value", *options, on_change=log.append)
    await pilot.app.boot(Listed(row))
    await press(pilot, *keys.split())
    assert (repr(log), owner) == (repr(expected), make(expected[-1]))


def test_the_text_of_a_value():
    rows = [
        Slider("", Values(0.35), "value"),
        Slider("", Values(7), "value", 1, 9),
        Slider("", Values(2), "value", 1, 9, format="{} lives".format),
        Choice("", Values(Level.VERY_EASY), "value", Level),
        Choice("", Values(30), "value", {30: "Slow"}),
    ]
    assert [row.text for row in rows] == ["35%", "7", "2 lives", "Very easy", "Slow"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Button("Go", None), r"Button\('Go'\) needs a function.*Do not call it"),
        (lambda: Slider("Speed", {}, "x", 5, 1), "needs a low, a high that is no lower"),
        (lambda: Choice("Mode", {}, "x", "abc"), "needs a list of options"),
        (lambda: Toggle("Shake", Values(1), "shake").value, "has no 'shake'"),
        (lambda: Theme(accent="gold"), "A colour is"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


async def test_rows_that_are_no_rows_are_named(pilot):
    await pilot.app.boot(menu := Listed("Play"))
    with pytest.raises(TypeError, match=r"Listed.rows\(\) must .* gave 'Play'"):
        menu.get_layout()


async def test_an_async_on_change_hears_every_change(pilot, log):
    async def slow(value):
        await menu.clock.sleep(1)
        log.append(value)

    await pilot.app.boot(menu := Listed(Slider("n", {"n": 1}, "n", 1, 9, on_change=slow)))
    await press(pilot, "right", "right", "right")
    await pilot.advance(1.1)
    assert log == [2, 3, 4]


async def test_a_choice_of_nothing_is_disabled(pilot, log):
    await pilot.app.boot(
        menu := Listed(Choice("Hat", {"hat": None}, "hat", []), *buttons(log, "a"))
    )
    assert menu.selected == 0
    await press(pilot, "enter", "up", "enter", "left")
    assert (log, menu.listed[0].text) == (["a"], "")


# The mouse.


async def test_pointing_selects_and_a_click_presses(pilot, log):
    await pilot.app.boot(menu := Listed(*buttons(log, "abc")))
    await pilot.move(*place_of(menu, "c").box.center)
    await press(pilot, "enter")
    await pilot.click(*place_of(menu, "b").box.center)
    await pilot.click(1, 1)
    assert log == ["c", "b"]


async def test_a_pointer_that_rests_on_yes_has_not_chosen_it(pilot):
    await pilot.app.boot([AppScene(), first := Confirm("Sure?")])
    await pilot.move(*place_of(first, "Yes").box.center)
    await pilot.app.replace(second := Confirm("Sure?"))
    await pilot.step(2)
    assert (first.selected, second.selected) == (0, 1)


@pytest.mark.parametrize("how", ["elsewhere", "unfocused", "covered", "moved"])
async def test_a_click_that_does_not_end_on_its_row_presses_nothing(pilot, log, how):
    await pilot.app.boot(menu := Listed(*buttons(log, "ab")))
    await pilot.move(*place_of(menu, "a").box.center)
    pilot.key_down("mouse:left")
    if how == "elsewhere":
        await pilot.move(*place_of(menu, "b").box.center)
    elif how == "unfocused":
        await pilot.focus(False)
    elif how == "moved":
        await pilot.press("down")
    else:
        await pilot.app.push(AppScene())
        await pilot.app.pop()
    pilot.key_up("mouse:left")
    assert log == []


async def test_a_double_click_does_not_reach_the_menu_that_it_opens(pilot, log):
    upper = Listed(*buttons(log, "b"), is_overlay=True)
    await pilot.app.boot(menu := Listed(Button("a", lambda: pilot.app.push(upper))))
    at = place_of(menu, "a").box.center
    for wait in (0.15, 0.5, 0, 0):
        await pilot.click(*at)
        await pilot.advance(wait)
    assert log == ["b", "b"]


async def test_a_drag_and_the_selection_follow_a_row_among_its_like(pilot, log):
    values = [{"n": 0} for _ in range(3)]

    class Growing(Menu):
        def rows(self):
            undo = buttons(log, ["Undo"] * any(each["n"] for each in values))
            return [*undo, *(Slider("n", each, "n", 0, 10) for each in values)]

    await pilot.app.boot(menu := Growing())
    await pilot.move(*menu.get_layout().rows[2].control.center)
    pilot.key_down("mouse:left")
    await pilot.move(5000, 0)
    assert [each["n"] for each in values] == [0, 0, 10]


async def test_dragging_a_slider_and_clicking_a_choices_arrows(pilot):
    values = {"n": 0, "c": "b"}
    await pilot.app.boot(
        menu := Listed(Slider("N", values, "n", 0, 10), Choice("C", values, "c", list("abc")))
    )
    track, arrows, seen = place_of(menu, "N").control, place_of(menu, "C").control, []
    await pilot.move(*track.center)
    pilot.key_down("mouse:left")
    seen.append(values["n"])
    await pilot.move(5000, 0)
    pilot.key_up("mouse:left")
    await pilot.click(*place_of(menu, "N").label.center)
    seen.append(values["n"])
    for x in (arrows.x + 1, arrows.right - 1, arrows.right - 1):
        await pilot.click(x, arrows.center[1])
        seen.append(values["c"])
    assert seen == [5, 10, "a", "b", "c"]


async def test_every_way_to_scroll_keeps_the_selection_in_view(pilot, log):
    await pilot.app.boot(menu := Listed(*buttons(log, range(100))))
    page, seen = len(in_view(menu)), []

    def look():
        assert str(menu.selected) in in_view(menu)
        seen.append(int(in_view(menu)[0]))

    for keys in (["mouse:wheeldown"] * 3, ["pagedown"], ["pageup"] * 2, ["up"]):
        await press(pilot, *keys)
        look()
    track = menu.get_layout().scroll_track
    await pilot.move(*track.center)
    pilot.key_down("mouse:left")
    look()
    await pilot.move(0, 5000)
    look()
    assert seen == [3, 4, 0, 100 - page, round((100 - page) / 2), 0]


async def test_each_half_of_a_split_screen_has_its_own_menu(pilot, log):
    await pilot.app.boot(game := AppScene())
    menus = [Listed(*buttons(log, labels)) for labels in ("ab", "xy")]
    for player, menu in enumerate(menus):
        await game.add_layer(area=(player / 2, 0, 0.5, 1), player=player).push(menu)
    await pilot.choose("y")
    await pilot.click(*place_of(menus[0], "a").box.center)
    await press(pilot, "escape")
    await pilot.choose("b")
    assert (log, menus[1].get_layout().panel.right <= 640) == (["y", "a", "b"], True)


# Among the other features.


@pytest.mark.parametrize(
    ("keys", "answer"), [("enter", False), ("escape", False), ("up enter", True)]
)
async def test_confirm(pilot, keys, answer):
    await pilot.app.boot(AppScene())
    asking = pilot.app.start_task(pilot.app.ask, Confirm("Sure?"))
    await pilot.step()
    await press(pilot, *keys.split())
    assert await pilot.wait(asking) is answer


async def test_a_confirm_of_the_games_own_starts_on_no_each_time(pilot):
    @attrs.define
    class Sure(Confirm):
        title: str

    await pilot.app.boot([AppScene(), sure := Sure("Sure?")])
    await pilot.choose("Yes")
    await pilot.app.push(sure)
    assert sure.selected == 1


@attrs.define
class Bazaar(Menu):
    restorable = True
    visits: int = 0

    async def load(self):
        self.theme = self.items = self.index = self._driver = self._rows = "the game's own"

    def rows(self):
        return [Slider("Visits", self, "visits", 0, 9)]


async def test_a_menu_needs_no_super_and_can_be_restored_and_go_back(pilot, log):
    app = pilot.app
    await app.boot(Bazaar())
    await press(pilot, "right")
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", log, enter=Boom()))
    await press(pilot, "right")
    await app.saves.write("slot", {}, place=True)
    assert await app.saves.place("slot") == [Bazaar(2)]


async def test_a_theme_has_sounds_and_translates(tmp_path):
    for name in ("move.wav", "accept.wav"):
        write_tone(tmp_path / name, 5)
    theme = Theme(move_sound="move.wav", accept_sound="accept.wav", translate=str.upper)
    async with Pilot(asset_root=tmp_path, menu_theme=theme) as pilot:
        await pilot.app.boot([AppScene(), Confirm("Sure?")])
        await pilot.choose("YES")
        heard = [each.name for each in pilot.app.audio.playing]
        assert (heard, pilot.app.scenes.count) == (["move.wav", "accept.wav"], 1)


async def test_choose_says_what_there_is(pilot, log):
    await pilot.app.boot(AppScene())
    with pytest.raises(SceneError, match="No menu has input"):
        await pilot.choose("a")
    pilot.app.push(Listed(*buttons(log, "ab")), transition=Fade())
    with pytest.raises(ValueError, match=r"Listed has no row 'c'\. It has: a, b"):
        await pilot.choose("c")


class Deep(Menu):
    def __init__(self, depth=0):
        self.name, self.depth = f"Deep {depth}", depth

    def rows(self):
        return [*buttons([], "abc"), Button("Deeper", self.deeper)]

    async def deeper(self):
        if await self.app.ask(Confirm("Sure?")):
            self.app.push(Deep(1))


async def test_the_monkey_finds_its_way_through_menus_with_no_false_alarm():
    report = await monkey(lambda pilot: pilot.app.boot(Deep()), runs=40)
    assert {"Deep 0", "Confirm", "Deep 1"} <= set(report.scenes)


async def test_no_interruption_breaks_a_menu():
    async def scenario(pilot):
        await pilot.app.boot(Deep())
        await press(pilot, "up", "enter", "up", "enter")

    assert await explore(scenario) > 50
