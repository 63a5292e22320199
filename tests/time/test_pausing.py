import gc
import weakref

import pyglet
import pytest
from helpers import Boom, Recorder
from pyglet.image import Animation, SolidColorImagePattern
from pyglet.media.synthesis import Silence
from pyglet.sprite import Sprite

from scenekit import AppScene, GameClock, action
from scenekit.testing import Pilot


async def test_a_fuse_waits_out_a_pause(pilot, app, log):
    await app.boot(level := AppScene())
    level.clock.delay(3, lambda: log.append("bang"))
    level.clock.every(1, lambda: log.append("tick"))
    await pilot.advance(1)
    await app.push(pause := AppScene())
    pause.clock.delay(30, lambda: log.append("pause's own"))
    await pilot.advance(60)
    await app.pop()
    await pilot.step(119)
    assert log == ["tick", "pause's own", "tick"]
    await pilot.step()
    assert log[3:] == ["bang", "tick"]


async def test_a_pause_by_hand_and_by_the_stack_must_both_lift(pilot, app):
    await app.boot(level := AppScene())
    app.register_clock(level, clock := GameClock())
    clock.pause()
    await app.push(AppScene())
    await app.pop()
    assert clock.paused
    await app.push(AppScene())
    clock.resume()
    assert clock.paused
    await app.pop()
    await pilot.step(6)
    assert clock.time == pytest.approx(0.1)


async def test_a_timer_that_navigates_stops_the_rest_of_the_frame(pilot, app, log):
    async def sleeper():
        await level.clock.sleep(0)
        log.append("sleeper")

    await app.boot(level := Recorder("level", []))
    level.start_task(sleeper)
    await pilot.step(0)
    level.clock.delay(0, lambda: app.push(AppScene()))
    level.clock.delay(0, lambda: log.append("timer"))
    await pilot.step(5)
    assert (log, level.updates) == ([], [])
    await app.pop()
    await pilot.step()
    assert log == ["timer", "sleeper"]


async def test_slow_motion_reaches_update(pilot, app):
    await app.boot(level := Recorder("level", []))
    level.clock.scale = 0.25
    await pilot.step()
    assert level.updates == [1 / 240]


async def test_going_back_gives_a_fresh_clock(pilot, app, log):
    await app.boot(
        Recorder("a", [], enter=lambda s: s.clock.every(1, lambda: log.append(1)) and None)
    )
    with pytest.raises(Boom):
        await app.replace(Recorder("b", [], enter=Boom()))
    await pilot.advance(1)
    assert log == [1]


@pytest.mark.parametrize(("step", "updates"), [(1 / 240, 240), (1 / 20, 20)])
async def test_fixed_steps_see_each_press_once(pilot, app, step, updates):
    class Physics(AppScene):
        fixed_step, steps, jumps = step, (), 0

        def update(self, dt):
            self.steps += (dt,)
            self.jumps += self.input.pressed("accept")

    await app.boot(scene := Physics())
    await pilot.press("enter")
    await pilot.step(58)
    assert (scene.steps, scene.jumps) == ((step,) * updates, 1)
    assert scene.step_fraction == pytest.approx(0, abs=1e-6)


async def test_a_pyglet_clock_follows_its_scene(pilot, app, log):
    clock = pyglet.clock.Clock()
    await app.boot(level := AppScene())
    app.register_clock(level, clock)
    clock.schedule_once(lambda dt: log.append("once"), 0.99)
    await pilot.advance(0.5)
    await app.push(AppScene())
    clock.schedule(each := lambda dt: log.append("each"))
    await pilot.advance(9)
    clock.tick()
    clock.unschedule(each)
    await app.pop()
    await pilot.advance(0.4)
    assert log == []
    await pilot.advance(0.1)
    assert log == ["once"]


@pytest.fixture
def player():
    player = pyglet.media.Player()
    player.queue(Silence(60))
    player.play()
    yield player
    player.delete()


