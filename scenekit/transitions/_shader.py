"""Effects written in the gl-transitions format."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import attrs
import attrs.validators

from scenekit._base.errors import ShaderError
from scenekit._shaders.files import Later, now
from scenekit._shaders.source import ShaderSource, read_source
from scenekit.transitions._effect import PictureEffect

if TYPE_CHECKING:
    from scenekit.transitions._context import TransitionContext

# Some effects do not quite start or end on their pictures. What one leaves translucent is black.
# Few keep their pictures' alpha, so where that matters the effect is run on it a second time.
_MAIN = """
vec3 sk_run() {
    vec4 sk_color = clamp(transition(sk_uv), 0.0, 1.0);
    return sk_color.rgb * sk_color.a;
}
void main() {
    if (progress <= 0.0) sk_result = getFromColor(sk_uv);
    else if (progress >= 1.0) sk_result = getToColor(sk_uv);
    else {
#if sk_see_through
        sk_result.rgb = clamp(transition(sk_uv).rgb, 0.0, 1.0);
        sk_matte = true;
        vec3 sk_alpha = sk_run();
        sk_result.a = max(sk_alpha.r, max(sk_alpha.g, sk_alpha.b));
        sk_result.rgb = min(sk_result.rgb, sk_result.a);
#else
        sk_result = vec4(sk_run(), 1.0);
#endif
    }
}
"""


@attrs.frozen(slots=False, eq=False)
class ShaderTransition(PictureEffect):
    """GLSL that defines `vec4 transition(vec2 uv)`.

    It may use `progress`, `ratio`, `getFromColor(uv)` and `getToColor(uv)`. Its own uniforms take
    their defaults from comments: `uniform float size; // = 0.2`.
    """

    source: str | Later[str] = attrs.field(
        repr=False, validator=attrs.validators.instance_of((str, Later))
    )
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
        if isinstance(self.source, str):
            self._source()  # So that a mistake shows where it is made.

    @functools.cached_property
    def _parsed(self) -> ShaderSource:
        parsed = ShaderSource(now(self.source), self.name)
        if not re.search(r"\btransition\s*\(", parsed.code):
            raise ShaderError(
                f"{self.name} does not define `vec4 transition(vec2 uv)`. Add that function, or "
                "use ShaderTransition.from_file() if this is a path.",
                self.name,
            )
        object.__setattr__(self, "params", MappingProxyType(parsed.convert(self.params)))
        parsed.check_images(self.params)
        return parsed

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """Read the source from a `.glsl` file, whose path starts where those of assets do."""
        return cls(read_source(path), **{"name": str(path), **options})

    def _source(self) -> tuple[str, str]:
        return self._parsed.between("", _MAIN), self.name

    def setup(self, ctx: TransitionContext) -> None:
        self._source()
        for value in self.params.values():
            now(value)
        super().setup(ctx)
        for quad, _ in ctx.state.get("quads", {}).values():
            quad.sharp = ()

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        changed = self.on_frame and self.on_frame(ctx, progress)
        return {**self._parsed.defaults, **self.params, **self._parsed.convert(changed or {})}
