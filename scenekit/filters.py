"""Post-processing, for `scene.add_filter` and `app.add_filter`.

Their options may be changed, or tweened, while they are in use.
"""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Mapping
from typing import Any, Self

import attrs

from scenekit._backend.ports import Step
from scenekit._backend.viewport import Area
from scenekit._base.errors import ShaderError
from scenekit._base.options import within
from scenekit._shaders.files import Later, now
from scenekit._shaders.source import ShaderSource, read_source

__all__ = ["Blur", "Crt", "Filter", "Grayscale", "Shader"]

_SHARE = within(0.0, 1.0, overshoots=True)
_HEADER = """#version 330 core
in vec2 sk_uv;
out vec4 sk_result;
uniform sampler2D sk_picture;
"""


class Filter:
    """The base of the filters. For one of your own, use `Shader`."""

    def _steps(self, area: Area, time: float) -> list[Step]:
        raise NotImplementedError


def steps_of(filter: Filter, area: Area, time: float) -> list[Step]:
    return filter._steps(area, time)


_RESAMPLE = _HEADER + "void main() { sk_result = texture(sk_picture, sk_uv); }"
# Each read falls between two pixels, so seven reads weigh thirteen.
_GAUSS = (
    _HEADER
    + """
uniform vec2 way;
uniform vec3 offsets;
uniform vec3 weights;
void main() {
    vec2 pixel = way / vec2(textureSize(sk_picture, 0));
    sk_result = texture(sk_picture, sk_uv) * (1.0 - 2.0 * dot(weights, vec3(1.0)));
    for (int n = 0; n < 3; n++) {
        vec2 away = pixel * offsets[n];
        vec4 both = texture(sk_picture, sk_uv - away) + texture(sk_picture, sk_uv + away);
        sk_result += both * weights[n];
    }
}"""
)


@attrs.define
class Blur(Filter):
    """A Gaussian blur. A wide one costs no more than a narrow one."""

    radius: float = attrs.field(default=8.0, validator=within(0.0, 1024.0, overshoots=True))
    """How far a pixel spreads, in scene pixels. At 0, nothing changes."""

    def _steps(self, area: Area, time: float) -> list[Step]:
        sigma = self.radius / 2 * area.pixels[2] / area.size[0]
        if sigma < 0.25:
            return []
        halvings = max(0, math.ceil(math.log2(sigma / 2)))
        shrink = 2**halvings
        bell = [math.exp(-0.5 * (n * shrink / sigma) ** 2) for n in range(7)]
        pairs = [(n, bell[n] + bell[n + 1]) for n in (1, 3, 5)]
        values = {
            "offsets": tuple(n + bell[n + 1] / weight for n, weight in pairs),
            "weights": tuple(weight / (2 * sum(bell) - 1) for _, weight in pairs),
        }
        return [
            *(Step(_RESAMPLE, "Blur", {}, 2 ** (n + 1)) for n in range(halvings)),
            *(Step(_GAUSS, "Blur", {**values, "way": way}, shrink) for way in ((1, 0), (0, 1))),
            *([Step(_RESAMPLE, "Blur", {})] if halvings else []),
        ]


_GRAY = (
    _HEADER
    + """
uniform float amount;
void main() {
    vec4 color = texture(sk_picture, sk_uv);
    float gray = dot(color.rgb, vec3(0.299, 0.587, 0.114));
    sk_result = vec4(mix(color.rgb, vec3(gray), clamp(amount, 0.0, 1.0)), color.a);
}"""
)


@attrs.define
class Grayscale(Filter):
    """Takes the colour out."""

    amount: float = attrs.field(default=1.0, validator=_SHARE)
    """From 0, which changes nothing, to 1."""

    def _steps(self, area: Area, time: float) -> list[Step]:
        return [Step(_GRAY, "Grayscale", {"amount": self.amount}, sharp=True)]


_CRT = (
    _HEADER
    + """
uniform float curvature, scanlines, vignette, lines;
void main() {
    vec2 outward = sk_uv * 2.0 - 1.0;
    outward *= 1.0 + 0.25 * curvature * outward.yx * outward.yx;
    vec2 uv = outward * 0.5 + 0.5;
    vec2 inside = clamp((1.0 - abs(outward)) / fwidth(outward) + 0.5, 0.0, 1.0);
    float gap = 0.5 + 0.5 * cos(6.2831853 * (uv.y * lines - 0.125));
    float light = (1.0 - scanlines * gap) * (1.0 - 0.5 * vignette * dot(outward, outward));
    sk_result = texture(sk_picture, uv) * vec4(vec3(light), 1.0) * inside.x * inside.y;
}"""
)


