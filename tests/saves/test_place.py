"""The player's place, and the thumbnail."""

import dataclasses
import gc
import json
import threading

import attrs
import pyglet
import pytest
from helpers import BLUE, GREEN, RED, Flat, Gate, names
from playing import Progress, files_of, on_disk

from scenekit import AppScene, LoadingScene, SaveError, SaveStore, SceneCoordinator
from scenekit.testing import Pilot
from scenekit.transitions import Fade


class Playing(AppScene):
    restorable = True
    slot = "slot1"

    async def load(self):
        self.progress = await self.app.saves.open(self.slot, Progress, place=True, thumbnail=True)


@attrs.define
class Overworld(Playing):
    clear_color = GREEN
    at: tuple[int, int] = (0, 0)
    slot: str = "slot1"


@dataclasses.dataclass
class Town(Playing):
    clear_color = RED
    key: str = "home"


@attrs.define
class Shop(Playing):
    is_overlay, clear_color = True, (0, 0, 255, 128)


async def place(app, slot="slot1"):
    return await SaveStore(app.saves.directory).place(slot)


async def test_continue_brings_back_every_scene_in_one_navigation(tmp_path, log):
    async with Pilot(save_dir=tmp_path) as pilot:
        assert await pilot.app.saves.place("slot1") == []
        await pilot.app.boot([AppScene("Title"), world := Overworld(), Town("port"), Shop()])
        await pilot.app.push(AppScene("Pause"))
        world.at, world.note = (3, 4), "no field"
    async with Pilot(save_dir=tmp_path) as pilot:
        await pilot.app.boot(AppScene("Title"))
        pilot.app.scenes.add_observer(lambda event: log.append(event.type))
        await pilot.app.reset(await pilot.app.saves.place("slot1"), transition=Fade())
        assert pilot.app.scenes.scenes() == [Overworld((3, 4)), Town("port"), Shop()]
        assert log.count("commit") == 1
    assert "no field" not in (tmp_path / "slot1.json").read_text()


async def test_the_place_follows_each_scene_that_leaves(app):
    await app.boot([Overworld(), Town(), Shop()])
    await app.pop()
    assert await place(app) == [Overworld(), Town()]
    await app.replace(Town("port"))
    assert await place(app) == [Overworld(), Town("port")]


@pytest.mark.parametrize("leave", [lambda app: app.reset(AppScene()), lambda app: app.quit()])
async def test_the_place_has_what_exit_put_into_a_field(app, leave):
    @attrs.define
    class Cave(Playing):
        depth: int = 0

        async def exit(self):
            self.depth = 9

    await app.boot(Cave())
    await leave(app)
    assert await place(app) == [Cave(9)]


async def test_at_the_title_the_stored_place_and_picture_stay(gl_pilot):
    app = gl_pilot.app
    await app.boot(town := Town())
    await app.reset(Flat(BLUE))
    town.progress.coins = 5
    await app.save()
    await app.saves.write("slot1", Progress(6), place=True, thumbnail=True)
    assert (await on_disk(app), await place(app)) == (Progress(6), [Town()])
    assert (await app.saves.slots())[0].thumbnail.getpixel((9, 9)) == RED


@pytest.mark.parametrize("by_way_of", [[], [AppScene]], ids=["at once", "through the title"])
async def test_playing_a_second_slot_leaves_the_first_alone(pilot, app, by_way_of):
    await app.boot(Overworld((1, 1)))
    for title in by_way_of:
        await app.reset(title())
    await app.reset(Overworld((2, 2), "slot2"))
    await pilot.advance(11)
    await app.quit()
    assert await place(app) == [Overworld((1, 1))]
    assert await place(app, "slot2") == [Overworld((2, 2), "slot2")]


@attrs.define
class Room(AppScene):
    """It leaves the opening to a menu."""

    restorable = True
    key: str


@pytest.mark.parametrize("finishes", [False, True])
@pytest.mark.parametrize("slot", ["slot1", "slot2"], ids=["new game", "another slot"])
async def test_a_menu_that_starts_another_game_never_mixes_the_two(pilot, app, slot, finishes):
    await app.saves.open("slot1", Progress, place=True)
    await app.boot([room := Room("old"), AppScene("Pause")])
    await app.save()
    room.key = "moved"
    await app.saves.delete(slot)
    (await app.saves.open(slot, Progress, place=True)).coins = 1
    app.reset(Room("new"), transition=Fade())
    await pilot.advance(2 if finishes else 0.1)
    await app.quit()
    assert await place(app, slot) == [Room("new")] * finishes
    assert slot == "slot1" or await place(app) == [Room("moved")]


