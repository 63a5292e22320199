"""The game's own integration tests. They run with the project's, or with pytest in this folder."""

import os

import pytest

from scenekit.testing import Pilot, explore, monkey  # isort: skip

from autopilot import fetch_next, reach, start_game
from level import Level
from menus import Splash
from state import LEVELS, OPTIONS, SLOTS, Progress

SMALL = {**OPTIONS, "size": (64, 36), "gl": True}

pytestmark = [pytest.mark.asyncio, pytest.mark.pilot(**SMALL)]


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await pilot.until(lambda: not pilot.app.scenes.transitioning)


def loudness(pilot):
    (music,) = pilot.app.audio.playing
    return round(music.volume, 2)


async def test_a_full_play_through(pilot):
    level = await start_game(pilot)
    for number in range(3):
        assert level.number == number
        while level.is_input_enabled:
            await fetch_next(pilot, level)
        if number < 2:
            await reach(pilot, "Intro")
            await reach(pilot, "Level")
            level = pilot.app.scenes.top
    await reach(pilot, "Victory")
    assert level.progress.catches == 0
    await press(pilot, "enter")
    assert [scene.name for scene in pilot.app.scenes.scenes()] == ["Title"]


async def test_pausing_stops_the_moths_and_lowers_the_music(pilot):
    level = await start_game(pilot)
    await pilot.focus(False)
    time = level.world.time
    await pilot.advance(1)
    assert (level.world.time, loudness(pilot)) == (time, 0.4)
    await pilot.focus(True)
    await pilot.pad("start")
    await pilot.advance(0.3)
    assert (level.world.time > time, loudness(pilot)) == (True, 1)


async def test_being_caught_and_trying_again_with_a_gamepad(pilot):
    level = await start_game(pilot)
    await pilot.pad("lefty", -1)
    await pilot.advance(0.8)
    await pilot.pad("lefty", 0)
    await reach(pilot, "Caught")
    await pilot.pad("a")
    await reach(pilot, "Level")
    again = pilot.app.scenes.top
    assert (again is level, again.world.hero) == (False, (1, 8))
    assert (await pilot.app.saves.read("Garden 1", Progress)).catches == 1


async def test_options_and_progress_survive_a_restart(tmp_path):
    async with Pilot(save_dir=tmp_path, **SMALL) as pilot:
        level = await start_game(pilot)
        await pilot.app.replace(Level(level.slot, 1, intro=False))
        await press(pilot, "escape")
        await pilot.choose("Options")
        await press(pilot, "left", "left")
        for label in ("Controls", "Dash"):
            await pilot.choose(label)
        await press(pilot, "x")
        await pilot.close_window()
    async with Pilot(save_dir=tmp_path, **SMALL) as pilot:
        pilot.app.boot(Splash())
        await reach(pilot, "Title")
        await press(pilot, "enter")
        await reach(pilot, "Intro")
        level = pilot.app.scenes.top.level
        await pilot.advance(1)
        assert (level.number, loudness(pilot)) == (1, 0.9)
        assert pilot.app.input.inputs("dash") == ["x", "pad:x"]


async def test_the_mouse_works_the_menus(pilot):
    await pilot.resize(640, 360)
    pilot.app.boot(Splash())
    for name, number in (("Title", 0), ("SlotPicker", 1)):
        await reach(pilot, name)
        await pilot.click(*pilot.app.scenes.top.get_layout().rows[number].box.center)
    await reach(pilot, "Intro")
    assert pilot.app.scenes.top.level.slot == "Garden 2"


async def test_no_interruption_breaks_it():
    async def scenario(pilot):
        await start_game(pilot)
        await press(pilot, "escape", "down", "enter", "escape", "up", "enter", "up", "enter")

    assert await explore(scenario, limit=25, **SMALL) == 25


async def is_in_order(pilot):
    names = [scene.name for scene in pilot.app.scenes.scenes()]
    assert max(names.count("Level"), names.count("Pause")) <= 1
    for slot in SLOTS:
        saved = await pilot.app.saves.read(slot, Progress)
        assert saved is None or saved.level in range(len(LEVELS))


async def start_at_the_splash(pilot):
    await pilot.app.boot(Splash())


@pytest.mark.parametrize("start", [start_at_the_splash, start_game])
async def test_a_monkey_cannot_break_it(start):
    runs = int(os.environ.get("MONKEY_RUNS", "6"))
    report = await monkey(start, invariant=is_in_order, runs=runs, **SMALL)
    assert "Title" in report.scenes
