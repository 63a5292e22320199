import asyncio

import pytest
from helpers import BLACK, BLUE, GREEN, RED, WHITE, Boom, Flat, Gate, Recorder, near, pixel
from pyglet.graphics import Batch, Group
from pyglet.math import Mat4, Vec3
from pyglet.shapes import Rectangle
from pyglet.text import Label

from scenekit import AppScene
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade

pytestmark = pytest.mark.pilot(size=(100, 60))


class Moved(AppScene):
    clear_color = BLUE

    async def enter(self):
        self.view = Mat4.from_translation(Vec3(50, 0, 0))
        self.world = Rectangle(0, 0, 10, 10, RED, batch=self.batch)
        self.hud = Rectangle(0, 20, 10, 10, GREEN, batch=self.screen)


class Dialog(AppScene):
    is_overlay = True

    async def enter(self):
        self.box = Rectangle(0, 40, 10, 10, WHITE, batch=self.batch)


async def test_a_camera_moves_only_its_own_world(gl_pilot):
    app = gl_pilot.app
    badge = Rectangle(5, 45, 10, 10, BLACK, batch=app.layers.overlay)
    await app.boot(level := Moved())
    await app.push(dialog := Dialog())
    await gl_pilot.step()
    spots = [(55, 5), (5, 5), (5, 25), (2, 42), (7, 47)]
    assert [pixel(gl_pilot, *spot) for spot in spots] == [RED, BLUE, GREEN, WHITE, BLACK]
    assert (app.layers.scenes, badge.batch) == ([level, dialog], app.layers.overlay)
    assert app.window.view == Mat4()


async def test_an_opaque_scene_hides_and_a_translucent_overlay_dims(gl_pilot):
    await gl_pilot.app.boot(Moved())
    await gl_pilot.app.push(Flat(WHITE))
    await gl_pilot.app.push(Flat((0, 0, 0, 128), is_overlay=True))
    await gl_pilot.step()
    assert near(pixel(gl_pilot, 55, 5), (127, 127, 127))


async def test_nothing_draws_a_scene_once_its_exit_has_begun(gl_pilot, log):
    await gl_pilot.app.boot(Flat(BLUE))
    await gl_pilot.app.push(Flat(RED))
    gl_pilot.app.replace(Recorder("slow", log, enter=Gate(), clear_color=GREEN))
    await gl_pilot.step()
    assert pixel(gl_pilot) == BLACK


async def test_a_batch_of_the_scenes_own_is_drawn_and_left_alone(gl_pilot):
    shared = Batch()
    box = Rectangle(0, 0, 100, 60, RED, batch=shared)
    await gl_pilot.app.boot(Flat(BLUE, batch=shared))
    await gl_pilot.app.replace(Flat(BLUE, batch=box.batch))
    await gl_pilot.step()
    assert pixel(gl_pilot) == RED


async def test_what_the_constructor_drew_survives_going_back(gl_pilot, log):
    class Room(AppScene):
        def __init__(self):
            self.front = Rectangle(0, 0, 10, 10, RED, batch=self.batch, group=Group(1))
            self.score = Label("", x=50, y=30, font_size=30, batch=self.screen)
            self.boxes = []

        async def enter(self):
            x = 20 * len(self.boxes)
            self.boxes.append(Rectangle(x, 0, 20, 20, GREEN, batch=self.batch))
            self.score.text = "█"

    await gl_pilot.app.boot(Room())
    await gl_pilot.step()
    spots = [(5, 5), (15, 15), (25, 5), (60, 40)]
    assert [pixel(gl_pilot, *spot) for spot in spots] == [RED, GREEN, BLACK, WHITE]
    with pytest.raises(Boom):
        await gl_pilot.app.replace(Recorder("b", log, enter=Boom()))
    await gl_pilot.step()
    assert [pixel(gl_pilot, *spot) for spot in spots] == [RED, BLACK, GREEN, WHITE]


async def test_a_node_is_drawn_paused_and_deleted_with_its_scene(gl_pilot, log):
    class Node:
        def __getattr__(self, name):
            if name not in ("draw", "pause", "resume", "delete"):
                raise AttributeError(name)
            return lambda: log.append(name)

    scene = AppScene()
    scene.attach_node(Node())
    await gl_pilot.app.boot(scene)
    await gl_pilot.step()
    await gl_pilot.app.push(AppScene())
    await gl_pilot.step()
    await gl_pilot.app.clear()
    assert log == ["draw", "pause", "delete"]


