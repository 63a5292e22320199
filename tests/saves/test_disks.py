"""Virus scanners, odd file systems and missing drives."""

import contextlib
import errno
import os
import stat
import sys
import time
import types
from pathlib import Path

import pytest

from scenekit import SaveError, SaveStore

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing.")


@pytest.fixture
def scanner(monkeypatch):
    """`scanner(path, seconds)` holds a file for that much of the store's own waiting."""
    until, clock = {}, [0.0]

    def guard(real):
        def call(*paths, **options):
            if any(clock[0] < until.get(path, 0) for path in paths):
                raise PermissionError(errno.EACCES, "It is being used by another process")
            return real(*paths, **options)

        return call

    monkeypatch.setattr(time, "sleep", lambda seconds: clock.__setitem__(0, clock[0] + seconds))
    for name in ("open", "replace", "unlink"):
        monkeypatch.setattr(Path, name, guard(getattr(Path, name)))
    return lambda path, seconds: until.update({path: clock[0] + seconds})


async def twice_written(store):
    for value in ("older", "old"):
        await store.write("a", value)
    return store.directory / "a.json", store.directory / "a.json.previous"


@pytest.mark.parametrize("which", [0, 1], ids=["the save", "the backup"])
async def test_every_call_waits_for_a_scanner(store, scanner, which):
    held = (await twice_written(store))[which]
    scanner(held, 1.5)
    await store.write("a", "new")
    scanner(held, 1.5)
    assert (await store.read("a"), store.recovered) == ("new", set())
    scanner(held, 1.5)
    assert [(slot.damaged, bool(slot.saved_at)) for slot in await store.slots()] == [(False, True)]
    scanner(held, 1.5)
    await store.delete("a")
    assert list(store.directory.iterdir()) == []


@pytest.mark.parametrize("which", [0, 1], ids=["the save", "the backup"])
async def test_a_file_that_stays_held_loses_nothing(store, scanner, which):
    paths = await twice_written(store)
    before = [path.read_bytes() for path in paths]
    scanner(paths[which], 1e9)
    for attempt in (store.write("a", "new"), store.delete("a")):
        with pytest.raises(SaveError, match="another process"):
            await attempt
    assert [(slot, slot.damaged) for slot in await store.slots()] == [("a", False)]
    scanner(paths[which], 0)
    assert [path.read_bytes() for path in sorted(store.directory.iterdir())] == before


@pytest.mark.skipif(sys.platform != "win32", reason="Only there does an open file refuse.")
@pytest.mark.parametrize("call", [lambda s: s.write("a", "new"), lambda s: s.delete("a")])
async def test_a_file_that_windows_really_holds(store, monkeypatch, call):
    main, _ = await twice_written(store)
    with main.open("rb") as held:
        monkeypatch.setattr(time, "sleep", lambda seconds: held.close())
        await call(store)
        assert held.closed
    assert await store.read("a") in ("new", None)


@posix_only
@pytest.mark.parametrize("code", [errno.EINVAL, errno.ENOTSUP, errno.EIO])
async def test_a_folder_that_cannot_be_synced(store, monkeypatch, code):
    def fsync(handle):
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SaveError) if code == errno.EIO else contextlib.nullcontext():
        await store.write("a", 1)
    assert await store.read("a") == (None if code == errno.EIO else 1)


@posix_only
@pytest.mark.parametrize("is_refused", [False, True])
async def test_macos_is_asked_for_a_full_sync(store, monkeypatch, log, is_refused):
    def fcntl(handle, command):
        if is_refused:
            raise OSError(errno.ENOTSUP, "A network drive")
        log.append(command)

    store.directory.mkdir()
    monkeypatch.setitem(
        sys.modules, "fcntl", types.SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full")
    )
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "fsync", lambda handle: log.append("plain"))
    await store.write("a", 1)
    assert log == ["plain" if is_refused else "full"] * 2


async def test_a_missing_drive_is_not_a_new_game(tmp_path):
    if sys.platform == "win32":
        drive = next(path for name in "QRSTUV" if not (path := Path(f"{name}:/")).exists())
    else:
        (drive := tmp_path / "stick").symlink_to(tmp_path / "unplugged")
    store = SaveStore(drive / "game" / "saves")
    for attempt in (store.read("a"), store.write("a", 1), store.slots(), store.delete("a")):
        with pytest.raises(SaveError, match="Connect its drive"):
            await attempt


async def test_an_unreadable_folder_is_not_an_empty_one(store, monkeypatch):
    def refuse(folder):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "iterdir", refuse)
    with pytest.raises(SaveError, match=r"cannot be listed.*Permission denied"):
        await store.slots()


async def test_a_tilde_is_the_home_folder_unless_saves_are_under_a_literal_one(
    tmp_path, monkeypatch
):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    assert SaveStore("~/.game").directory == tmp_path / "home" / ".game"
    await SaveStore(tmp_path / "~" / ".game").write("a", 1)
    assert await SaveStore("~/.game").read("a") == 1


@pytest.mark.parametrize(
    ("name", "left", "is_named"),
    [("slot1", 0, True), ("Slot 1", 0, True), ("Zoë's", 60, True), ("Zoë's", 0, False)],
)
async def test_a_damaged_slot_is_always_listed_and_can_be_deleted(store, name, left, is_named):
    await store.write(name, 1)
    os.truncate(next(store.directory.glob("*.json")), left)
    (slot,) = await store.slots()
    assert (slot == name, slot.damaged, slot.saved_at) == (is_named, True, None)
    await store.delete(slot)
    assert await store.slots() == []
