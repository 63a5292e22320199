"""One live value for a slot."""

import asyncio
import os
import sys

import attrs
import pytest
from helpers import Boom, Recorder, run
from playing import Level, Progress, files_of, on_disk

from scenekit import AppScene, SaveError, SaveStore, SceneCoordinator
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, Fade


async def test_every_caller_gets_the_same_object(store):
    await store.write("a", Progress(3))
    first, second = await asyncio.gather(store.open("a", Progress), store.open("a", Progress))
    assert first is second is await store.open("a", Progress)
    assert first == Progress(3)


async def test_a_slot_that_was_never_written(store):
    assert await store.open("a", Progress) == Progress()
    assert await store.open("b", Progress, default=lambda: Progress(5)) == Progress(5)
    assert await store.open("c", dict[str, int]) == {}
    for slot in "abc":
        await store.close(slot)
    assert await store.slots() == ["b"]


@pytest.mark.parametrize(
    "trigger",
    [
        lambda pilot: pilot.app.save(),
        lambda pilot: pilot.app.quit(),
        lambda pilot: pilot.app.pop(),
        lambda pilot: pilot.app.replace(AppScene(), transition=Fade()),
        lambda pilot: pilot.focus(False),
        lambda pilot: pilot.advance(10),
        lambda pilot: pilot.app.saves.close("slot1"),
    ],
    ids=["save", "quit", "pop", "replace", "focus", "ten seconds", "close"],
)
async def test_it_is_saved_without_being_asked(pilot, app, trigger):
    await app.boot([AppScene(), level := Level()])
    level.progress.coins = 99
    await pilot.advance(1)
    assert await on_disk(app) is None
    await trigger(pilot)
    assert await on_disk(app) == Progress(99)


async def test_the_ten_seconds_pass_while_the_game_is_paused(pilot, app):
    await app.boot(level := Level())
    app.clock.pause()
    await app.suspend()
    for coins in (1, 2):
        level.progress.coins = coins
        await pilot.advance(10)
        assert await on_disk(app) == Progress(coins)


async def test_an_unchanged_value_touches_no_file(pilot, app, monkeypatch):
    await SaveStore(app.saves.directory).write("slot1", Progress(3))
    await app.boot([Level(), Level()])
    await app.saves.write("points", points := Progress(4))
    app.register_save(lambda: app.saves.write("points", points))
    before = files_of(app)
    monkeypatch.setattr("pathlib.Path.open", None)
    monkeypatch.setattr(os, "fsync", None)
    await pilot.advance(25)
    await app.pop()
    await app.save()
    await app.quit()
    assert files_of(app) == before


async def test_a_preloaded_level_has_the_coins_that_were_collected_since(pilot, app):
    await app.boot(one := Level())
    app.preload(two := Level())
    await pilot.step()
    one.progress.coins = 99
    await app.replace(two)
    assert two.progress is one.progress
    await app.quit()
    assert await on_disk(app) == Progress(99)


@pytest.mark.parametrize("leave", ["pop", "quit"])
async def test_what_exit_and_clean_ups_change_is_saved(app, log, leave):
    progress = await app.saves.open("slot1", Progress)
    await app.boot(scene := Recorder("a", log, exit=lambda _: progress.bag.append("exit")))
    scene.defer(lambda: progress.bag.append("clean-up"))
    await getattr(app, leave)()
    assert (await on_disk(app)).bag == ["exit", "clean-up"]


async def test_the_next_scene_lists_the_newest_summary(app):
    class Title(AppScene):
        async def load(self):
            self.summaries = [slot.summary for slot in await self.app.saves.slots()]

    await app.saves.open("slot1", Progress, summary=lambda now: f"{now.coins} coins")
    await app.boot(level := Level())
    level.progress.coins = 7
    await app.reset(title := Title())
    assert title.summaries == ["7 coins"]


def test_sys_exit_saves_it(tmp_path):
    async def main():
        async with SceneCoordinator(save_dir=tmp_path) as app:
            await app.boot(level := Level())
            level.progress.coins = 99
            level.clock.delay(0, sys.exit)
            app.update(0.01)

    with pytest.raises(SystemExit):
        run(main())
    assert '"coins": 99' in (tmp_path / "slot1.json").read_text()


