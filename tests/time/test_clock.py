import asyncio
import itertools
import math
from types import SimpleNamespace

import pyglet
import pytest
from helpers import turns
from hypothesis import given
from hypothesis import strategies as st
from pyglet.math import Vec2

from scenekit import AppScene, GameClock, InputContext, easing


@pytest.fixture
def clock():
    return GameClock()


def run(clock, seconds):
    for _ in range(round(seconds * 60)):
        clock.tick(1 / 60)


@pytest.mark.parametrize(
    ("interval", "calls"), [(0.1, 100), (0.025, 400), (0.001, 10_000), (0, 600)]
)
def test_intervals_do_not_drift(clock, log, interval, calls):
    clock.every(interval, lambda: log.append(1))
    run(clock, 10)
    assert len(log) == calls


def test_scale_and_pause(clock, log):
    clock.delay(1, lambda: log.append(clock.time))
    clock.scale = 0.5
    run(clock, 1)
    clock.pause()
    run(clock, 60)
    clock.resume()
    run(clock, 1)
    assert log == [pytest.approx(1)]


@given(st.lists(st.tuples(st.integers(0, 50), st.booleans()), max_size=200), st.integers(1, 20))
def test_timers_fire_once_in_order_unless_cancelled(timers, step):
    clock, fired = GameClock(), []
    for index, (due, cancel) in enumerate(timers):
        timer = clock.delay(due, lambda entry=(due, index): fired.append(entry))
        if cancel:
            timer.cancel()
    for _ in range(50):
        clock.tick(step)
    assert fired == sorted((due, i) for i, (due, cancel) in enumerate(timers) if not cancel)
    assert clock.pending == 0


def test_a_timer_that_sets_itself_again_fires_once_a_tick(clock, log):
    def again():
        log.append(1)
        clock.delay(0, again)

    clock.delay(0, again)
    run(clock, 3 / 60)
    assert len(log) == 3


def test_cancelled_timers_do_not_pile_up(clock):
    for _ in range(10_000):
        timer = clock.delay(3600, print)
        clock.tick(0)
        timer.cancel()
    assert len(clock._timers) < 100


def test_an_interval_survives_its_error_and_a_huge_tick(clock, log):
    clock.every(0.01, lambda: log.append(1) or 1 / (len(log) - 1))
    with pytest.raises(ZeroDivisionError):
        clock.tick(0.01)
    clock.tick(1e9)
    assert 1 < len(log) < 2000


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf])
@pytest.mark.parametrize(
    "call",
    [
        lambda clock, t: clock.delay(t, print),
        lambda clock, t: clock.every(t, print),
        lambda clock, t: clock.sleep(t),
        lambda clock, t: clock.frames(t),
        lambda clock, t: clock.tween(clock, t, scale=2),
        lambda clock, t: clock.tick(t),
        lambda clock, t: setattr(clock, "scale", t),
    ],
)
def test_bad_times_fail_at_the_call(clock, call, bad):
    with pytest.raises(ValueError, match="finite and zero or more"):
        call(clock, bad)


def test_an_async_callback_is_refused(clock):
    with pytest.raises(TypeError, match="start_task"):
        clock.delay(1, asyncio.sleep)


def test_tweens_of_numbers_tuples_vectors_and_colours(clock):
    thing = SimpleNamespace(x=0, position=(0, 0), speed=Vec2(0, 0), color=(0, 0, 0, 9), opacity=0)
    targets = {
        "x": 1,
        "position": (2, 4),
        "speed": Vec2(6, 8),
        "color": (255, 9, 0),
        "opacity": 255,
    }
    clock.tween(thing, 1, **targets)
    clock.tick(0.5)
    assert vars(thing) == {
        **{"x": 0.5, "position": (1, 2), "speed": Vec2(3, 4)},
        **{"color": (128, 4, 0), "opacity": 128},
    }
    assert isinstance(thing.speed, Vec2)
    clock.tick(7)
    assert (vars(thing), clock.pending) == (targets, 0)


