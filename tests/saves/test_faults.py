import asyncio
import contextlib
import errno
import itertools
import os
import random
import stat
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import attrs
import pytest
from helpers import Recorder

from scenekit import AppScene, SaveError, SaveStore, SceneCoordinator


class Disk:
    """Logs each step of a write, and fails the one that it is told to."""

    def __init__(self, monkeypatch, fail_at=None):
        self.steps, self.fail_at = [], fail_at
        for module, name in ((tempfile, "mkstemp"), (os, "replace")):
            monkeypatch.setattr(module, name, self.wrap(name, getattr(module, name)))
        fsync, fdopen = os.fsync, os.fdopen

        def sync(handle):
            kind = "folder" if stat.S_ISDIR(os.fstat(handle).st_mode) else "file"
            self.wrap(f"sync {kind}", fsync)(handle)

        def opened(*args):
            file = fdopen(*args)
            file.write = self.wrap("write", write := file.write, lambda data: write(data[:9]))
            file.flush = self.wrap("flush", file.flush)
            return file

        monkeypatch.setattr(os, "fsync", sync)
        monkeypatch.setattr(os, "fdopen", opened)

    def wrap(self, name, call, half=None):
        def step(*args, **kwargs):
            self.steps.append(name)
            if len(self.steps) == self.fail_at:
                if half:
                    half(*args)
                raise OSError(errno.ENOSPC, "No space left on device")
            return call(*args, **kwargs)

        return step


@pytest.mark.skipif(sys.platform != "linux", reason="Each system syncs in its own way.")
async def test_a_write_syncs_its_file_and_then_its_folder(store, monkeypatch):
    store.directory.mkdir()
    disk = Disk(monkeypatch)
    await store.write("a", 1)
    assert [step for step in disk.steps if step != "flush"] == [
        *("mkstemp", "write", "sync file", "replace", "sync folder")
    ]


@pytest.mark.parametrize("damaged", [False, True])
async def test_a_fault_at_every_step(tmp_path, monkeypatch, damaged):
    for step in itertools.count(1):
        store = SaveStore(tmp_path / str(step))
        for value in ("old", "lost") if damaged else ("older", "old"):
            await store.write("a", value)
        if damaged:
            os.truncate(store.directory / "a.json", 40)
        with monkeypatch.context() as patch:
            disk = Disk(patch, step)
            try:
                await store.write("a", "new")
            except SaveError:
                assert await store.read("a") in ("old", "new")
                assert not list(store.directory.glob(".*"))
                continue
        assert (len(disk.steps), await store.read("a")) == (step - 1, "new")
        assert step > 10
        break


@attrs.define
class Camp(AppScene):
    restorable = True
    day: int


@pytest.mark.pilot(size=(8, 8))
async def test_a_fault_never_parts_a_value_from_its_place_and_picture(gl_pilot, monkeypatch):
    saves = gl_pilot.app.saves
    await gl_pilot.app.boot(camp := Camp(0))

    def write(day):
        camp.day, camp.clear_color = day, (day, 0, 0)
        return saves.write("a", day, summary=day, place=True, thumbnail=True)

    await write(0)
    for step in itertools.count(1):
        with monkeypatch.context() as patch, contextlib.suppress(SaveError):
            disk = Disk(patch, step)
            await write(step)
        (slot,), (scene,), day = await saves.slots(), await saves.place("a"), await saves.read("a")
        assert (slot.summary, slot.thumbnail.getpixel((0, 0))[0], scene.day) == (day, day, day)
        if len(disk.steps) < step:
            assert day == step > 10
            break


@pytest.mark.parametrize("damage", [b'{"format": 1, "ver', b"", bytes(99), b"[]", b'{"format": 1}'])
async def test_a_damaged_save_reads_as_the_one_before(store, damage):
    for value in ("first", "second"):
        await store.write("a", value)
    (store.directory / "a.json").write_bytes(damage)
    assert (await store.read("a"), store.recovered) == ("first", {"a"})
    await store.write("a", "third")
    assert store.recovered == set()
    assert [path.read_bytes() for path in store.directory.glob("*.damaged-*")] == [damage][
        : len(damage)
    ]
    (store.directory / "a.json").unlink()
    assert await store.read("a") == "first"


