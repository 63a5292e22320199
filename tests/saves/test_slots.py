import datetime
import re

import pytest

from scenekit import AppScene, SaveError, SaveStore, SceneCoordinator, SceneError
from scenekit.testing import Pilot

NAMES = [
    "../up",
    "/etc/x",
    "a\\b",
    "CON",
    "nul",
    "Slot",
    "slot",
    "slot.",
    "x" * 999,
    "😀",
    "a\0",
    " ",
]


async def test_a_name_is_text_and_never_a_path(store, tmp_path):
    for name in NAMES:
        await store.write(name, name)
    assert [await store.read(name, str) for name in NAMES] == NAMES
    assert await store.slots() == sorted(NAMES)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {store.directory}
    assert all(re.fullmatch(r"(slot|[a-z0-9-]{0,32}~[0-9a-f]{16})\.json", p.name) for p in files)


@pytest.mark.parametrize("name", ["", "x" * 1001, 1, None])
async def test_what_is_not_a_name(store, name):
    with pytest.raises(SaveError, match="characters of text"):
        store.write(name, 1)


async def test_slots_list_with_their_time_and_summary_until_deleted(store):
    assert store.slots() == []
    for level in (1, 2):
        await store.write("a", level, summary={"level": level})
    (store.directory / "b.json").write_text("{")
    first, second = await store.slots()
    assert (first, first.summary, first.damaged) == ("a", {"level": 2}, False)
    assert first.saved_at.utcoffset() == datetime.timedelta(0)
    assert (second, second.saved_at, second.damaged) == ("b", None, True)
    store.delete("a")
    await store.delete("never")
    assert (list(store.slots()), await store.read("a")) == (["b"], None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
async def test_a_save_edited_in_notepad(store, encoding):
    await store.write("a", {"name": "Zoë", "gold": 1})
    path = store.directory / "a.json"
    path.write_text(path.read_text("utf-8").replace('d": 1', 'd": 999'), encoding, newline="\r\n")
    assert await store.read("a") == {"name": "Zoë", "gold": 999}


async def test_migrations_run_in_turn(store):
    await store.write("a", {"coins": 3})
    migrations = {1: lambda d: {"gold": d["coins"]}, 2: lambda d: {**d, "gems": 0}}
    newer = SaveStore(store.directory, version=3, migrations=migrations)
    assert await newer.read("a") == {"gold": 3, "gems": 0}
    with pytest.raises(SaveError, match=r"Add migrations\[1\]"):
        await SaveStore(store.directory, version=2).read("a")


async def test_a_migration_may_ask_for_the_slots_name(store):
    await store.write("Slot 1", {}, summary=len)
    newer = SaveStore(store.directory, version=2, migrations={1: lambda old, slot: {slot: old}})
    assert (await newer.read("Slot 1"), (await newer.slots())[0].summary) == ({"Slot 1": {}}, 0)


async def test_a_migration_that_fails_is_named(store):
    def add_gems(old):
        return old["money"]

    await store.write("a", {"coins": 3})
    with pytest.raises(SaveError, match=r"migrations\[1\], add_gems, raised KeyError") as caught:
        await SaveStore(store.directory, version=2, migrations={1: add_gems}).read("a")
    assert caught.value.slot == "a"


@pytest.mark.parametrize("field", ["version", "format"])
async def test_a_newer_save_is_neither_read_nor_overwritten(store, field):
    for value in ("older", "newer"):
        await store.write("a", value)
    path = store.directory / "a.json"
    path.write_text(text := path.read_text().replace(f'"{field}": ', f'"{field}": 1'))
    for attempt in (store.read("a"), store.write("a", "mine")):
        with pytest.raises(SaveError, match="newer"):
            await attempt
    assert path.read_text() == text


async def test_limits(store):
    store.directory.mkdir()
    (store.directory / "deep.json").write_text("[" * 1_000_000)
    with (store.directory / "huge.json").open("wb") as file:
        file.truncate(1 << 30)
    for slot, message in (("deep", "damaged"), ("huge", "limit of 64 MB")):
        with pytest.raises(SaveError, match=message):
            await store.read(slot)


async def test_autosave_leaves_an_unchanged_value_alone():
    async with Pilot() as pilot:
        app, state = pilot.app, {"seen": {"a", "b"}, "level": 1}
        app.register_save(lambda: app.saves.write("auto", state))
        app.autosave(1)
        await pilot.advance(1)
        state["level"] = 2
        await pilot.advance(1)
        files = {
            path: (path.read_text(), path.stat().st_ino) for path in app.saves.directory.iterdir()
        }
        await pilot.advance(5)
        assert {path: (path.read_text(), path.stat().st_ino) for path in files} == files
        assert sorted(re.search(r'"level": (.)', text)[1] for text, _ in files.values()) == [
            "1",
            "2",
        ]


async def test_quit_waits_for_a_write_that_nobody_awaited(tmp_path):
    class Level(AppScene):
        async def exit(self):
            self.app.saves.write("a", 1)

    async with SceneCoordinator(save_dir=tmp_path) as app:
        await app.boot(Level())
    assert (tmp_path / "a.json").exists()


async def test_where_the_apps_saves_are(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, appauthor: tmp_path / name)
    async with SceneCoordinator(name="mygame") as named, SceneCoordinator() as nameless:
        assert named.saves.directory == tmp_path / "mygame" / "saves"
        with pytest.raises(SceneError, match="save_dir"):
            _ = nameless.saves
    async with Pilot(name="mygame") as pilot:
        assert tmp_path not in pilot.app.saves.directory.parents