@attrs.define(kw_only=True)
class Crt(Filter):
    """An old television: curved glass, scanlines and dark corners. Each option is from 0 to 1."""

    curvature: float = attrs.field(default=0.15, validator=_SHARE)
    scanlines: float = attrs.field(default=0.3, validator=_SHARE)
    vignette: float = attrs.field(default=0.3, validator=_SHARE)

    def _steps(self, area: Area, time: float) -> list[Step]:
        # One for each row of the scene, if the window has the pixels to show it.
        rows, height = area.size[1], area.pixels[3]
        lines = rows if height >= 2 * rows else height / 3
        return [Step(_CRT, "Crt", {**attrs.asdict(self), "lines": lines})]


_BUILT_IN = {"time": "float", "ratio": "float", "resolution": "vec2"}
_READ = """
vec4 getColor(vec2 sk_at) {
    vec4 sk_color = texture(sk_picture, sk_at);
    return sk_color.a > 0.0 ? vec4(sk_color.rgb / sk_color.a, sk_color.a) : sk_color;
}
#define getFromColor getColor
"""
_MAIN = """
void main() {
    sk_result = clamp(sk_effect(sk_uv), 0.0, 1.0);
    sk_result.rgb *= sk_result.a;
}"""


class _Params(dict[str, Any]):
    """Its keys are also attributes, so that they can be tweened."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.__dict__ = self


class Shader(Filter):
    """GLSL that defines `vec4 effect(vec2 uv)`, and reads the picture with `getColor(uv)`.

    It may use `time`, `ratio` and `resolution`. Its own uniforms take their defaults from comments,
    as a transition's do: `uniform float strength; // = 0.2`. `name` is what errors call it.
    """

    def __init__(
        self,
        source: str | Later[str],
        params: Mapping[str, Any] | None = None,
        *,
        name: str = "<source>",
    ) -> None:
        if not isinstance(source, str | Later):
            raise TypeError(
                f"Shader() takes GLSL, not {source!r}. For a file, use Shader.from_file()."
            )
        self._text, self._given, self._name = source, params or {}, name
        if isinstance(source, str):
            self.params = self._parse()  # So that a mistake shows where it is made.

    @functools.cached_property
    def params(self) -> dict[str, Any]:
        """Its uniforms, which you may change or tween. A `sampler2D` takes a path or an image."""
        return self._parse()

    def _parse(self) -> dict[str, Any]:
        name = self._name
        self._source = parsed = ShaderSource(now(self._text), name)
        functions = re.findall(r"\bvec4\s+(\w+)\s*\(\s*(?:in\s+)?vec2\s+\w+\s*\)\s*{", parsed.code)
        if not functions:
            raise ShaderError(
                f"{name} does not define `vec4 effect(vec2 uv)`. Add that function, or use "
                "Shader.from_file() if this is a path.",
                name,
            )
        self._wanted = [each for each in _BUILT_IN if re.search(rf"\b{each}\b", parsed.code)]
        own = {
            *parsed.declared,
            *re.findall(r"^(?:const\s+)?(?:float|vec2)\s+(\w+)", parsed.code, re.M),
        }
        ours = [f"uniform {_BUILT_IN[n]} {n};\n" for n in self._wanted if n not in own]
        entry = f"#define {'effect' if 'effect' in functions else functions[-1]} sk_effect\n"
        self._fragment = parsed.between("".join([_HEADER, *ours, _READ, entry]), _MAIN)
        defaults = {n: value for n, value in parsed.defaults.items() if n not in self._wanted}
        parsed.check_images(params := _Params(defaults | parsed.convert(self._given)))
        return params

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], params: Mapping[str, Any] | None = None
    ) -> Self:
        """Read the source from a `.glsl` file, whose path starts where those of assets do."""
        return cls(read_source(path), params, name=str(path))

    def _steps(self, area: Area, time: float) -> list[Step]:
        params, source = self.params, self._source
        params |= source.convert({**params})  # In place, so that an image is read once.
        given = {"time": time, "ratio": area.size[0] / area.size[1], "resolution": area.size}
        values = {name: given[name] for name in self._wanted} | params
        return [Step(self._fragment, source.name, values)]
