import pytest
from helpers import RED, Flat, pixel
from listed import in_view, place_of, press

from scenekit.testing import Pilot
from scenekit.ui import SlotPicker

ODD = "../<b>{0}"
NAMES = ["one", "two", ODD]


@pytest.fixture
def pick(pilot):
    async def pick(*args, **options):
        await pilot.app.reset(Flat(RED))
        await pilot.app.saves.write("two", {}, summary={"coins": 3})
        await pilot.app.saves.write(ODD, {}, summary="The cave")
        picker = SlotPicker(*args, **options)
        answer = pilot.app.start_task(pilot.app.ask, picker)
        await pilot.until(lambda: pilot.app.scenes.top is picker)
        return picker, answer

    return pick


async def test_it_describes_each_slot_and_gives_a_name(pilot, pick):
    picker, answer = await pick(NAMES)
    assert [(row.label, row.detail) for row in picker.rows()[:3]] == [
        ("one", "Empty"),
        ("two", "coins: 3"),
        (ODD, "The cave"),
    ]
    await pilot.choose("one")
    assert await pilot.wait(answer) == "one"


async def test_loading_offers_only_games_and_going_back_gives_none(pilot, pick):
    picker, answer = await pick({"one": "First", "two": "Second"}, "load")
    assert (in_view(picker), picker.selected) == (["First", "Second", "Back"], 1)
    for label in ("First", "Back"):
        await pilot.choose(label)
    assert await pilot.wait(answer) is None


async def test_saving_over_a_game_asks_first(pilot, pick):
    picker, answer = await pick(None, "save")
    await pilot.choose(ODD)
    assert pilot.app.scenes.top.title == f"Overwrite {ODD}?"
    await press(pilot, "enter")
    assert pilot.app.scenes.top is picker
    for label in (ODD, "Yes"):
        await pilot.choose(label)
    assert await pilot.wait(answer) == ODD


@pytest.mark.parametrize(("reply", "left"), [("Yes", [ODD]), ("No", [ODD, "two"])])
async def test_erasing(pilot, pick, reply, left):
    picker, answer = await pick(NAMES)
    for label in ("Erase a game", "two", reply):
        await pilot.choose(label)
    await pilot.step(2)
    assert (await pilot.app.saves.slots(), answer.done()) == (left, False)
    assert (picker.rows()[1].detail == "Empty") == (reply == "Yes")


async def test_a_slot_that_is_lost_can_only_be_erased(pilot, pick):
    pilot.app.saves.directory.mkdir(exist_ok=True)
    (pilot.app.saves.directory / "one.json").write_text("{")
    picker, _ = await pick(NAMES)
    assert picker.rows()[0].detail == "Damaged"
    await pilot.choose("one")
    assert pilot.app.scenes.top.title == "Erase one?"


@pytest.mark.pilot(size=(320, 240))
async def test_it_shows_the_thumbnail(gl_pilot):
    await gl_pilot.app.boot(Flat(RED))
    await gl_pilot.app.saves.write("one", {}, thumbnail=True)
    await gl_pilot.app.push(picker := SlotPicker(NAMES))
    await gl_pilot.step()
    seen = [pixel(gl_pilot, *map(int, place_of(picker, name).image.center)) for name in NAMES[:2]]
    assert [color == RED for color in seen] == [True, False]


@pytest.mark.pilot(size=(320, 180))
async def test_three_slots_need_no_scrolling_in_a_small_game(pick):
    picker, _ = await pick(NAMES)
    assert in_view(picker) == [*NAMES, "Erase a game", "Back"]


async def test_it_sees_unsaved_progress_and_a_slot_that_has_lost_its_name(pilot):
    saves = pilot.app.saves
    await pilot.app.boot(Flat(RED))
    await saves.write("Zoë", {})
    next(saves.directory.glob("zo*")).write_text("")
    (await saves.open("one", list, summary=len)).append(0)
    await pilot.app.push(picker := SlotPicker(["one", "Zoë"]))
    assert [row.detail for row in picker.rows()[:2]] == ["1", "Damaged"]


async def test_a_folder_that_cannot_be_read_is_explained(tmp_path):
    (tmp_path / "file").touch()
    async with Pilot(save_dir=tmp_path / "file") as pilot:
        await pilot.app.boot(picker := SlotPicker(NAMES))
        assert (in_view(picker), "cannot be listed" in picker.note) == (["Back"], True)


async def test_the_latest_slot_is_the_one_to_continue(app):
    found = [await app.saves.latest()]
    for name in ("one", "two", "zeta"):
        await app.saves.write(name, {})
    (app.saves.directory / "three.json").write_text("{")
    found += [await app.saves.latest(among) for among in (None, ["one", "two", "three"], ["three"])]
    assert found == [None, "zeta", "two", None]
