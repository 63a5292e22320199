"""What pyglet's Cocoa code sends. None of this has run on a Mac: see `fake_cocoa`."""

import asyncio
import sys
from contextlib import ExitStack
from unittest import mock

import fake_cocoa
import pyglet
import pytest
from helpers import Recorder, run, take, turns

from scenekit import AppScene, SceneCoordinator, action
from scenekit._backend.headless import HeadlessRenderer
from scenekit._backend.ports import Quit
from scenekit._backend.pyglet import platform, system


@pytest.fixture
def cocoapy(monkeypatch):
    return fake_cocoa.load(monkeypatch)


@pytest.fixture
async def app(cocoapy, monkeypatch):
    monkeypatch.setattr(platform, "make_renderer", lambda window: HeadlessRenderer())
    monkeypatch.setattr(pyglet.options, "dpi_scaling", "platform")
    with mock.patch.object(sys, "platform", "darwin"):
        app = SceneCoordinator(window=fake_cocoa.window_class(fake_cocoa.Window)())
    async with app:
        yield app
    assert pyglet.options.dpi_scaling == "platform"


@pytest.fixture
def mac(app):
    return fake_cocoa.Mac(app.window)


class Level(AppScene):
    bindings = {"save": "cmd+s", "move": "wasd", "one": "1", "zoom": "mouse:wheelup"}
    bindings |= {"walk": "capslock", "up": "w", "drop": "q"}

    def __init__(self, log):
        self.log, self.typed = log, ""

    async def enter(self):
        for name in ("save", "one", "zoom", "walk"):
            self.input.on(name, lambda name=name: self.log.append(name), repeat=True)

    def on_text(self, text):
        self.typed += text

    def on_mouse_motion(self, *args):
        self.log.append(args)

    @action("accept")
    def chat(self):
        self.app.push(Level(self.log))


async def test_a_cmd_chord_works_every_time_and_leaves_no_key_down(app, mac, log):
    await app.boot(level := Level(log))
    mac.keys("+w +cmd -w +s *s -s +s -s")
    for _ in range(10):
        app.update(0.1)
    mac.keys("-cmd +cmd +s -s -cmd")
    assert (log, level.input.held("save"), level.input.held("move")) == (["save"] * 3, False, False)


async def test_a_key_is_known_whatever_shift_makes_of_it(app, mac, log):
    await app.boot(level := Level(log))
    mac.keys("+1 +shift -1 +1 -shift -1")
    assert (log, level.input.held("one"), level.typed) == (["one", "one"], False, "1!")


async def test_letters_work_where_pyglet_has_no_symbol_for_them(app, mac, log):
    await app.boot(level := Level(log))
    mac.layout = fake_cocoa.RUSSIAN
    mac.keys("+w")
    assert (level.input.vector("move"), level.input.held("up")) == ((0, 1), True)
    mac.layout = fake_cocoa.GREEK
    mac.keys("+q")
    assert level.input.held("drop")


@pytest.mark.parametrize("layout", [fake_cocoa.US, fake_cocoa.RUSSIAN], ids=["us", "ru"])
@pytest.mark.parametrize("held", ["+enter", "+tab", "+shift +t *t", "+cmd +s -s -cmd"])
async def test_the_first_character_arrives_and_an_older_keys_repeats_do_not(
    app, mac, log, layout, held
):
    await app.boot(Level(log))
    mac.layout = layout
    mac.keys(held)
    await turns()
    await app.push(chat := Level(log))
    mac.keys("*t" * ("*t" in held) + " +h *h -h")
    assert chat.typed.lower() == layout["h"][1][0] * 2


async def test_a_key_with_no_symbol_is_not_captured(app, mac):
    capture = asyncio.create_task(app.input.capture())
    await turns()
    mac.keys("+eisu -eisu +cmd +s")
    assert await capture == "cmd+s"


async def test_caps_lock_is_a_tap_each_time(app, mac, log):
    await app.boot(level := Level(log))
    mac.keys("+caps -caps +caps")
    assert (log, level.input.held("walk")) == (["walk"] * 3, False)


async def test_a_trackpads_steps_add_up_and_a_wheels_slow_clicks_each_count(app, mac, log):
    await app.boot(Level(log))
    for _ in range(20):
        mac.pointer("scrollWheel_", 0, 0, 0, 0.1)
        app.update(1 / 60)
    assert take(log) == ["zoom"] * 2
    for _ in range(3):
        app.update(0.1)
        app.update(0.1)
        mac.pointer("scrollWheel_", 0, 0, 0, 0.1)
    assert log == ["zoom"] * 3


async def test_on_a_retina_screen_sizes_and_the_mouse_are_in_points(app, mac, log):
    await app.boot(Level(log))
    mac.pointer("mouseMoved_", 320, 180, 3, 4)
    assert (app.size, app.window.get_size(), log) == ((640, 360), (640, 360), [(320, 180, 3, 4)])


async def test_closing_the_window_raises_nothing(app, log):
    await app.boot(level := Level(log))
    app.update(0)
    app.window.close()
    with pytest.raises(AttributeError):
        app.window.get_framebuffer_size()
    app.update(0)
    app.draw()
    assert level.size == (640, 360)


def test_the_quit_item_is_given_a_target_of_our_own(cocoapy, monkeypatch, log):
    menu = cocoapy.ObjCClass().sharedApplication().mainMenu().itemAtIndex_().submenu()
    menu.indexOfItemWithTarget_andAction_.return_value = 2
    monkeypatch.setattr(sys, "platform", "darwin")
    with ExitStack() as undo:
        system.quit_on_signals(Quit(lambda: log.append("quit"), id), undo)
        cocoapy.methods["terminate_"](None, None)
    targets = [call.args[0] for call in menu.itemAtIndex_().setTarget_.call_args_list]
    assert (targets, log) == ([cocoapy.ObjCClass().alloc().init(), None], ["quit"])


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("terminate_", ["returned", "saved", "a exit"]),
        ("willTerminate_", ["saved", "a exit", "returned"]),
    ],
)
def test_cmd_q_and_the_docks_quit_save(cocoapy, monkeypatch, log, method, expected):
    def as_on_macos(*args, real=system.quit_on_signals):
        with mock.patch.object(sys, "platform", "darwin"):
            real(*args)

    def quit():
        cocoapy.methods[method](None, None)
        log.append("returned")

    cocoapy.ObjCClass().sharedApplication().mainMenu.return_value = None
    monkeypatch.setattr(system, "quit_on_signals", as_on_macos)
    app = SceneCoordinator()
    app.register_save(lambda: log.append("saved"))
    app.clock.delay(0, quit)
    run(app.run(Recorder("a", log)))
    assert log == ["a enter", *expected]
