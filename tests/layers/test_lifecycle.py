"""Every rule of the lifecycle, in layers and between them."""

import asyncio
import dataclasses
import gc
import weakref

import attrs
import pytest
from helpers import Boom, Gate, Probe, Recorder, names, take

from scenekit import AppScene, LoadingScene, SceneError, snapshot
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade


def game_with(log, make_level=None, hook="enter", **script):
    async def fill(game):
        game.levels = game.add_layer()
        game.level = make_level() if make_level else Recorder("level", log)
        await game.levels.push(game.level)

    return Recorder("game", log, **{hook: fill}, **script)


async def test_a_layer_pauses_and_leaves_before_its_owner_and_wakes_after(pilot, app, log):
    await app.boot(game := game_with(log))
    assert take(log) == ["game enter", "level enter"]
    assert (game.level.layer, game.layer, game.levels.owner) == (game.levels, app.scenes, game)
    await pilot.step(2)
    await app.push(AppScene())
    await pilot.step(5)
    assert (len(game.level.updates), game.level.is_input_enabled) == (2, False)
    await app.pop()
    assert take(log) == ["level suspend", "game suspend", "game resume", "level resume"]
    assert game.level.is_input_enabled
    assert game.is_input_enabled
    await app.replace(Recorder("title", log))
    assert log == ["level exit", "game exit", "title enter"]
    assert game.levels.closed
    assert await game.levels.push(AppScene()) is False


async def test_a_layers_navigation_leaves_the_others_alone(pilot, app, log):
    states = []
    await app.boot(game := game_with(log))
    app.add_observer(states.append)
    toasts = app.layers.add()
    slow = game.levels.replace(Recorder("slow", log, load=(gate := Gate())), transition=Probe())
    assert await toasts.push(AppScene("toast"), transition=Probe())
    assert game.is_input_enabled
    assert len(game.updates) > 10
    assert not game.level.updates
    assert (states, app.scenes.transitioning, game.levels.transitioning) == ([], False, True)
    gate.open()
    assert await slow
    await app.reset(AppScene("title"))
    assert [scene.name for scene in app.layers.scenes] == ["title", "toast"]
    assert toasts.top.is_input_enabled


@pytest.mark.parametrize("hook", ["load", "enter"])
async def test_cancelling_an_owner_cancels_the_scene_that_it_is_waiting_for(pilot, app, log, hook):
    await app.boot(AppScene("title"))
    game = game_with(log, lambda: Recorder("level", log, enter=Gate()), hook)
    arriving = app.push(game)
    await pilot.step()
    assert await app.push(AppScene("menu"))
    assert not await arriving
    assert log == [f"game {hook}", "level enter", "level exit", *["game exit"][: hook == "enter"]]
    assert names(app.scenes) == ["title", "menu"]


async def test_the_scenes_of_an_owner_that_never_arrives_neither_run_nor_save(pilot, app, log):
    def level():
        scene = Recorder("level", log)
        app.register_save(lambda: log.append("saved"), scene=scene)
        return scene

    await app.boot(AppScene())
    app.push(game := game_with(log, level, "load", enter=Gate()))
    await pilot.step(3)
    await app.save()
    await app.pop()
    assert log == ["game load", "level enter", "game enter", "level exit", "game exit"]
    assert game.level.updates == []


async def test_going_back_makes_the_layers_of_enter_again_and_restores_later_ones(app, log):
    await app.boot(game := game_with(log))
    first, tabs = game.levels, game.add_layer()
    await tabs.push([Recorder("map", log), Recorder("key", log)])
    take(log)
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", [], enter=Boom()))
    assert log == [
        *("key exit", "map exit", "level exit", "game exit"),
        *("game enter", "level enter", "map enter", "map suspend", "key enter"),
    ]
    assert first.closed
    assert names(game.levels) == ["level"]
    assert tabs.top.is_input_enabled


async def test_a_layer_that_a_task_of_enter_made_is_not_doubled_by_going_back(pilot, app):
    class Game(AppScene):
        async def enter(self):
            self.start_task(self.begin)

        async def begin(self):
            await self.add_layer().push(AppScene("level"))

    await app.boot(Game())
    await pilot.step()
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", [], enter=Boom()))
    await pilot.step()
    assert [scene.name for scene in app.layers.scenes] == ["Game", "level"]


