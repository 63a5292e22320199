import asyncio
import functools
import gc
import itertools
import random
import tracemalloc

import pyglet
import pytest
from helpers import BLACK, BLUE, GREEN, RED, WHITE, Flat, Gate, Recorder, near, pixel
from pyglet import gl
from pyglet.math import Mat4, Vec3
from pyglet.shapes import Rectangle

from scenekit import AppScene, PhasedTransition, Transition, snapshot
from scenekit._backend.pyglet.census import Census
from scenekit.testing import Pilot, check_transition
from scenekit.transitions import Crossfade, Dissolve, Fade, Iris, Letterbox, Slide, Wipe


async def test_a_covered_frame_is_shown_before_the_hooks(screen):
    seen = []
    await screen.app.boot(Flat(RED))
    new = Recorder("b", [], load=lambda _: seen.append(pixel(screen)))
    await screen.app.replace(new, transition=Fade(color=GREEN))
    assert seen == [GREEN]


@pytest.mark.parametrize("frame", [3, 8, 14, 19])
@pytest.mark.parametrize("second", [Fade(duration=0.3), Fade(color=WHITE), Crossfade()], ids=repr)
@pytest.mark.parametrize("first", [Fade(duration=0.3), Crossfade(duration=0.3)], ids=repr)
async def test_an_interruption_never_flashes(screen, film, first, second, frame):
    await screen.app.boot(Flat(RED))
    slow = Recorder("b", [], enter=lambda _: asyncio.sleep(0.1), clear_color=BLUE)
    screen.app.replace(slow, transition=first)
    await screen.step(frame)
    frames = [screen.screenshot(), *await film(screen.app.push(Flat(GREEN), transition=second))]
    colors = [frame.getpixel((0, 0)) for frame in frames]
    assert all(near(a, b, 30) for a, b in itertools.pairwise(colors))


class Fancy(AppScene):
    """Uses its own framebuffer, a camera, the depth buffer and translucency."""

    clear_color = BLUE

    async def enter(self):
        self.view = Mat4.from_translation(Vec3(20, 5, 0))
        self.glass = Rectangle(0, 0, 50, 30, (255, 0, 0, 128), batch=self.batch)
        self.texture = pyglet.image.Texture.create(16, 16)
        self.target = pyglet.image.Framebuffer()
        self.target.attach_texture(self.texture)
        self.sprite = pyglet.sprite.Sprite(self.texture, 40, 20, z=100)

    def draw(self):
        self.target.bind()
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)(0, 1, 0, 1))
        self.target.unbind()
        gl.glEnable(gl.GL_DEPTH_TEST)
        self.sprite.draw()
        self.batch.draw()


@pytest.mark.parametrize("effect", [Crossfade(), Slide(live=True)], ids=["frozen", "live"])
async def test_a_scene_looks_the_same_inside_a_transition(screen, film, effect):
    await screen.app.boot(Fancy())
    await screen.step()
    plain = screen.screenshot()
    frames = await film(screen.app.replace(Fancy(), transition=effect))
    assert len(plain.getcolors()) == 3
    assert plain == frames[0] == frames[-1]
    assert isinstance(effect, Slide) or plain == frames[12]


@pytest.mark.parametrize("effect", [Crossfade(live=True), Slide(live=True), Slide()], ids=repr)
@pytest.mark.parametrize("frame", [0, 1, 8, 14, 20])
async def test_resizing_at_any_point_of_a_slow_load(screen, effect, frame):
    await screen.app.boot(Flat(RED))
    slow = Recorder("b", [], load=lambda _: asyncio.sleep(0.2), clear_color=BLUE)
    op = screen.app.push(slow, transition=effect)
    await screen.step(frame)
    await screen.resize(150, 100)
    while not op.done:
        assert BLACK not in [color for _, color in screen.screenshot().getcolors()]
        await screen.step()
    assert await op


@pytest.mark.parametrize("effect", [Crossfade(), Slide(), Fade(color=GREEN)], ids=repr)
async def test_resizing_in_the_middle(screen, effect):
    await screen.app.boot(Flat(RED))
    op = screen.app.replace(Flat(BLUE), transition=effect)
    await screen.step(5)
    await screen.resize(0, 0)
    await screen.resize(150, 100, scale=2)
    image = screen.screenshot()
    assert image.size == (300, 200)
    assert BLACK not in [color for _, color in image.getcolors()]
    assert image.getpixel((0, 0)) == image.getpixel((0, 199)) != BLUE
    await op


@pytest.mark.parametrize(("placement", "badge"), [("above", GREEN), ("beneath", WHITE)])
@pytest.mark.parametrize(("cover_screen", "bar"), [(False, BLACK), (True, GREEN)])
async def test_placement_and_cover_screen(placement, badge, cover_screen, bar):
    async with Pilot((120, 60), gl=True, virtual_size=(60, 60)) as pilot:
        _kept = Rectangle(0, 0, 60, 60, WHITE, batch=pilot.app.layers.overlay)
        fade = Fade(color=GREEN, placement=placement, cover_screen=cover_screen)
        pilot.app.boot(Recorder("a", [], load=Gate()), transition=fade)
        await pilot.advance(1)
        assert [pixel(pilot), pixel(pilot, 5, 30)] == [badge, bar]


