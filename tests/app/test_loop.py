"""The frame loop, with no window, on a clock that the test owns."""

import asyncio
import ctypes
import itertools
import selectors
import sys
import time

import pyglet
import pytest
from helpers import Boom, Probe, Recorder

from scenekit import AppScene, SceneCoordinator
from scenekit._backend.pyglet.offscreen import Offscreen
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


def test_timers_that_fire_early_do_not_starve_other_tasks(machine, monkeypatch):
    """Before Python 3.13, asyncio on Windows takes a timer for due if it is within 15.6 ms."""

    async def busy():
        while True:
            await asyncio.sleep(0)

    async def main():
        task = asyncio.create_task(busy())
        await SceneCoordinator().run(Timed(machine, 10))
        task.cancel()

    blocked, machine.loop._clock_resolution = [], 0.0156
    monkeypatch.setattr(time, "sleep", lambda s: (blocked.append(s), machine.sleep(s)))
    machine.loop.run_until_complete(main())
    assert max(blocked) < 0.004


@pytest.mark.parametrize("system", ["windows", "macos"])
def test_the_game_goes_on_while_the_system_holds_the_thread(machine, monkeypatch, log, system):
    """For a drag, each runs a loop of its own inside `step`, and calls pyglet back from there."""
    loop, platform, timers = pyglet.app.event_loop, pyglet.app.platform_event_loop, []

    def step(timeout):
        if len(scene.stamps) == 2:
            if system == "windows":
                loop.enter_blocking()
            log.clear()
            for _ in range(30):
                machine.sleep(0.02)
                timers.pop()() if system == "windows" else loop.idle()
            log.append("let go")
        return sys.platform == "darwin"

    class Dragged(Timed):
        def draw(self):
            log.append("drawn")

    async def main():
        window = Offscreen((8, 8))
        asyncio.get_running_loop().call_later(0.3, log.append, "downloaded")
        await SceneCoordinator(window=window.window, gamepads=False).run(scene)
        window.close()

    scene = Dragged(machine, 40)
    monkeypatch.setattr(platform, "step", step)
    monkeypatch.setattr(platform, "set_timer", lambda fn, wait: wait is None or timers.append(fn))
    monkeypatch.setattr(loop, "clock", pyglet.clock.Clock(machine.loop.time))
    machine.loop.run_until_complete(main())
    dragged = log[: log.index("let go")]
    assert (dragged.count("drawn"), "downloaded" in dragged) == (30, True)
    assert max(b - a for a, b in itertools.pairwise(scene.stamps)) < 0.04


def test_an_error_that_ctypes_would_swallow_ends_the_game(machine):
    def fail(dt):
        raise Boom

    def tick_as_the_system_would():
        (clock := pyglet.clock.Clock()).schedule(fail)
        ctypes.CFUNCTYPE(None)(clock.tick)()

    app = SceneCoordinator()
    app.clock.delay(0.1, tick_as_the_system_would)
    with pytest.raises(Boom):
        machine.loop.run_until_complete(app.run(Timed(machine, 60)))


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
