"""Which key is which, and when an action with several inputs is down."""

import pyglet
import pytest
from helpers import take
from hypothesis import given
from hypothesis import strategies as st
from pyglet.window import key

from scenekit import AppScene, InputContext, InputRouter, action


class Typist(AppScene):
    bindings = {name: name for name in ("1", "slash", "?", "shift+2", "2", "tab", "ctrl+s", "s")}

    def __init__(self, log):
        self.log = log

    async def enter(self):
        for name in self.bindings:
            self.input.on(name, lambda name=name: self.log.append(name))


class Raw(AppScene):
    def __init__(self, log):
        self.handle_input = lambda event: log.append((event.type[3:], *event.args))


@pytest.mark.parametrize(
    ("chord", "expected"),
    [("shift+1", "1"), ("shift+/", "?"), ("?", "?"), ("/", "slash"), ("shift+2", "shift+2")],
)
async def test_the_most_particular_binding_wins(pilot, app, log, chord, expected):
    await app.boot(Typist(log))
    await pilot.press(chord)
    assert log == [expected]


async def test_a_key_is_released_as_it_was_pressed(pilot, app, log):
    await app.boot(Raw(log))
    pilot.key_down("1")
    pilot.key_down("shift")
    pilot.key_up("1")
    pilot.key_down("2")
    pilot.key_up("shift")
    pilot.key_up("2")
    assert [entry[:2] for entry in log if entry[1] != key.LSHIFT] == [
        *(("key_press", key._1), ("text", "1"), ("key_release", key._1)),
        *(("key_press", key.AT), ("text", "@"), ("key_release", key.AT)),
    ]


@pytest.mark.parametrize(
    ("chord", "sent"),
    [
        ("enter", [("text", "\r")]),
        ("num_7", [("text", "7")]),
        ("ctrl+s", []),
        ("home", [("text_motion", key.MOTION_BEGINNING_OF_LINE)]),
        ("ctrl+shift+left", [("text_motion_select", key.MOTION_PREVIOUS_WORD)]),
    ],
)
async def test_the_pilot_types_what_a_window_would(pilot, app, log, chord, sent):
    await app.boot(Raw(log))
    await pilot.press(chord)
    assert [entry for entry in log if entry[0].startswith("text")] == sent


async def test_the_pilot_has_a_caps_lock(pilot, app, log):
    await app.boot(Raw(log))
    for chord in ("capslock", "a", "shift+a", "1", "capslock", "a"):
        await pilot.press(chord)
    assert [entry[1] for entry in log if entry[0] == "text"] == ["A", "a", "1", "a"]


async def test_bindings_that_were_stored_with_their_shifted_symbol_still_work(pilot, app, log):
    app.input.import_bindings({"tab": ["shift+exclamation"]})
    await app.boot(Typist(log))
    await pilot.press("shift+1")
    assert log == ["tab"]


@given(
    st.lists(st.tuples(st.sampled_from(["1", "2", "slash", "s", "lshift", "lctrl"]), st.booleans()))
)
def test_no_order_of_keys_leaves_one_down(changes):
    shifted = {"1": key.EXCLAMATION, "2": key.AT, "slash": key.QUESTION}
    router, context, down, balance = InputRouter(), InputContext(Typist.bindings), set(), []
    router.push(context)
    for name in Typist.bindings:
        context.on(name, lambda name=name: balance.append(name))
        context.on(name, lambda name=name: balance.remove(name), release=True)
    for name, is_down in [*changes, *((name, False) for name, _ in changes)]:
        symbol = getattr(key, f"_{name}" if name.isdigit() else name.upper())
        symbol = shifted.get(name, symbol) if "lshift" in down else symbol
        bits = key.MOD_SHIFT * ("lshift" in down) | key.MOD_CTRL * ("lctrl" in down)
        router.dispatch("on_key_press" if is_down else "on_key_release", symbol, bits)
        down.add(name) if is_down else down.discard(name)
        assert sorted(balance) == sorted(filter(context.held, Typist.bindings))
    assert balance == []


class Guard(AppScene):
    bindings = {"shield": ["space", "mouse:right", "pad:x"], "lean": "pad:leftx"}

    def __init__(self, log):
        self.log = log

    @action("shield")
    @action("lean")
    def lift(self):
        self.log.append("lift")

    @action("shield", release=True)
    @action("lean", release=True)
    def lower(self):
        self.log.append("lower")


