import asyncio
import dataclasses

import attrs
import pytest
from artwork import write_tone
from helpers import Boom, Probe, Recorder, run
from hypothesis import given, settings
from hypothesis import strategies as st
from listening import Wants, heard, times

from scenekit import AppScene, LoadingScene, Volumes
from scenekit.testing import Pilot


def ducking(to):
    return Recorder("menu", [], enter=lambda scene: scene.audio.duck(to))


async def test_the_same_track_carries_on_through_any_change_of_scene(pilot, app):
    await app.boot(Wants("town", fade=0))
    await pilot.step()
    app.replace(Wants("./town"), transition=Probe(duration=1))
    for frame in range(1, 300):
        if frame == 90:
            app.replace(LoadingScene(Wants("town", fade=0)))
        await pilot.step()
        assert (heard(app), times(app)) == ({"town": 1}, {"town": round(frame / 60, 2)})
    assert app.scenes.top.name == "town"


async def test_another_track_crossfades_and_the_covered_one_goes_on_later(pilot, app):
    await app.boot(Wants("town", fade=0.5))
    await pilot.advance(2)
    await app.push(Wants("battle"))
    await pilot.advance(0.25)
    assert heard(app) == {"town": 0.75, "battle": 0.25}
    await pilot.advance(10)
    assert heard(app) == {"battle": 1}
    await app.pop()
    await pilot.advance(0.25)
    assert heard(app) == {"town": 0.5, "battle": 0.5}
    assert times(app)["town"] == pytest.approx(3.25, abs=0.06)
    await pilot.advance(1)
    await app.push(Wants("battle"))
    assert times(app)["battle"] == 0


async def test_a_fade_turns_round_from_where_it_is(pilot, app):
    await app.boot(Wants("town"))
    await pilot.advance(1)
    await app.push(Wants("battle"))
    await pilot.advance(0.4)
    await app.pop()
    await pilot.advance(0.5)
    assert heard(app) == {"town": 0.8, "battle": 0.2}


@pytest.mark.parametrize("hook", ["load", "enter"])
@pytest.mark.parametrize("ending", ["fails", "is cancelled"])
@pytest.mark.parametrize("in_layer", [False, True])
async def test_a_navigation_that_goes_back_changes_nothing(pilot, app, hook, ending, in_layer):
    async def slowly(scene):
        await app.clock.sleep(0.1)

    async def stall(scene):
        scene.audio.music(scene.track, fade=0)
        scene.audio.duck(0)
        await app.clock.sleep(0.2)
        raise Boom

    async def host(scene):
        await scene.add_layer().push(Wants("town", fade=0))

    owner = Wants("cave", fade=0, load=slowly, enter=host)
    await app.boot(owner if in_layer else Wants("town", fade=0, load=slowly))
    await pilot.step()
    began, operation = times(app)["town"], app.replace(Wants("battle", **{hook: stall}))
    outcome = asyncio.ensure_future(operation)
    for frame in range(1, 60):
        if frame == 6 and ending == "is cancelled":
            operation.cancel()
        await pilot.step()
        assert heard(app) == {"town": 1}
    assert isinstance(outcome.exception(), Boom) if ending == "fails" else not outcome.result()
    assert times(app)["town"] == pytest.approx(began + 59 / 60, abs=0.011)


async def test_the_topmost_scene_that_has_said_so_decides(pilot, app):
    app.audio.music(await app.assets.shared.music("speech"), fade=0)
    assert heard(app) == {"speech": 1}
    await app.boot([game := Wants("town", fade=0), AppScene()])
    assert heard(app) == {"town": 1}
    await app.pop()
    await game.add_layer().push(Wants("cave", fade=0))
    assert heard(app) == {"cave": 1}
    await app.push(Wants(None, fade=0))
    assert heard(app) == {}
    await (above := app.layers.add()).push(Wants("battle", fade=0))
    assert heard(app) == {"battle": 1}
    await above.close()
    await app.reset(AppScene())
    assert heard(app) == {"speech": 1}


async def test_it_fades_out_after_its_scene_has_let_go_of_the_file(pilot, app):
    await app.boot(Wants("town"))
    await pilot.advance(1)
    await app.replace(AppScene())
    await pilot.advance(0.5)
    assert (heard(app), app.assets.report()) == ({"town": 0.5}, [])
    await pilot.advance(0.5)
    assert heard(app) == {}


async def test_a_preloaded_scene_has_no_say(pilot, app):
    def ask(scene):
        scene.audio.music(scene.track, fade=0)
        scene.audio.duck(0.1, fade=0)

    await app.boot(Wants("town", fade=0))
    app.preload(Wants("cave", load=ask))
    await pilot.advance(1)
    assert heard(app) == {"town": 1}


async def test_a_loading_screen_leaves_the_music_to_the_scene_beneath(pilot, app):
    await app.boot([Wants("town", fade=0), LoadingScene(Wants("cave", fade=0))])
    await pilot.advance(1)
    assert heard(app) == {"town": 1}
    await pilot.advance(1)
    assert heard(app) == {"cave": 1}


async def test_a_slow_fade_can_be_hurried(pilot, app):
    await app.boot(town := Wants("town", fade=0))
    await pilot.step()
    town.audio.music(None, fade=8)
    await pilot.advance(1)
    await app.replace(Wants("battle", fade=0))
    assert heard(app) == {"battle": 1}