async def test_a_pause_does_not_wait_for_a_layers_slow_load(pilot, app, log):
    await app.boot(game := game_with(log))
    slow = game.levels.replace(Recorder("next", log, load=(gate := Gate())))
    await pilot.step()
    assert await app.push(AppScene())
    take(log)
    gate.open()
    assert await slow
    await pilot.step(3)
    assert log == ["level exit", "next enter", "next suspend"]
    assert game.levels.top.updates == []


async def test_a_pause_menu_restarts_the_level_beneath_it(pilot, app, log):
    await app.boot(game := game_with(log))
    await app.push(AppScene())
    assert await game.levels.replace(Recorder("again", log), transition=Probe())
    assert (pilot.frame, log[-3:]) == (0, ["level exit", "again enter", "again suspend"])


async def test_a_layers_own_suspension_outlasts_its_owners(app, log):
    await app.boot(game := game_with(log))
    await game.levels.suspend()
    await app.push(AppScene())
    await app.pop()
    assert log.count("level suspend") == 1
    assert "level resume" not in log
    await game.levels.resume()
    assert game.level.is_input_enabled


async def test_suspending_the_app_suspends_its_layers(pilot, app, log):
    await app.boot(Recorder("title", log))
    await app.layers.add().push(toast := Recorder("toast", log))
    await app.suspend()
    await app.layers.add().push(Recorder("late", log))
    await pilot.step(2)
    assert take(log)[2:] == ["toast suspend", "title suspend", "late enter", "late suspend"]
    await app.resume()
    await pilot.step()
    assert (len(toast.updates), sorted(log)) == (1, ["late resume", "title resume", "toast resume"])


def saving(app, name, log, **script):
    scene = Recorder(name, log, **script)
    app.register_save(lambda: log.append(f"{name} saved"), scene=scene)
    return scene


@pytest.mark.parametrize("how", ["replace", "pop", "quit"])
async def test_each_scene_is_saved_once_bottom_first_before_any_exits(app, log, how):
    await app.boot([AppScene(), game := game_with(log, lambda: saving(app, "level", log))])
    app.register_save(lambda: log.append("game saved"), scene=game)
    await game.level.add_layer().push(saving(app, "room", log))
    take(log)
    await getattr(app, how)(*[AppScene()][: how == "replace"])
    assert log == [f"{n} saved" for n in ("game", "level", "room")] + [
        f"{n} exit" for n in ("room", "level", "game")
    ]


async def test_what_a_layers_task_does_as_it_is_cancelled_is_saved(pilot, app, log):
    async def work():
        try:
            await Gate()()
        finally:
            log.append("earned")

    await app.boot(game := game_with(log, lambda: saving(app, "level", log)))
    game.level.start_task(work)
    await pilot.step()
    await app.replace(AppScene())
    assert log[2:] == ["level saved", "earned", "level saved", "level exit", "game exit"]


async def test_a_failed_save_in_a_layer_keeps_its_owner(app, log):
    await app.boot(game := game_with(log))
    with app.register_save(lambda: 1 / 0, scene=game.level), pytest.raises(ZeroDivisionError):
        await app.replace(AppScene())
    assert app.scenes.top is game
    assert game.level.is_input_enabled


async def test_a_layers_scene_never_saves_over_the_scene_that_replaces_its_owner(app, log):
    await app.boot(game := game_with(log))
    app.register_save(lambda: app.saves.write("slot", "old"), scene=game.level)
    fresh = Recorder("new", log, enter=lambda _: app.saves.write("slot", "new"))
    await app.replace(fresh, transition=Crossfade(live=True))
    assert await app.saves.read("slot") == "new"


async def test_a_preloaded_owner_loads_again_if_its_layer_read_a_stale_slot(pilot, app, log):
    async def read(level):
        level.coins = await app.saves.read("slot")

    await app.saves.write("slot", 1)
    await app.boot(AppScene())
    app.preload(game := game_with(log, lambda: Recorder("level", log, load=read), "load"))
    await pilot.step(5)
    await app.saves.write("slot", 2)
    await app.replace(game)
    assert game.level.coins == 2


