"""Games in which each scene reads a copy of its own, and registers a save for it."""

import asyncio

import pytest
from helpers import Boom, names
from playing import Progress, on_disk

from scenekit import AppScene, LoadingScene, SaveStore
from scenekit.transitions import Crossfade


class Level(AppScene):
    loads = 0

    @property
    def saves(self):
        return self.app.saves

    async def load(self):
        self.loads += 1
        self.progress = await self.saves.read("slot1", Progress) or Progress()

    async def enter(self):
        self.app.register_save(self.save, scene=self)

    def save(self):
        return self.saves.write("slot1", self.progress)


class OwnStore(Level):
    @property
    def saves(self):
        return SaveStore(self.app.saves.directory)


@pytest.mark.parametrize("level", [Level, OwnStore])
@pytest.mark.parametrize("live", [False, True])
async def test_a_preload_runs_again_if_its_slot_was_written(pilot, app, level, live):
    await app.boot(one := level())
    app.preload(two := level())
    await pilot.step()
    one.progress.coins = 99
    await app.replace(two, transition=Crossfade(live=live))
    assert (two.progress.coins, two.loads) == (99, 2)
    await app.quit()
    assert await on_disk(app) == Progress(99)


async def test_a_load_runs_once_if_nothing_has_changed(app):
    await app.boot(one := Level())
    one.progress.coins = 99
    await app.replace(two := Level())
    app.saves.write("other", 1)
    await app.replace(three := Level())
    assert (two.loads, three.loads, three.progress.coins) == (1, 1, 99)


async def test_what_the_old_scene_writes_in_exit_is_read(app):
    class Last(Level):
        async def exit(self):
            self.saves.write("slot1", Progress(7))

    await app.boot(Last())
    await app.replace(two := Level())
    assert two.progress.coins == 7


async def test_a_loading_screen_hands_over_the_newest_progress(pilot, app):
    await app.boot(LoadingScene(level := Level()))
    await pilot.step(5)
    await app.saves.write("slot1", Progress(5))
    await pilot.until(lambda: app.scenes.top is level)
    assert level.progress.coins == 5


async def test_the_first_load_is_undone_before_the_second(pilot, app, log):
    class Busy(Level):
        async def load(self):
            await super().load()
            self.defer(lambda number=self.loads: log.append(f"undo {number}"))
            self.tasks = [*getattr(self, "tasks", ()), self.start_task(asyncio.Event().wait)]

    app.preload(level := Busy())
    await pilot.step()
    await app.saves.write("slot1", Progress(5))
    await app.boot(level)
    assert (log, [task.done() for task in level.tasks]) == (["undo 1"], [True, False])


async def test_if_the_second_load_fails_the_player_stays(pilot, app):
    class Picky(Level):
        async def load(self):
            await super().load()
            if self.progress.coins:
                raise Boom

    await app.boot(one := Level("one"))
    app.preload(two := Picky())
    await pilot.step()
    one.progress.coins = 99
    with pytest.raises(Boom):
        await app.replace(two)
    assert (names(app.scenes), one.is_input_enabled) == (["one"], True)


@pytest.mark.parametrize("preloaded", [False, True])
async def test_a_load_that_writes_is_not_undone_by_the_old_scene(pilot, app, preloaded):
    class Next(Level):
        async def load(self):
            await super().load()
            self.progress.level += 1
            await self.save()

    await app.boot(one := Level())
    two = Next()
    if preloaded:
        app.preload(two)
        await pilot.step()
    one.progress.coins = 99
    await app.replace(two)
    assert await on_disk(app) == two.progress == Progress(99, level=2)


class Noting(Level):
    async def load(self):
        await super().load()
        self.progress.bag.append(self.name)
        await self.save()


async def test_the_loads_of_one_list_do_not_spoil_each_other(app):
    await app.boot([Noting("a"), Noting("b")])
    assert (await on_disk(app)).bag == ["a", "b"]


async def test_a_write_in_exit_and_one_in_the_next_load_both_count(app):
    class Last(AppScene):
        async def exit(self):
            await self.app.saves.write("slot1", Progress(50))

    await app.boot(Last())
    await app.replace(Noting("results"))
    assert await on_disk(app) == Progress(50, bag=["results"])


async def test_the_old_scene_does_not_bring_back_a_slot_that_the_new_one_deletes(app):
    class GameOver(AppScene):
        async def load(self):
            await self.app.saves.delete("slot1")

    await app.boot(Level())
    await app.replace(GameOver())
    assert await on_disk(app) is None


@pytest.mark.parametrize("save", [lambda scene: scene.app.save(), Level.save])
async def test_a_scene_that_plays_on_never_saves_over_its_successor(pilot, app, save):
    await app.boot(Level())
    operation = app.replace(two := Level(), transition=Crossfade(live=True))
    await pilot.until(lambda: operation.committed)
    two.progress.level = 2
    await pilot.wait(two.start_task(save, two))
    await operation
    assert await on_disk(app) == Progress(level=2)


async def test_saves_run_bottom_first_whenever_they_were_registered(app, log):
    await app.boot(scenes := [AppScene("bottom"), AppScene("top")])
    app.register_save(lambda: log.append("app"))
    for scene in reversed(scenes):
        app.register_save(lambda scene=scene: log.append(scene.name), scene=scene)
    await app.save()
    await app.quit()
    assert log == ["app", "bottom", "top"] * 2


@pytest.mark.parametrize("leave", ["pop", "quit", "replace"])
@pytest.mark.parametrize("is_nested", [False, True])
async def test_what_a_finally_block_changes_is_saved(pilot, app, leave, is_nested):
    async def bank():
        try:
            await asyncio.Event().wait()
        finally:
            level.progress.coins = 99

    async def both():
        await asyncio.gather(bank(), asyncio.Event().wait())

    await app.boot(level := Level())
    level.start_task(both if is_nested else bank)
    await pilot.step()
    await getattr(app, leave)(*[AppScene()] * (leave == "replace"))
    assert await on_disk(app) == Progress(99)