async def test_an_iris_centre_is_in_virtual_pixels():
    async with Pilot((240, 120), gl=True, virtual_size=(60, 60)) as pilot:
        await pilot.app.boot(Flat(RED))
        pilot.app.pop(transition=Iris(center=(10, 10), cover_screen=True, color=GREEN))
        await pilot.step(17)
        assert [pixel(pilot, 80, 20), pixel(pilot, 100, 20)] == [RED, GREEN]


async def test_by_default_no_frame_draws_both_scenes(screen, log):
    class Counted(AppScene):
        def draw(self):
            log.append(screen.frame)

    await screen.app.boot(Counted())
    await screen.app.replace(Counted(), transition=Slide())
    assert log == list(range(1, screen.frame + 1))


async def test_an_effect_of_ones_own_borrows_the_pictures(screen, film):
    class Shrink(Transition):
        needs_from = True

        async def reveal(self, ctx):
            sprite = pyglet.sprite.Sprite(ctx.from_texture, batch=ctx.batch)
            async for t in ctx.animate(1):
                sprite.scale = 1 - t

    await screen.app.boot(Flat(RED))
    frames = await film(screen.app.replace(Flat(BLUE), transition=Shrink()))
    assert sorted(frames[30].getcolors()) == [(1800, RED), (5400, BLUE)]