async def test_a_node_in_the_scenes_batch_is_drawn_once(gl_pilot):
    await gl_pilot.app.boot(scene := AppScene())
    scene.attach_node(Rectangle(0, 0, 100, 60, (255, 0, 0, 128), batch=scene.batch))
    scene.attach_node(Label("", batch=scene.screen))
    await gl_pilot.step()
    assert near(pixel(gl_pilot), (128, 0, 0))


class Sized(AppScene):
    async def load(self):
        self.sizes = [self.size]
        self.corner = Rectangle(0, 0, 10, 10, RED, batch=self.batch)

    def resize(self, width, height):
        self.sizes.append((width, height))
        self.corner.position = width - 10, height - 10

    def on_mouse_press(self, x, y, button, modifiers):
        self.clicked = x, y


async def test_new_and_resumed_scenes_know_the_size_before_drawing(gl_pilot):
    await gl_pilot.app.boot(below := Sized())
    await gl_pilot.app.push(Sized())
    await gl_pilot.resize(0, 0)
    await gl_pilot.resize(200, 80, scale=2)
    await gl_pilot.app.pop()
    await gl_pilot.step()
    assert below.sizes == [(100, 60), (200, 80)]
    assert [pixel(gl_pilot, 381, 141), pixel(gl_pilot, 379, 141)] == [RED, BLACK]


@pytest.mark.parametrize(
    ("options", "size", "left", "clicked"),
    [
        ({}, (40, 20), 25, (20, 10)),
        ({"integer_scale": True}, (40, 20), 35, (20, 10)),
        ({"fit": "expand"}, (60, 20), 0, (30, 10)),
    ],
)
async def test_a_virtual_resolution(options, size, left, clicked):
    async with Pilot((150, 50), gl=True, virtual_size=(40, 20), **options) as pilot:
        await pilot.app.boot(scene := Sized())
        scene.clear_color = BLUE
        await pilot.click(75, 25)
        assert (scene.size, scene.clicked) == (size, clicked)
        assert [pixel(pilot, left, 25), pixel(pilot, 149 - left, 40)] == [BLUE, RED]
        assert not left or [pixel(pilot, left - 1, 25), pixel(pilot, 150 - left, 40)] == [BLACK] * 2
        await pilot.resize(150, 50, scale=2)
        await pilot.click(75, 25)
        assert scene.clicked == clicked


@pytest.mark.parametrize("transition", [None, Crossfade(duration=0.1, live=True)])
async def test_no_frame_shows_part_of_a_list_and_only_those_in_play_update(
    gl_pilot, log, transition
):
    def scene(name, color, **options):
        return Recorder(name, log, enter=lambda _: asyncio.sleep(0.1), clear_color=color, **options)

    await gl_pilot.app.boot(scene("title", RED))
    world, town = scene("world", GREEN), scene("town", GREEN)
    chat = scene("chat", BLUE, pauses_below=False)
    op = gl_pilot.app.reset([world, town, chat], transition=transition)
    while not op.committed:
        assert world.updates == town.updates == []
        await gl_pilot.step()
        assert pixel(gl_pilot)[1] == 0
    await op
    await gl_pilot.step()
    assert (world.updates, len(town.updates), chat.is_input_enabled) == (
        [],
        len(chat.updates),
        True,
    )
    assert town.updates


@pytest.mark.pilot(size=(200, 100))
@pytest.mark.parametrize(
    ("point", "options", "middle"),
    [
        ((5, 7), {}, (5, 7)),
        ((5, 990), {"within": (1000, 1000)}, (100, 950)),
        ((5, 990), {"within": (1000, 1000), "zoom": 2}, (50, 975)),
        ((5, 500), {"within": (80, 1000)}, (40, 500)),
    ],
)
async def test_look_at_centres_a_point_within_the_world(app, point, options, middle):
    await app.boot(scene := AppScene())
    scene.look_at(*point, **options)
    assert scene.to_world(100, 50) == middle
