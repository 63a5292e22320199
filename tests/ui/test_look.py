import gc
import itertools

import pyglet
import pytest
from helpers import BLUE, GREEN, RED, Flat, near, pixel
from hypothesis import given, settings
from hypothesis import strategies as st
from listed import Listed, buttons, in_view, place_of, press
from PIL import Image, ImageChops

from scenekit._backend.pyglet.census import Census
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade
from scenekit.ui import Box, Button, Choice, Confirm, Slider, Theme, Toggle

LOUD = Theme(background=BLUE, panel=GREEN, accent=RED, shade="#00000080")
pytestmark = pytest.mark.pilot(size=(320, 240), menu_theme=LOUD)


def beside_the_label(pilot, shown):
    return pixel(pilot, int(shown.box.x + 3), int(shown.box.center[1]))


async def test_the_theme_colours_the_background_the_panel_and_the_selected_row(gl_pilot, log):
    await gl_pilot.app.boot(menu := Listed(*buttons(log, "ab")))
    await press(gl_pilot, "down")
    rows = [beside_the_label(gl_pilot, shown) for shown in menu.get_layout().rows]
    assert [pixel(gl_pilot, 0, 0), *rows] == [BLUE, GREEN, RED]


async def test_menus_above_each_other_dim_the_game_once_and_show_one_panel(gl_pilot, log):
    lower = Listed(*buttons(log, range(9)), is_overlay=True)
    await gl_pilot.app.boot([Flat((200, 200, 200)), lower, Confirm("Sure?")])
    await gl_pilot.step()
    spots = (0, 0), map(int, lower.get_layout().rows[0].box.center)
    assert all(near(pixel(gl_pilot, *spot), (100, 100, 100)) for spot in spots)


async def test_a_menu_ignores_the_camera_and_fades_in_as_an_overlay(gl_pilot, log):
    await gl_pilot.app.boot(Flat(BLUE))
    menu = Listed(
        *buttons(log, "a"), is_overlay=True, view=pyglet.math.Mat4().translate((99, 99, 0))
    )
    fading = gl_pilot.app.push(menu, transition=Crossfade(duration=1, easing="linear"))
    await gl_pilot.advance(0.5)
    assert near(beside_the_label(gl_pilot, place_of(menu, "a")), (128, 0, 128), 16)
    await fading
    await gl_pilot.step()
    assert beside_the_label(gl_pilot, place_of(menu, "a")) == RED


async def test_text_is_as_sharp_under_a_virtual_size_as_without():
    pictures = []
    for options in ({"virtual_size": (320, 240)}, {}):
        async with Pilot((960, 720), gl=True, **options) as pilot:
            await pilot.app.boot(
                Listed(title="Sharp", menu_theme=Theme(border="#00000000", panel="#000"))
            )
            await pilot.step()
            bright = pilot.screenshot().convert("L").point(lambda level: 255 * (level > 200))
            pictures.append(bright.crop(bright.getbbox()).tobytes())
    assert pictures[0] == pictures[1]


TEXTS = [
    "<b>{color (9,9,9,9)}%s {0}",
    "a\nb\r\tc\0",
    "\ud800 日本語 🎮 é",
    "W" * 100_000,
    "w " * 900,
    " ",
]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize("size", [(320, 240), (100, 300), (400, 70)])
async def test_any_text_stays_within_the_panel(gl_pilot, text, size):
    values = {"on": True, "n": 1.0, "c": text}
    rows = [
        Button(text, print, value=text, hint=text),
        Toggle(text, values, "on"),
        Slider(text, values, "n"),
        Choice(text, values, "c", [text]),
    ]
    await gl_pilot.resize(*size)
    await gl_pilot.app.boot(menu := Listed(*rows, title=text))
    await gl_pilot.step()
    panel, picture = menu.get_layout().panel, gl_pilot.screenshot()
    drawn = ImageChops.difference(picture, Image.new("RGB", size, BLUE)).getbbox()
    assert near(drawn, (panel.x, size[1] - panel.top, panel.right, size[1] - panel.y), 1)
    assert panel.y >= 0


