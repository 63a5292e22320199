"""The one mechanism behind the catalogue: a GLSL `transition(uv)`, drawn in a single pass.

Each of its two pictures is a texture or a premultiplied colour. Transparent black lets the scene
beneath the pass show through, so an effect that moves no pixels needs no copy of that scene.
"""

from __future__ import annotations

from typing import Any, ClassVar

import attrs
import attrs.converters

from scenekit._base.color import Color, channels, premultiplied
from scenekit._shaders.files import now
from scenekit.transitions._base import PhasedTransition, Transition
from scenekit.transitions._context import TransitionContext, run_of

BENEATH = (0, 0, 0, 0)

_HEADER = """#version 330 core
in vec2 sk_uv;
out vec4 sk_result;
uniform float progress;
uniform float ratio;
uniform sampler2D sk_from_texture;
uniform sampler2D sk_to_texture;
uniform vec4 sk_from_color;
uniform vec4 sk_to_color;
#define sk_see_through %d
bool sk_matte = false;  // While it is set, the pictures are their own alpha, in grey.
vec4 sk_read(vec4 sk_color) { return sk_matte ? vec4(sk_color.aaa, 1.0) : sk_color; }
vec4 getFromColor(vec2 sk_at) { return sk_read(%s); }
vec4 getToColor(vec2 sk_at) { return sk_read(%s); }
"""

_HELPERS = """
uniform vec2 sk_size;
#define size sk_size
// 0 to 1 as progress passes `order`, where 0 goes first and 1 goes last. Both ends are exact.
float sweep(float order, float softness) {
    float edge = max(softness, 1e-4);
    return clamp((progress * (1.0 + edge) - clamp(order, 0.0, 1.0)) / edge, 0.0, 1.0);
}
vec4 blend(vec2 uv, float share) { return mix(getFromColor(uv), getToColor(uv), share); }
"""


@attrs.frozen(kw_only=True, slots=False)
class Effect(PhasedTransition):
    _glsl: ClassVar[str]
    _moves_pixels: ClassVar[bool] = False
    _retraces: ClassVar[bool] = False  # Its reveal is its cover in reverse.

    @property
    def _via(self) -> Color | None:
        """The colour between the two scenes. With none, the whole animation is the reveal."""
        return None

    @property
    def needs_from(self) -> bool:
        return self._moves_pixels or self._via is None

    @property
    def needs_to(self) -> bool:
        return self._moves_pixels

    @property
    def _overlaps(self) -> bool:
        return self._via is None

    @property
    def _mixes(self) -> bool:
        return self._via is None

    @property
    def _cover_seconds(self) -> float:
        return 0.0 if self._via is None else self.duration / 2

    def _continues(self, older: Transition) -> bool:
        if not self._retraces or self._moves_pixels or type(older) is not type(self):
            return False
        looks = attrs.fields_dict(type(self)).keys() - {"duration", "easing", "hold", "live"}
        return all(getattr(self, option) == getattr(older, option) for option in looks)

    def _pictures(
        self, *, needs_to: bool, revealing: bool
    ) -> tuple[str | Color, str | Color] | None:
        """What the shader goes from and to: a colour, or the name of a texture on the context."""
        old = "from_texture" if self.needs_from else BENEATH
        new = "to_texture" if needs_to else BENEATH
        if self._via is None:
            return (old, new) if revealing else None
        if not revealing:
            return old, self._via
        return (new, self._via) if self._retraces else (self._via, new)

    def _source(self) -> tuple[str, str]:
        """The GLSL that follows the header, and its name for errors."""
        main = "void main() { sk_result = transition(sk_uv); }"
        return f"{_HELPERS}{self._glsl}\n{main}", type(self).__name__

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {}

    def setup(self, ctx: TransitionContext) -> None:
        for option in list(vars(self).values()):
            now(option)  # A missing file fails the navigation while it can still go back.
        if not ctx.has_gl:
            return
        (source, name), run = self._source(), run_of(ctx)
        ctx.state.quads = {}
        for revealing in (False, True):
            if pictures := self._pictures(needs_to=run.scenery.needs_to, revealing=revealing):
                reads = tuple(
                    f"texture(sk_{side}_texture, sk_at)"
                    if isinstance(picture, str)
                    else f"sk_{side}_color"
                    for side, picture in zip(("from", "to"), pictures, strict=True)
                )
                header = _HEADER % (run.scenery.see_through, *reads)
                quad = run.screen.renderer.add_pass(lambda: ctx.batch, header + source, name)
                quad.sharp = ("sk_from_texture", "sk_to_texture")
                quad.visible = False
                ctx.state.quads[revealing] = quad, pictures

    def paint(self, ctx: TransitionContext, coverage: float) -> None:
        revealing = ctx.phase == "reveal"
        for phase, (quad, pictures) in ctx.state.get("quads", {}).items():
            if quad.visible != (phase == revealing):
                quad.visible = phase == revealing
            if not quad.visible:
                continue
            progress = 1 - coverage if revealing and not self._retraces else coverage
            width, height = ctx.size
            quad.values = {"progress": progress, "ratio": width / height, "sk_size": ctx.size}
            for side, picture in zip(("from", "to"), pictures, strict=True):
                if isinstance(picture, str):
                    quad.values[f"sk_{side}_texture"] = getattr(ctx, picture) or 0
                else:
                    quad.values[f"sk_{side}_color"] = premultiplied(picture)
            for name, value in self._uniforms(ctx, progress).items():
                quad.values[name] = run_of(ctx).uploads.uniform(value)


@attrs.frozen(kw_only=True, slots=False)
class ColorEffect(Effect):
    """Covers the old scene with a colour, then uncovers the new one."""

    color: Color = attrs.field(default=(0, 0, 0), converter=channels)
    """RGB, or RGBA to let the scenes show through."""

    _retraces = True

    @property
    def _via(self) -> Color | None:
        return self.color


@attrs.frozen(kw_only=True, slots=False)
class PictureEffect(Effect):
    """Goes from a picture of the old scene to the new one."""

    through: Color | None = attrs.field(default=None, converter=attrs.converters.optional(channels))
    """Go from the old scene to this colour, swap, and go from the colour to the new scene."""

    @property
    def _via(self) -> Color | None:
        return self.through
