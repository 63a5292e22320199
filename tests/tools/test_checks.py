"""The checks that need no invariant, and the correct games that they must leave alone."""

import asyncio
import dataclasses
import os
import subprocess
import sys
import time
from time import monotonic

import attrs
import pyglet
import pytest
from artwork import write_tone
from helpers import Boom, run_pasted

from scenekit import AppScene, AssetError, InputContext, action, filters
from scenekit.testing import ExploreFailure, Pilot, explore, monkey
from scenekit.transitions import Fade, Letterbox

QUICK = Fade(duration=0.1)


@pytest.fixture
def options(tmp_path):
    write_tone(tmp_path / "siren.wav")
    return {"asset_root": tmp_path, "size": (16, 16)}


def pressing(scene):
    async def scenario(pilot):
        await pilot.app.boot(scene())
        await pilot.press("enter")
        await pilot.advance(0.3)

    return scenario


class Next(AppScene):
    async def load(self):
        await self.assets.sound("siren.wav")


class StaysBusy(AppScene):
    is_busy = False

    @action("accept")
    async def play(self):
        if not self.is_busy:
            self.is_busy = True
            await self.app.replace(Next(), transition=QUICK)


class RecoversFromBusy(StaysBusy):
    async def play(self):
        try:
            await super().play()
        except AssetError:
            pass
        finally:
            self.is_busy = False


class StaysBlurred(AppScene):
    @action("accept")
    def look(self):
        self.blur()
        self.timer = self.clock.delay(0.1, self.activate_focus)

    async def suspend(self):
        if hasattr(self, "timer"):
            self.timer.cancel()


class Unblurs(StaysBlurred):
    async def resume(self):
        self.activate_focus()


class Siren(AppScene):
    async def load(self):
        self.siren = await self.assets.sound("siren.wav")

    @action("accept")
    def alarm(self):
        self.clock.delay(0.1, self.app.audio.play(self.siren, loop=True).stop)


class OwnSiren(Siren):
    def alarm(self):
        self.clock.delay(0.1, self.audio.play(self.siren, loop=True).stop)


class Radio(Siren):
    def alarm(self):
        player = pyglet.media.Player()
        player.queue(self.siren)
        player.loop = True
        player.play()
        self.clock.delay(0.1, player.delete)
        return player


class OwnRadio(Radio):
    def alarm(self):
        self.attach_node(super().alarm())


class Fuse(AppScene):
    has_blown = False

    @action("accept")
    async def light(self):
        await asyncio.sleep(0.2)
        self.has_blown = True


class OwnFuse(Fuse):
    async def light(self):
        await self.clock.sleep(0.2)
        self.has_blown = True


class GlobalFuse(AppScene):
    ticks = 0

    async def enter(self):
        pyglet.clock.schedule_interval(self.tick, 1)
        self.defer(lambda: pyglet.clock.unschedule(self.tick))

    def tick(self, dt):
        self.ticks += 1


class Race(AppScene):
    async def enter(self):
        self.began = time.time()

    def update(self, dt):
        self.lap = time.time() - self.began


class RaceThatAllowsForPauses(Race):
    async def suspend(self):
        self.began -= time.time()

    async def resume(self):
        self.began += time.time()


class Shield(AppScene):
    until = 0

    @action("accept")
    def raise_it(self):
        self.until = monotonic() + 30

    def update(self, dt):
        self.is_up = monotonic() < self.until


class Stopwatch(AppScene):
    def update(self, dt):
        began = time.perf_counter()
        while time.perf_counter() - began < 0.00002:
            self.stamp = time.time()
        self.cost = time.perf_counter() - began


class Stain(Fade):
    async def cover(self, ctx):
        self.mark(ctx, ctx.from_scene.app)
        await super().cover(ctx)

    def mark(self, ctx, app):
        ctx.state.undo = pyglet.text.Label("Chapter 1", batch=app.layers.overlay).delete

    async def reveal(self, ctx):
        ctx.state.undo()


class Smear(Stain):
    def mark(self, ctx, app):
        ctx.state.undo = app.add_filter(filters.Blur()).dispose


class Tidy(Stain):
    def mark(self, ctx, app):
        super().mark(ctx, app)
        ctx.defer(ctx.state.undo)


def leaving_with(effect):
    class Door(AppScene):
        @action("accept")
        def go(self):
            self.app.replace(AppScene(), transition=effect(duration=0.1))

    return Door


class Cinema(AppScene):
    async def enter(self):
        self.bars = Letterbox(self.app, duration=0.05)

    @action("accept")
    async def watch(self):
        await self.bars.show()
        await self.bars.hide()


class OwnCinema(Cinema):
    async def enter(self):
        await super().enter()
        self.defer(self.bars.close)


class SlowMotion(AppScene):
    @action("accept")
    def hit(self):
        self.app.clock.scale = 0.5
        self.clock.delay(0.1, self.recover)

    def recover(self):
        self.app.clock.scale = 1


class OwnSlowMotion(SlowMotion):
    async def enter(self):
        self.defer(self.recover)