async def test_a_newer_tween_takes_an_attribute_over(clock):
    thing = SimpleNamespace(x=0.0, y=0.0)
    both = clock.tween(thing, 2, x=100, y=100)
    lost = clock.tween(thing, 2, x=50)
    clock.tween(thing, 1, easing=lambda t: t * t, x=-8)
    clock.tick(0.5)
    assert (thing.x, thing.y) == (-2, 25)
    clock.tick(2)
    assert (thing.x, await both, await lost) == (-8, True, False)


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"positon": (1, 1)}, AttributeError, "Did you mean 'position'"),
        ({"position": (1, 1, 1)}, ValueError, "lengths differ"),
        ({"position": "left"}, TypeError, "finite numbers"),
        ({"position": (1, 1), "easing": "out_cubik"}, ValueError, "Did you mean 'out_cubic'"),
    ],
)
def test_a_bad_tween_fails_at_the_call(clock, options, kind, message):
    with pytest.raises(kind, match=message):
        clock.tween(SimpleNamespace(position=(0, 0)), 1, **options)
    assert clock.pending == 0


async def test_cancelling_a_sleeper_drops_its_timer(clock):
    sleeper = asyncio.create_task(clock.sleep(1))
    await turns()
    sleeper.cancel()
    await turns()
    assert clock.pending == 0


async def test_frames_add_up_to_exactly_their_length(pilot):
    async def cutscene():
        return [dt async for dt in pilot.app.clock.frames(0.04)]

    assert await pilot.wait(cutscene()) == pytest.approx([1 / 60, 1 / 60, 0.04 - 2 / 60])


@pytest.mark.parametrize("name", [n for n in vars(easing) if n.startswith(("in_", "out_"))])
def test_each_easing_goes_from_0_to_1_without_a_jump(name):
    values = [getattr(easing, name)(n / 10_000) for n in range(10_001)]
    assert (values[0], values[-1]) == (0, 1)
    assert max(abs(a - b) for a, b in itertools.pairwise(values)) < 0.02


async def test_finish_skips_to_the_end():
    clock, ship, fired = GameClock(), SimpleNamespace(x=0), []
    timers = (
        clock.tween(ship, 5, x=100),
        clock.sleep(5),
        clock.delay(5, lambda: fired.append("delay")),
        clock.every(5, lambda: fired.append("every")),
    )
    clock.tick(1)
    for timer in timers * 2:
        timer.finish()
    assert (ship.x, fired, clock.pending) == (100, ["delay"], 0)
    clock.tick(10)
    assert ([await timer for timer in timers], fired) == ([True] * 4, ["delay"])


@pytest.mark.parametrize("kind", ["sprite", "shape", "label"])
@pytest.mark.parametrize("skip", [False, True])
async def test_deleting_what_a_tween_moves_cancels_it(gl_pilot, kind, skip):
    await gl_pilot.app.boot(scene := AppScene())
    art = pyglet.image.SolidColorImagePattern((255, 200, 0, 255)).create_image(8, 8)
    thing, targets = {
        "sprite": lambda: (pyglet.sprite.Sprite(art, batch=scene.batch), {"y": 80}),
        "shape": lambda: (pyglet.shapes.Circle(9, 9, 9, batch=scene.batch), {"radius": 80}),
        "label": lambda: (
            pyglet.text.Label("+1", font_size=9, batch=scene.batch),
            {"font_size": 40},
        ),
    }[kind]()
    tween = scene.clock.tween(thing, 1, **targets)
    await gl_pilot.step(2)
    assert tween.active
    thing.delete()
    if skip:
        tween.finish()
    await gl_pilot.step(2)
    assert (await tween, gl_pilot.screenshot().getbbox()) == (False, None)


@pytest.mark.parametrize("step", [1 / 25, 1 / 60, 1 / 200])
async def test_with_fixed_steps_a_task_and_one_step_each_see_a_press(pilot, app, log, step):
    class Cut(AppScene):
        fixed_step = step

        async def enter(self):
            self.start_task(self.watch)

        async def watch(self):
            async for _ in self.clock.frames():
                log.extend(["task"] * self.input.pressed("accept"))

        def update(self, dt):
            log.extend(["step"] * self.input.pressed("accept") + ["app"] * wide.pressed("accept"))

    app.input.push(wide := InputContext())
    await app.boot(Cut())
    await pilot.step()
    for _ in range(5):
        await pilot.press("enter")
        await pilot.step(2)
    assert sorted(log) == ["app"] * 5 + ["step"] * 5 + ["task"] * 5
