import attrs
import pytest
from helpers import BLACK, BLUE, GREEN, RED, WHITE, Flat, near
from PIL import Image
from pyglet.shapes import Rectangle

from scenekit import transitions
from scenekit.testing import check_transition
from scenekit.transitions import (
    BarWipe,
    Chessboard,
    Crossfade,
    Diamond,
    Dissolve,
    DitherWipe,
    Fade,
    Flash,
    Iris,
    IrisReveal,
    Mask,
    Pixelate,
    ShaderTransition,
    Slide,
    Wipe,
    presets,
)

RAMP = Image.linear_gradient("L")  # Black at the top.
MIX = "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }"
PURPLE = (128, 0, 128)

# An effect, how far into it to look, and the colours there, from the top left of 120 by 60.
LOOKS = [
    (Fade(), 0.25, {(60, 30): (128, 0, 0)}),
    (Fade(color=(0, 255, 0, 128)), 0.5, {(60, 30): (127, 128, 0)}),
    (Flash(), 1 / 6, {(60, 30): WHITE}),
    (Crossfade(), 0.5, {(60, 30): PURPLE}),
    (Crossfade(live=True), 0.5, {(60, 30): PURPLE}),
    (Crossfade(through=GREEN), 0.75, {(60, 30): (0, 128, 128)}),
    (Slide(), 0.2, {(55, 30): RED, (66, 30): BLUE}),
    (Slide(direction="up", easing=None), 0.5, {(60, 25): RED, (60, 35): BLUE}),
    (Slide(through=GREEN, easing=None), 0.75, {(55, 30): GREEN, (65, 30): BLUE}),
    (Wipe(), 0.5, {(55, 30): RED, (65, 30): BLUE}),
    (Wipe(direction="up_right"), 0.5, {(5, 55): BLUE, (115, 5): RED}),
    (Wipe(softness=1), 0.5, {(60, 30): PURPLE}),
    (BarWipe(), 0.25, {(60, 13): BLACK, (60, 17): RED, (60, 47): BLACK}),
    (Iris(), 0.25, {(91, 30): RED, (60, 1): RED, (96, 30): BLACK, (86, 4): BLACK}),
    (Iris(center=(0, 0), invert=True, color=GREEN), 0.75, {(5, 55): GREEN, (115, 5): BLUE}),
    (IrisReveal(), 0.25, {(74, 30): BLUE, (60, 16): BLUE, (79, 30): RED, (60, 11): RED}),
    (Diamond(), 0.25, {(102, 30): RED, (86, 8): BLACK}),
    (Chessboard(), 0.25, {(6, 55): BLUE, (18, 55): RED, (0, 59): RED}),
    (Chessboard(), 0.75, {(0, 59): BLUE, (18, 55): BLUE, (12, 59): RED}),
    (DitherWipe(), 0.25, {(5, 30): BLACK, (115, 30): RED}),
    (DitherWipe(direction=None, cell=2), 0.25, {(0, 59): BLACK, (1, 58): BLACK, (2, 59): RED}),
    (
        Dissolve(noise=RAMP, edge_width=0.2),
        0.5,
        {(60, 5): RED, (60, 33): (255, 69, 0), (60, 55): BLUE},
    ),
    (Pixelate(), 0.5, {(60, 30): RED}),
    (Mask(RAMP), 0.5, {(60, 24): RED, (60, 36): BLUE}),
    (ShaderTransition(MIX), 0.5, {(60, 30): PURPLE}),
]


def name(value):
    return type(value).__name__ if hasattr(value, "reveal") else ""


@pytest.mark.parametrize(("effect", "share", "expected"), LOOKS, ids=name)
async def test_start_middle_and_end(screen, film, effect, share, expected):
    await screen.app.boot(Flat(RED))
    op = screen.app.replace(Flat(BLUE), transition=attrs.evolve(effect, duration=2))
    await screen.step(0)
    screen.app.draw()
    assert screen.screenshot().getcolors() == [(7200, RED)]
    frames = await film(op)
    assert len(frames) == 120
    middle = frames[round(share * 120) - 1]
    assert all(near(middle.getpixel(spot), color) for spot, color in expected.items())
    assert frames[-1].getcolors() == [(7200, BLUE)]