async def test_closing_and_quitting(app, log):
    await app.boot(Recorder("title", log))
    console, toasts = app.layers.add(), app.layers.add()
    await console.push(saving(app, "console", log))
    await toasts.push(saving(app, "toast", log))
    take(log)
    assert await console.close()
    assert console.closed
    assert app.state == "active"
    assert take(log) == ["console saved", "console exit"]
    toasts.push(Recorder("slow", [], load=Gate()))
    quitting = app.quit()
    assert await toasts.push(AppScene()) is False
    assert await quitting
    assert log == ["toast saved", "toast exit", "title exit"]
    with pytest.raises(SceneError, match="has quit"):
        app.layers.add()


@pytest.mark.parametrize("how", ["pop", "close"])
async def test_open_slots_are_saved_when_a_layers_scenes_leave(app, log, how):
    await app.boot(game := game_with(log))
    (await app.saves.open("slot", list[int])).append(1)
    await getattr(game.levels, how)()
    await app.saves.close("slot", save=False)
    assert await app.saves.read("slot") == [1]


@pytest.mark.parametrize("hook", ["load", "enter", "exit", "suspend", "resume"])
@pytest.mark.parametrize("call", ["push", "replace", "quit"])
async def test_a_hook_in_a_layer_navigates_the_main_stack(pilot, app, log, hook, call):
    async def navigate(_):
        log.append(await getattr(app, call)(*[AppScene("next")][: call != "quit"]))

    await app.boot(game := game_with(log))
    game.levels.push(Recorder("busy", [], **{hook: [navigate]}))
    await pilot.step()
    for step in (lambda: game.levels.push(AppScene()), game.levels.pop, game.levels.pop):
        if False not in log:
            await step()
    await pilot.until(lambda: not snapshot(app).operations, timeout=1)
    assert False in log
    assert names(app.scenes) == {"push": ["game", "next"], "replace": ["next"], "quit": []}[call]


async def test_a_redirect_from_a_layer_waits_for_its_owner_to_arrive(pilot, app, log):
    level = Recorder("level", log, enter=lambda _: app.push(Recorder("hint", log)))
    assert await app.boot(game_with(log, lambda: level))
    await pilot.step()
    assert names(app.scenes) == ["game", "hint"]


async def test_two_layers_whose_hooks_wait_for_each_other(app, log):
    await app.boot(AppScene())
    left, right = app.layers.add(), app.layers.add()

    async def call_back(_):
        log.append(await left.push(AppScene("reply")))

    async def call(_):
        log.append(await right.push(Recorder("b", [], enter=call_back)))

    await left.push(Recorder("a", [], enter=call))
    await left.push(AppScene("last"), on_conflict="queue")
    assert (log, names(left)) == ([False, True], ["a", "reply", "last"])


async def test_a_wait_that_could_not_end_is_refused(app):
    with pytest.raises(SceneError, match="could never finish"):
        await app.boot(Recorder("a", [], enter=lambda game: game.add_layer().ask(AppScene())))


async def test_a_load_may_ask_on_a_layer_of_the_app(pilot, app, log):
    async def log_in(_):
        log.append(await prompts.ask(AppScene()))

    prompts = app.layers.add()
    booting = app.boot(Recorder("a", [], load=log_in))
    await pilot.step()
    prompts.top.dismiss("Ada")
    assert await booting
    assert log == ["Ada"]


async def test_a_task_in_a_layer_replaces_its_own_owner(pilot, app, log):
    async def die():
        await app.replace(Recorder("over", log), transition=Probe())
        log.append("unreachable")

    await app.boot(game := game_with(log))
    game.level.start_task(die)
    await pilot.advance(1)
    assert log[2:] == ["level exit", "game exit", "over enter"]


@pytest.mark.parametrize(("hook", "top"), [("suspend", "game"), ("exit", "new")])
async def test_an_error_in_a_layers_hook_is_that_of_the_owners_navigation(app, log, hook, top):
    await app.boot(game_with(log, lambda: Recorder("level", log, **{hook: [Boom()]})))
    with pytest.raises(Boom):
        await (app.push if hook == "suspend" else app.replace)(AppScene("new"))
    assert names(app.scenes) == [top]
    assert app.layers.scenes[-1].is_input_enabled


async def test_a_first_level_that_fails_ends_the_game(log):
    async def play():
        async with Pilot() as pilot:
            pilot.app.boot(game_with(log, lambda: Recorder("level", log, load=Boom())))
            await pilot.step(3)
            log.append(pilot.app.state)

    with pytest.raises(Boom):
        await play()
    assert log[-1] == "shutdown"


