"""A game that has not been changed: it knows only `window.show_view`."""

import asyncio
import copy
import pickle

import arcade
import pytest
from helpers import BLACK, BLUE, GREEN, RED, Boom
from views import COIN, Button, Plain, Ticking, pixel

from scenekit import AppScene
from scenekit._backend.pyglet import library
from scenekit.arcade import ViewScene, scene_of, set_transition
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, Fade

pytestmark = [pytest.mark.usefixtures("arcade_windows"), pytest.mark.pilot(size=(64, 36))]


async def start(pilot, view, transition=None):
    set_transition(transition)
    await pilot.app.boot(ViewScene(view))
    await pilot.step()
    return view


@pytest.mark.parametrize("transition", [None, Fade(), Crossfade(live=True)])
async def test_the_hooks_run_and_current_view_is_right_at_once(gl_pilot, log, transition):
    first, second = await start(gl_pilot, Plain("a", log), transition), Plain("b", log, GREEN)
    first.window.show_view(second)
    assert (log, first.window.current_view) == (["a show", "a hide", "b show"], second)
    updates = len(first.updates)
    await gl_pilot.advance(2)
    assert log == ["a show", "a hide", "b show"]
    assert (len(first.updates), pixel(gl_pilot, 5, 5)) == (updates, GREEN)
    assert gl_pilot.app.scenes.scenes() == [scene_of(second)]


async def test_with_no_transition_the_very_next_frame_is_the_new_views(gl_pilot):
    first, second = await start(gl_pilot, Plain()), Plain(color=GREEN)
    first.window.show_view(second)
    await gl_pilot.step()
    assert (pixel(gl_pilot, 5, 5), len(second.updates)) == (GREEN, 1)


async def test_a_hidden_view_fades_out_as_it_was_and_is_not_drawn_again(gl_pilot):
    class Menu(arcade.View):
        def on_show_view(self):
            self.window.background_color, self.parts = RED, []

        def on_hide_view(self):
            del self.parts

        def on_draw(self):
            self.clear()
            assert self.parts == []

        def on_key_press(self, symbol, modifiers):
            self.window.show_view(Game())

    class Game(arcade.View):
        def __init__(self):
            super().__init__()
            arcade.set_background_color(BLUE)

        def on_draw(self):
            self.clear()

    await start(gl_pilot, Menu(), Fade(duration=1))
    await gl_pilot.press("a", hold=0.2)
    red, green, blue = pixel(gl_pilot, 5, 5)
    assert (0 < red < 255, green, blue) == (True, 0, 0)
    await gl_pilot.advance(3)
    assert pixel(gl_pilot, 5, 5) == BLUE


async def test_a_view_that_can_no_longer_draw_may_still_leave(gl_pilot):
    first = await start(gl_pilot, Plain(), Fade())
    del first.color
    first.window.show_view(Plain(color=GREEN))
    await gl_pilot.advance(2)
    assert pixel(gl_pilot, 5, 5) == GREEN


@pytest.mark.parametrize("transition", [None, Fade(duration=1)])
async def test_show_view_from_on_draw(gl_pilot, log, transition):
    class Leaver(Plain):
        def on_draw(self):
            super().on_draw()
            self.window.show_view(Plain("b", log, GREEN))

    await start(gl_pilot, Leaver("a", log), transition)
    await gl_pilot.step(3)
    assert (pixel(gl_pilot, 5, 5)[0] > 200) is bool(transition)
    await gl_pilot.advance(3)
    assert (log, pixel(gl_pilot, 5, 5)) == (["a show", "a hide", "b show"], GREEN)