async def test_a_slow_change_of_toasts_does_not_hold_the_music_up(pilot, app):
    await app.boot(Wants("town", fade=0))
    await (toasts := app.layers.add()).push(AppScene())
    toasts.replace(Recorder("toast", [], enter=lambda scene: app.clock.sleep(9)))
    await pilot.step()
    await app.replace(Wants("battle", fade=0))
    assert heard(app) == {"battle": 1}


async def test_a_track_may_be_quieter_or_play_once(pilot, app):
    await app.boot(scene := Wants("speech", fade=0))
    await pilot.step()
    scene.audio.music(scene.track, volume=0.5)
    await pilot.advance(2)
    assert (heard(app), times(app)) == ({"speech": 0.5}, {"speech": 2})
    scene.audio.music(await scene.assets.music("coin"), fade=0, loop=False)
    assert heard(app) == {"coin": 1}
    for _ in range(3):
        await pilot.advance(0.55)
        assert heard(app) == {}


async def test_it_loops(pilot, app):
    await app.boot(Wants("coin", fade=0))
    await pilot.step()
    await pilot.advance(1.2)
    assert times(app) == {"coin": 0.2}


async def test_it_stops_while_the_app_is_suspended_and_at_quit(pilot, app):
    await app.boot([Wants("town", fade=0), AppScene()])
    await pilot.advance(1)
    before = times(app)
    await app.suspend()
    await pilot.advance(3)
    assert heard(app) == {}
    await app.resume()
    assert times(app) == before
    await app.quit()
    assert heard(app) == {}


async def test_ducking_lasts_while_its_scene_is_on_the_stack(pilot, app):
    await app.boot(town := Wants("town", fade=0))
    app.audio.play(await town.assets.sound("speech"), loop=True)
    levels = []
    for change in (ducking(0.3), ducking(0.6), None, None):
        await (app.push(change) if change else app.pop())
        await pilot.advance(0.3)
        levels.append(heard(app)["town"])
        assert heard(app)["speech"] == 1
    assert levels == [0.3, 0.3, 0.3, 1]


async def test_a_scenes_latest_duck_counts_and_can_be_taken_back(pilot, app):
    await app.boot(town := Wants("town", fade=0))
    first, second = town.audio.duck(0.2, fade=0), town.audio.duck(0.7, fade=0)
    assert heard(app) == {"town": 0.7}
    with town.audio.duck(1):
        first.dispose()
        await pilot.advance(1)
        assert heard(app) == {"town": 1}
    assert heard(app) == {"town": 0.7}
    second.dispose()
    assert heard(app) == {"town": 1}


async def test_volumes_multiply_and_can_be_saved(pilot, app):
    @attrs.define
    class Settings:
        volumes: Volumes = attrs.Factory(Volumes)

    await app.boot(town := Wants("town", fade=0))
    town.audio.play(await town.assets.sound("speech"), volume=0.5)
    app.audio.volumes = (await app.saves.open("settings", Settings)).volumes
    volumes = app.audio.volumes
    volumes.master, volumes.music, volumes.effects = 0.5, 0.4, 1.1
    assert heard(app) == {"town": 0.2, "speech": 0.25}
    for _ in range(4):
        volumes.music -= 0.1
    with pytest.raises(ValueError, match="from 0 to 1"):
        volumes.music = 80
    await app.saves.close("settings")
    assert await app.saves.read("settings", Settings) == Settings(Volumes(0.5, 0, 1))


async def test_a_games_own_audio_attribute_wins(pilot, app):
    @dataclasses.dataclass
    class Own(AppScene):
        audio: str

    app.audio, ours = "the game's", app.audio
    await app.boot([Wants("town", fade=0), own := Own("mine")])
    assert (own.audio, [each.name for each in ours.playing]) == ("mine", ["town"])


@pytest.fixture(scope="module")
def tracks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")
    for name in "abc":
        write_tone(folder / name)
    return folder


MOVES = st.tuples(
    st.sampled_from(["push", "replace", "reset", "pop"]),
    st.sampled_from(["a", "b", "c", None, "says nothing"]),
    st.booleans(),
    st.integers(0, 20),
)


@settings(max_examples=40)
@given(st.lists(MOVES, max_size=8))
def test_whatever_is_mashed_no_level_jumps_and_the_right_track_is_left(tracks, moves):
    async def play():
        async with Pilot(asset_root=tracks) as pilot:
            app, before = pilot.app, {}
            await app.boot(Wants("a", fade=0.5))
            for kind, path, has_effect, frames in [*moves, ("push", "says nothing", False, 60)]:
                scenes = [AppScene() if path == "says nothing" else Wants(path, fade=0.5)]
                if kind != "pop" or (app.scenes.count > 1 and not app.scenes.transitioning):
                    effect = Probe() if has_effect else None
                    getattr(app, kind)(*scenes * (kind != "pop"), transition=effect)
                for _ in range(frames):
                    await pilot.step()
                    now = heard(app)
                    assert all(abs(now.get(n, 0) - before.get(n, 0)) < 0.045 for n in "abc")
                    before = now
            wishes = [None, *(s.path for s in app.scenes.scenes() if isinstance(s, Wants))]
            assert before == ({wishes[-1]: 1} if wishes[-1] else {})

    run(play())