@pytest.mark.parametrize("effect", {type(e): e for e, _, _ in LOOKS[::-1]}.values(), ids=name)
@pytest.mark.usefixtures("opengl")
async def test_conformance(effect):
    await check_transition(attrs.evolve(effect, duration=0.1))


@pytest.mark.parametrize("options", [{"live": True}, {"through": GREEN}, {"cover_screen": True}])
@pytest.mark.usefixtures("opengl")
async def test_conformance_of_options(options):
    await check_transition(Slide(duration=0.1, **options))


def test_every_effect_is_covered_here():
    assert {name(e) for e, _, _ in LOOKS} == {
        effect
        for effect in set(transitions.__all__) - {"Letterbox", "presets"}
        if not effect.startswith(("Transition", "Phased"))
    }


async def test_pixelate_makes_blocks(screen, film):
    await screen.app.boot(scene := Flat(RED))
    scene.dot = Rectangle(14, 14, 3, 3, GREEN, batch=scene.batch)
    frames = await film(screen.app.replace(Flat(BLUE), transition=Pixelate(max_block=30)))
    assert (29 * 29, GREEN) in frames[23].getcolors()


async def test_dissolve_burns_at_a_steady_rate(screen, film):
    await screen.app.boot(Flat(RED))
    frames = await film(screen.app.replace(Flat(BLUE), transition=Dissolve()))
    areas = {color: count for count, color in frames[24].getcolors(7200)}
    assert [areas[RED], areas[BLUE]] == pytest.approx([3400, 3400], rel=0.1)


@pytest.mark.parametrize(("reverse", "left"), [(True, RED), (False, BLUE)])
async def test_slide_reverses_on_pop(screen, film, reverse, left):
    await screen.app.boot(Flat(RED))
    await screen.app.push(Flat(BLUE))
    frames = await film(screen.app.pop(transition=Slide(reverse_on_pop=reverse)))
    assert frames[6].getpixel((5, 30)) == left


@pytest.mark.parametrize(
    "make",
    [
        lambda: Fade(duration=-1),
        lambda: Fade(color=(0.5, 0.5, 0.5)),
        lambda: Fade(hold=float("nan")),
        lambda: Fade(easing="smooth"),
        lambda: Fade(placement="top"),
        lambda: Slide(direction="sideways"),
        lambda: Chessboard(rows=0),
        lambda: Iris(center=(1, 2, 3)),
    ],
)
def test_options_are_checked_when_made(make):
    with pytest.raises(ValueError, match=r"must be|colour|no easing"):
        make()


def test_effects_are_frozen():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        presets.DEATH.duration = 1
    assert Fade(color=(40, 0, 0), duration=1.6) == presets.DEATH


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (Fade(), {"duration": 0.6, "color": BLACK, "hold": 0}),
        (Flash(), {"duration": 0.2, "color": WHITE}),
        (Crossfade(), {"duration": 0.4, "live": False}),
        (
            Slide(),
            {"duration": 0.5, "direction": "left", "reverse_on_pop": True, "easing": "out_cubic"},
        ),
        (Wipe(), {"duration": 0.8}),
        *((cls(), {"duration": 0.6}) for cls in (BarWipe, Iris, IrisReveal, Diamond)),
        (Chessboard(), {"duration": 0.7, "rows": 6, "cols": 10}),
        (DitherWipe(), {"duration": 0.9, "cell": 1}),
        (Dissolve(), {"duration": 0.8, "edge_color": (255, 69, 0), "edge_width": 0.05}),
        (Pixelate(), {"duration": 0.8, "max_block": 32}),
        (Mask(RAMP), {"duration": 0.8, "softness": 0.05}),
        (presets.LEVEL_CHANGE, {"duration": 0.7, "color": BLACK}),
        (presets.MENU_OPEN, {"duration": 0.4, "color": (0, 0, 0, 200)}),
        (presets.BOSS_INTRO, {"duration": 2, "__class__": Iris}),
        (presets.RETRO_DIAMOND, {"duration": 1.2, "__class__": Diamond}),
        (presets.DREAM, {"duration": 2.4, "edge_color": WHITE, "edge_width": 0.08}),
        (presets.GLITCH, {"duration": 0.6, "max_block": 48}),
        (presets.CURTAIN, {"duration": 1, "direction": "left", "__class__": Wipe}),
    ],
    ids=name,
)
def test_defaults_and_presets(effect, expected):
    assert {option: getattr(effect, option) for option in expected} == expected