async def test_a_slow_exit_in_a_layer_is_hurried_only_by_a_shutdown(log):
    def slow():
        return Recorder("level", log, exit=lambda _: asyncio.sleep(3))

    async with Pilot(shutdown_timeout=1) as pilot:
        await pilot.app.boot(game_with(log, slow))
        assert await pilot.app.replace(game_with(log, slow))
        with pytest.raises(TimeoutError, match=r"level\.exit"):
            await pilot.app.quit()


async def test_no_turn_of_the_loop_sees_half_of_a_swap(app, log):
    async def watch():
        while True:
            seen.add(len(app.layers.scenes))
            await asyncio.sleep(0)

    await app.boot(game_with(log))
    seen, watcher = set(), asyncio.create_task(watch())
    await asyncio.wait_for(app.replace(game_with(log)), 1)
    watcher.cancel()
    assert seen == {2}


async def test_layers_follow_their_owners_clock(pilot, app, log):
    await app.boot(game := game_with(log))
    game.clock.scale = 0.5
    await pilot.advance(1)
    assert sum(game.level.updates) == pytest.approx(0.5)


async def test_a_loading_scene_hands_over_on_its_own_layer(pilot, app, log):
    await app.boot(game := game_with(log))
    game.levels.replace(LoadingScene(AppScene("cave"), min_time=0.1))
    await pilot.advance(1)
    assert (names(app.scenes), names(game.levels)) == (["game"], ["cave"])


async def test_the_place_is_the_main_stacks(app):
    @attrs.define
    class Room(AppScene):
        restorable = True

    await app.boot(room := Room())
    await room.add_layer().push(Room())
    await app.saves.write("slot", 1, place=True)
    assert len(await app.saves.place("slot")) == 1


async def test_closed_layers_are_freed(pilot, app):
    await app.boot(game := AppScene())
    left = []
    for add in (game.add_layer, app.layers.add):
        await (layer := add()).push(AppScene(), transition=Probe())
        left += map(weakref.ref, (layer, layer.top))
        await layer.close()
    del layer
    await pilot.step(2)
    gc.collect()
    assert [ref() for ref in left] == [None] * 4


async def test_misuse(app):
    with pytest.raises(SceneError, match=r"from load\(\) on"):
        AppScene().add_layer()
    await app.boot(scene := Recorder("a", [], exit=lambda scene: scene.add_layer()))
    with pytest.raises(ValueError, match="fractions"):
        scene.add_layer(area=(0, 0, 320, 180))
    with pytest.raises(ValueError, match="player"):
        scene.add_layer(player="one")
    with pytest.raises(SceneError, match="already on another"):
        scene.add_layer().push(scene)
    with pytest.raises(SceneError, match="is leaving"):
        await app.pop()


def test_a_dataclass_may_have_a_field_called_layer():
    @dataclasses.dataclass
    class Floor(AppScene):
        layer: int
        title: str

    assert Floor(3, "attic").layer == 3


async def test_going_back_keeps_the_order_of_layers(app, log):
    await app.boot(game := game_with(log))
    await game.add_layer().push(AppScene("inventory"))
    with pytest.raises(Boom):
        await app.replace(Recorder("broken", [], enter=Boom()))
    assert [scene.name for scene in app.layers.scenes] == ["game", "level", "inventory"]
    assert snapshot(app).input_contexts == ("game", "level", "inventory")


async def test_a_loading_bar_follows_a_level_that_its_target_pushes(pilot, app, log):
    async def load(level):
        with level.assets.step(100) as step:
            step.update(0.5)
            await Gate()()

    game = game_with(log, lambda: Recorder("level", log, load=load), "load")
    await app.boot(bar := LoadingScene(game, min_time=0))
    await pilot.advance(1)
    assert 0.3 < bar.progress < 0.6


async def test_a_close_dialog_beneath_a_pause_does_not_keep_the_window_open(pilot, app, log):
    await app.boot([game := game_with(log), AppScene()])
    app.on_close_request = lambda: game.levels.ask(AppScene())
    await pilot.close_window()
    await pilot.advance(6)
    assert app.state == "shutdown"
