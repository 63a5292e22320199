import asyncio

import pytest
from helpers import Boom, Gate, Probe, Recorder, names, pixel, take
from PIL import Image

from scenekit import AppScene, LoadingScene
from scenekit.testing import Pilot


async def test_progress_never_drops_and_is_whole_only_at_the_end(game, tmp_path):
    for n in range(60):
        Image.new("RGB", (n + 1, 9)).save(tmp_path / f"{n}.png")
    shown, real = [], []

    class Level(AppScene):
        async def load(self):
            await self.assets.images(f"{n}.png" for n in range(20))
            with self.assets.step(30) as step:
                for n in range(10):
                    await asyncio.sleep(0.1)
                    step.update(n / 10)
            await self.assets.images(f"{n}.png" for n in range(20, 60))
            real.append("end")

    class Own(LoadingScene):
        def setup(self): ...

        def paint(self, progress):
            shown.append(progress)
            real.append(self.target.assets.progress)

    await game.app.boot(Own(Level, Probe(), min_time=0))
    await game.until(lambda: names(game.app.scenes) == ["Level"])
    before = real[: real.index("end")]
    assert (shown, before) == (sorted(shown), sorted(before))
    assert (shown[-1], before[-1] < 1, len(set(before)) > 10) == (1, True, True)
    assert len(shown) == game.frame


async def test_with_nothing_to_load_it_stays_its_least_time(game):
    await game.app.boot(loading := LoadingScene(AppScene("level"), hints=["Mind the gap"]))
    await game.advance(0.8)
    assert (loading.hint, pixel(game, 50, 37), pixel(game, 110, 37)) == (
        *("Mind the gap", (110, 200, 255), (44, 48, 68)),
    )
    await game.until(lambda: names(game.app.scenes) == ["level"])
    assert game.frame == 90


async def test_press_to_continue(pilot, app):
    await app.boot(LoadingScene(AppScene("level"), min_time=0.5, wait_for_accept=True))
    await pilot.press("enter")
    await pilot.advance(5)
    assert names(app.scenes) == ["LoadingScene"]
    await pilot.press("enter")
    assert names(app.scenes) == ["level"]


async def test_replaced_in_the_middle_it_never_enters_its_target(pilot, app, log):
    await app.boot(LoadingScene(Recorder("level", log, load=(gate := Gate()))))
    await pilot.step()
    await app.replace(AppScene("title"))
    gate.open()
    await pilot.advance(3)
    assert (log, names(app.scenes)) == (["level load"], ["title"])


async def test_a_pause_during_the_handover_only_delays_it(pilot, app):
    await app.boot(LoadingScene(AppScene("level"), Probe(), min_time=0))
    await pilot.until(lambda: app.scenes.transitioning)
    await app.push(AppScene())
    await app.pop()
    await pilot.advance(1)
    assert names(app.scenes) == ["level"]


@pytest.mark.parametrize("hook", ["load", "enter"])
@pytest.mark.parametrize("way_out", ["beneath", "fallback", "retry"])
async def test_a_failure_is_reported_once_and_leaves_a_usable_scene(log, hook, way_out):
    async with Pilot(gl=True, on_error=log.append) as pilot:
        if way_out == "beneath":
            await pilot.app.boot(AppScene(way_out))
        fallback = AppScene(way_out) if way_out == "fallback" else None
        target = Recorder("retry", [], **{hook: [error := Boom()]})
        await pilot.app.push(LoadingScene(target, min_time=0, fallback=fallback))
        await pilot.advance(0.6)
        assert take(log) == [error]
        await pilot.press("enter")
        await pilot.advance(0.3)
        assert (names(pilot.app.scenes), log) == ([way_out], [])


async def test_a_failure_under_a_hud_still_offers_to_try_again(log):
    async with Pilot(on_error=log.append) as pilot:
        toast = Recorder("toast", [], pauses_below=False, takes_input=False)
        await pilot.app.boot([LoadingScene(Recorder("level", [], load=Boom())), toast])
        await pilot.advance(1)
        assert names(pilot.app.scenes) == ["LoadingScene", "toast"]


@pytest.mark.parametrize("replacement_fails", [True, False])
async def test_its_target_may_be_preloaded_again_at_once(log, replacement_fails):
    async with Pilot(on_error=log.append) as pilot:
        await pilot.app.boot(LoadingScene(level := AppScene("level")))
        broken = Recorder("broken", [], enter=Boom())
        pilot.app.replace(broken if replacement_fails else LoadingScene(level))
        await pilot.advance(2)
        assert names(pilot.app.scenes) == ["level"]
