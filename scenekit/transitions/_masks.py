"""Effects whose order comes from an image."""

from __future__ import annotations

import functools
from typing import Any

import attrs
import attrs.converters

from scenekit._base.color import Color, channels, premultiplied
from scenekit._base.images import Pixels, pixels_of
from scenekit._base.options import within
from scenekit._shaders.images import image_option
from scenekit.transitions._context import TransitionContext
from scenekit.transitions._effect import PictureEffect

_ORDER = """
uniform sampler2D mask;
// Red alone, since that is all that pyglet keeps of some greyscale images.
float order(vec2 uv) { return 1.0 - texture(mask, uv).r; }
"""


@functools.cache
def _clouds() -> Pixels:
    import random

    from PIL import Image, ImageOps

    rng, size = random.Random(0), (320, 180)
    coarse, fine = (
        Image.frombytes("L", (16 * n, 9 * n), rng.randbytes(144 * n * n)).resize(size)
        for n in (1, 4)
    )
    # Equalised, so that it burns at a steady rate.
    return pixels_of(ImageOps.equalize(Image.blend(coarse, fine, 0.3)))


@attrs.frozen(slots=False)
class Mask(PictureEffect):
    """Reveals in the order of a greyscale image, white first."""

    image: Any = attrs.field(converter=image_option)
    """A path, a pyglet image or a Pillow image. It is stretched over the screen."""
    softness: float = attrs.field(default=0.05, validator=within(0.0, 1.0), kw_only=True)
    """The range of greys that are mixing at any moment."""

    duration = 0.8
    _glsl = (
        _ORDER
        + """
    uniform float softness;
    vec4 transition(vec2 uv) { return blend(uv, sweep(order(uv), softness)); }"""
    )

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"mask": self.image, "softness": self.softness}


@attrs.frozen(kw_only=True, slots=False)
class Dissolve(PictureEffect):
    """The old scene burns away in patches, with a glowing edge."""

    edge_color: Color = attrs.field(default=(255, 69, 0), converter=channels)
    edge_width: float = attrs.field(default=0.05, validator=within(0.0, 1.0))
    """The share of the screen that glows at any moment."""
    noise: Any = attrs.field(default=None, converter=attrs.converters.optional(image_option))
    """An image to use in place of the built-in clouds. White burns first."""

    duration = 0.8
    _glsl = (
        _ORDER
        + """
    uniform vec4 edge_color;
    uniform float edge_width;
    vec4 transition(vec2 uv) {
        float burnt = sweep(order(uv), edge_width);
        if (burnt >= 1.0) return getToColor(uv);
        float glow = smoothstep(0.0, 0.5, burnt) * max(getFromColor(uv).a, getToColor(uv).a);
        return edge_color * glow + getFromColor(uv) * (1.0 - edge_color.a * glow);
    }"""
    )

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {
            "mask": self.noise or _clouds(),
            "edge_color": premultiplied(self.edge_color),
            "edge_width": self.edge_width,
        }
