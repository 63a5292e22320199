import subprocess
import sys

import pyglet
import pytest
from helpers import BLUE, GREEN, RED, Flat, near, pixel
from PIL import Image

from scenekit import ShaderError
from scenekit.transitions import Mask, ShaderTransition


def shader(declarations, color):
    return f"{declarations}\nvec4 transition(vec2 uv) {{ return vec4({color}, 1.0); }} // the end"


async def middle(screen, effect):
    await screen.app.reset(Flat(RED))
    screen.app.replace(Flat(BLUE), transition=effect)
    await screen.advance(effect.duration / 2)
    return pixel(screen)


@pytest.mark.parametrize(
    ("declarations", "green"),
    [
        ("uniform float k; // = 1.0", "k"),
        ("uniform float k ;//=1", "k"),
        ("uniform float k; // = .5; // a remark = 3", "k * 2.0"),
        ("uniform float k;// = -2.  ", "k / -2.0"),
        ("uniform float k; // = 1e-1", "k * 10.0"),
        ("uniform float k = 0.25;", "k * 4.0"),
        ("uniform vec3 color /* = vec3(0.0, 1, .5) */;", "color.g"),
        ("uniform vec2 size; // = vec2(0.5)", "size.x + size.y"),
        ("uniform ivec2 n; // = ivec2(3, 2)", "float(n.x - n.y)"),
        ("uniform bool on; // = 1\nuniform bool off; // = false", "float(on && !off)"),
        ("uniform vec2 a, b; // = vec2(1.0)", "a.x * b.y"),
        ("uniform vec2 a /* = vec2(1, 2) */, b /* = vec2(3.0) */;", "b.x - a.y"),
        ("// a uniform float look; // = what\n/* uniform int n; // = x */", "1.0"),
        ("#ifdef GL_ES\nprecision highp float;\n#endif\nuniform int unused; // = 3", "ratio / 2.0"),
        ("float texture(vec2 p) { return 1.0; } // Zoë's", "texture(uv)"),
    ],
)
async def test_the_forms_of_the_format(screen, declarations, green):
    effect = ShaderTransition(shader(declarations, f"0.0, {green}, 0.0"))
    assert near(await middle(screen, effect), GREEN)


async def test_params_an_image_and_a_callback(screen):
    source = shader(
        "uniform sampler2D map;\nuniform int n; // = 1\nuniform float t;\n"
        "float texture(float x) { return x; }",
        "texture2D(map, uv).r, float(n) / 4.0, texture(t)",
    )
    effect = ShaderTransition(
        source,
        params={"n": 4.0, "map": Image.new("L", (3, 3), 64)},
        on_frame=lambda ctx, progress: {"t": progress},
    )
    assert near(await middle(screen, effect), (64, 255, 122))


async def test_the_ends_are_exact_whatever_the_shader_does(screen, film):
    await screen.app.boot(Flat(RED))
    effect = ShaderTransition(shader("", "0.0, 1.0, 0.0"))
    frames = await film(screen.app.replace(Flat(BLUE), transition=effect))
    assert [frames[n].getpixel((0, 0)) for n in (0, 1, -1)] == [RED, GREEN, BLUE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
async def test_a_file_as_editors_save_it(screen, tmp_path, encoding):
    path = tmp_path / "mine.glsl"
    source = shader("// Zoë\nuniform float k; // = 1.0", "0.0, k, 0.0")
    path.write_text(source, encoding, newline="\r\n")
    assert await middle(screen, ShaderTransition.from_file(path)) == GREEN


async def test_a_bad_shader_names_its_line_and_the_old_scene_stays(screen, tmp_path):
    path = tmp_path / "mine.glsl"
    path.write_text(shader("/* one\ntwo */", "missing"))
    await screen.app.boot(old := Flat(RED))
    with pytest.raises(ShaderError, match=r"mine\.glsl:3: .*missing") as raised:
        await screen.app.replace(Flat(BLUE), transition=ShaderTransition.from_file(path))
    await screen.step()
    assert (raised.value.line, screen.app.scenes.top, pixel(screen)) == (3, old, RED)


@pytest.mark.parametrize(
    ("declarations", "params", "message"),
    [
        ("uniform float size;", {"szie": 1}, "Did you mean 'size'"),
        ("uniform vec2 at;", {"at": (1, 2, 3)}, "is a vec2"),
        ("uniform int n;", {"n": 1.5}, "is a int"),
        ("uniform sampler2D luma;", {}, "needs an image"),
        ("\nuniform float k; // = PI", {}, ":2: PI cannot be the default"),
    ],
)
def test_parameters_are_checked_when_made(declarations, params, message):
    with pytest.raises(ValueError, match=message):
        ShaderTransition(shader(declarations, "vec3(0)"), params=params)


@pytest.mark.parametrize("form", ["path", "image", "texture", "region"])
async def test_a_mask_takes_any_image(screen, tmp_path, form):
    path = tmp_path / "mask.png"
    Image.linear_gradient("L").save(path)
    with path.open("rb") as file:
        image = pyglet.image.load(path.name, file)
    texture = image.get_texture()
    forms = {"image": image, "texture": texture, "region": texture.get_region(0, 0, 9, 256)}
    await middle(screen, Mask(forms.get(form, path)))
    assert [pixel(screen, 60, 10), pixel(screen, 60, 50)] == [BLUE, RED]


@pytest.mark.usefixtures("opengl")
def test_the_command_previews_a_file_and_reports_a_bad_one(tmp_path):
    def preview(source):
        (tmp_path / "mine.glsl").write_text(source)
        command = [sys.executable, "-m", "scenekit", "mine.glsl", "--gif", "out.gif"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert preview(shader("", "vec3(progress)")).stdout == "Wrote out.gif\n"
    with Image.open(tmp_path / "out.gif") as gif:
        assert gif.n_frames > 10
    failed = preview(shader("", "missing"))
    assert (failed.returncode, "mine.glsl:2:" in failed.stderr) == (1, True)
    assert "Traceback" not in failed.stderr
