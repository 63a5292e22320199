import asyncio
import gc
import weakref

import anyio
import pyglet
import pytest
from helpers import BLUE, RED, Boom, Flat, Probe, Recorder
from PIL import Image
from pyglet.shapes import Rectangle

from scenekit import AppScene, InputContext, SceneError
from scenekit.testing import Hang, Leak, Pilot


async def test_no_game_time_passes_between_steps(pilot, app):
    async def now():
        return asyncio.get_running_loop().time()

    app.start_task(asyncio.sleep, 3600)
    began = await app.start_task(now)
    for _ in range(frames := 600):
        await pilot.step()
        for _ in range(50):
            await asyncio.sleep(0)
    assert await app.start_task(now) - began == pytest.approx(frames / 60, abs=0.001)


async def test_the_games_asyncio_time_is_virtual_and_the_tests_is_not(pilot, app):
    async def load(_):
        await asyncio.sleep(10)
        with anyio.move_on_after(5):
            await asyncio.sleep(3600)

    async with asyncio.timeout(12):
        await app.boot(Recorder("a", [], load=load))
    assert pilot.frame == 900


@pytest.mark.parametrize("to_thread", [asyncio.to_thread, anyio.to_thread.run_sync])
async def test_a_worker_thread_takes_no_game_time(pilot, app, to_thread):
    await app.boot(Recorder("a", [], load=lambda _: to_thread(sum, range(3_000_000))))
    assert pilot.frame == 0


async def test_an_operation_in_a_background_task_adds_no_frames(pilot, app):
    task = asyncio.create_task(app.boot(AppScene(), transition=Probe(duration=1)))
    await pilot.step(5)
    await asyncio.sleep(0)
    await pilot.step(5)
    assert pilot.frame == 10
    assert (await task, pilot.frame) == (True, 60)


async def test_a_hang_says_where(pilot, app):
    class Stuck(AppScene):
        async def enter(self):
            await asyncio.Event().wait()

    pilot._stepper.patience = 0
    with pytest.raises(
        Hang, match=r"start\(Stuck\) is waiting in Stuck\.enter, at .*test_pilot.py:\d+"
    ):
        await pilot.wait(app.boot(Stuck()))


async def test_until_and_the_timeline(pilot, app):
    await app.boot(Recorder("a", []))
    app.clock.delay(1, lambda: app.push(AppScene("b")))
    await pilot.until(lambda: app.scenes.count == 2)
    assert pilot.frame == 60
    assert pilot.timeline == [
        *("boot", "load", "a load", "a enter", "active", "a suspend", "b enter", "active")
    ]


async def test_an_error_that_would_only_be_logged_fails_the_test():
    with pytest.raises(Boom):  # noqa: PT012
        async with Pilot() as pilot:
            await pilot.app.boot(AppScene())
            pilot.app.push(Recorder("b", [], load=Boom()))


async def test_a_cancelled_sleep_does_not_keep_its_scene_alive(pilot, app):
    scenes = weakref.WeakSet()
    for _ in range(50):
        await app.replace(
            Recorder("a", [], enter=lambda s: s.start_task(asyncio.sleep, 99) and None)
        )
        scenes.add(app.scenes.top)
        await pilot.step()
    gc.collect()
    assert len(scenes) < 5


async def test_screenshots_need_opengl(pilot):
    with pytest.raises(SceneError, match="gl=True"):
        pilot.screenshot()


async def test_comparing_a_screenshot(gl_pilot, tmp_path):
    await gl_pilot.app.boot(scene := Flat(RED))
    await gl_pilot.step()
    with pytest.raises(AssertionError, match="does not exist"):
        gl_pilot.assert_screenshot(expected := tmp_path / "red.png")
    (tmp_path / "red.actual.png").rename(expected)
    scene.clear_color, scene.dot = (252, 0, 0), Rectangle(0, 0, 64, 36, BLUE, batch=scene.batch)
    await gl_pilot.step()
    gl_pilot.assert_screenshot(expected, max_different=0.01)
    with pytest.raises(AssertionError, match=r"1\.00% of the frame"):
        gl_pilot.assert_screenshot(expected)
    with Image.open(tmp_path / "red.diff.png") as diff:
        assert (64 * 36, (255, 0, 255)) in diff.getcolors()


async def test_recording_a_gif(gl_pilot, tmp_path):
    with gl_pilot.record(tmp_path / "a.gif"):
        for color in (RED, BLUE):
            await gl_pilot.app.replace(Flat(color))
            await gl_pilot.advance(0.5)
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        assert (gif.convert("RGB").getpixel((0, 0)), gif.info["duration"]) == (BLUE, 500)


KEPT = []


class Leaky(AppScene):
    def __init__(self, leak):
        self.leak = leak

    async def enter(self):
        self.leak(self)

    def tick(self, *args): ...

    def listen(self):
        context = InputContext()
        context.on("accept", self.tick)
        self.app.input.push(context)


@pytest.mark.parametrize(
    ("leak", "report"),
    [
        (lambda s: asyncio.create_task(asyncio.sleep(1)), r"Leaky\.enter left the task sleep"),
        (lambda s: pyglet.clock.schedule_interval(s.tick, 9), "Leaky.tick on pyglet's global"),
        (lambda s: s.app.clock.every(9, s.tick), "Leaky left Leaky.tick on app.clock"),
        (lambda s: s.app.window.push_handlers(on_text=print), "on_text pushed on the window"),
        (Leaky.listen, "on app.input"),
        (lambda s: s.app.assets.scope("music"), r"Leaky\.enter left the asset scope 'music'"),
        (lambda s: KEPT.append(pyglet.image.Texture.create(1, 1)), "left a Texture on the GPU"),
    ],
)
async def test_a_leak_is_reported_with_its_owner(leak, report):
    async def play(**options):
        async with Pilot(gl=True, **options) as pilot:
            await pilot.app.boot(Leaky(leak))
            await pilot.app.replace(AppScene())
            await pilot.advance(2)

    await play(check_leaks=False)
    with pytest.raises(Leak, match=report):
        await play()
    KEPT.clear()


def test_the_plugin_loads_nothing_else_and_needs_no_pytest_asyncio(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_unrelated():
            loaded = {name for name in sys.modules if name.startswith(("scenekit", "pyglet"))}
            assert loaded == {"scenekit", "scenekit._pytest_plugin"}
        """
    )
    for options in ([], ["-p", "no:asyncio"]):
        pytester.runpytest_subprocess(*options).assert_outcomes(passed=1)


def test_with_the_fixtures_a_games_error_is_a_failure_of_the_test(pytester):
    pytester.makepyfile(
        """
        import pytest
        from scenekit import AppScene

        class Broken(AppScene):
            def update(self, dt):
                1 / 0

        @pytest.mark.asyncio
        async def test_game(pilot):
            await pilot.app.boot(Broken())
            await pilot.step()
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