class Mutes(AppScene):
    async def enter(self):
        self.clock.delay(1, lambda: self.app.replace(AppScene()))

    def on_deactivate(self):
        self.app.audio.volumes.master = 0

    def on_activate(self):
        self.app.audio.volumes.master = 1


class Unmutes(Mutes):
    async def exit(self):
        self.on_activate()


class Toast(AppScene):
    @action("accept")
    def greet(self):
        self.app.toast = pyglet.shapes.Circle(4, 4, 2, batch=self.app.layers.overlay)
        self.clock.tween(self.app.toast, 0.1, opacity=0)


class AppsToast(AppScene):
    @action("accept")
    def greet(self):
        self.app.toast = pyglet.shapes.Circle(4, 4, 2, batch=self.app.layers.overlay)
        self.app.clock.tween(self.app.toast, 0.1, opacity=0)


BUGS = [
    (SlowMotion, OwnSlowMotion, "leftover: SlowMotion", "app.clock.scale is 0.5 instead of 1"),
    (Mutes, Unmutes, "leftover: Mutes", "master is 0.0 instead of 1.0.*self.defer"),
    (Toast, AppsToast, "leftover: Toast", "the overlay's Circle 1 is showing"),
    (
        StaysBusy,
        RecoversFromBusy,
        "stuck: StaysBusy",
        r'No input leaves StaysBusy.*press\("enter"\)',
    ),
    (StaysBlurred, Unblurs, "blur: StaysBlurred", "left blurred.*activate_focus"),
    (Siren, OwnSiren, "sound: Siren", "siren.wav.*goes on looping.*self.audio"),
    (Radio, OwnRadio, "sound: Radio", "a Player that it started.*attach_node"),
    (Fuse, OwnFuse, "real time: Fuse", r"Fuse.light, at .*has_blown changed.*self.clock"),
    (GlobalFuse, OwnFuse, "real time: GlobalFuse", "GlobalFuse.tick, on pyglet's global clock"),
    (Race, RaceThatAllowsForPauses, "real time: Race", r"Race.update reads.*Race.lap is 600"),
    (Shield, Stopwatch, "real time: Shield", "is_up is False instead of True.*self.clock.time"),
    (leaving_with(Stain), leaving_with(Tidy), "leftover: Stain", "a Label.*ctx.defer"),
    (leaving_with(Smear), leaving_with(Tidy), "leftover: Smear", "its Blur is still on the app"),
    (Cinema, OwnCinema, "leftover: Cinema", r"a Rectangle.*Letterbox\(self\)"),
]


@pytest.mark.parametrize(("bug", "twin", "allow", "report"), BUGS, ids=[bug[2] for bug in BUGS])
async def test_a_bug_is_found_with_its_cure_and_can_be_allowed(options, bug, twin, allow, report):
    options["gl"] = allow.startswith("leftover")
    with pytest.raises(ExploreFailure, match=report) as failure:
        await explore(pressing(bug), **options)
    assert f'pass allow=["{allow}"]' in str(failure.value)
    await explore(pressing(bug), allow=[allow], only=failure.value.case, **options)
    await explore(pressing(twin), limit=20 if options["gl"] else None, **options)
    with pytest.raises(ExploreFailure, match=allow):
        await monkey(lambda pilot: pilot.app.boot(bug()), **options)


@pytest.mark.parametrize(
    ("bug", "twin"), [(SlowMotion, OwnSlowMotion), (Race, RaceThatAllowsForPauses)]
)
async def test_what_took_two_runs_to_find_is_asserted_in_the_pasted_test(bug, twin):
    scene = bug
    with pytest.raises(ExploreFailure) as failure:
        await monkey(lambda pilot: pilot.app.boot(scene()))
    with pytest.raises(AssertionError):
        await run_pasted(failure.value.case, {"Pilot": Pilot, "scene": bug}, None)
    mended = type(bug.__name__, (twin,), {})
    await run_pasted(failure.value.case, {"Pilot": Pilot, "scene": mended}, None)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, pyglet has a context of its own.")
def test_a_game_that_draws_is_told_to_ask_for_opengl(opengl):
    code = (
        "import asyncio, scenekit.testing as t, pyglet\n"
        "asyncio.run(t.explore(lambda pilot: pyglet.shapes.Circle(0, 0, 1)))"
    )
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert "Pass gl=True" in done.stderr


def test_a_check_that_does_not_exist():
    with pytest.raises(ValueError, match="Did you mean 'real time'"):
        Pilot(allow=["realtime: Lobby"])


class Splash(AppScene):
    takes_input = False

    async def enter(self):
        self.clock.delay(12, lambda: self.app.replace(AppScene()))


class OneReward(AppScene):
    is_claimed = False

    @action("accept")
    def claim(self):
        if not self.is_claimed:
            self.is_claimed = True
            self.app.push(Page(2))


class Page(AppScene):
    def __init__(self, number=0):
        self.number = number

    @action("accept")
    def turn(self):
        if self.number < 2:
            self.app.replace(Page(self.number + 1))
        elif self.app.scenes.count > 1:
            self.dismiss()


