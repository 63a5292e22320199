import pyglet
import pytest
from helpers import Probe, names, take

from scenekit import AppScene, InputContext, action


class Listener(AppScene):
    bindings = {"right": "right", "type": "t"}

    def __init__(self, name, log, **attributes):
        vars(self).update(attributes, name=name, log=log)

    @action("right")
    def down(self):
        self.log.append(f"{self.name} down")

    @action("right", release=True)
    def up(self):
        self.log.append(f"{self.name} up")

    def on_text(self, text):
        self.log.append(f"{self.name} {text}")


async def test_a_key_released_during_a_pause_does_not_stick(pilot, app, log):
    await app.boot(level := Listener("level", log))
    pilot.key_down("right")
    await app.push(pause := Listener("pause", log))
    assert (level.input.held("right"), pause.input.held("right")) == (False, True)
    pilot.key_up("right")
    await app.pop()
    await pilot.step()
    assert (log, level.input.held("right")) == (["level down", "level up"], False)


async def test_a_key_held_through_a_pause_carries_on_without_a_press(pilot, app, log):
    await app.boot(level := Listener("level", log))
    pilot.key_down("right")
    await app.push(AppScene())
    await app.pop()
    await pilot.step()
    assert (level.input.held("right"), level.input.pressed("right")) == (True, False)
    pilot.key_up("right")
    assert log == ["level down", "level up"]


async def test_pyglet_handlers_get_a_release_for_each_press(pilot, app, log):
    class Raw(AppScene):
        def handle_input(self, event):
            log.append((event.type, event.control, event.synthetic))

    await app.boot(Raw())
    pilot.key_down("f1")
    pilot.key_down("mouse:left")
    await app.push(AppScene())
    assert log[2:] == [("on_key_release", "f1", True), ("on_mouse_release", "mouse:left", True)]


async def test_text_from_a_key_held_since_another_scene_is_dropped(pilot, app, log):
    await app.boot(Listener("level", log))
    pilot.key_down("t")
    await app.push(Listener("chat", log))
    pilot.key_down("t")
    pilot.key_up("t")
    await pilot.press("t")
    assert log == ["level t", "chat t"]


async def test_a_back_handler_pops_its_own_scene_only(pilot, app):
    class Page(AppScene):
        @action("back")
        def back(self):
            self.app.pop(transition=Probe())

    for name in "abc":
        await app.push(Page(name))
    for _ in range(3):
        await pilot.press("escape")
    await pilot.advance(1)
    assert names(app.scenes) == ["a", "b"]
    await pilot.press("escape")
    await pilot.advance(1)
    assert names(app.scenes) == ["a"]


async def test_two_async_actions_in_one_frame_start_one_navigation(pilot, app):
    class Menu(AppScene):
        @action("accept")
        async def play(self):
            await self.app.push(AppScene("first"))

        @action("back")
        async def options(self):
            await self.app.push(AppScene("second"))

    await app.boot(Menu())
    pilot.key_down("enter")
    pilot.key_down("escape")
    await pilot.step()
    assert names(app.scenes) == ["Menu", "first"]


async def test_a_made_up_release_cannot_navigate(pilot, app):
    class Button(AppScene):
        @action("accept", release=True)
        def plain(self):
            self.app.push(AppScene("plain"))
            self.dismiss()

        @action("accept", release=True)
        async def waiting(self):
            await self.app.push(AppScene("async"))

    await app.boot(Button())
    pilot.key_down("enter")
    await pilot.focus(False)
    pilot.key_down("enter")
    await app.push(AppScene("pause"))
    await pilot.step()
    assert names(app.scenes) == ["Button", "pause"]


async def test_a_hud_leaves_the_input_beneath_and_a_chat_box_takes_it(pilot, app, log):
    await app.boot(level := Listener("level", log))
    await app.push(Listener("hud", log, pauses_below=False, takes_input=False))
    await pilot.press("right")
    await app.push(Listener("chat", log, pauses_below=False))
    await pilot.press("right")
    assert log == ["level down", "level up", "chat down", "chat up"]
    assert (level.is_input_enabled, level.clock.paused) == (False, False)