async def test_a_crash_saves_nothing_more(tmp_path):
    class Broken(Level):
        def update(self, dt):
            self.progress.coins = -1
            raise Boom

    with pytest.raises(Boom):  # noqa: PT012
        async with Pilot(save_dir=tmp_path) as pilot:
            await pilot.app.boot(Broken())
            await pilot.advance(11)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("close", "left"),
    [
        (lambda saves: saves.close("slot1"), Progress(2)),
        (lambda saves: saves.close("slot1", save=False), Progress(1)),
        (lambda saves: saves.delete("slot1"), None),
        (lambda saves: saves.write("slot1", Progress(9)), Progress(9)),
    ],
    ids=["close", "discard", "delete", "write"],
)
async def test_closing_lets_the_value_go(app, close, left):
    await app.saves.write("slot1", Progress(1))
    old = await app.saves.open("slot1", Progress)
    old.coins = 2
    close(app.saves)
    old.coins = 3
    saving, opening = app.save(), app.saves.open("slot1", Progress)
    assert await opening == (left or Progress())
    await saving
    await app.quit()
    assert await on_disk(app) == left


async def test_writing_the_open_value_keeps_it_open(app):
    progress = await app.saves.open("slot1", Progress, summary=lambda now: now.coins)
    await app.saves.write("slot1", progress)
    assert [slot.summary for slot in await app.saves.slots()] == [0]
    assert await app.saves.open("slot1", Progress) is progress


@pytest.mark.parametrize("live", [False, True])
async def test_a_scene_that_closes_in_exit_leaves_its_successors_slot_open(app, live):
    class Tidy(Level):
        async def exit(self):
            await self.app.saves.close("slot1")

    await app.boot(Tidy())
    await app.replace(two := Tidy(), transition=Crossfade(live=live))
    two.progress.coins = 99
    await app.save()
    assert await on_disk(app) == Progress(99)


async def test_a_close_or_a_write_that_fails_leaves_it_open(store):
    progress = await store.open("a", Progress)
    progress.coins = "many"
    for attempt in (store.close("a"), store.write("a", object())):
        with pytest.raises(SaveError):
            await attempt
    assert await store.open("a", Progress) is progress


async def test_a_preload_opens_again_after_a_new_game(pilot, app):
    await app.boot(AppScene())
    app.preload(level := Level())
    await pilot.step()
    app.saves.delete("slot1")
    await app.push(level)
    assert level.progress is await app.saves.open("slot1", Progress)


async def test_a_failed_save_stops_no_navigation_and_is_tried_again(tmp_path, monkeypatch, log):
    async with Pilot(save_dir=tmp_path, on_error=log.append) as pilot:
        await pilot.app.boot(level := Level())
        level.progress.coins = 99
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", None)
            assert await pilot.app.replace(AppScene())
            with pytest.raises(SaveError, match="slot1"):
                await pilot.app.save()
    assert {type(error) for error in log} == {SaveError}
    assert await on_disk(pilot.app) == Progress(99)


async def test_a_quit_that_could_not_save_it_raises(tmp_path):
    with pytest.raises(SaveError, match=r"Progress\.coins is 'many'"):
        async with SceneCoordinator(save_dir=tmp_path) as app:
            (await app.saves.open("slot1", Progress)).coins = "many"


async def test_a_summary_that_fails_does_not_lose_the_value(store):
    progress = await store.open("a", Progress, summary=lambda now: 1 / now.level)
    progress.level = 0
    with pytest.raises(SaveError, match=r"value is saved.*ZeroDivisionError"):
        await store.close("a")
    assert await store.read("a", Progress) == Progress(level=0)


async def test_a_slot_that_cannot_be_read_is_never_saved_over(pilot, app):
    old = attrs.make_class("Progress", ["gold"])(950)
    await SaveStore(app.saves.directory).write("slot1", old)
    before = files_of(app)
    with pytest.raises(SaveError, match=r"'gold'.*'coins'"):
        await app.saves.open("slot1", Progress)
    await pilot.advance(11)
    with (
        app.register_save(lambda: app.saves.write("slot1", Progress())),
        pytest.raises(SaveError, match="will not overwrite"),
    ):
        await app.save()
    assert files_of(app) == before
    await app.saves.write("slot1", Progress())  # The player chose to start afresh.
    (kept,) = app.saves.directory.glob("*.damaged-*")
    assert "950" in kept.read_text()


async def test_misuse(store):
    await store.open("a", Progress)
    with pytest.raises(SaveError, match="is open as"):
        await store.open("a", dict)
    with pytest.raises(SaveError, match="can never change"):
        await store.open("b", int)
    with pytest.raises(TypeError, match="function as default"):
        store.open("c", Progress, default=Progress())
    with pytest.raises(SaveError, match=r"Use app\.saves"):
        store.open("d", Progress, place=True)
