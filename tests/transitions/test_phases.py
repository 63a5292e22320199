import asyncio
import dataclasses
import itertools

import attrs
import pytest
from helpers import Boom, Gate, Probe, Recorder, names

from scenekit import AppScene, PhasedTransition, SceneCoordinator, Transition, transition_to
from scenekit.transitions import Crossfade, Fade


class Logged(Transition):
    def __init__(self, log, fail=None):
        self.log, self.fail = log, fail

    async def phase(self, ctx, name):
        self.log.append(name)
        if name == self.fail:
            raise Boom(name)
        async for _ in ctx.animate(0.1):
            pass

    async def cover(self, ctx):
        ctx.defer(lambda: self.log.append("cleanup"))
        await self.phase(ctx, "cover")

    async def while_loading(self, ctx):
        try:
            await self.phase(ctx, "while_loading")
            await Gate()()
        finally:
            self.log.append("loaded")

    async def reveal(self, ctx):
        await self.phase(ctx, "reveal")


async def test_the_order_of_a_transition(app, log):
    await app.boot(Recorder("a", log))
    app.scenes.add_observer(lambda event: log.append(event.type))
    op = transition_to(app, Recorder("b", log, load=lambda _: asyncio.sleep(1)), Logged(log))
    assert app.scenes.transitioning
    await op
    assert log[1:] == [
        *("transition_start", "cover", "b load", "while_loading", "a exit", "b enter", "commit"),
        *("loaded", "reveal", "cleanup", "transition_end"),
    ]
    assert not app.scenes.transitioning


async def test_the_new_scene_runs_during_the_reveal_and_gets_input_after_it(pilot, app, log):
    await app.boot(old := Recorder("a", log))
    op = app.replace(new := Recorder("b", log), transition=Probe(duration=1))
    await pilot.advance(0.75)
    assert (old.updates, len(new.updates), new.is_input_enabled) == ([], 15, False)
    await op
    assert (pilot.frame, new.is_input_enabled) == (60, True)


async def test_with_no_frames_the_change_is_at_once(log):
    async with SceneCoordinator() as app:
        assert await app.boot(AppScene(), transition=Logged(log))
    assert log == []


async def test_default_transition_belongs_to_the_destination(app):
    probe = Probe()
    await app.boot(Recorder("a", [], default_transition=probe), transition=None)
    await app.push(AppScene())
    assert probe.painted == []
    await app.pop()
    assert (max(probe.painted), probe.painted[-1]) == (1, 0)


async def test_a_suspended_app_navigates_without_transitions(app, log):
    await app.suspend()
    await app.boot(AppScene(), transition=Logged(log))
    assert log == []


@pytest.mark.parametrize(
    ("where", "top"),
    [("cover", "a"), ("enter", "a"), ("exit", "b"), ("while_loading", "b"), ("reveal", "b")],
)
async def test_a_failure_in_each_phase(app, log, where, top):
    def script(hook):
        return {hook: [Boom(hook)]} if hook == where else {}

    await app.boot(Recorder("a", log, **script("exit")))
    new = Recorder("b", log, load=lambda _: asyncio.sleep(0.1), **script("enter"))
    with pytest.raises(Boom, match=where):
        await app.replace(new, transition=Logged(log, where))
    assert (names(app.scenes), log.count("cleanup")) == ([top], 1)
    assert app.scenes.top.is_input_enabled
    assert await app.push(AppScene(), transition=Fade())


@pytest.mark.parametrize("frame", range(20))
async def test_an_interruption_on_any_frame(pilot, app, log, frame):
    probe = Probe()
    await app.boot(Recorder("a", log))
    app.replace(Recorder("b", log, load=lambda _: asyncio.sleep(0.1)), transition=probe)
    await pilot.step(frame)
    await app.replace(Recorder("c", log), transition=probe)
    assert (names(app.scenes), app.scenes.top.is_input_enabled) == (["c"], True)
    assert all(log.count(f"{n} enter") == log.count(f"{n} exit") for n in "ab")
    assert max(abs(a - b) for a, b in itertools.pairwise(probe.painted)) < 0.17
    assert probe.painted[-1] == 0


