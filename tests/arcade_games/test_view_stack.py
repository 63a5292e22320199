"""Views that the game has put on the stack."""

import weakref

import arcade
import arcade.gui
import pytest
from arcade.experimental.controller_window import ControllerWindow
from helpers import BLUE, GREEN, RED
from views import COIN, Button, Plain, Ticking, pixel

from scenekit import AppScene, SceneError
from scenekit.arcade import ViewScene, get_app, scene_of
from scenekit.testing import Pilot
from scenekit.transitions import Fade, Slide

pytestmark = [pytest.mark.usefixtures("arcade_windows"), pytest.mark.pilot(size=(64, 36))]


async def test_a_pause_stops_the_updates_timers_and_time_of_the_view_beneath(gl_pilot, log):
    class Level(Ticking):
        def on_update(self, delta_time):
            self.updates.append(self.window.time)

    level, app = Level("level", log), gl_pilot.app
    await app.boot(ViewScene(level))
    await gl_pilot.advance(0.25)
    await app.push(ViewScene(pause := Plain("pause", log, GREEN), is_overlay=True))
    await gl_pilot.advance(2)
    assert (level.ticks, level.window.current_view, pixel(gl_pilot, 5, 5)) == (2, pause, RED)
    await app.pop()
    await gl_pilot.advance(0.1)
    assert (level.ticks, level.updates[-1]) == (3, pytest.approx(0.35))
    assert (log, level.window.current_view) == (["level show", "pause show", "pause hide"], level)


async def test_a_timer_is_the_views_whose_constructor_has_started_it(gl_pilot):
    class Menu(Plain):
        def on_key_press(self, symbol, modifiers):
            self.level = Ticking()
            get_app().replace(ViewScene(self.level))

    await gl_pilot.app.boot(ViewScene(menu := Menu()))
    await gl_pilot.press("a")
    await gl_pilot.advance(0.55)
    await gl_pilot.app.push(AppScene())
    await gl_pilot.advance(1)
    assert menu.level.ticks == 5


async def test_a_method_may_call_its_view_anything(gl_pilot, log):
    class Level(Plain):
        def setup(this):
            arcade.schedule(lambda delta_time: log.append("tick"), 0.1)

    (level := Level()).setup()
    await gl_pilot.app.boot([ViewScene(level), AppScene()])
    await gl_pilot.advance(1)
    assert log == []


async def test_a_view_may_set_the_size_of_the_window(gl_pilot):
    await gl_pilot.app.boot(ViewScene(view := Plain()))
    view.window.set_size(90, 50)
    assert view.size == (90, 50)
    await gl_pilot.step()
    assert (view.sizes, pixel(gl_pilot, 89, 49)) == ([(90, 50)], RED)


async def test_timers_follow_the_scenes_clock(gl_pilot):
    await gl_pilot.app.boot(ViewScene(view := Ticking()))
    scene_of(view).clock.scale = 0.5
    await gl_pilot.advance(1.1)
    assert (view.ticks, view.updates[-1]) == (5, pytest.approx(1 / 120))


async def test_timers_from_before_a_view_is_shown_keep_their_order_and_pause(gl_pilot, log):
    class Level(Plain):
        def setup(self):
            for tenths in (5, 2, 8, 1, 7, 3, 6, 4):
                arcade.schedule_once(lambda delta_time, n=tenths: log.append(n), tenths / 10)

    await gl_pilot.app.boot(AppScene())
    (level := Level()).setup()
    await gl_pilot.advance(0.25)
    await gl_pilot.app.push([ViewScene(level), AppScene()])
    await gl_pilot.advance(1)
    assert log == [1, 2]
    await gl_pilot.app.pop()
    await gl_pilot.advance(1)
    assert log == [1, 2, 3, 4, 5, 6, 7, 8]


async def test_a_view_that_is_not_shown_lets_go_of_timers_that_are_over(gl_pilot):
    alive = weakref.WeakSet()

    class Level(Plain):
        def blink(self):
            alive.add(callback := lambda delta_time: None)
            arcade.schedule_once(callback, 0)

    await gl_pilot.app.boot(AppScene())
    level = Level()
    for _ in range(50):
        level.blink()
        await gl_pilot.step()
    assert len(alive) < 10


async def test_a_view_that_is_pushed_again_has_each_timer_once(gl_pilot):
    class Dialog(Ticking):
        def on_show_view(self):
            arcade.schedule(lambda delta_time: self.log.append("late"), 0.2)

    await gl_pilot.app.boot(AppScene())
    dialog = Dialog()
    for _ in range(2):
        await gl_pilot.app.push(ViewScene(dialog))
        await gl_pilot.advance(0.3)
        await gl_pilot.app.pop()
        await gl_pilot.advance(1)
    assert (dialog.ticks, dialog.log.count("late")) == (5, 2)


async def test_sounds_pause_with_their_view_and_a_loop_ends_with_it(gl_pilot):
    class Level(Plain):
        def on_show_view(self):
            self.music, self.muted = (arcade.load_sound(COIN).play(loop=True) for _ in range(2))
            self.muted.pause()

    app = gl_pilot.app
    await app.boot(ViewScene(level := Level()))
    heard = []
    for navigate in (lambda: app.push(AppScene()), app.pop, lambda: app.replace(AppScene())):
        await navigate()
        await gl_pilot.step(navigate != app.pop)
        heard.append((level.music.playing, level.muted.playing))
    assert heard == [(False, False), (True, False), (False, False)]


