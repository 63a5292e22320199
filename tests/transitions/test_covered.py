"""A cover with no change of scene, and a scene that plays on under one."""

import pytest
from helpers import BLUE, GREEN, RED, Boom, Flat, Gate, Probe, Recorder, names, near, pixel

from scenekit import AppScene, SceneError
from scenekit.transitions import Crossfade, Fade, Pixelate, Slide


async def test_the_block_runs_while_the_screen_is_covered(screen):
    await screen.app.boot(level := Flat(RED))
    async with screen.app.covered(Fade(color=GREEN)):
        assert pixel(screen) == GREEN
        assert not level.is_input_enabled
        level.clear_color = BLUE
    assert pixel(screen) == BLUE
    assert level.is_input_enabled
    assert screen.timeline == ["boot", "load", "Flat enter", "active"]


async def test_a_two_picture_effect_mixes_before_and_after(screen):
    async def change():
        async with screen.app.covered(Crossfade(duration=0.2, live=True)):
            level.clear_color = BLUE

    await screen.app.boot(level := Flat(RED))
    level.start_task(change)
    await screen.step(7)
    assert near(pixel(screen), (128, 0, 128))


@pytest.mark.parametrize("live", [False, True])
async def test_the_scene_stands_still_under_the_cover_and_runs_in_the_block(pilot, app, live):
    async def respawn():
        async with app.covered(Probe(live=live)):
            level.hidden_after = len(level.updates)
            await level.clock.sleep(0.5)
            level.is_back = True

    await app.boot(level := Recorder("level", []))
    await pilot.wait(level.start_task(respawn))
    assert level.is_back
    assert level.hidden_after == 6 * live


@pytest.mark.parametrize("policy", ["cancel", "queue", "ignore"])
@pytest.mark.parametrize("own", [{}, {"transition": Fade(color=GREEN)}], ids=["none", "same"])
async def test_a_navigation_takes_the_cover_over(screen, film, own, policy):
    await screen.app.boot(Flat(RED))
    async with screen.app.covered(Fade(color=GREEN)):
        slow = Recorder("b", [], load=lambda _: screen.app.clock.sleep(0.1), clear_color=BLUE)
        frames = await film(screen.app.replace(slow, on_conflict=policy, **own))
    colors = [frame.getpixel((0, 0)) for frame in frames]
    assert (colors[0], colors[-1], max(red for red, _, _ in colors)) == (GREEN, BLUE, 0)


async def test_the_block_still_runs_if_a_navigation_comes_first(pilot, app, log):
    async def teleport():
        async with app.covered(Probe()):
            log.append("moved")

    await app.boot(level := AppScene())
    level.start_task(teleport)
    await pilot.step(2)
    await app.push(AppScene("pause"))
    assert log == ["moved"]
    assert app.scenes.top.is_input_enabled


async def test_blocks_that_overlap_share_one_cover(pilot, app, log):
    async def teleport(seconds):
        async with app.covered(effect), app.covered(effect):
            await level.clock.sleep(seconds)
            log.append(effect.painted[-1])

    effect = Probe()
    await app.boot(level := AppScene())
    for seconds in (0.1, 0.5):
        level.start_task(teleport, seconds)
        await pilot.step(2)
    await pilot.advance(2)
    assert log == [1, 1]
    assert effect.painted.count(0) == 2


async def test_a_cover_waits_for_a_navigation_and_a_hud_for_the_cover(app):
    await app.boot(AppScene("a"))
    pushing = app.push(AppScene("b"), transition=Probe())
    async with app.covered(Probe()):
        assert pushing.committed
        hud = app.push(Recorder("hud", [], pauses_below=False, takes_input=False))
        assert await hud is False
    assert await hud
    assert names(app.scenes) == ["a", "b", "hud"]


async def test_an_error_or_a_cancellation_in_the_block_still_reveals(screen):
    async def stall():
        async with screen.app.covered(Fade()):
            await Gate()()

    await screen.app.boot(level := Flat(RED))
    with pytest.raises(Boom):
        async with screen.app.covered(Fade()):
            raise Boom
    task = level.start_task(stall)
    await screen.advance(1)
    task.cancel()
    await screen.advance(1)
    assert pixel(screen) == RED
    assert level.is_input_enabled
    level.start_task(stall)
    await screen.advance(1)
    assert await screen.app.quit()


async def test_misuse(app, log):
    class Broken(Probe):
        def paint(self, ctx, coverage):
            raise Boom

    async def cover(_):
        async with app.covered(Broken()):
            log.append("ran")

    with pytest.raises(TypeError, match=r"Write Fade\(\)"):
        app.covered(Fade)
    await app.boot(AppScene())
    with pytest.raises(SceneError, match="could never finish"):
        await app.push(Recorder("a", [], enter=cover))
    with pytest.raises(Boom):
        await cover(None)
    assert log == []


