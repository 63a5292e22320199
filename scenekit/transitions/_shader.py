"""Effects written in the gl-transitions format."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import attrs
import attrs.validators

from scenekit._base.errors import ShaderError, nearest
from scenekit._base.images import Pixels
from scenekit._base.text import decode
from scenekit.transitions._effect import PictureEffect
from scenekit.transitions._glsl import Parameter, parameters, without_comments
from scenekit.transitions._masks import texture_for

if TYPE_CHECKING:
    from scenekit.transitions._context import TransitionContext

MAX_BYTES = 1 << 20

# Strict drivers have no `texture2D`. It goes through a helper, since a file may define `texture`.
_BEFORE = """
vec4 sk_texture2D(sampler2D sk_image, vec2 sk_at) { return texture(sk_image, sk_at); }
#define texture2D sk_texture2D
"""
# Some effects do not quite start or end on their pictures. What one leaves translucent is black.
_AFTER = """
void main() {
    if (progress <= 0.0) sk_result = getFromColor(sk_uv);
    else if (progress >= 1.0) sk_result = getToColor(sk_uv);
    else {
        sk_result = clamp(transition(sk_uv), 0.0, 1.0);
        sk_result = vec4(sk_result.rgb * sk_result.a, 1.0);
    }
}
"""


@attrs.frozen(slots=False, eq=False)
class ShaderTransition(PictureEffect):
    """GLSL that defines `vec4 transition(vec2 uv)`.

    It may use `progress`, `ratio`, `getFromColor(uv)` and `getToColor(uv)`. Its own uniforms take
    their defaults from comments: `uniform float size; // = 0.2`.
    """

    source: str = attrs.field(repr=False, validator=attrs.validators.instance_of(str))
    params: Mapping[str, Any] = attrs.field(factory=dict, kw_only=True)
    """Values for the shader's uniforms. A `sampler2D` takes a path or an image."""
    on_frame: Callable[[TransitionContext, float], Mapping[str, Any] | None] | None = attrs.field(
        default=None, kw_only=True
    )
    """Called with the context and the progress before each frame. Returns uniforms to change."""
    name: str = attrs.field(default="<source>", kw_only=True)
    """What errors call the source."""

    duration = 0.8
    _moves_pixels = True

    def __attrs_post_init__(self) -> None:
        if not re.search(r"\btransition\s*\(", without_comments(self.source)):
            raise ShaderError(
                f"{self.name} does not define `vec4 transition(vec2 uv)`. Add that function, or "
                "use ShaderTransition.from_file() if this is a path.",
                self.name,
            )
        object.__setattr__(self, "_declared", parameters(self.source, self.name))
        object.__setattr__(self, "params", MappingProxyType(self._convert(self.params)))
        for name, parameter in self._parameters().items():
            if parameter.type == "sampler2D" and name not in self.params:
                raise ValueError(f"{self.name} needs an image. Pass params={{{name!r}: image}}.")

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """Read the source from a `.glsl` file."""
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ShaderError(f"{path} is over 1 MB, so it is not a transition.", str(path))
        # Only comments can hold anything but ASCII, so a wrong guess there does no harm.
        return cls(decode(data, errors="replace"), **{"name": str(path), **options})

    def _parameters(self) -> dict[str, Parameter]:
        declared: dict[str, Parameter] = vars(self)["_declared"]
        return declared

    def _convert(self, values: Mapping[str, Any]) -> dict[str, Any]:
        declared = self._parameters()
        for name in values.keys() - declared.keys():
            advice = nearest(name, declared) or f" It has: {', '.join(declared) or 'none'}."
            raise ValueError(f"{self.name} has no uniform called {name!r}.{advice}")
        return {name: declared[name].convert(value) for name, value in values.items()}

    def _source(self) -> tuple[str, str]:
        code = without_comments(self.source.removeprefix("\ufeff"))
        code = re.sub(r"^[ \t]*#[ \t]*version.*", "", code, flags=re.MULTILINE)
        shadows = re.search(r"\b(?:float|vec[234])\s+texture\s*\(", code)
        rename = "#define texture sk_own_texture\n" if shadows else ""
        return f"{_BEFORE}{rename}#line 1\n{code}\n{_AFTER}", self.name

    def setup(self, ctx: TransitionContext) -> None:
        super().setup(ctx)
        for quad, _ in ctx.state.get("quads", {}).values():
            quad.sharp = ()

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        values = {n: p.default for n, p in self._parameters().items() if p.default is not None}
        values |= self.params
        if self.on_frame is not None:
            values |= self._convert(self.on_frame(ctx, progress) or {})
        return {
            name: texture_for(ctx, value) if isinstance(value, Pixels) else value
            for name, value in values.items()
        }
