import asyncio

import anyio
import pytest
from helpers import Boom, Gate, Probe, Recorder, names, take

from scenekit import AppScene, SaveError, SceneError
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade


def saving(app, log, scene):
    app.register_save(lambda: log.append(f"{scene.name} saved"), scene=scene)
    return scene


async def test_a_leaving_scene_is_saved_before_the_new_one_loads(app, log):
    await app.boot(saving(app, log, Recorder("a", log)))
    await app.replace(Recorder("b", log, load=None))
    assert log == ["a enter", "a saved", "b load", "a exit", "b enter"]


async def test_it_is_saved_again_if_the_load_had_to_wait(app, log):
    await app.boot(saving(app, log, Recorder("a", log)))
    await app.replace(Recorder("b", log, load=lambda _: asyncio.sleep(0)))
    assert log == ["a enter", "a saved", "b load", "a saved", "a exit", "b enter"]


async def test_a_failed_save_fails_the_navigation(app, log):
    await app.boot(scene := Recorder("a", log))
    with app.register_save(lambda: 1 / 0, scene=scene), pytest.raises(ZeroDivisionError):
        await app.pop()
    assert (log, scene.is_input_enabled) == (["a enter"], True)


async def test_a_scene_that_was_never_committed_is_never_saved(pilot, app, log):
    app.boot(saving(app, log, Recorder("a", log, enter=Gate())))
    await pilot.step()
    await app.save()
    await app.quit()
    assert log == ["a enter", "a exit"]


async def test_quit_saves_once_before_any_exit_and_raises_a_failure_last(app, log):
    app.register_save(lambda: 1 / 0)
    await app.boot(saving(app, log, Recorder("a", log)))
    await app.push(saving(app, log, Recorder("b", log)))
    log.clear()
    with pytest.raises(ZeroDivisionError):
        await app.quit()
    assert log == ["a saved", "b saved", "b exit", "a exit"]


async def test_leaving_scenes_are_saved_bottom_first(app, log):
    await app.boot([saving(app, log, AppScene(name)) for name in ("world", "cave")])
    await app.reset(AppScene())
    assert log == ["world saved", "cave saved"]


@pytest.mark.parametrize("awaited", [True, False])
@pytest.mark.parametrize("leave", ["pop", "quit"])
@pytest.mark.parametrize("hook", ["enter", "exit"])
async def test_a_save_from_a_hook_includes_that_scene(pilot, app, log, hook, leave, awaited):
    def save(scene):
        scene.coins = 99
        operation = app.save()
        return operation if awaited else None

    scene = Recorder("a", [], coins=0, **{hook: save})
    app.register_save(lambda: log.append(scene.coins), scene=scene)
    await app.boot(scene)
    await getattr(app, leave)()
    await pilot.step()
    assert log == ([99, 99] if hook == "enter" else [0, 99])


@pytest.mark.parametrize("history", ["failed", "superseded", "visited"])
async def test_a_save_from_the_constructor_holds_for_every_visit(pilot, app, log, history):
    first_load = {"failed": Boom(), "superseded": Gate(), "visited": None}[history]
    scene = saving(app, log, Recorder("a", [], load=[first_load]))
    await app.boot(AppScene())
    first = asyncio.gather(app.push(scene), return_exceptions=True)
    await pilot.step()
    if history == "visited":
        await app.pop()
    await app.push(scene)
    await first
    log.clear()
    await app.pop()
    assert log == ["a saved"]


async def test_a_scene_that_plays_on_during_a_reveal_stops_before_its_last_save(app, log):
    async def save():
        log.append(len(old.updates))
        await asyncio.sleep(0.1)

    await app.boot(old := Recorder("a", []))
    app.register_save(save, scene=old)
    await app.replace(new := Recorder("b", []), transition=Crossfade(live=True))
    assert log == [0, len(old.updates)]
    assert len(new.updates) == len(old.updates) + 6


@pytest.mark.parametrize(
    "leave",
    [
        lambda app: app.pop(),
        lambda app: app.replace(AppScene()),
        lambda app: app.replace(AppScene(), transition=Crossfade(duration=0.1, live=True)),
        lambda app: app.quit(),
    ],
)
@pytest.mark.parametrize("shielded", [False, True])
async def test_what_a_task_does_under_a_shield_is_saved(pilot, app, log, leave, shielded):
    async def buy():
        with anyio.CancelScope(shield=shielded):
            await asyncio.sleep(1)
            shop.swords += 1

    await app.boot(shop := Recorder("shop", [], swords=0))
    app.register_save(lambda: log.append(shop.swords), scene=shop)
    shop.start_task(buy)
    await pilot.step()
    await leave(app)
    assert (log[-1], shop.swords) == (shielded, shielded)