async def test_damage_never_looks_like_a_new_game(store):
    await store.write("a", "only")
    os.truncate(store.directory / "a.json", 40)
    for _ in range(2):
        with pytest.raises(SaveError, match="no earlier copy"):
            await store.read("a")


async def test_a_failed_write_that_nobody_awaited_is_logged(store, caplog):
    store.write("a", object())
    await store.flush()
    assert "nothing was waiting" in caplog.text


WRITER = """
import asyncio, itertools, sys
from scenekit import SaveStore

async def main():
    store = SaveStore(sys.argv[1])
    for n in itertools.count():
        await store.write(sys.argv[2], [n] * 2000)
        print(n, flush=True)

asyncio.run(main())
"""


def writer(store, slot):
    command = [sys.executable, "-c", WRITER, store.directory, slot]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


async def test_a_writer_that_is_killed_loses_nothing(store):
    rng = random.Random(1)
    for round_ in range(12):
        with writer(store, f"slot{round_}") as process:
            confirmed = [process.stdout.readline() for _ in range(rng.randint(1, 5))]
            sum(range(rng.randrange(300_000)))  # To land anywhere in the next write.
            process.kill()
            confirmed += process.stdout.readlines()
        last = int(confirmed[-1])
        assert await store.read(f"slot{round_}") in ([last] * 2000, [last + 1] * 2000)
    assert store.recovered == set()


PLAYER = """
import asyncio, itertools, sys
from scenekit.testing import Pilot
from test_faults import Camp

async def main():
    async with Pilot((8, 8), gl=True, save_dir=sys.argv[1]) as pilot:
        await pilot.app.boot(camp := Camp(0))
        days = await pilot.app.saves.open("a", list[int], summary=len, place=True, thumbnail=True)
        while True:
            days.append(0)
            camp.day, camp.clear_color = len(days), (len(days) % 256, 0, 0)
            await pilot.app.save()
            print(len(days), flush=True)

asyncio.run(main())
"""


@pytest.mark.usefixtures("opengl")
async def test_a_game_that_is_killed_keeps_its_value_place_and_picture_together(store):
    rng, here = random.Random(2), Path(__file__).parent
    paths = os.pathsep.join(map(str, (here, here.parent, *sys.path)))
    for _ in range(4):
        with subprocess.Popen(
            [sys.executable, "-c", PLAYER, store.directory],
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths},
        ) as process:
            confirmed = [process.stdout.readline() for _ in range(rng.randint(1, 5))]
            sum(range(rng.randrange(300_000)))
            process.kill()
            confirmed += process.stdout.readlines()
        day, (slot,) = len(await store.read("a")), await store.slots()
        assert day - int(confirmed[-1]) in (0, 1)
        assert (slot.summary, slot.thumbnail.getpixel((0, 0))[0]) == (day, day % 256)
        assert await store.place("a") == [Camp(day)]


async def test_two_processes_cannot_corrupt_a_slot(store):
    with writer(store, "a") as one, writer(store, "a") as two:
        try:
            for _ in range(30):
                assert "" not in (one.stdout.readline(), two.stdout.readline())
                value = await store.read("a")
                assert value == value[:1] * 2000
        finally:
            one.kill()
            two.kill()
    assert store.recovered == set()


async def test_frames_go_on_while_the_disk_is_slow(store, monkeypatch):
    loop, syncing, go = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
    monkeypatch.setattr(
        os, "fsync", lambda _: loop.call_soon_threadsafe(syncing.set) and go.wait(60)
    )
    async with SceneCoordinator() as app:
        await app.boot(scene := Recorder("a", []))
        writing = asyncio.ensure_future(store.write("a", 1))
        await syncing.wait()
        app.update(0.01)
        finished_early = writing.done()
        go.set()
        await writing
    assert (scene.updates, finished_early) == ([0.01], False)