@pytest.mark.parametrize(
    "effect", [Fade(live=True), Pixelate(live=True), Slide(live=True, through=GREEN)], ids=repr
)
async def test_a_death_animation_plays_under_a_live_cover(screen, effect):
    class Dying(Flat):
        def update(self, dt):
            self.clear_color = BLUE
            assert not self.is_input_enabled or not asked
            asked.append(self.app.replace(Flat(GREEN, name="over"), transition=effect))

    asked = []
    await screen.app.boot(dying := Dying(RED))
    await screen.step(3)
    dying.update = lambda dt: (asked.append(screen.app.pop()), vars(dying).update(clear_color=RED))
    await screen.step(2)
    assert max(color[0] for _, color in screen.screenshot().getcolors()) > 128
    assert await asked[0]
    assert len(asked) > 10
    assert names(screen.app.scenes) == ["over"]


async def test_what_is_earned_under_a_live_cover_is_saved(app, log):
    await app.boot(level := Recorder("a", []))
    app.register_save(lambda: log.append(len(level.updates)), scene=level)
    await app.replace(AppScene(), transition=Probe(live=True))
    assert log == [len(level.updates)] == [6]


class Dungeon(Recorder):
    async def respawn(self, stack, wait=None):
        async with stack.covered(Probe()):
            await (wait or self.clock.sleep(0.5))
        self.log.append("respawned")


@pytest.mark.parametrize("frame", [None, 0, 3, 10])
@pytest.mark.parametrize("how", ["suspend", "pause", "dialog"])
@pytest.mark.parametrize("stack", ["app", "layer"])
async def test_a_block_on_a_paused_clock_never_locks_the_player_out(
    pilot, app, log, stack, how, frame
):
    await app.boot(game := AppScene())
    await (levels := game.add_layer()).push(level := Dungeon("level", log))
    stop, go_on = {
        "suspend": (app.suspend, app.resume),
        "pause": (lambda: app.push(AppScene()), app.pop),
        "dialog": (lambda: levels.push(AppScene()), levels.pop),
    }[how]
    if frame is None:
        await stop()
    level.start_task(level.respawn, app if stack == "app" else levels)
    if frame is not None:
        await pilot.step(frame)
        stop()
    await pilot.advance(2)
    assert log.count("level suspend") == 1
    assert how == "suspend" or (app.scenes if how == "pause" else levels).top.is_input_enabled
    go_on()
    await pilot.advance(2)
    assert "respawned" in log
    assert level.is_input_enabled


async def test_a_pause_above_a_layer_leaves_its_cover_up(screen, log):
    await screen.app.boot(game := Flat(RED))
    await (levels := game.add_layer()).push(level := AppScene())

    async def teleport():
        async with levels.covered(Fade(color=GREEN, duration=0.1)):
            await level.clock.sleep(0.5)
            log.append(pixel(screen))

    level.start_task(teleport)
    await screen.step(10)
    await screen.app.push(AppScene())
    await screen.advance(2)
    await screen.app.pop()
    await screen.advance(1)
    assert log == [GREEN]


async def test_a_block_that_asks_on_a_covered_layer_gets_its_answer(pilot, app, log):
    await app.boot(game := Dungeon("game", log))
    game.start_task(game.respawn, app, (menus := game.add_layer()).ask(AppScene()))
    await pilot.until(lambda: menus.top and menus.top.is_input_enabled, timeout=1)
    menus.top.dismiss()
    await pilot.step()
    assert "respawned" in log


async def test_a_level_under_a_live_cover_may_toast_but_not_take_its_owner_away(app):
    await app.boot(game := AppScene("game"))
    levels, toasts = game.add_layer(), game.add_layer()
    await levels.push(level := AppScene())
    level.clock.delay(0.03, lambda: (app.replace(AppScene()), toasts.push(AppScene())))
    assert await levels.replace(AppScene(), transition=Probe(live=True))
    assert (names(app.scenes), toasts.count) == (["game"], 1)


async def test_the_cover_stays_while_a_level_replaces_itself_beneath_it(pilot, app, log):
    async def go_on():
        async with app.covered(effect):
            await levels.replace(Recorder("next", log, enter=lambda _: app.clock.sleep(0.5)))

    await app.boot(game := AppScene())
    effect, levels = Probe(), game.add_layer()
    await levels.push(level := AppScene())
    level.start_task(go_on)
    await pilot.until(lambda: names(levels) == ["next"])
    assert effect.painted[-1] == 1
    await pilot.until(lambda: levels.top.is_input_enabled, timeout=1)