async def test_a_thousand_transitions_leave_gl_objects_and_memory_flat(screen):
    class Busy(AppScene):
        async def enter(self):
            self.box = Rectangle(0, 0, 9, 9, batch=self.batch)

    effects = [cls(duration=0.02) for cls in (Fade, Crossfade, Slide, Dissolve, Wipe)]
    census = Census()

    async def play(count):
        for effect in effects * (count // 5):
            await screen.app.replace(Busy(), transition=effect)
        screen.timeline.clear()
        gc.collect()
        return census.count(), tracemalloc.get_traced_memory()[0]

    objects, _ = await play(650)
    tracemalloc.start()
    try:
        counts, sizes = zip(*[await play(count) for count in (50, 150, 150)], strict=True)
    finally:
        tracemalloc.stop()
    assert counts == (objects,) * 3
    # A leak grows in both stretches. A table that earlier tests have filled may move in one.
    assert min(sizes[1] - sizes[0], sizes[2] - sizes[1]) < 30_000


async def test_letterbox_is_whole_pixels_and_turns_around(screen):
    await screen.app.boot(Flat(RED))
    bars = Letterbox(screen.app, share=0.2)
    showing = bars.show()
    for _ in range(15):
        await screen.step()
        assert screen.screenshot().getcolors()[0] == (120 * (60 - 2 * bars.height), RED)
    assert await screen.wait(bars.hide()) is True
    assert (await showing, screen.frame, bars.height) == (False, 30, 0)
    await screen.wait(bars.show())
    await screen.resize(120, 100)
    assert [pixel(screen, 5, y) for y in (19, 20, 79, 80)] == [BLACK, RED, RED, BLACK]


async def test_letterbox_pauses_and_leaves_with_its_scene(screen):
    await screen.app.boot(level := Flat(RED))
    (bars := Letterbox(level)).show()
    await screen.app.push(AppScene())
    await screen.advance(1)
    assert bars.height == 0
    await screen.app.pop()
    await screen.advance(1)
    assert (bars.height, pixel(screen, 5, 5)) == (7, BLACK)
    await screen.app.replace(Flat(BLUE))
    await screen.step()
    assert pixel(screen, 5, 5) == BLUE


class Curtain(PhasedTransition):
    duration = 0.1

    def setup(self, ctx):
        ctx.state.cloth = Rectangle(0, 0, 0, 0, BLACK, batch=ctx.batch)

    def paint(self, ctx, coverage):
        ctx.state.cloth.width, ctx.state.cloth.height = ctx.size[0] * coverage, ctx.size[1]


class NeverEnds(Curtain):
    async def reveal(self, ctx):
        await Gate()()


class NeedsAnOldScene(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        ctx.state.caption = ctx.from_scene.name


class KeepsState(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        self.cloth = ctx.state.cloth


class UsesAGlobal(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        UsesAGlobal.cloth = ctx.state.cloth

    def paint(self, ctx, coverage):
        UsesAGlobal.cloth.width, UsesAGlobal.cloth.height = ctx.size[0] * coverage, ctx.size[1]


class LeaksATexture(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        gl.glGenTextures(1, name := gl.GLuint())
        gl.glBindTexture(gl.GL_TEXTURE_2D, name)


class IgnoresCancellation(Curtain):
    async def cover(self, ctx):
        try:
            await super().cover(ctx)
        except asyncio.CancelledError:
            await super().cover(ctx)


class CleansUpTwice(Curtain):
    async def cover(self, ctx):
        texture = pyglet.image.Texture.create(1, 1)
        ctx.defer(texture.delete)
        try:
            await super().cover(ctx)
        except asyncio.CancelledError:
            texture.delete()
            raise


class DrawsOnTheOverlay(Curtain):
    async def reveal(self, ctx):
        overlay = ctx.to_scene.app.layers.overlay
        ctx.to_scene.stain = Rectangle(0, 0, 5, 5, WHITE, batch=overlay)


class HidesHalf(Curtain):
    def paint(self, ctx, coverage):
        super().paint(ctx, coverage / 2)


class KeepsItsFirstSize(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        ctx.state.cloth.height = ctx.size[1]

    def paint(self, ctx, coverage):
        ctx.state.cloth.width = ctx.size[0] * coverage


class DropsAtItsFirstSize(Transition):
    needs_from = True

    async def reveal(self, ctx):
        picture = pyglet.sprite.Sprite(ctx.from_texture, batch=ctx.batch)
        picture.width, picture.height = ctx.size
        async for t in ctx.animate(0.1):
            picture.y = -t * picture.height


class BreaksQuit(Curtain):
    def setup(self, ctx):
        super().setup(ctx)
        if scene := ctx.from_scene:
            ctx.defer(lambda: 1 / ("shutdown()" not in snapshot(scene.app).operations))


@pytest.mark.usefixtures("opengl")
async def test_check_transition_passes_a_good_effect():
    await check_transition(Curtain())


@pytest.mark.parametrize(
    ("effect", "rule"),
    [
        (NeverEnds, "must complete"),
        (DrawsOnTheOverlay, "drawn after its end"),
        (NeedsAnOldScene, "no old or no new scene"),
        (KeepsState, "changed its own cloth"),
        (UsesAGlobal, "reused and shared"),
        (LeaksATexture, "free its GL objects"),
        (IgnoresCancellation, "went on after it was cancelled"),
        (CleansUpTwice, "clean up when it is interrupted"),
        (BreaksQuit, "let the app quit"),
        (HidesHalf, "hide the whole screen.*50% of the old scene"),
        (KeepsItsFirstSize, "follow a resize"),
        (DropsAtItsFirstSize, "follow a resize"),
    ],
)
@pytest.mark.usefixtures("opengl")
async def test_check_transition_names_the_broken_rule(effect, rule):
    with pytest.raises(AssertionError, match=rule):
        await check_transition(effect())


async def test_an_effect_may_cache_a_value_and_have_chance_of_its_own(opengl):
    class Tinted(Curtain):
        @functools.cached_property
        def chance(self):
            return random.Random()

        def paint(self, ctx, coverage):
            super().paint(ctx, coverage * self.chance.uniform(0.8, 1) if coverage < 1 else 1)

    await check_transition(Tinted())


async def test_placement_is_read_on_every_frame(screen):
    _kept = Rectangle(0, 0, 120, 60, WHITE, batch=screen.app.layers.overlay)
    screen.app.boot(Recorder("a", [], load=Gate()), transition=(effect := Curtain()))
    for placement, color in (("above", BLACK), ("beneath", WHITE), ("above", BLACK)):
        effect.placement = placement
        await screen.step(6)
        assert pixel(screen) == color


async def test_a_run_changes_its_own_placement(screen, log):
    class Ducking(Curtain):
        def setup(self, ctx):
            super().setup(ctx)
            log.append(ctx)

    _kept = Rectangle(0, 0, 120, 60, WHITE, batch=screen.app.layers.overlay)
    effect = Ducking()
    screen.app.boot(Recorder("a", [], load=Gate()), transition=effect)
    await screen.step(6)
    [ctx] = log
    for placement, color in (("beneath", WHITE), ("above", BLACK), ("beneath", WHITE)):
        ctx.placement = placement
        await screen.step()
        assert pixel(screen) == color
    assert effect.placement == "above"
    with pytest.raises(ValueError, match="'above' or 'beneath'"):
        ctx.placement = "top"


async def test_targets_and_programs_are_reused_and_nothing_is_read_back(screen, monkeypatch):
    effects = [Crossfade(), Slide(live=True), Fade(), Dissolve()]
    for effect in effects:
        await screen.app.replace(Flat(RED), transition=effect)
    for name in (
        *("pyglet.gl.glReadPixels", "pyglet.image.glGetTexImage", "pyglet.image.glReadPixels"),
        *(
            "scenekit._backend.pyglet.picture.Picture",
            "scenekit._backend.pyglet.renderer.compile_program",
        ),
    ):
        monkeypatch.setattr(name, None)
    for effect in effects:
        assert await screen.app.replace(Flat(BLUE), transition=effect)
