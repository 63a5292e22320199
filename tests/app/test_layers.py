"""The core can hold several stacks and draw into any target. No public call reaches that yet."""

import pytest
from helpers import BLUE, GREEN, RED, Flat, Gate, Probe, Recorder, pixel, take
from pyglet import gl
from pyglet.shapes import Rectangle

from scenekit import action
from scenekit._app.coordinator import core_of
from scenekit._app.stack import stack_for
from scenekit._backend.viewport import Area, Viewport
from scenekit.transitions import Fade

pytestmark = pytest.mark.pilot(size=(100, 60))
CORNER = Area((50, 0, 50, 30), (10, 10))


def add_stack(app):
    layer = core_of(app).add_layer(lambda: Viewport(CORNER, CORNER, 1))
    return stack_for(layer.machine, "cancel")


async def test_a_second_stack_has_its_own_operations_input_and_size(pilot, app, log):
    class Listener(Recorder):
        @action("accept")
        def accept(self):
            self.log.append(f"{self.name} accept")

    upper = add_stack(app)
    await upper.start(toast := Listener("toast", log))
    await app.boot(Listener("level", log))
    app.register_save(lambda: log.append("saved"), scene=toast)
    await pilot.press("enter")
    assert (take(log)[-1], toast.size) == ("toast accept", (10, 10))
    slow = app.push(Recorder("slow", [], load=Gate()), transition=Probe())
    assert await upper.push(Recorder("other", []), transition=Probe())
    assert not slow.done
    await app.quit()
    assert log == ["toast suspend", "saved", "level exit", "toast exit"]


async def test_a_second_stacks_transition_stays_in_its_viewport(gl_pilot, log):
    await gl_pilot.app.boot(Flat(RED))
    add_stack(gl_pilot.app).start(Recorder("a", log, load=Gate()), transition=Fade(color=GREEN))
    await gl_pilot.advance(1)
    assert [pixel(gl_pilot, *at) for at in ((75, 15), (25, 15), (75, 45))] == [GREEN, RED, RED]


async def test_a_frame_can_be_drawn_into_a_picture(gl_pilot):
    core = core_of(gl_pilot.app)
    await gl_pilot.app.boot(scene := Flat(RED))
    await gl_pilot.step()
    scene.clear_color, scene.box = BLUE, Rectangle(0, 0, 10, 10, GREEN, batch=scene.screen)
    scene.draw = lambda: gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)  # As its own framebuffer would.
    picture = core.backend.renderer.take_picture(Area((0, 0, 100, 60), (100, 60)))
    core.compositor.draw(into=picture)
    data = bytes(picture.texture.get_image_data().get_bytes("RGBA", 400))
    core.backend.renderer.give_back(picture)
    assert (tuple(data[:3]), tuple(data[-4:-1]), pixel(gl_pilot, 5, 5)) == (GREEN, BLUE, RED)
