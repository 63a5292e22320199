"""The frame loop, with no window, on a clock that the test owns."""

import asyncio
import selectors
import time
from types import SimpleNamespace

import pyglet
import pytest
from helpers import Boom, Probe, Recorder

from scenekit import AppScene, SceneCoordinator
from scenekit.testing import Pilot


class Machine:
    """Time passes only when something sleeps or works. asyncio oversleeps, as it really does."""

    def __init__(self, monkeypatch):
        self.now, self.asleep, self.turns = 0.0, 0.0, 0
        machine = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout=None):
                machine.turns += 1
                machine.now += 1e-5
                if not (events := super().select(0)) and timeout:
                    machine.sleep(timeout + 0.0009)
                return events

        self.loop = asyncio.SelectorEventLoop(Selector())
        self.loop.time = lambda: self.now
        for name in ("time.perf_counter", "scenekit._base.turns.perf_counter"):
            monkeypatch.setattr(name, self.loop.time)
        monkeypatch.setattr(time, "sleep", self.sleep)

    def sleep(self, seconds):
        self.now += seconds
        self.asleep += seconds


@pytest.fixture
def machine(monkeypatch):
    machine = Machine(monkeypatch)
    yield machine
    machine.loop.close()


class Timed(AppScene):
    def __init__(self, machine, frames, work=0.0):
        self.machine, self.frames, self.work, self.stamps = machine, frames, work, []

    def update(self, dt):
        self.stamps.append(self.machine.now)
        self.machine.now += self.work
        if len(self.stamps) == self.frames:
            self.app.pop()


def test_it_holds_60_hz_and_an_idle_menu_sleeps(machine):
    scene = Timed(machine, 601)
    machine.loop.run_until_complete(SceneCoordinator().run(scene))
    assert scene.stamps[-1] - scene.stamps[0] == pytest.approx(10, abs=1e-3)
    assert machine.asleep > 9.9
    assert machine.turns < 601 * 5


def test_a_socket_task_goes_on_when_every_frame_is_late(machine):
    echoes = []

    async def echo(reader, writer):
        async for line in reader:
            writer.write(line)
        writer.close()

    async def chat(port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for _ in range(10):
            writer.write(b"hello\n")
            echoes.append(await reader.readline())
        writer.close()

    async def main():
        async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
            task = asyncio.create_task(chat(server.sockets[0].getsockname()[1]))
            await SceneCoordinator().run(Timed(machine, 60, work=0.05))
            assert task.done()

    machine.loop.run_until_complete(main())
    assert echoes == [b"hello\n"] * 10


def test_a_blocking_enter_neither_eats_the_reveal_nor_makes_a_long_step(machine):
    probe = Probe(duration=1)
    scene = Recorder("a", [], enter=lambda scene: machine.sleep(2))
    app = SceneCoordinator(lambda state: state == "active" and app.quit())
    machine.loop.run_until_complete(app.run(scene, transition=probe))
    assert len(scene.updates) >= 30
    assert max(scene.updates) < 0.017


def test_gamepads_are_opened_as_they_come_and_released_as_they_go(machine, monkeypatch, log):
    class Pad(pyglet.event.EventDispatcher):
        event_types = ["on_button_press", "on_button_release", "on_stick_motion"]
        event_types += ["on_dpad_motion", "on_trigger_motion"]

        def __init__(self, name):
            self.name = name

        def open(self):
            if self.name == "locked":
                raise PermissionError
            log.append(f"open {self.name}")

        def close(self):
            log.append(f"close {self.name}")

    class Manager(pyglet.event.EventDispatcher):
        event_types = ["on_connect", "on_disconnect"]

        def get_controllers(self):
            return [Pad("locked"), Pad("first")]

    class Level(AppScene):
        async def enter(self):
            self.start_task(self.plug)

        async def plug(self):
            await self.clock.sleep(0.1)
            manager.dispatch_event("on_connect", pad := Pad("second"))
            pad.dispatch_event("on_button_press", pad, "a")
            log.append(self.input.held("accept"))
            manager.dispatch_event("on_disconnect", pad)
            log.append(self.input.held("accept"))
            self.app.quit()

    async def main():
        async with Pilot((8, 8), gl=True) as host:
            await SceneCoordinator(window=host.app.window).run(Level())

    manager = Manager()
    devices = SimpleNamespace(ControllerManager=lambda: manager, DeviceException=OSError)
    fake = SimpleNamespace(input=devices, options=SimpleNamespace(headless=False), app=pyglet.app)
    monkeypatch.setattr("scenekit._backend.pyglet.gamepads.pyglet", fake)
    machine.loop.run_until_complete(main())
    assert log == ["open first", "open second", True, "close second", False, "close first"]


def test_run_draws_each_frame_in_an_offscreen_window(machine, log):
    class Drawn(Timed):
        def draw(self):
            log.append(len(self.stamps))

    async def main():
        async with Pilot((8, 8), gl=True) as host:
            await SceneCoordinator(window=host.app.window).run(Drawn(machine, 5))

    machine.loop.run_until_complete(main())
    assert log == [1, 2, 3, 4]


def test_run_raises_a_failed_boot(machine):
    with pytest.raises(Boom):
        machine.loop.run_until_complete(SceneCoordinator().run(Recorder("a", [], load=Boom())))


def test_cancelling_run_still_saves_and_exits(machine, log):
    app = SceneCoordinator()
    app.register_save(lambda: log.append("saved"))
    with pytest.raises(TimeoutError):
        machine.loop.run_until_complete(asyncio.wait_for(app.run(Recorder("a", log)), 1))
    assert log == ["a enter", "saved", "a exit"]
