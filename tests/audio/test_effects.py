import pytest
from helpers import Boom, Probe, Recorder
from listening import heard, times

from scenekit import AppScene


@pytest.fixture
async def coin(app):
    return await app.assets.shared.sound("coin")


@pytest.fixture
async def speech(app):
    return await app.assets.shared.sound("speech")


async def test_an_effect_plays_to_its_end_at_its_pitch(pilot, app, coin):
    await app.boot(level := AppScene())
    slow, quick = level.audio.play(coin, volume=0.4), level.audio.play(coin, pitch=2)
    await pilot.advance(0.2)
    assert [(e.volume, round(e.time, 2)) for e in app.audio.playing] == [(0.4, 0.2), (1, 0.4)]
    await pilot.advance(0.1)
    assert (slow.done, quick.done) == (False, True)
    await pilot.advance(0.2)
    assert (slow.done, round(slow.time, 2), heard(app)) == (True, 0.5, {})


@pytest.mark.parametrize("in_layer", [False, True])
async def test_a_scenes_effects_pause_and_end_with_it(pilot, app, coin, speech, in_layer):
    await app.boot(level := AppScene())
    if in_layer:
        await level.add_layer().push(level := AppScene())
    voice = level.audio.play(speech)
    app.audio.play(coin, loop=True)
    await pilot.advance(1)
    await app.push(AppScene())
    assert heard(app) == {"coin": 1}
    await pilot.advance(9)
    await app.pop()
    assert times(app)["speech"] == 1
    await app.replace(AppScene())
    assert (heard(app), voice.done, level.audio.play(coin).done) == ({"coin": 1}, True, True)
    await app.suspend()
    assert heard(app) == {}


async def test_a_transition_does_not_cut_a_click_short(pilot, app, coin):
    await app.boot(menu := AppScene())
    menu.audio.play(coin)
    app.replace(AppScene(), transition=Probe(duration=2))
    await pilot.advance(0.4)
    assert times(app) == {"coin": 0.4}


async def test_a_covered_scene_stays_silent_while_it_exits(pilot, app, coin):
    await app.boot(level := Recorder("level", [], exit=lambda scene: app.clock.sleep(1)))
    level.audio.play(coin, loop=True)
    await app.push(AppScene())
    await pilot.step()
    app.reset(AppScene())
    await pilot.advance(0.5)
    assert (level.log[-1], heard(app)) == ("level exit", {})


@pytest.mark.parametrize("hook", ["load", "enter"])
async def test_a_loop_waits_for_its_scene_and_is_not_doubled_by_going_back(pilot, app, coin, hook):
    level = Recorder("level", [], **{hook: lambda scene: scene.audio.play(coin, loop=True)})
    app.preload(level)
    await pilot.advance(1)
    assert heard(app) == {}
    await app.boot(level)
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", [], enter=Boom()))
    assert [each.name for each in app.audio.playing] == ["coin"]


async def test_a_voice_can_be_tweened_and_faded_out(pilot, app, coin):
    voice = app.audio.play(coin, volume=0, loop=True)
    app.clock.tween(voice, 1, "out_back", volume=1)
    await pilot.advance(1.1)
    voice.stop(fade=1)
    await pilot.advance(0.25)
    assert heard(app) == {"coin": 0.75}
    await pilot.advance(0.75)
    voice.stop()
    assert (heard(app), voice.done) == ({}, True)


async def test_gunfire_spares_speech_and_loops(pilot, app, coin, speech):
    kept = app.audio.play(coin, loop=True), app.audio.play(speech)
    shots = [app.audio.play(coin) for _ in range(200)]
    assert [voice.done for voice in (*kept, shots[0], shots[-1])] == [False, False, True, False]
    assert len(app.audio.playing) == 64


async def test_a_static_source_of_pyglets_plays_and_anything_else_is_refused(app, coin):
    from pyglet.media import StaticSource, synthesis

    app.audio.play(StaticSource(synthesis.Silence(0.1)))
    assert heard(app) == {"StaticSource": 1}
    for wrong in ("coin.wav", synthesis.Silence(0.1)):
        with pytest.raises(TypeError, match=r"await self\.assets\.music"):
            app.audio.music(wrong)
    with pytest.raises(ValueError, match="pitch"):
        app.audio.play(coin, pitch=0)