@settings(max_examples=40)
@given(
    size=st.tuples(st.integers(120, 4000), st.integers(90, 2200)),
    count=st.integers(1, 60),
    detail=st.sampled_from(["", "more"]),
    note=st.sampled_from(["", "A note. " * 30]),
)
async def test_at_any_size_the_rows_are_apart_and_on_the_screen(size, count, detail, note):
    async with Pilot(size) as pilot:
        rows = [Button(str(n), print, detail=detail * (n % 3 > 0)) for n in range(count)]
        await pilot.app.boot(
            menu := Listed(*rows, title="A title " * 9, note=note, selected=count - 1)
        )
        layout = menu.get_layout()
        boxes = [part.box for part in (*layout.title, *layout.rows, *layout.note)]
        assert all(upper.y >= lower.top - 0.51 for upper, lower in itertools.pairwise(boxes))
        assert all(Box(0, 0, *size).contains(box.x, box.y) and box.top <= size[1] for box in boxes)
        assert in_view(menu)[-1] == str(count - 1)


async def test_hints_of_any_length_do_not_move_the_rows(pilot):
    hints = "", "Short.", "A long hint. " * 12, "a\nb"
    await pilot.app.boot(menu := Listed(*(Button("a", print, hint=hint) for hint in hints)))
    places = set()
    for number in range(4):
        menu.selected = number
        places.add(menu.get_layout().rows[0].box)
    assert len(places) == 1


async def test_a_new_picture_on_each_frame_leaks_nothing(gl_pilot):
    class Live(Listed):
        def rows(self):
            return [Button("a", print, image=Image.new("RGB", (side, side))) for side in (0, 4)]

    await gl_pilot.app.boot(Live())
    counts = []
    for _ in range(2):
        await gl_pilot.step(20)
        counts.append(Census().count())
    assert counts[0] == counts[1]


async def test_a_path_in_place_of_an_image_is_explained(log):
    async with Pilot(gl=True, on_error=log.append) as pilot:
        await pilot.app.boot(Listed(Button("a", print, image="sword.png")))
        await pilot.step()
    assert "cannot show 'sword.png' as an image" in str(log[0])


@pytest.mark.parametrize("size", [(1, 1), (0, 0), (9, 2000)])
async def test_a_window_with_no_room_breaks_nothing(gl_pilot, log, size):
    await gl_pilot.app.boot(
        Listed(*buttons(log, "ab"), Slider("n", {"n": 0.5}, "n"), title="Hello")
    )
    await gl_pilot.resize(*size)
    await press(gl_pilot, "down", "mouse:wheeldown", "up", "pagedown", "down")
    await gl_pilot.choose("b")
    assert log == ["b"]


async def test_pictures_of_both_kinds_fit_their_place(gl_pilot):
    own = pyglet.image.SolidColorImagePattern((0, 0, 255, 255)).create_image(8, 8)
    own.anchor_x = own.anchor_y = 4
    images = Image.new("RGB", (900, 900), "yellow"), own
    await gl_pilot.app.boot(menu := Listed(*(Button("a", print, image=image) for image in images)))
    await gl_pilot.step()
    boxes = [shown.image.inset(2, 2) for shown in menu.get_layout().rows]
    seen = [
        {pixel(gl_pilot, int(x), int(y)) for x, y in (box[:2], (box.right, box.top))}
        for box in boxes
    ]
    assert seen == [{(255, 255, 0)}, {BLUE}]
    await gl_pilot.app.replace(Flat(RED))
    own.get_texture().delete()


async def test_a_menu_that_paints_itself_still_takes_clicks(gl_pilot, log):
    class Stripes(Listed):
        def paint(self, pen, layout):
            for shown in layout.rows:
                pen.box(shown.box, "#ff0" if shown.is_selected else "#0ff")

    await gl_pilot.app.boot(menu := Stripes(*buttons(log, "ab")))
    await gl_pilot.click(*place_of(menu, "b").box.center)
    colors = [pixel(gl_pilot, *map(int, shown.box.center)) for shown in menu.get_layout().rows]
    assert (log, colors) == (["b"], [(0, 255, 255), (255, 255, 0)])


async def test_scrolling_keeps_only_the_labels_in_view(gl_pilot, log):
    def labels():
        gc.collect()
        return sum(issubclass(type(each), pyglet.text.Label) for each in gc.get_objects())

    await gl_pilot.app.boot(menu := Listed(*buttons(log, range(1000))))
    await gl_pilot.step()
    before = labels()
    await gl_pilot.press("pagedown", hold=2)
    assert (menu.selected > 100, labels()) == (True, before)