@pytest.mark.parametrize("frames", [0, 3, 20, 28])
async def test_the_last_call_wins_even_for_the_view_that_was_left(gl_pilot, log, frames):
    first = await start(gl_pilot, Plain("a", log), Fade(duration=0.25))
    first.window.show_view(Plain("b", log, GREEN))
    await gl_pilot.step(frames)
    first.window.show_view(first)
    await gl_pilot.advance(2)
    assert log == ["a show", "a hide", "b show", "b hide", "a show"]
    updates = len(first.updates)
    await gl_pilot.step()
    assert (pixel(gl_pilot, 5, 5), gl_pilot.app.scenes.count) == (RED, 1)
    assert len(first.updates) == updates + 1


async def test_a_view_may_redirect_as_it_is_shown(gl_pilot, log):
    class Redirect(Plain):
        def on_show_view(self):
            self.window.show_view(last)

    first, last = await start(gl_pilot, Plain("a", log), Fade()), Plain("c", log, BLUE)
    first.window.show_view(Redirect("b", log))
    assert first.window.current_view is last
    await gl_pilot.advance(2)
    assert (log, pixel(gl_pilot, 5, 5)) == (["a show", "a hide", "b hide", "c show"], BLUE)


async def test_a_view_comes_back_if_the_stack_cancels_its_show_view(gl_pilot, log):
    first = await start(gl_pilot, Plain("a", log), Fade())
    first.window.show_view(Plain("b", log, GREEN))
    await gl_pilot.step(3)
    gl_pilot.interrupt("back")
    await gl_pilot.advance(1)
    await gl_pilot.step(2)
    assert log == ["a show", "a hide", "b show", "b hide", "a show"]
    assert (first.window.current_view, pixel(gl_pilot, 5, 5)) == (first, RED)


@pytest.mark.parametrize("frames", [0, 3])
async def test_a_push_goes_on_top_of_the_view_that_is_on_its_way(gl_pilot, log, frames):
    first = await start(gl_pilot, Plain("a", log), Fade())
    first.window.show_view(Plain("b", log))
    await gl_pilot.step(frames)
    await gl_pilot.app.push(ViewScene(Plain("c", log)))
    assert (log, gl_pilot.app.scenes.count) == (["a show", "a hide", "b show", "c show"], 2)


async def test_show_view_from_a_thread(gl_pilot):
    first, second = await start(gl_pilot, Plain()), Plain(color=GREEN)
    await asyncio.to_thread(first.window.show_view, second)
    await gl_pilot.step()
    assert (first.window.current_view, pixel(gl_pilot, 5, 5)) == (second, GREEN)


async def test_a_view_may_be_copied_and_its_attributes_pickled(gl_pilot):
    first = await start(gl_pilot, Plain())
    first.window.show_view(second := copy.copy(first))
    assert first.window.current_view is second
    assert pickle.loads(pickle.dumps({**vars(first), "window": None}))["color"] == RED


async def test_a_release_that_is_made_up_cannot_crash_the_game_or_click(gl_pilot, caplog):
    class Dead(Button):
        def on_key_release(self, symbol, modifiers):
            raise Boom

    first = await start(gl_pilot, Dead())
    await gl_pilot.move(32, 18)
    gl_pilot.key_down("mouse:left")
    gl_pilot.key_down("d")
    first.window.show_view(Plain())
    await gl_pilot.step()
    assert (first.clicks, gl_pilot.app.state.name) == (0, "active")
    assert "Dead.on_key_release failed" in caplog.text


async def test_each_press_has_its_release_in_the_same_view(gl_pilot, log):
    first = await start(gl_pilot, Plain("a", log), Fade())
    gl_pilot.key_down("d")
    first.window.show_view(Plain("b", log))
    await gl_pilot.press("x")
    await gl_pilot.advance(2)
    gl_pilot.key_up("d")
    assert log == ["a show", "a press d", "a release d", "a hide", "b show"]


async def test_the_key_that_changes_the_view_is_released_after_its_press(gl_pilot, log):
    class Leaver(Plain):
        def on_key_press(self, symbol, modifiers):
            self.window.show_view(Plain())
            super().on_key_press(symbol, modifiers)

    await start(gl_pilot, Leaver("a", log))
    await gl_pilot.press("d")
    assert log == ["a show", "a hide", "a press d", "a release d"]