async def test_a_menu_that_only_looks_at_another_slot_takes_nothing(app):
    class Browse(AppScene):
        async def load(self):
            await self.app.saves.open("slot2", Progress, place=True)

    await app.saves.open("slot1", Progress, place=True)
    await app.boot(Room("a"))
    await app.push(Browse())
    await app.pop()
    await app.replace(Room("b"))
    await app.saves.close("slot1")
    await app.saves.open("slot1", Progress, place=True)
    await app.push(Room("c"))
    await app.quit()
    assert (await place(app), await place(app, "slot2")) == ([Room("b"), Room("c")], [])


@pytest.mark.parametrize("seconds", [0, 0.1, 0.4, 2])
async def test_a_reward_is_never_saved_beside_the_battle_that_gave_it(pilot, app, seconds):
    await app.boot([Room("world"), battle := Town("battle")])
    battle.progress.coins = 100
    app.pop(transition=Fade())
    if seconds:
        await pilot.advance(seconds)
    await app.quit()
    assert (await on_disk(app), await place(app)) == (Progress(100), [Room("world")])


async def test_a_place_that_the_disk_refused_is_saved_later_from_the_title(tmp_path, monkeypatch):
    async with Pilot(save_dir=tmp_path, on_error=lambda error: None) as pilot:
        await pilot.app.boot(Town("port"))
        with monkeypatch.context() as patch:
            patch.setattr("os.fsync", None)
            await pilot.app.reset(AppScene("Title"))
    assert await place(pilot.app) == [Town("port")]


async def test_a_scenes_constructor_does_not_add_to_its_fields_again(app):
    @dataclasses.dataclass
    class Fight(Playing):
        foes: list[str]

        def __post_init__(self):
            self.foes.append("boss")

    await app.boot(Fight(["rat"]))
    await app.save()
    assert (await place(app))[0].foes == ["rat", "boss"]


async def test_continue_behind_a_loading_screen(pilot, app):
    await app.boot([Overworld(), Town()])
    await app.reset(AppScene("Title"))
    await app.reset(LoadingScene(await app.saves.place("slot1")))
    await pilot.advance(2)
    assert app.scenes.scenes() == [Overworld(), Town()]


async def test_a_slot_that_never_arrives_does_not_take_the_place(pilot, app):
    await app.boot(world := Overworld())
    app.preload(Overworld(slot="slot2"))
    await pilot.step()
    world.at = (5, 5)
    await app.save()
    assert (await place(app), await place(app, "slot2")) == ([Overworld((5, 5))], [])


async def test_a_checkpoint_in_enter_has_the_scene_that_is_entering(app, log):
    @attrs.define
    class Camp(AppScene):
        restorable = True

        async def enter(self):
            await self.app.saves.write("manual", 1, place=True)

    await app.boot([Overworld(), Town()])
    await app.replace([Camp(), Shop()])
    assert await place(app, "manual") == [Overworld(), Camp(), Shop()]
    await app.saves.write("manual", 2)
    assert await place(app, "manual") == []


async def test_closing_the_window_while_the_next_scene_loads(pilot, app):
    class Slow(Town):
        load = Gate().__call__

    await app.boot(Town("old"))
    app.replace(Slow("new"), transition=Fade())
    await pilot.advance(1)
    await pilot.close_window()
    assert await place(app) == [Town("old")]


async def test_a_scene_that_is_gone_is_named_and_the_value_still_opens(app):
    await app.boot(Town())
    await app.saves.write("old", Progress(3), place=True)
    path = app.saves.directory / "old.json"
    path.write_text(path.read_text().replace("Town", "Village"))
    with pytest.raises(SaveError, match=r"place\[0\] is a Village.*place_migrations"):
        await app.saves.place("old")
    assert await app.saves.open("old", Progress) == Progress(3)

    def rename(scenes):
        return [{**scene, "$type": scene["$type"].replace("Village", "Town")} for scene in scenes]

    options = {"migrations": {1: dict, 2: dict}, "place_migrations": {1: rename}}
    assert await SaveStore(path.parent, version=3, **options).place("old") == [Town()]


async def test_saving_keeps_no_class_alive(tmp_path):
    async def play():
        async with SceneCoordinator(save_dir=tmp_path) as app:
            await app.boot(
                dataclasses.make_dataclass("Dropped", ["a", "b"], bases=(Playing,))(1, 2)
            )

    await play()
    gc.collect()
    with pytest.raises(SaveError, match="Dropped"):
        await SaveStore(tmp_path).place("slot1")