async def test_a_task_that_only_waits_causes_no_second_save(pilot, app, log):
    await app.boot(scene := saving(app, log, AppScene("a")))
    scene.start_task(app.quit)
    await pilot.step()
    assert log == ["a saved"]


async def test_the_timeout_is_for_each_save_and_not_for_all_together(log):
    async with Pilot(shutdown_timeout=0.25) as pilot:
        for _ in range(4):
            pilot.app.register_save(lambda: asyncio.sleep(0.1))
        pilot.app.save()
        assert await pilot.app.quit()
        assert pilot.frame == 48


async def test_a_write_that_fails_during_the_shutdown_fails_it_though_nothing_awaits_it(app, log):
    await app.boot(Recorder("a", log, exit=lambda _: app.saves.write("a", object()) and None))
    with pytest.raises(SaveError):
        await app.quit()


async def test_saves_never_overlap_and_are_never_cancelled(pilot, app, log):
    async def slow():
        log.append("begin")
        await asyncio.sleep(1)
        log.append("end")

    await app.boot(scene := AppScene())
    app.register_save(slow, scene=scene)
    caller = asyncio.create_task(app.save())
    await pilot.step()
    caller.cancel()
    app.replace(AppScene("lost"))
    await pilot.advance(1.5)
    await app.replace(AppScene("won"))
    assert log == ["begin", "end"] * 3
    assert names(app.scenes) == ["won"]


async def test_a_hook_can_save_but_a_save_cannot(app, log):
    app.register_save(lambda: log.append("saved"))
    await app.boot(Recorder("a", log, enter=lambda scene: scene.app.save()))
    assert log == ["a enter", "saved"]
    with app.register_save(app.save), pytest.raises(SceneError, match="wait for itself"):
        await app.save()


@pytest.mark.parametrize("stuck", ["hook", "task", "save", "earlier save"])
async def test_quit_ends_in_bounded_time(log, stuck):
    async def task():
        try:
            await Gate()()
        finally:
            await Gate()()

    async with Pilot(shutdown_timeout=2) as pilot:
        app = pilot.app
        await app.boot(scene := Recorder("a", log, exit=Gate() if stuck == "hook" else None))
        if stuck == "task":
            scene.start_task(task)
        if "save" in stuck:
            registration = app.register_save(Gate())
        if stuck == "earlier save":
            app.save()
            await pilot.step()
            registration.dispose()
        await pilot.step()
        with pytest.raises(TimeoutError, match="shutdown_timeout"):
            await app.quit()
        assert (log[-1], pilot.frame) == ("a exit", pytest.approx(121, abs=2))


async def test_closing_twice_during_a_slow_autosave_and_a_transition(log):
    answers = [False, True]

    async def confirm():
        log.append("prompt")
        await asyncio.sleep(0.1)
        return answers.pop(0)

    async def save():
        updates = len(level.updates)
        await asyncio.sleep(1)
        log.append(f"saved {updates}")

    async with Pilot(on_close_request=confirm) as pilot:
        app = pilot.app
        await app.boot(level := Recorder("level", log))
        app.register_save(save)
        app.autosave(0.1)
        await pilot.step(10)
        app.push(AppScene(), transition=Probe(duration=9))
        for _ in range(2):
            await pilot.close_window()
            await pilot.close_window()
            await pilot.advance(0.2)
        await app.quit()
    assert log == ["level enter", "prompt", "prompt", "saved 6", "saved 10", "level exit"]


async def test_an_asset_scope_is_closed_once_after_the_operation(app, log):
    class Scope:
        async def aclose(self):
            log.append("closed")

    scene = Recorder("a", log)
    registration = app.register_asset_scope(scene, Scope())
    app.register_asset_scope(scene, Scope()).dispose()
    await app.boot(scene)
    with pytest.raises(Boom):
        await app.replace(Recorder("b", log, enter=Boom()))
    assert "closed" not in take(log)
    await app.replace(Recorder("c", log))
    registration.dispose()
    registration.dispose()
    assert log == ["a exit", "c enter", "closed"]


@pytest.mark.parametrize(
    "register",
    [
        lambda app, scene: app.register_clock(scene, object()),
        lambda app, scene: app.register_asset_scope(scene, object()),
        lambda app, scene: app.register_input_context(scene, app.input, {}),
        lambda app, scene: app.register_save(None, scene=scene),
        lambda app, scene: app.add_observer(asyncio.sleep),
        lambda app, scene: scene.attach_node(3),
    ],
)
async def test_registering_the_wrong_thing(app, register):
    with pytest.raises(TypeError):
        register(app, AppScene())
