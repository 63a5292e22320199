"""The effects that need nothing but a few lines of GLSL."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import attrs

from scenekit._base.color import Color, channels
from scenekit._base.options import one_of, within
from scenekit._stack.request import REMOVALS
from scenekit.transitions._effect import (
    BENEATH,
    ColorEffect,
    Effect,
    PictureEffect,
)

if TYPE_CHECKING:
    from scenekit.transitions._context import TransitionContext

Side: TypeAlias = Literal["left", "right", "up", "down"]
Direction: TypeAlias = Side | Literal["up_left", "up_right", "down_left", "down_right"]
Point: TypeAlias = tuple[float, float]

_SIDES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_DIRECTIONS = _SIDES | {
    f"{y}_{x}": (_SIDES[x][0], _SIDES[y][1]) for y in ("up", "down") for x in ("left", "right")
}

_ALONG = """
uniform vec2 way;
uniform float softness;
// 0 where a front that moves along `way` starts, and 1 where it ends.
float along(vec2 uv) { return 0.5 + dot(uv - 0.5, way) / max(abs(way.x) + abs(way.y), 1.0); }
"""

_AROUND = """
uniform vec2 center;
uniform bool closing;
vec4 transition(vec2 uv) {
    float farthest = NORM(max(center, size - center));
    float outward = NORM(abs(uv * size - center)) / farthest;
    return blend(uv, sweep(closing ? 1.0 - outward : outward, 1.0 / farthest));
}
"""
_CIRCLE = "#define NORM(v) length(v)" + _AROUND


def _point(point: Point | None) -> Point | None:
    if point is None:
        return None
    if len(point) != 2 or not all(map(math.isfinite, point)):
        raise ValueError(f"center must be (x, y) in scene pixels, not {point!r}.")
    return point[0], point[1]


def _center(ctx: TransitionContext, center: Point | None) -> Point:
    if center is None:
        return ctx.size[0] / 2, ctx.size[1] / 2
    return center[0] + ctx.origin[0], center[1] + ctx.origin[1]


@attrs.frozen(kw_only=True, slots=False)
class Fade(ColorEffect):
    """To a colour and back."""

    _glsl = "vec4 transition(vec2 uv) { return blend(uv, progress); }"


@attrs.frozen(kw_only=True, slots=False)
class Flash(Fade):
    """Swaps under an opaque peak, which then decays."""

    color: Color = attrs.field(default=(255, 255, 255), converter=channels)
    duration = 0.2

    @property
    def _via(self) -> Color:
        return self.color[:3]

    @property
    def _cover_seconds(self) -> float:
        return super()._cover_seconds / 3


@attrs.frozen(kw_only=True, slots=False)
class Crossfade(PictureEffect):
    """An even mix, with no dip in brightness."""

    duration = 0.4
    _glsl = Fade._glsl


@attrs.frozen(kw_only=True, slots=False)
class Slide(PictureEffect):
    """The new scene pushes the old one off."""

    direction: Side = attrs.field(default="left", validator=one_of(*_SIDES))
    """Where the old scene goes."""
    reverse_on_pop: bool = True
    """Go the other way for `pop`, `pop_to` and `clear`."""

    duration = 0.5
    easing = "out_cubic"
    _moves_pixels = True
    _glsl = """
    uniform vec2 way;
    vec4 transition(vec2 uv) {
        vec2 at = uv - way * progress;
        return floor(at) == vec2(0.0) ? getFromColor(at) : getToColor(at + way);
    }"""

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        x, y = _SIDES[self.direction]
        return {"way": (-x, -y) if self.reverse_on_pop and ctx.kind in REMOVALS else (x, y)}


@attrs.frozen(kw_only=True, slots=False)
class Wipe(PictureEffect):
    """A moving edge."""

    direction: Direction = attrs.field(default="left", validator=one_of(*_DIRECTIONS))
    """Where the edge goes."""
    softness: float = attrs.field(default=0.02, validator=within(0.0, 1.0))
    """The width of the edge, as a share of the screen."""

    duration = 0.8
    _glsl = _ALONG + "vec4 transition(vec2 uv) { return blend(uv, sweep(along(uv), softness)); }"

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"way": _DIRECTIONS[self.direction], "softness": self.softness}


@attrs.frozen(kw_only=True, slots=False)
class BarWipe(ColorEffect):
    """Bars close from the top and the bottom, then open."""

    _glsl = (
        "vec4 transition(vec2 uv) { return blend(uv, sweep(1.0 - abs(2.0 * uv.y - 1.0), 0.0)); }"
    )


@attrs.frozen(kw_only=True, slots=False)
class Iris(ColorEffect):
    """A circle closes, then opens."""

    center: Point | None = attrs.field(default=None, converter=_point)
    """In scene pixels. The default is the middle."""
    invert: bool = False
    """The colour is inside the shape, and so grows outwards."""

    _glsl = _CIRCLE

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"center": _center(ctx, self.center), "closing": not self.invert}


@attrs.frozen(kw_only=True, slots=False)
class Diamond(Iris):
    """A diamond closes, then opens."""

    _glsl = "#define NORM(v) dot(v, vec2(1.0))" + _AROUND


@attrs.frozen(kw_only=True, slots=False)
class IrisReveal(PictureEffect):
    """The new scene blooms over the old."""

    center: Point | None = attrs.field(default=None, converter=_point)
    """In scene pixels. The default is the middle."""

    _glsl = _CIRCLE

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"center": _center(ctx, self.center), "closing": False}


@attrs.frozen(kw_only=True, slots=False)
class Chessboard(PictureEffect):
    """Cells grow: the even ones first, then the odd ones."""

    rows: int = attrs.field(default=6, validator=within(1, 4096))
    cols: int = attrs.field(default=10, validator=within(1, 4096))

    duration = 0.7
    _glsl = """
    uniform vec2 cells;
    vec4 transition(vec2 uv) {
        vec2 cell = floor(uv * cells), outward = abs(2.0 * fract(uv * cells) - 1.0);
        float start = 0.3 * mod(cell.x + cell.y, 2.0);
        return blend(uv, sweep(start + 0.7 * max(outward.x, outward.y), 0.0));
    }"""

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"cells": (self.cols, self.rows)}


@attrs.frozen(kw_only=True, slots=False)
class DitherWipe(ColorEffect):
    """An ordered dither sweeps across, in hard cells."""

    direction: Direction | None = attrs.field(default="right", validator=one_of(*_DIRECTIONS, None))
    """Where the front goes. With `None`, the whole screen dithers at once."""
    cell: int = attrs.field(default=1, validator=within(1, 4096))
    """The side of a cell, in scene pixels."""
    softness: float = attrs.field(default=0.4, validator=within(0.0, 1.0))
    """The width of the dithered band, as a share of the screen."""

    duration = 0.9
    _retraces = False
    _glsl = (
        _ALONG
        + """
    uniform float cell;
    float bayer(ivec2 at) {
        int rank = 0;
        for (int bit = 0; bit < 3; bit++)
            rank = rank << 2 | ((at.x ^ at.y) >> bit & 1) << 1 | (at.y >> bit & 1);
        return (float(rank) + 0.5) / 64.0;
    }
    vec4 transition(vec2 uv) {
        vec2 at = floor(uv * size / cell);
        float order = along((at + 0.5) * cell / size);
        float density = way == vec2(0.0) ? progress : sweep(order, softness);
        return blend(uv, step(bayer(ivec2(at)), density));
    }"""
    )

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        way = _DIRECTIONS[self.direction] if self.direction else (0, 0)
        return {"way": way, "cell": self.cell, "softness": self.softness}


@attrs.frozen(kw_only=True, slots=False)
class Pixelate(Effect):
    """Blocks grow, the scenes swap, and the blocks shrink."""

    max_block: int = attrs.field(default=32, validator=within(1, 4096))
    """The side of a block at the swap, in scene pixels."""

    duration = 0.8
    _moves_pixels = _retraces = True
    _glsl = """
    uniform float block;
    vec4 transition(vec2 uv) {
        return getFromColor(block > 1.0 ? (floor(uv * size / block) + 0.5) * block / size : uv);
    }"""

    @property
    def _via(self) -> Color:
        return BENEATH

    def _uniforms(self, ctx: TransitionContext, progress: float) -> dict[str, Any]:
        return {"block": round(1 + (self.max_block - 1) * progress)}