async def test_a_release_that_is_made_up_changes_no_view(gl_pilot):
    class Eager(Plain):
        def on_key_release(self, symbol, modifiers):
            self.window.show_view(Plain())

    first, second = await start(gl_pilot, Eager()), Plain()
    gl_pilot.key_down("d")
    first.window.show_view(second)
    await gl_pilot.step(2)
    assert first.window.current_view is second


async def test_the_gui_of_a_hidden_view_waits_until_that_is_shown_again(gl_pilot):
    menu = await start(gl_pilot, Button())
    for view in (Plain(), Plain(on_draw=lambda: menu.on_draw()), menu):
        menu.window.show_view(view)
        await gl_pilot.step()
        await gl_pilot.click(32, 18)
    assert menu.clicks == 1


async def test_timers_sounds_and_handlers_outlast_a_show_view(gl_pilot):
    class Menu(Ticking):
        def on_show_view(self):
            self.music = arcade.play_sound(arcade.load_sound(COIN), loop=True)
            self.window.push_handlers(on_key_press=lambda *args: self.log.append("heard"))

    menu = await start(gl_pilot, Menu(), Fade())
    menu.window.show_view(Plain())
    await gl_pilot.advance(2)
    await gl_pilot.press("a")
    assert (18 <= menu.ticks <= 20, menu.music.playing, menu.log[-1]) == (True, True, "heard")
    arcade.unschedule(menu.tick)
    await gl_pilot.check()
    arcade.stop_sound(menu.music)
    ticks = menu.ticks
    await gl_pilot.advance(1)
    assert menu.ticks == ticks


async def test_a_timer_may_hide_its_view_and_bring_it_back(gl_pilot):
    class Level(Plain):
        def on_show_view(self):
            arcade.unschedule(self.swap)
            arcade.schedule(self.swap, 0.5)

        def swap(self, delta_time):
            is_showing = self.window.current_view is self
            self.log.append(is_showing)
            self.window.show_view(Plain() if is_showing else self)

    level = await start(gl_pilot, Level())
    await gl_pilot.advance(2.2)
    assert [entry for entry in level.log if type(entry) is bool] == [True, False, True, False]
    arcade.unschedule(level.swap)


async def test_a_camera_lasts_from_frame_to_frame(gl_pilot):
    class Scrolled(Plain):
        def on_show_view(self):
            arcade.Camera2D(position=(0, 0)).use()

        def on_draw(self):
            self.clear(BLACK)
            arcade.draw_lbwh_rectangle_filled(0, 0, 4, 4, GREEN)

    await start(gl_pilot, Scrolled())
    await gl_pilot.step(3)
    assert (pixel(gl_pilot, 33, 19), pixel(gl_pilot, 1, 1)) == (GREEN, BLACK)


@pytest.mark.parametrize(
    ("rate", "updates"), [(1 / 60, 60), (1 / 120, 120), (1 / 80, 80), (0.2, 5)]
)
async def test_the_windows_update_rate_holds(gl_pilot, rate, updates):
    view = await start(gl_pilot, Plain())
    view.window.set_update_rate(rate)
    view.updates.clear()
    await gl_pilot.advance(1)
    assert (len(view.updates), sum(view.updates)) == (updates, pytest.approx(1))


class Game(arcade.Window):
    def __init__(self):
        super().__init__(64, 36, antialiasing=False)
        self.log, self.updates, self.fixed, self.may_close = [], 0, 0, True

    def on_update(self, delta_time):
        self.updates += 1

    def on_fixed_update(self, delta_time):
        self.fixed += 1

    def on_draw(self):
        arcade.draw_lbwh_rectangle_filled(0, 0, 4, 4, BLUE)

    def on_key_press(self, symbol, modifiers):
        self.log.append(chr(symbol))

    def on_close(self):
        if self.may_close:
            super().on_close()

    def close(self):
        self.log.append("close")
        super().close()


