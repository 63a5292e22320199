import asyncio
import gc
import threading

import pytest
from helpers import Boom, Recorder, take, turns
from PIL import Image
from pyglet import gl

from scenekit import AppScene, AssetError, AssetLoader, SceneCoordinator
from scenekit._assets import pipeline


class Level(AppScene):
    async def load(self):
        self.atlas = await self.assets.image("atlas.png")


async def test_two_levels_share_an_atlas(game, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "atlas.png")
    await game.app.boot(first := Level())
    (tmp_path / "atlas.png").unlink()
    name = first.atlas.id
    for _ in range(100):
        await game.app.replace(Level())
    with pytest.raises(Boom):
        await game.app.replace(Recorder("broken", [], enter=Boom()))
    (info,) = game.app.assets.report()
    assert (info.path, info.holders, info.memory) == ("atlas.png", ("Level",), 256)
    assert game.app.scenes.top.atlas is first.atlas
    assert gl.glIsTexture(name)
    await game.app.replace(AppScene())
    assert (game.app.assets.report(), gl.glIsTexture(name)) == ([], False)


@pytest.mark.parametrize("other_waiter", [False, True])
async def test_a_load_that_is_cancelled_while_it_is_decoding(tmp_path, log, other_waiter):
    (tmp_path / "a").write_text("data")
    loop, decoding, go = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
    released = asyncio.Event()

    def decode(data):
        loop.call_soon_threadsafe(decoding.set)
        go.wait()
        return data

    loader = AssetLoader(decode, release=lambda data: log.append(data) or released.set())
    async with SceneCoordinator(asset_root=tmp_path) as app:
        scope = app.assets.scope()
        app.boot(Recorder("slow", [], load=lambda scene: scene.assets.load("a", loader)))
        other = other_waiter and asyncio.create_task(scope.load("a", loader))
        await decoding.wait()
        try:
            assert await app.reset(AppScene())
        finally:
            go.set()
        if other:
            assert (await other, log) == (b"data", [])
            scope.close()
        await released.wait()
    assert log == [b"data"]


async def test_only_decoding_leaves_the_windows_thread_and_frames_go_on(game, tmp_path, log):
    def note(stage):
        return lambda value: log.append((stage, threading.current_thread())) or value

    loader = AssetLoader(note("decode"), upload=note("upload"), release=note("release"))
    for n in range(50):
        (tmp_path / str(n)).write_text(str(n))
    with game.app.assets.scope() as scope:
        loads = asyncio.gather(*(scope.load(str(n), loader) for n in range(50)))
        assert await game.wait(loads) == [b"%d" % n for n in range(50)]
    assert (game.frame, len(log)) == (4, 150)
    assert all((thread is threading.main_thread()) == (s != "decode") for s, thread in log)


async def test_what_waits_for_upload_takes_bounded_memory(game, assets, tmp_path, log):
    loader = AssetLoader(log.append, memory=lambda _: pipeline.MAX_WAITING_BYTES // 4)
    for n in range(60):
        (tmp_path / str(n)).touch()
    loads = asyncio.gather(*(assets.load(str(n), loader) for n in range(60)))
    await game.step(0)
    assert 4 <= len(take(log)) < 4 + pipeline.WORKERS
    assert len(await game.wait(loads)) == 60


async def test_loading_ends_even_if_the_frames_stop(tmp_path):
    for n in range(300):
        Image.new("RGB", (2, 2)).save(tmp_path / f"{n}.png")
    async with SceneCoordinator(asset_root=tmp_path) as app:
        app.update(0)
        assert len(await app.assets.shared.images(f"{n}.png" for n in range(300))) == 300


async def test_a_failed_upload_is_an_asset_error_and_releases_nothing(assets, tmp_path, log):
    (tmp_path / "a").touch()
    with pytest.raises(AssetError, match="division by zero"):
        await assets.load("a", AssetLoader(len, upload=lambda size: 1 / size, release=log.append))
    assets.close()
    assert log == []


async def test_asking_for_thousands_lets_other_tasks_run_and_can_be_cancelled(game, tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "0.png")
    scope, limits = game.app.assets.scope(), gc.get_threshold()
    loading = asyncio.ensure_future(scope.images(f"{n}.png" for n in range(20_000)))
    await turns(3)
    assert 0 < len(game.app.assets.report()) < 1000
    loading.cancel()
    await game.until(loading.done)
    assert (game.app.assets.report(), gc.get_threshold()) == ([], limits)


async def test_a_slow_file_does_not_hold_up_the_others(tmp_path):
    for n in range(50):
        (tmp_path / str(n)).touch()
    go = threading.Event()
    async with SceneCoordinator(asset_root=tmp_path) as app:
        assets = app.assets.shared
        await asyncio.gather(*(assets.text(str(n)) for n in range(2, 50)))
        slow = asyncio.ensure_future(assets.load("0", AssetLoader(lambda data: go.wait())))
        try:
            await turns()
            assert await assets.text("1") == ""
        finally:
            go.set()
        assert await slow
