"""Gamepads under `run`, with a driver that behaves as pyglet's does on Windows."""

import gc
import sys
from types import SimpleNamespace

import pyglet
import pytest
from helpers import run

from scenekit import AppScene, SceneCoordinator
from scenekit.testing import Pilot


class Pad(pyglet.event.EventDispatcher):
    event_types = ["on_button_press", "on_button_release", "on_stick_motion"]
    event_types += ["on_dpad_motion", "on_trigger_motion"]

    def __init__(self, name):
        self.name, self.device = name, SimpleNamespace(is_open=False)

    def open(self):
        if self.name == "locked" or self.device.is_open:
            raise RuntimeError("It cannot be opened.")
        self.device.is_open = True

    def close(self):
        self.device.is_open = False

    def tap(self):
        for edge in ("press", "release"):
            self.dispatch_event(f"on_button_{edge}", self, "a")


@pytest.fixture
def driver(monkeypatch):
    class Manager(pyglet.event.EventDispatcher):
        event_types = ["on_connect", "on_disconnect"]

        def __init__(self):
            driver.newest, self.pads = self, [Pad("locked"), Pad("first")]  # The older is deaf now.

        def get_controllers(self):
            return self.pads

    driver = SimpleNamespace(ControllerManager=Manager, newest=None)
    fake = SimpleNamespace(input=driver, options=SimpleNamespace(headless=False), app=pyglet.app)
    monkeypatch.setattr("scenekit._backend.pyglet.gamepads.pyglet", fake)
    monkeypatch.setitem(sys.modules, "pyglet.input", driver)
    return driver


def play(script, **options):
    """Call `script(scene)` in a running game, once its gamepads are open."""

    class Level(AppScene):
        frames = accepted = 0
        connected = ()

        def on_connect(self, pad):
            self.connected += (pad.name,)

        async def enter(self):
            self.input.on("accept", lambda: setattr(self, "accepted", self.accepted + 1))

        def update(self, dt):
            self.frames += 1
            if self.frames == 4:
                script(self)
                self.app.quit()

    async def main():
        async with Pilot((8, 8), gl=True) as host:
            await SceneCoordinator(window=host.app.window, **options).run(level, fps=5000)

    level = Level()
    run(main())
    return level


def test_they_are_opened_as_they_come_and_closed_as_they_go(driver, log):
    def script(scene):
        driver.newest.dispatch_event("on_connect", pad := Pad("second"))
        pad.dispatch_event("on_button_press", pad, "a")
        log.append((scene.input.player(1).held("accept"), pad.device.is_open))
        driver.newest.dispatch_event("on_disconnect", pad)
        log.append((scene.input.held("accept"), pad.device.is_open))

    play(script)
    assert log == [(True, True), (False, False)]
    assert not driver.newest.pads[1].device.is_open


def test_a_driver_that_fails_is_logged(driver, caplog, log):
    driver.ControllerManager = lambda: 1 / 0
    play(log.append)
    assert (len(log), "Gamepads are off: ZeroDivisionError" in caplog.text) == (1, True)


def test_they_can_be_turned_off(driver):
    play(id, gamepads=False)
    assert driver.newest is None


@pytest.mark.parametrize("when", ["passed", "before", "frozen", "after"])
def test_a_games_own_manager_is_shared(driver, log, when):
    def make():
        managers.append(manager := driver.ControllerManager())
        manager.set_handler("on_connect", adopt)
        adopt(manager.get_controllers()[1])

    def adopt(pad):
        pad.open()
        pad.set_handler("on_button_press", lambda pad, button: log.append(pad.name))

    def script(scene):
        if when == "after":
            make()
        driver.newest.dispatch_event("on_connect", second := Pad("second"))
        for pad in (driver.newest.pads[1], second):
            pad.tap()

    managers = []
    if when != "after":
        make()
    if when == "frozen":
        gc.freeze()
    try:
        level = play(script, gamepads=managers[0] if when == "passed" else True)
    finally:
        gc.unfreeze()
    assert (level.accepted, log) == (2, ["first", "second"])
    assert level.connected == ("first", "second")
    assert driver.newest.pads[1].device.is_open == (when != "after")


async def test_the_option_is_checked_and_the_pilot_obeys_it():
    with pytest.raises(TypeError, match="True, False or a ControllerManager"):
        SceneCoordinator(gamepads=2)
    async with Pilot(gamepads=False) as pilot:
        await pilot.app.boot(scene := AppScene())
        await pilot.pad("a", 1)
        assert not scene.input.held("accept")