async def test_a_window_with_no_views_is_a_scene():
    async with Pilot(window=Game) as pilot:
        game = await start(pilot, pilot.app.window)
        await pilot.press("a")
        await pilot.app.push(ViewScene(Plain(), is_overlay=True))
        await pilot.press("b")
        assert (game.log, game.updates, game.fixed, pixel(pilot, 1, 1)) == (["a"], 3, 3, BLUE)


async def test_a_windows_own_handlers_come_after_its_views():
    async with Pilot(window=Game) as pilot:
        view, game = await start(pilot, Plain(), Crossfade(live=True)), pilot.app.window
        view.on_key_press = lambda symbol, modifiers: symbol == arcade.key.A
        game.show_view(view)
        for key in "ab":
            await pilot.press(key)
        assert (game.log, game.updates) == (["b"], pilot.frame)
        assert (pixel(pilot, 1, 1), pixel(pilot, 9, 9)) == (BLUE, RED)
        set_transition(Fade())
        game.show_view(Plain())
        await pilot.advance(1)
        assert game.updates == pilot.frame
        game.hide_view()
        await pilot.advance(1)
        assert (game.current_view, pixel(pilot, 9, 9)) == (None, BLACK)


async def test_a_view_that_was_shown_before_the_app_is_not_shown_twice(log):
    def main():
        window = Game()
        window.show_view(Ticking("a", log))
        return window

    async with Pilot(window=main) as pilot:
        view = (await start(pilot, pilot.app.window)).current_view
        await pilot.press("x")
        await pilot.app.push(AppScene())
        await pilot.advance(1)
    assert (log, view.ticks) == (["a show", "a press x", "a release x", "a hide"], 0)


async def test_the_polled_keyboard_and_mouse_follow_every_event(gl_pilot):
    window = (await start(gl_pilot, Plain(on_key_release=lambda *args: True))).window
    gl_pilot.key_down("a")
    await gl_pilot.move(7, 9)
    assert (window.keyboard[arcade.key.A], window.mouse.x, window.mouse.y) == (True, 7, 9)
    gl_pilot.key_up("a")
    assert not window.keyboard[arcade.key.A]


@pytest.mark.parametrize("leave", [arcade.exit, arcade.close_window, None])
async def test_each_way_out_hides_the_view_while_the_window_is_open(log, leave):
    class Saver(Plain):
        def on_hide_view(self):
            log.append(arcade.get_window().ctx.buffer(reserve=4).size)

    async with Pilot(window=Game) as pilot:
        window = (await start(pilot, Plain(), Fade())).window
        window.show_view(Saver())
        await pilot.step(3)
        leave() if leave else await pilot.close_window()
        await pilot.step(2)
        assert (pilot.app.state.name, log) == ("shutdown", [4])
    assert window.log.count("close") <= 1


async def test_a_window_that_the_test_has_opened_stays_open():
    async with Pilot(gl=True, window=(game := Game())) as pilot:
        await start(pilot, game)
        await pilot.press("a")
        assert (game.log, pixel(pilot, 1, 1)) == (["a"], BLUE)
    assert game.context is not None
    library.current.close_window(game)


async def test_on_close_may_refuse():
    async with Pilot(window=Game) as pilot:
        (await start(pilot, pilot.app.window)).may_close = False
        await pilot.close_window()
        assert pilot.app.state.name == "active"


async def test_an_error_in_a_view_ends_the_game_and_names_the_view():
    def fail(delta_time):
        raise Boom

    with pytest.raises(Boom) as raised:
        async with Pilot((8, 8), gl=True) as pilot:
            await start(pilot, Plain(on_update=fail))
    assert "Plain.update" in " ".join(raised.value.__notes__)