async def test_a_toast_that_comes_and_goes_releases_no_key(pilot, app, log):
    await app.boot(Listener("level", log))
    pilot.key_down("right")
    await app.push(toast := Listener("toast", log, pauses_below=False, takes_input=False))
    toast.dismiss()
    await pilot.step()
    assert (names(app.scenes), take(log)) == (["level"], ["level down"])
    pilot.key_up("right")
    assert log == ["level up"]


async def test_an_app_wide_context_consumes_and_lives_through_transitions(pilot, app, log):
    await app.boot(level := Listener("level", log))
    context = InputContext({"shot": "right"})
    context.on("shot", lambda: log.append("shot"))
    with app.input.push(context):
        pilot.key_down("right")
        assert not level.input.held("right")
        pilot.key_up("right")
        app.push(AppScene(), transition=Probe())
        await pilot.press("right")
    await pilot.press("right")
    assert log == ["shot", "shot"]


async def test_a_modal_context_takes_the_focus_and_follows_its_scene(pilot, app, log):
    await app.boot(level := Listener("level", log))
    pilot.key_down("right")
    window = InputContext(modal=True)
    window.on("back", app.register_input_context(level, app.input, window).dispose)
    assert (level.is_input_enabled, level.is_focused, take(log)[-1]) == (True, False, "level up")
    await app.push(AppScene())
    assert window not in app.input.contexts
    await app.pop()
    await pilot.press("t")
    await pilot.press("escape")
    assert (level.is_focused, level.input.held("right"), log) == (True, True, [])


async def test_blur_and_handle_input(pilot, app, log):
    await app.boot(level := Listener("level", log))
    level.blur()
    await pilot.press("right")
    level.activate_focus()
    level.handle_input = lambda event: event.control == "right"
    await pilot.press("right")
    await pilot.press("t")
    assert log == ["level t"]


@pytest.mark.pilot(suspend_unfocused=True)
async def test_the_game_can_pause_while_it_lacks_the_focus(pilot, app):
    await app.boot(AppScene())
    await pilot.focus(False)
    assert app.state == "suspended"
    await pilot.focus(True)
    assert app.state == "active"
    await app.suspend()
    await pilot.focus(False)
    await pilot.focus(True)
    assert app.state == "suspended"


@pytest.mark.pilot(size=(200, 200), virtual_size=(100, 100))
async def test_widgets_get_events_only_while_their_scene_has_input(gl_pilot, log):
    class Menu(AppScene):
        async def enter(self):
            image = pyglet.image.SolidColorImagePattern((9, 9, 9, 255)).create_image(20, 20)
            button = pyglet.gui.PushButton(40, 40, image, image, batch=self.screen)
            button.set_handler("on_press", lambda _: log.append("pressed"))
            frame = pyglet.gui.Frame(self.app.window)
            frame.add_widget(button)
            self.attach_node(frame)

    await gl_pilot.app.boot(Menu())
    await gl_pilot.click(100, 100)
    await gl_pilot.app.push(AppScene())
    await gl_pilot.click(100, 100)
    assert log == ["pressed"]


async def test_a_text_entry_can_be_attached_by_itself(gl_pilot):
    class Form(AppScene):
        async def enter(self):
            self.entry = pyglet.gui.TextEntry("", 10, 10, 100, batch=self.screen)
            self.attach_node(self.entry)

    await gl_pilot.app.boot(form := Form())
    await gl_pilot.click(20, 15)
    await gl_pilot.type("hi")
    await gl_pilot.press("backspace")
    assert form.entry.value == "h"


async def test_escape_closes_nothing_and_window_event_replaces_nothing(gl_pilot, log):
    @gl_pilot.app.window.event
    def on_key_press(symbol, modifiers):
        log.append("window")

    await gl_pilot.app.boot(Listener("level", log))
    await gl_pilot.press("escape")
    await gl_pilot.press("right")
    assert (log, gl_pilot.app.state) == (["window", "window", "level down", "level up"], "active")


@pytest.mark.pilot(suspend_unfocused=True)
async def test_minimising_pauses_and_releases_keys(gl_pilot, log):
    app = gl_pilot.app
    await app.boot(Listener("level", log))
    gl_pilot.key_down("right")
    for event, state in (("on_hide", "suspended"), ("on_show", "active")):
        app.window.dispatch_event(event)
        await gl_pilot.step()
        assert app.state == state
    assert (log, app.scenes.top.input.held("right")) == (["level down", "level up"], False)
