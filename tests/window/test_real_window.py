import signal

import pytest
from helpers import needs_x11

pytestmark = needs_x11


@pytest.fixture
def game(launch):
    game = launch("probe.py")
    game.until("ready")
    game.focus()
    yield game
    game.xdo("keyup", "d")


def test_a_held_key_with_auto_repeat_through_a_pause(game):
    game.xdo("keydown", "d")
    game.until("Level down")
    for _ in range(3):  # Text repeats, and the action must not.
        assert game.until("Level text") == []
    game.xdo("key", "Escape")
    game.until("Level up")
    assert game.until("past auto-repeat") == ["size 400 200"]
    game.xdo("key", "F1", "Escape")
    assert game.until("Pause exit") == ["Pause held True"]
    game.xdo("key", "F1", "keyup", "d", "key", "F1")
    assert game.until("Level held False") == ["Level held True"]


def test_losing_the_focus_releases_a_key_and_it_works_afterwards(game):
    game.xdo("keydown", "d")
    game.until("Level down")
    root = game.xdo("search", "--maxdepth", "0", "--name", "")
    game.xdo("mousemove", 1200, 700, "windowfocus", root)
    game.until("Level up")
    game.xdo("keyup", "d")
    game.focus()
    game.xdo("key", "F1")
    game.until("Level held False")
    game.xdo("key", "d")
    assert game.until("Level up") == ["Level down", "Level text"]


def test_a_resize_reaches_the_scene(game):
    game.xdo("windowsize", game.window, 500, 300)
    assert game.until("size 500 300") == []


def test_the_mouse_arrives_in_virtual_pixels(launch):
    game = launch("probe.py", "virtual")
    game.until("ready")
    game.focus()
    game.xdo("mousemove", "--window", game.window, 150, 40, "click", 1)
    assert game.until("click 25 80") == []


def test_posted_events_media_and_the_global_clock_are_served(game):
    game.xdo("key", "F4")
    assert sorted(game.until("eos")) == ["Level text", "global clock"]


@pytest.mark.parametrize("how", ["F2", "F5", signal.SIGINT, signal.SIGTERM])
def test_every_way_out_saves_and_leaves_pyglet_as_it_was(game, how):
    game.xdo("key", how) if isinstance(how, str) else game.process.send_signal(how)
    assert game.ends() == (0, ["saved", "Level exit", "restored True"])


def test_an_error_ends_the_game_once_and_without_saving(game):
    game.xdo("key", "F3")
    code, lines = game.ends()
    assert (code, lines[:2]) == (1, ["Level exit", "restored True"])
    assert (lines[-1], lines.count("ZeroDivisionError")) == ("Raised in Level.crash.", 1)


def test_multisampling_looks_the_same_inside_a_transition(launch):
    assert launch("multisampled.py").ends() == (0, ["smooth True same True"])


def test_drags_that_pyglet_would_raise_on(launch):
    assert launch("dragging.py").ends() == (0, ["accepted False", "accepted True"])


def test_full_screen_goes_back_to_the_games_size_and_no_key_sticks(launch):
    game = launch("filling.py")
    game.until("size 1280 720")
    for size in ("size 300 200", "size 1280 720", "size 300 200"):
        game.focus()
        start = len(game.seen)
        game.xdo("key", "--delay", 0, "F11")
        game.until(size)
        if "released" not in game.seen[start:]:
            game.until("released")