async def test_an_action_is_pressed_by_its_first_input_and_released_by_its_last(pilot, app, log):
    await app.boot(guard := Guard(log))
    pilot.key_down("space")
    await pilot.step()
    pilot.key_down("mouse:right")
    pilot.key_up("space")
    await pilot.step()
    polled = guard.input.pressed("shield"), guard.input.released("shield")
    assert (take(log), polled, guard.input.held("shield")) == (["lift"], (False, False), True)
    pilot.key_down("pad:x")
    await pilot.focus(False)
    assert log == ["lower"]


async def test_a_flick_of_a_stick_is_a_new_press_either_way(pilot, app, log):
    await app.boot(Guard(log))
    for tilt in (1, -1, 1):
        await pilot.pad("leftx", tilt)
    assert log == ["lift", "lower", "lift", "lower", "lift"]


class Menu(AppScene):
    bindings = {"down": ["down", "pad:down", "pad:lefty-"]}
    repeats = once = polled = 0

    @action("down", repeat=True)
    def next_row(self):
        self.repeats += 1

    @action("down")
    def first(self):
        self.once += 1

    def update(self, dt):
        self.polled += self.input.pressed("down")


@pytest.mark.parametrize("name", Menu.bindings["down"])
async def test_a_held_action_repeats_even_with_the_clock_stopped(pilot, app, name):
    await app.boot(menu := Menu())
    menu.clock.pause()
    await pilot.press(name, hold=0.35)
    assert menu.repeats == 1
    await pilot.press(name, hold=1)
    await pilot.advance(1)
    assert (menu.repeats, menu.once, menu.polled) == (1 + 8, 2, 2)


async def test_a_repeat_ends_with_the_scenes_input_and_reaches_no_other(pilot, app):
    app.input.set_repeat(delay=0.1, interval=0.05)
    await app.boot(first := Menu())
    pilot.key_down("down")
    await pilot.advance(0.2)
    await app.push(second := Menu())
    await pilot.advance(1)
    await app.pop()
    await pilot.advance(1)
    assert (first.repeats, second.repeats) == (4, 0)


def test_a_release_cannot_repeat():
    with pytest.raises(ValueError, match="either release=True or repeat=True"):
        action("down", release=True, repeat=True)


class Naming(AppScene):
    typed = ""

    async def enter(self):
        self.field = InputContext({"close": "grave", "accept": "tab"}, modal=True)
        self.field.add_handlers(self)
        self.registration = self.app.register_input_context(self, self.app.input, self.field)

    def on_text(self, text):
        self.typed += text


@pytest.mark.pilot(bindings={"accept": "space", "back": "backspace"})
async def test_keys_that_type_trigger_nothing_else_while_a_field_has_the_focus(pilot, app, log):
    hotkeys = InputContext({name: name for name in ("m", "shift+1", "ctrl+s", "f12")})
    for name in ("m", "shift+1", "ctrl+s", "f12"):
        hotkeys.on(name, lambda name=name: log.append(name))
    app.input.push(hotkeys)
    await app.boot(naming := Naming())
    for name in ("accept", "back", "close"):
        naming.field.on(name, lambda name=name: log.append(name))
    for name in ("m", "space", "shift+1", "backspace"):
        pilot.key_down(name)
        assert not hotkeys.held("m")
        pilot.key_up(name)
    assert (naming.typed, log) == ("m !", [])
    for name in ("ctrl+s", "f12", "enter", "escape", "grave"):
        await pilot.press(name)
    naming.registration.dispose()
    await pilot.press("m")
    assert log == ["ctrl+s", "f12", "accept", "back", "close", "m"]


async def test_making_a_context_modal_takes_effect_at_once(app):
    await app.boot(scene := AppScene())
    app.input.push(context := InputContext())
    context.modal = True
    assert not scene.is_focused


@pytest.mark.pilot(bindings={"accept": "space"})
async def test_a_dialog_of_widgets_is_a_text_field_only_if_it_has_an_entry(gl_pilot, log):
    await gl_pilot.app.boot(scene := AppScene())
    image = pyglet.image.SolidColorImagePattern((9, 9, 9, 255)).create_image(20, 20)
    scene.attach_node(frame := pyglet.gui.Frame(gl_pilot.app.window))
    scene.input.modal = True
    scene.input.on("accept", lambda: log.append("accept"))
    for widget in (
        pyglet.gui.Slider(0, 0, image, image, batch=scene.screen),
        pyglet.gui.TextEntry("", 0, 50, 50, batch=scene.screen),
    ):
        frame.add_widget(widget)
        await gl_pilot.press("space")
    assert log == ["accept"]