@pytest.mark.parametrize("game_pauses", ["never", "before", "meanwhile"])
async def test_a_player_resumes_unless_the_game_paused_it(app, player, game_pauses):
    await app.boot(level := AppScene())
    app.register_clock(level, player)
    if game_pauses == "before":
        player.pause()
    await app.push(AppScene())
    assert not player.playing
    if game_pauses == "meanwhile":
        player.pause()
    await app.pop()
    assert player.playing == (game_pauses == "never")


async def test_two_levels_share_their_music(app, player):
    def level():
        return Recorder("level", [], enter=lambda scene: app.register_clock(scene, player))

    await app.boot(level())
    await app.replace(level())
    assert player.playing
    await app.replace(AppScene())
    assert (player.playing, "pause" in vars(player)) == (False, False)


def animated(batch=None):
    frames = [SolidColorImagePattern((n, 0, 0, 255)).create_image(2, 2) for n in range(50)]
    return Sprite(Animation.from_image_sequence(frames, 0.1), batch=batch)


class Built(AppScene):
    def __init__(self):
        self.sprite = animated()


class Entered(AppScene):
    async def enter(self):
        self.sprite = animated()


class BuiltInItsBatch(AppScene):
    def __init__(self):
        self.sprite = animated(self.batch)


class BuiltInABatchOfItsOwn(AppScene):
    def __init__(self):
        self.batch = pyglet.graphics.Batch()
        self.reference = weakref.ref(animated(self.batch))  # Only its batch leads to it.

    @property
    def sprite(self):
        return self.reference()


@pytest.mark.parametrize("level_class", [Built, Entered, BuiltInItsBatch, BuiltInABatchOfItsOwn])
async def test_an_animated_sprite_freezes_and_leaves_with_its_scene(gl_pilot, log, level_class):
    class Title(AppScene):
        @action("accept")
        def play(self):
            self.app.replace(level_class())

    app = gl_pilot.app
    pyglet.clock.schedule_once(lambda dt: log.append("global"), 5)
    await app.boot(Title())
    await gl_pilot.press("enter")
    await gl_pilot.advance(1)
    sprite = weakref.ref(app.scenes.top.sprite)
    await app.push(Entered())
    await gl_pilot.advance(4.5)
    assert (sprite().frame_index, app.scenes.top.sprite.frame_index, log) == (10, 45, ["global"])
    await app.pop()
    await gl_pilot.advance(1)
    assert sprite().frame_index == 20
    await app.clear()
    gc.collect()
    assert sprite() is None


async def test_a_sprite_follows_the_owner_of_its_batch_and_not_its_maker(gl_pilot):
    class Pause(AppScene):
        async def enter(self):
            sprites.extend([animated(level.batch), animated(self.app.layers.overlay)])

    sprites = []
    await gl_pilot.app.boot(level := AppScene())
    await gl_pilot.app.push(Pause())
    await gl_pilot.advance(1)
    assert [sprite.frame_index for sprite in sprites] == [0, 10]
    await gl_pilot.app.pop()
    await gl_pilot.advance(1)
    assert [sprite.frame_index for sprite in sprites] == [10, 20]


async def test_a_menu_that_is_shown_a_levels_sprite_does_not_take_it_over(gl_pilot):
    await gl_pilot.app.boot(level := Entered())
    await gl_pilot.app.push(Recorder("pause", [], hero=level.sprite))
    await gl_pilot.advance(1)
    await gl_pilot.app.pop()
    await gl_pilot.advance(0.5)
    assert level.sprite.frame_index == 5


async def test_a_sprite_can_be_paused_or_deleted_from_anywhere():
    async with Pilot(gl=True) as pilot:
        await pilot.app.boot(level := Entered())
        level.sprite.paused = True
        await pilot.advance(1)
        level.sprite.paused = False
        await pilot.advance(0.25)
        assert level.sprite.frame_index == 2
        level.sprite.delete()
        await pilot.advance(1)


async def test_disposing_a_registration_lets_the_clock_go(app):
    await app.boot(level := AppScene())
    await app.push(AppScene())
    with app.register_clock(level, clock := GameClock()):
        assert clock.paused
    assert not clock.paused