@pytest.mark.parametrize("phase", ["cover", "while_loading", "reveal"])
async def test_a_navigation_from_an_effect_is_queued(pilot, app, log, phase):
    async def redirect(ctx):
        log.append(await app.push(AppScene("queued")))

    setattr(effect := Transition(), phase, redirect)
    assert await app.boot(Recorder("a", [], load=lambda _: asyncio.sleep(0.1)), transition=effect)
    assert (log, names(app.scenes)) == ([False], ["a", "queued"])


async def test_a_pop_is_hurried_through_its_transition(pilot, app):
    await app.boot(AppScene("a"))
    await app.push(AppScene("b"))
    pop = app.pop(transition=Fade())
    await pilot.step(3)
    await app.push(AppScene("c"))
    assert (await pop, names(app.scenes), pilot.frame) == (True, ["a", "c"], 3)


async def test_loading_time_never_eats_the_reveal(pilot, app):
    await app.boot(AppScene())
    op = app.replace(new := Recorder("b", []), transition=(probe := Probe(duration=1)))
    await pilot.until(lambda: op.committed)
    app.update(2.0)  # What a loop measures after an `enter` that blocked.
    await op
    assert (max(new.updates), len(probe.painted)) == (1 / 60, 62)


async def test_hold_stays_covered_and_counts_the_loading(pilot, app):
    slow = Recorder("a", [], load=lambda _: asyncio.sleep(0.3))
    await app.boot(slow, transition=Probe(duration=1, hold=0.5))
    assert pilot.frame == 90


@pytest.mark.parametrize("dt", [-5, 0.001, 1e9])
@pytest.mark.parametrize("effect", [Fade(duration=0), Crossfade(duration=0), Fade(duration=0.01)])
async def test_odd_durations_and_steps_in_a_loop_of_ones_own(effect, dt):
    async with SceneCoordinator() as app:
        app.update(0)
        op = app.boot(AppScene(), transition=effect)
        for frame in range(60):
            app.update(dt if frame < 30 else 1 / 60)
            await asyncio.sleep(0)
        assert (op.done, op.committed) == (True, True)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("replace", ["b enter", "a exit"]), ("push", ["b enter", "a suspend"])],
)
async def test_a_live_effect_keeps_both_scenes_running(pilot, app, log, kind, expected):
    await app.boot(old := Recorder("a", log))
    getattr(app, kind)(new := Recorder("b", log), transition=Crossfade(live=True))
    await pilot.step(11)
    assert (log[1:], len(old.updates), len(new.updates)) == (["b enter"], 10, 10)
    await app.push(Recorder("c", []))
    assert (log[1:3], pilot.frame) == (expected, 11)


class Plain(PhasedTransition):
    duration = 1.0

    def easing(t):
        return t

    def paint(self, ctx, coverage): ...


@attrs.frozen(kw_only=True)
class WithAttrs(PhasedTransition):
    slats: int = 8

    def paint(self, ctx, coverage): ...


@dataclasses.dataclass(frozen=True)
class WithDataclass(PhasedTransition):
    duration: float = 1.0

    def paint(self, ctx, coverage): ...


@pytest.mark.parametrize("effect", [Plain(), WithAttrs(duration=1), WithDataclass()])
async def test_an_effect_may_be_any_kind_of_class(pilot, effect):
    await pilot.app.boot(AppScene(), transition=effect)
    assert pilot.frame == 60


async def test_the_context_describes_the_run(app, log):
    class Nosy(Transition):
        async def reveal(self, ctx):
            async for _ in ctx.animate(0.5):
                pass
            log.extend([ctx.kind, ctx.phase, ctx.from_scene, ctx.to_scene, ctx.size, ctx.has_gl])
            log.append(ctx.elapsed)

    await app.boot(scene := AppScene())
    await app.pop(transition=Nosy())
    assert log == ["pop", "reveal", scene, None, (640, 360), False, pytest.approx(31 / 60)]


async def test_transition_to_checks_its_arguments(app):
    with pytest.raises(ValueError, match="mode must be"):
        transition_to(app, AppScene(), Fade(), mode="swap")
    with pytest.raises(TypeError, match="pass None"):
        transition_to(app, AppScene(), Fade(), mode="pop")
    with pytest.raises(TypeError, match=r"Write Fade\(\)"):
        transition_to(app, AppScene(), Fade)