async def test_a_gui_has_input_only_while_its_scene_has(gl_pilot):
    await gl_pilot.app.boot(ViewScene(level := Button()))
    await gl_pilot.app.push(ViewScene(pause := Button(), is_overlay=True))
    await gl_pilot.step()
    await gl_pilot.click(32, 18)
    await gl_pilot.app.pop()
    for _ in range(2):
        await gl_pilot.click(32, 18)
    assert (level.clicks, pause.clicks) == (2, 1)


async def test_a_gui_that_views_share_is_for_whichever_draws_it(gl_pilot):
    await gl_pilot.app.boot(ViewScene(first := Button()))
    first.window.show_view(Plain(on_draw=first.gui.draw))
    await gl_pilot.step()
    await gl_pilot.click(32, 18)
    assert first.clicks == 1


async def test_a_shared_gui_outlasts_a_live_transition(gl_pilot):
    class Sharing(Plain):
        def on_show_view(self):
            menu.gui.enable()

        def on_draw(self):
            menu.gui.draw()

    menu = Button()
    menu.gui.disable()
    await gl_pilot.app.boot(ViewScene(Sharing()))
    await gl_pilot.app.replace(ViewScene(Sharing()), transition=Slide(live=True))
    await gl_pilot.click(32, 18)
    assert menu.clicks == 1


async def test_a_covered_view_still_hears_of_a_close_and_its_new_music_waits(gl_pilot, log):
    class Level(Plain):
        def setup(self):
            self.music = arcade.load_sound(COIN).play(loop=True)

        def on_close(self):
            log.append(self.music.playing)

    await gl_pilot.app.boot([ViewScene(level := Level()), ViewScene(Plain())])
    await gl_pilot.step()
    level.setup()
    await gl_pilot.step()
    await gl_pilot.close_window()
    assert log == [False]


async def test_an_async_handler_may_ask(gl_pilot, log):
    class Level(Plain):
        async def on_key_press(self, symbol, modifiers):
            log.append(await get_app().ask(ViewScene(Sure()), transition=Fade()))

    class Sure(Plain):
        is_overlay = True

        def on_key_press(self, symbol, modifiers):
            scene_of(self).dismiss(chr(symbol))

    await gl_pilot.app.boot(ViewScene(Level()))
    for key in "qy":
        await gl_pilot.press(key)
        await gl_pilot.advance(2)
    assert log == ["y"]


async def test_show_view_goes_back_to_a_view_that_is_further_down(gl_pilot, log):
    await gl_pilot.app.boot([ViewScene(level := Plain("a", log)), ViewScene(Plain("b", log))])
    level.window.show_view(level)
    assert (level.window.current_view, log) == (level, ["a show", "b show", "b hide"])
    await gl_pilot.step()
    assert gl_pilot.app.scenes.scenes() == [scene_of(level)]


async def test_a_pushed_view_has_a_camera_and_a_background_of_its_own(gl_pilot):
    class Corner(arcade.View):
        def __init__(self, color):
            super().__init__()
            self.window.background_color = color

        def on_draw(self):
            self.clear()
            arcade.draw_lbwh_rectangle_filled(0, 0, 4, 4, GREEN)

    await gl_pilot.app.boot(ViewScene(Corner(RED)))
    await gl_pilot.step()
    arcade.Camera2D(position=(0, 0)).use()
    await gl_pilot.app.push(ViewScene(Corner(BLUE)))
    await gl_pilot.step()
    assert (pixel(gl_pilot, 1, 1), pixel(gl_pilot, 33, 19)) == (GREEN, BLUE)
    await gl_pilot.app.pop()
    await gl_pilot.step()
    assert (pixel(gl_pilot, 1, 1), pixel(gl_pilot, 33, 19)) == (RED, GREEN)


async def test_a_view_hears_of_a_resize_that_it_was_covered_for(gl_pilot):
    await gl_pilot.app.boot(ViewScene(level := Plain()))
    await gl_pilot.step()
    await gl_pilot.app.push(ViewScene(pause := Plain()))
    await gl_pilot.step()
    await gl_pilot.resize(80, 40)
    await gl_pilot.app.pop()
    await gl_pilot.step()
    assert (level.sizes, pause.sizes) == ([(64, 36), (80, 40)], [(80, 40)])
    assert pixel(gl_pilot, 79, 39) == RED


async def test_a_view_is_told_where_the_pointer_is_only_after_a_pause(gl_pilot, log):
    await gl_pilot.app.boot(AppScene())
    await gl_pilot.move(3, 3)
    await gl_pilot.app.push(ViewScene(Plain(on_mouse_motion=lambda x, *_: log.append(x))))
    await gl_pilot.step()
    await gl_pilot.app.push(AppScene())
    await gl_pilot.move(7, 7)
    await gl_pilot.app.pop()
    await gl_pilot.step()
    assert log == [7]


async def test_the_views_of_a_controller_window_get_gamepads(log):
    async with Pilot(window=lambda: ControllerWindow(8, 8, antialiasing=False)) as pilot:
        views = [Plain(on_button_press=lambda *args, n=n: log.append(n)) for n in range(2)]
        await pilot.app.boot([ViewScene(view) for view in views])
        await pilot.pad("a")
    assert log == [1]


async def test_mistakes_are_explained(gl_pilot):
    with pytest.raises(TypeError, match=r"Write ViewScene\(Plain\(\)\)"):
        ViewScene(Plain)
    with pytest.raises(TypeError, match="no setting overlay"):
        ViewScene(Plain(), overlay=True)
    with pytest.raises(SceneError, match="has no scene"):
        scene_of(view := Plain())
    await gl_pilot.app.boot(ViewScene(view))
    with pytest.raises(SceneError, match="on the stack already"):
        await gl_pilot.app.push(ViewScene(view))
    await gl_pilot.step()
    assert (len(view.updates), view.window.current_view) == (1, view)
