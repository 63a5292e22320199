import asyncio
import itertools

import pyglet
import pytest
from helpers import Boom, Gate, Recorder
from PIL import Image

from scenekit import AppScene, InputContext, LoadingScene, PhasedTransition, action
from scenekit.testing import ExploreFailure, explore
from scenekit.transitions import Crossfade, Fade, Letterbox

QUICK = Fade(duration=0.1)


class ExitAssumesEnter(AppScene):
    async def enter(self):
        await asyncio.sleep(0.05)
        self.connection = []

    async def exit(self):
        self.connection.clear()


class DefersInstead(AppScene):
    async def enter(self):
        await asyncio.sleep(0.05)
        self.connection = []
        self.defer(self.connection.clear)


class BareTask(AppScene):
    async def enter(self):
        self.intro = asyncio.create_task(asyncio.sleep(0.1))


class OwnedTask(AppScene):
    async def enter(self):
        self.start_task(asyncio.sleep, 0.1)


class GlobalTimer(AppScene):
    async def enter(self):
        pyglet.clock.schedule_once(lambda dt: None, 0.1)


class SceneTimer(AppScene):
    async def enter(self):
        self.clock.delay(0.1, lambda: None)


class PushesHandlers(AppScene):
    async def enter(self):
        self.app.window.push_handlers(on_text=print)
        self.clock.delay(0.1, self.app.window.pop_handlers)


class AttachesHandlers(AppScene):
    async def enter(self):
        self.clock.delay(0.1, self.attach_node(pyglet.window.key.KeyStateHandler()).dispose)


class Stateful(PhasedTransition):
    duration = 0.1

    def paint(self, ctx, coverage):
        self.shown = coverage


class Stateless(Stateful):
    def paint(self, ctx, coverage):
        ctx.state.shown = coverage


class LoadsInATask(AppScene):
    async def enter(self):
        self.start_task(self.assets.text, "a.txt")


class LoadsInLoad(AppScene):
    async def load(self):
        await self.assets.text("a.txt")


def visit(scene=AppScene, transition=QUICK):
    async def scenario(pilot):
        await pilot.app.boot(AppScene())
        pilot.app.push(scene(), transition=transition)
        await pilot.advance(0.3)

    return scenario


@pytest.mark.parametrize(
    ("bug", "fixed", "report"),
    [
        (visit(ExitAssumesEnter), visit(DefersInstead), "no attribute 'connection'"),
        (visit(BareTask), visit(OwnedTask), "left the task sleep"),
        (visit(GlobalTimer), visit(SceneTimer), "global clock"),
        (visit(PushesHandlers), visit(AttachesHandlers), "pushed on the window"),
        (visit(LoadsInATask), visit(LoadsInLoad), r"'fail' at asset 1 \(a\.txt\)"),
    ],
)
async def test_a_planted_bug_is_caught_and_replayed(tmp_path, bug, fixed, report):
    (tmp_path / "a.txt").touch()
    options = {"asset_root": tmp_path, "gl": "window" in report, "size": (8, 8)}
    with pytest.raises(ExploreFailure, match=report) as first:
        await explore(bug, **options)
    assert f"size=(8, 8), only={first.value.case!r})" in str(first.value)
    assert "Timeline: boot, load, AppScene enter, active" in str(first.value)
    with pytest.raises(ExploreFailure) as again:
        await explore(bug, only=first.value.case, **options)
    assert str(again.value) == str(first.value)
    assert await explore(fixed, **options) >= 18 * 4


async def test_a_load_that_fails_inside_a_task_group_is_no_bug(tmp_path):
    class Grouped(AppScene):
        async def load(self):
            async with asyncio.TaskGroup() as group:
                group.create_task(self.assets.text("a.txt"))

    (tmp_path / "a.txt").touch()
    assert await explore(visit(Grouped), only="asset 1: fail", asset_root=tmp_path) == 1


async def test_a_hook_that_the_scenario_holds_open_is_no_bug():
    async def scenario(pilot):
        pilot.app.boot(Recorder("a", [], enter=(gate := Gate())))
        await pilot.step()
        gate.open()

    assert await explore(scenario) > 9


async def test_state_kept_on_a_transition():
    with pytest.raises(AssertionError, match="Stateful keeps shown on itself"):
        await explore(visit(transition=Stateful()))
    assert await explore(visit(transition=Stateless()), limit=7) == 7


async def test_a_scenario_that_fails_by_itself_or_does_not_repeat():
    with pytest.raises(Boom):
        await explore(visit(lambda: Recorder("a", [], enter=Boom())))
    frames = [9]
    with pytest.raises(ExploreFailure, match="another course"):
        await explore(lambda pilot: pilot.step(frames.pop() if frames else 1))


async def test_the_librarys_own_features(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")

    class Confirm(AppScene):
        default_transition = Crossfade(duration=0.05, live=True)

        @action("accept")
        def yes(self):
            self.dismiss(True)

    class Level(AppScene):
        async def load(self):
            await self.assets.image("a.png")
            await self.app.saves.read("slot")

        async def enter(self):
            self.app.register_save(lambda: self.app.saves.write("slot", 1), scene=self)
            self.app.register_input_context(self, self.app.input, InputContext())
            self.start_task(Letterbox(self, duration=0.1).show)
            await asyncio.sleep(0)

        @action("back")
        async def leave(self):
            await self.app.input.capture()
            if await self.app.ask(Confirm()):
                await self.app.replace(Level(), transition=QUICK)

    async def scenario(pilot):
        await pilot.app.boot(LoadingScene(Level, QUICK, min_time=0.1))
        await pilot.until(lambda: pilot.timeline[-2:] == ["Level enter", "active"])
        for key in ("escape", "x", "enter"):
            await pilot.press(key)
            await pilot.advance(0.1)
        await pilot.advance(0.1)
        assert pilot.timeline.count("Level enter") == 2

    assert await explore(scenario, asset_root=tmp_path, suspend_unfocused=True) > 200


async def test_a_long_run_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(
        "scenekit.testing._search.judge.perf_counter", itertools.count(0, 6).__next__
    )
    await explore(visit(), limit=2)
    assert capsys.readouterr().err == "explore: 0 of 2 cases\nexplore: 1 of 2 cases\n"
