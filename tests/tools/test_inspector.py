import asyncio
import logging

from helpers import WHITE, Flat, Gate, Recorder, pixel

from scenekit import AppScene, Inspector, snapshot


async def test_a_snapshot(pilot, app, tmp_path):
    (tmp_path / "a.txt").write_text("hello")
    await app.boot(level := AppScene("level"))
    await level.assets.text(tmp_path / "a.txt")
    level.start_task(asyncio.sleep, 9)
    level.clock.every(1, print)
    assert snapshot(app).input_contexts == ("level",)
    app.push(Recorder("pause", [], enter=Gate()))
    await pilot.step()
    facts = snapshot(app)
    (scene,), (asset,) = facts.scenes, facts.assets
    assert (scene.name, scene.status, scene.tasks, scene.timers) == (
        "level",
        "suspended",
        ("sleep",),
        1,
    )
    assert (facts.operations, facts.waiting_in) == (("push(pause)",), "pause.enter")
    assert (asset.holders, asset.memory) == (("level",), 5)


async def test_the_panel_is_drawn_and_hidden_leaves_nothing(gl_pilot):
    await gl_pilot.app.boot(Flat(WHITE))
    inspector = Inspector(gl_pilot.app)
    await gl_pilot.step(3)
    assert "Flat: input" in inspector.text
    assert max(pixel(gl_pilot, 2, 357)) < 70
    await gl_pilot.press("f3")
    assert gl_pilot.screenshot().getcolors() == [(640 * 360, WHITE)]
    assert len(inspector.frame_times) == 3


async def test_hooks_are_logged_and_one_that_blocks_is_named(app, caplog, monkeypatch):
    now = [0]
    monkeypatch.setattr("scenekit._stack.job.perf_counter", lambda: now[0])
    with caplog.at_level(logging.DEBUG, "scenekit"):
        await app.boot(Recorder("level", [], enter=lambda _: now.__setitem__(0, 2)))
    assert "<scene level> enter" in caplog.messages
    assert "level.enter blocked every frame and task for 2.0 s" in caplog.text
