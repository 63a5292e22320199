import signal
import sys
from unittest import mock

import pytest
from helpers import Recorder, run, turns

from scenekit import SceneCoordinator
from scenekit._backend.pyglet import system
from scenekit.testing import Pilot


@pytest.mark.parametrize(
    "how", ["timer", "task", "unowned_task", "hook", "global_clock", "after_quit", "callback"]
)
def test_sys_exit_saves_and_keeps_its_code(launch, how):
    assert launch("ways_out.py", how).ends() == (3, ["saved", "exit"])


def test_a_window_that_the_game_closes_in_mid_transition(launch):
    assert launch("ways_out.py", "closed_window").ends() == (0, ["saved", "exit", "returned"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP.")
def test_a_hangup(launch):
    game = launch("ways_out.py", "wait")
    game.until("ready")
    game.process.send_signal(signal.SIGHUP)
    assert game.ends() == (0, ["saved", "exit", "returned"])


@pytest.mark.parametrize(("how", "code"), [("deaf_task", 1), ("deaf_unowned_task", 0)])
def test_a_task_that_swallows_everything_cannot_keep_the_process_alive(launch, how, code):
    ended, lines = launch("ways_out.py", how).ends()
    assert (ended, lines[0], "exit" in lines) == (code, "saved", True)
    assert any("deaf" in line and "abandoned" in line for line in lines)


def test_logging_off_from_windows_saves_before_the_message_is_answered(monkeypatch, log):
    """The message is simulated: pyglet's window procedure calls the handler as `send` does."""

    def send(is_ending):
        window._event_handlers[system.WM_ENDSESSION](system.WM_ENDSESSION, is_ending, 0)
        log.append("answered")

    async def save():
        await turns()
        log.append("saved")

    def as_on_windows(*args, real=system.on_logout):
        with mock.patch.object(sys, "platform", "win32"):
            real(*args)

    async def main():
        async with Pilot((8, 8), gl=True) as host:
            nonlocal window
            window = host.app.window
            before = dict(vars(window).setdefault("_event_handlers", {}))
            app = SceneCoordinator(window=window)
            app.register_save(save)
            app.clock.delay(0, lambda: (send(False), send(True)))
            await app.run(Recorder("a", log))
            assert window._event_handlers == before

    window = None
    monkeypatch.setattr(system, "on_logout", as_on_windows)
    run(main())
    assert log == ["a enter", "answered", "saved", "a exit", "answered"]