class Console(AppScene):
    async def enter(self):
        keys = InputContext({"console": "f1"})
        keys.on("console", lambda: self.blur() if self.is_focused else self.activate_focus())
        self.defer(self.app.input.push(keys).dispose)


class Window(AppScene):
    @action("accept")
    def open(self):
        self.blur()
        self.app.register_input_context(self, self.app.input, InputContext())


class Server:
    async def ask(self):
        await asyncio.sleep(0.2)
        return 1


class Online(AppScene):
    score = 0

    @action("accept")
    async def fetch(self):
        self.score += await Server().ask()
        self.app.start_task(asyncio.sleep, 5)


class Themed(AppScene):
    theme = "town"

    async def enter(self):
        app = self.app
        app.scenes.add_observer(lambda event: [scene.theme for scene in app.scenes.scenes()])
        app.add_observer(lambda state: app.scenes.top and app.scenes.top.theme)


class Door(AppScene):
    bindings = {"move": "arrows"}
    x = 0.0

    def update(self, dt):
        self.x += self.input.vector("move").x * 500 * dt

    @action("accept")
    def open(self):
        if abs(self.x) < 1:
            self.app.replace(AppScene())


class Initials(AppScene):
    typed = ""

    def on_text(self, text):
        self.typed += text.strip()

    @action("accept")
    def finish(self):
        if len(self.typed) <= 3:
            self.app.replace(AppScene())


class Options(AppScene):
    @action("accept")
    def toggle(self):
        self.app.audio.volumes.master = 1 - self.app.audio.volumes.master
        self.clock.delay(0.2, int)

    @action("back")
    def leave(self):
        self.app.replace(Options())


class Exits(AppScene):
    @action("back")
    def leave(self):
        sys.exit(0)


class Rumbles(AppScene):
    def on_connect(self, pad):
        pad.rumble_play_strong(0.5, duration=0.1)


@attrs.define
class Buff:
    began: float = attrs.Factory(time.time)


@dataclasses.dataclass
class Curse:
    began: float = dataclasses.field(default_factory=time.time)


class Watch(AppScene):
    def update(self, dt):
        self.face = time.strftime("%H:%M", time.localtime(time.time()))
        assert all(abs(time.time() - kind().began) < 0.1 for kind in (Buff, Curse))


class Notice(AppScene):
    is_overlay, pauses_below, takes_input = True, False, False

    async def enter(self):
        self.clock.delay(0.2, self.dismiss)


class Notices(AppScene):
    async def enter(self):
        self.toasts = self.app.layers.add()

    @action("accept")
    def notify(self):
        self.toasts.push(Notice())


class Blinks(AppScene):
    async def load(self):
        if not hasattr(self.app, "blinking"):
            volumes = self.app.audio.volumes
            self.app.blinking = self.app.clock.every(
                0.3, lambda: setattr(volumes, "music", 1 - volumes.music)
            )

    @action("accept")
    def again(self):
        self.app.replace(Blinks())


CORRECT = [Splash, OneReward, Page, Console, Window, Online, Themed]
CORRECT += [Door, Initials, Options, Exits, Rumbles, Watch, Notices, Blinks]


@pytest.mark.parametrize("scene", CORRECT)
async def test_a_correct_game_raises_no_alarm(scene):
    def invariant(pilot):
        return scene is not Themed or all(each.theme for each in pilot.app.scenes.scenes())

    await explore(pressing(scene), invariant=invariant)
    await monkey(lambda pilot: pilot.app.boot(scene()), invariant=invariant, runs=40)


async def test_an_invariant_may_need_what_the_scenario_makes_after_booting():
    async def scenario(pilot):
        await pilot.app.boot(AppScene(), transition=QUICK)
        pilot.lives = 3
        await pilot.step()

    await explore(scenario, invariant=lambda pilot: pilot.lives == 3)
    with pytest.raises(ExploreFailure, match=r"no attribute 'livs'.*Raised by the invariant"):
        await explore(scenario, invariant=lambda pilot: pilot.livs == 3)


async def test_a_crash_ends_a_wait_at_once(pilot):
    class Crashes(AppScene):
        def update(self, dt):
            raise Boom

    await pilot.app.boot(Crashes())
    with pytest.raises(Boom):
        await pilot.until(lambda: False)
    assert pilot.frame < 5


async def test_the_wall_clock_is_real_again_afterwards():
    async with Pilot(virtual_wall_clock=True) as pilot:
        await pilot.app.boot(AppScene())
        began = monotonic()
        await pilot.pause(600)
        assert monotonic() - began == pytest.approx(600, abs=0.1)
    assert (monotonic.__module__, time.time.__module__) == ("time", "time")


async def test_a_module_that_is_imported_late_gets_the_virtual_wall_clock(tmp_path, monkeypatch):
    (tmp_path / "late_level.py").write_text("from time import time as now")
    monkeypatch.syspath_prepend(tmp_path)
    async with Pilot(virtual_wall_clock=True) as pilot:
        import late_level

        await pilot.app.boot(Splash())
        began = late_level.now()
        await pilot.advance(5)
        assert late_level.now() - began == pytest.approx(5, abs=0.1)
