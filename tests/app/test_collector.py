"""`scenekit.run` collects garbage while the screen is covered or still, and at no other time."""

import gc
import weakref
from unittest import mock

import pytest

import scenekit
from scenekit import AppScene
from scenekit._backend.pyglet.offscreen import Offscreen
from scenekit.transitions import Fade


class Knot:
    def __init__(self):
        self.me = self


class Level(AppScene):
    async def load(self):
        self.knot = Knot()


class Pause(Level):
    is_overlay = True


class Toast(Pause):
    pauses_below = takes_input = False


def is_frozen(obj):
    return not any(obj is other for other in gc.get_objects())


def play(script):
    """Run `script(app, frames)` beside a game, where `frames` counts full collections."""

    async def direct(app):
        async def frames():
            seen.clear()
            for _ in range(3):
                await app.clock.sleep(0)
            return len(seen)

        await frames()
        await script(app, frames)
        app.quit()

    class Director(AppScene):
        is_overlay = True

        async def enter(self):
            self.start_task(direct, self.app)

    class Boot(Level):
        async def load(self):
            await super().load()
            await self.app.layers.add().push(Director())

    def watch(phase, info):
        if (phase, info["generation"]) == ("start", 2):
            seen.append(info)

    seen, screen = [], Offscreen((8, 8))
    gc.callbacks.append(watch)
    try:
        with mock.patch("asyncio.set_event_loop"):  # Older versions of pytest-asyncio keep a loop.
            scenekit.run(Boot(), window=screen.window, fps=5000)
    finally:
        gc.callbacks.remove(watch)
        screen.close()


def test_a_level_is_frozen_until_it_leaves():
    async def script(app, frames):
        await app.replace(Level())
        await frames()
        first = weakref.ref(app.scenes.top.knot)
        assert is_frozen(first())
        await app.replace(Level())
        await frames()
        assert first() is None
        assert is_frozen(app.scenes.top.knot)

    play(script)
    assert not is_frozen(Knot)
    assert gc.isenabled()


def test_levels_that_fade_in_a_layer_do_not_pile_up():
    async def script(app, frames):
        levels, knots = app.scenes.top.add_layer(), []
        for _ in range(5):
            await levels.replace(Level(), transition=Fade(duration=0.01))
            knots.append(weakref.ref(levels.top.knot))
        assert is_frozen(levels.top.knot)
        assert [knot() for knot in knots[:3]] == [None] * 3

    play(script)


def test_a_pause_collects_but_nothing_that_happens_in_play_does():
    async def script(app, frames):
        half = app.scenes.top.add_layer(area=(0, 0, 0.5, 1))
        for navigate, collects in (
            (lambda: app.push(Pause()), True),
            (app.pop, False),
            (lambda: app.push(Toast()), False),
            (lambda: half.replace(Level()), False),
            (lambda: app.layers.add().push(Level()), False),
        ):
            navigate()
            assert bool(await frames()) == collects

    play(script)


def test_menus_do_not_pile_up():
    async def script(app, frames):
        knots = []
        for _ in range(3):
            await app.push(Pause())
            await frames()
            knots.append(weakref.ref(app.scenes.top.knot))
            await app.pop()
        assert [knot() for knot in knots[:2]] == [None] * 2

    play(script)


@pytest.mark.parametrize(("do", "undo"), [(gc.disable, gc.enable), (gc.freeze, gc.unfreeze)])
def test_a_game_that_manages_the_collector_is_left_to_it(do, undo):
    async def script(app, frames):
        await app.replace(Level())
        await frames()
        assert not is_frozen(app.scenes.top.knot)

    knot = Knot()
    do()
    try:
        play(script)
        assert (gc.isenabled(), is_frozen(knot)) == (do is gc.freeze,) * 2
    finally:
        undo()