async def test_a_place_that_was_kept_is_migrated_from_its_own_version(tmp_path):
    async with Pilot(save_dir=tmp_path) as pilot:
        await pilot.app.boot(Town("old"))
    move = {1: lambda scenes: [{**scenes[0], "key": scenes[0]["key"] + "er"}]}
    options = {"save_version": 2, "migrations": {1: dict}, "place_migrations": move}
    for coins in (1, 2):
        async with Pilot(save_dir=tmp_path, **options) as pilot:
            (await pilot.app.saves.open("slot1", Progress)).coins = coins
            assert await pilot.app.saves.place("slot1") == [Town("older")]


@attrs.define
class Secret(AppScene):
    pass


@pytest.mark.parametrize("name", ["test_place.Secret", "playing.Progress", "this.Town2"])
async def test_a_file_can_only_make_restorable_scenes(app, name):
    await app.saves.write("a", 1)
    path = app.saves.directory / "a.json"
    stored = {"place": {"version": 1, "scenes": [{"$type": name}]}}
    path.write_text(json.dumps(json.loads(path.read_text()) | stored))
    with pytest.raises(SaveError, match=name.rpartition(".")[2]):
        await app.saves.place("a")


async def test_scenes_are_made_on_the_games_thread_and_only_when_asked_for(app, log):
    @attrs.define
    class Built(Playing):
        sprites: list = attrs.field(init=False, factory=list)

        def __attrs_post_init__(self):
            log.append(threading.current_thread())

    await app.boot(scene := Built())
    scene.sprites.append(object())
    await app.save()
    assert (await app.saves.place("slot1"))[0].sprites == []
    assert log == [threading.main_thread()] * 2


@attrs.define
class Holder(Playing):
    held: object


class Bare(Playing):
    pass


class Cellar(Town):
    def __init__(self, depth=1):
        self.depth = depth


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda mine, other: Holder(print), r"place\[1\]\.held is refused"),
        (lambda mine, other: Holder(mine.bag), r"place\[1\]\.held belongs to an open slot"),
        (lambda mine, other: Holder(other), r"place\[1\]\.held belongs to an open slot"),
        (lambda mine, other: Bare(), "attrs class or a dataclass"),
        (lambda mine, other: Cellar(7), "constructor takes 'depth'"),
    ],
)
async def test_a_scene_that_cannot_be_stored_does_not_lose_the_value(app, make, message):
    await app.boot(town := Town())
    await app.save()
    await app.push(scene := make(town.progress, await app.saves.open("settings", dict)))
    town.progress.coins = 5
    with pytest.raises(SaveError, match=message):
        await app.save()
    assert (await on_disk(app), await place(app)) == (Progress(5), [Town()])
    scene.restorable = False


async def test_write_refuses_a_place_that_cannot_be_stored(app):
    await app.boot(scene := Holder(print))
    with pytest.raises(SaveError, match=r"place\[0\]\.held"):
        await app.saves.write("manual", 1, place=True)
    assert await app.saves.read("manual") is None
    scene.held = None


@pytest.mark.pilot(size=(800, 800), virtual_size=(160, 90))
async def test_a_thumbnail_shows_the_game_without_overlays_effects_or_bars(gl_pilot):
    app = gl_pilot.app
    await app.boot([town := Town(), Shop()])
    town.box = pyglet.shapes.Rectangle(0, 0, 80, 45, GREEN, batch=town.batch)
    town.toast = pyglet.shapes.Rectangle(0, 0, 160, 90, BLUE, batch=app.layers.overlay)
    await app.reset(AppScene(), transition=Fade())
    picture = (await app.saves.slots())[0].thumbnail
    assert picture.size == (320, 180)
    assert [picture.getpixel(at) for at in ((5, 175), (5, 5), (315, 175))] == [GREEN, RED, RED]


async def test_a_thumbnail_leaves_the_frame_alone_and_is_taken_only_for_a_change(gl_pilot, log):
    app = gl_pilot.app
    await app.boot([town := Town(), Shop()])
    await gl_pilot.step()
    frame, town.draw = gl_pilot.screenshot(), lambda: log.append("draw")
    await app.saves.write("slot1", town.progress)
    assert (gl_pilot.screenshot(), log) == (frame, ["draw"])
    before = files_of(app)
    await app.saves.close("slot1")
    assert (files_of(app), log, names(app.scenes)) == (before, ["draw"], ["Town", "Shop"])


async def test_with_no_opengl_or_a_damaged_picture_there_is_no_thumbnail(app):
    await app.boot(Town())
    await app.save()
    assert (await app.saves.slots())[0].thumbnail is None
    path = app.saves.directory / "slot1.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"thumbnail": "AAAA"}))
    assert [(slot.thumbnail, slot.damaged) for slot in await app.saves.slots()] == [(None, False)]
