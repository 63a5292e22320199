"""The game's own integration tests. They run with the project's, or with pytest in this folder."""

import os

import pytest

from scenekit.testing import Pilot, monkey  # isort: skip

from guide import area_of, collect, journey_of, press, start_game, visit
from story import COINS_ON_THE_MOOR, GIFT, OPTIONS, SLOTS, WARES, Progress
from wickmoor import Title

SMALL = {**OPTIONS, "size": (320, 180), "gl": True}

pytestmark = [pytest.mark.asyncio, pytest.mark.pilot(**SMALL)]


def stack(pilot):
    return [scene.name for scene in pilot.app.scenes.scenes()]


def music(pilot):
    return [each for each in pilot.app.audio.playing if each.name in ("moor.ogg", "town.ogg")]


async def test_a_full_play_through(pilot):
    await start_game(pilot)
    journey, goals = journey_of(pilot), []
    await visit(pilot, "Keeper")
    await press(pilot, *["space"] * 6)  # Each of three lines is hurried, and then turned.
    goals.append(journey.goal.text)
    await collect(pilot, COINS_ON_THE_MOOR)
    await visit(pilot, "town")
    await visit(pilot, "Odile")
    for label in (*WARES, "Leave"):
        await pilot.choose(label)
    goals.append(journey.goal.text)
    await visit(pilot, "moor")
    assert area_of(pilot).map.find("coin") == []
    await visit(pilot, "Beacon")
    await pilot.until(lambda: stack(pilot)[-1] == "Dialogue")
    assert [*goals, journey.goal.text] == [
        "Buy lamp oil in town",
        "Light the beacon",
        "The beacon is lit",
    ]
    assert (journey.progress.coins, journey.progress.bag) == (0, list(WARES))


async def test_the_music_carries_on_from_the_title_and_ducks(pilot):
    await start_game(pilot, linger=1)
    (before,) = music(pilot)
    await press(pilot, "escape", linger=0.5)
    (after,) = music(pilot)
    assert (before.name, before.volume, after.volume) == ("moor.ogg", 1, 0.3)
    assert 2 < before.time < after.time


async def test_skipping_the_keeper_still_brings_his_gift_and_a_toast(pilot):
    await start_game(pilot)
    await visit(pilot, "Keeper")
    await press(pilot, "escape", linger=0.5)
    journey = journey_of(pilot)
    assert (journey.purse.text, journey.toasts.top.text) == (
        "Coins: 2",
        "The keeper gave you 2 coins",
    )
    await pilot.advance(3)
    assert journey.toasts.count == 0


async def test_a_second_player_joins_and_walks_apart(pilot):
    await start_game(pilot)
    start = journey_of(pilot).heroes[0]
    await pilot.pad("a", player=1)
    await pilot.press("right", hold=0.5)
    await pilot.press("s", hold=0.5)
    assert [tuple(round(hero - start)) for hero in journey_of(pilot).heroes] == [(0, -30), (30, 0)]


async def test_continue_goes_back_into_the_open_shop(tmp_path):
    async with Pilot(save_dir=tmp_path, **SMALL) as pilot:
        await start_at_the_shop(pilot)
        await pilot.choose("Boots")
        heroes = journey_of(pilot).heroes
        await pilot.close_window()
    async with Pilot(save_dir=tmp_path, **SMALL) as pilot:
        await pilot.app.boot(Title())
        await pilot.choose("Continue")
        await pilot.until(lambda: stack(pilot) == ["Title", "Journey", "Shop"])
        await pilot.advance(1.5)
        journey = journey_of(pilot)
        assert (area_of(pilot).key, journey.heroes, journey.progress.bag) == (
            "town",
            heroes,
            ["Boots"],
        )
        assert [each.name for each in music(pilot)] == ["town.ogg"]


async def no_coin_is_made_or_lost(pilot):
    assert max(map(stack(pilot).count, ("Journey", "Shop", "Pause", "Dialogue"))) <= 1
    playing = [scene.progress for scene in pilot.app.scenes.scenes() if scene.name == "Journey"]
    stored = [await pilot.app.saves.read(slot, Progress) for slot in SLOTS]
    for progress in filter(None, playing + stored):
        spent = sum(WARES[name].price for name in progress.bag)
        assert progress.coins + spent == len(progress.found) + GIFT * progress.has_met_keeper
        assert progress.coins >= 0
        assert len(set(progress.bag)) == len(progress.bag)
        assert "Lamp oil" in progress.bag or not progress.is_lit


async def start_at_the_title(pilot):
    await pilot.app.boot(Title())


async def start_beside_the_keeper(pilot):
    await start_game(pilot)
    journey_of(pilot).heroes[0] = area_of(pilot).map["Keeper"].center - (0, 14)


async def start_at_the_shop(pilot):
    await start_game(pilot)
    journey, moor = journey_of(pilot), area_of(pilot).map
    for thing in (*moor.find("coin")[:6], moor["town"]):
        journey.heroes[0] = thing.center
        await pilot.step()
    await pilot.until(lambda: not journey.areas.transitioning)
    journey.heroes[0] = area_of(pilot).map["Odile"].center - (0, 16)
    await press(pilot, "space")


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        (start_at_the_title, "Title"),
        (start_beside_the_keeper, "Dialogue"),
        (start_at_the_shop, "Shop"),
    ],
)
async def test_a_monkey_cannot_break_it(start, goal):
    runs = int(os.environ.get("MONKEY_RUNS", "5"))
    report = await monkey(start, invariant=no_coin_is_made_or_lost, runs=runs, **SMALL)
    assert goal in report.scenes
