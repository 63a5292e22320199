"""Every private name of arcade 3.3 that scenekit depends on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import arcade
import pyglet
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK
from arcade.gl.backends.opengl.framebuffer import OpenGLDefaultFrameBuffer
from PIL import Image
from pyglet import gl
from pyglet.math import Mat4

from scenekit._backend.viewport import Area, Rect, Size

_EVERYWHERE = (0, 0, 1 << 14, 1 << 14)
_FLAGS = (gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_CULL_FACE)


def active_window() -> arcade.Window | None:
    return arcade.window_commands._window


def stop_frames(window: Any) -> None:
    """A window schedules its own, and does so again for each new update rate."""
    pyglet.clock.unschedule(window._dispatch_frame)


def update_rate(window: Any) -> float:
    return float(window._update_rate)


def draw_rate(window: Any) -> float:
    return float(window._draw_rate)


def dispatch_updates(window: Any, dt: float) -> None:
    """Tick arcade's two clocks, with the `on_fixed_update` and `on_update` that are due."""
    window._dispatch_updates(dt)


def draws_cursor(window: Any) -> bool:
    return bool(window._mouse_cursor.gl_drawable)


def set_current_view(window: Any, view: object) -> None:
    window._current_view = view


def set_background(window: Any, color: Any) -> None:
    window._background_color = color


def renew(window: Any) -> None:
    window._current_view = window._start_finish_render_data = None
    window._background_color, window._update_rate = arcade.color.BLACK, window._draw_rate
    for clock in (GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK):
        clock._elapsed_time, clock._tick, clock._tick_speed = 0.0, 0, 1.0
    window.ctx.reset()
    window.default_camera.use()


class Screen(OpenGLDefaultFrameBuffer):
    """`ctx.screen` as one scene sees it. Its viewport and its scissor box are in scene pixels."""

    area: Area  # Where the scene is in the framebuffer.
    is_drawing = False
    is_see_through = False
    _viewport: Rect
    _scissor: Rect | None

    @classmethod
    def take_over(cls, window: Any, area: Area) -> Screen:
        """The object stays the same, since a game may hold it."""
        screen: Screen = window.ctx.screen
        screen._viewport, screen._scissor = screen.viewport, screen.scissor
        screen.__class__, screen.area = cls, area
        return screen

    def give_back(self) -> None:
        plain: Any = self
        viewport, plain.__class__ = self._viewport, OpenGLDefaultFrameBuffer
        plain._viewport, plain._scissor = viewport, None

    @property
    def viewport(self) -> Rect:
        return self._viewport

    @viewport.setter
    def viewport(self, value: Rect) -> None:
        if not isinstance(value, tuple) or len(value) != 4:
            raise ValueError(f"A viewport is a tuple of 4 numbers, not {value!r}.")
        self._viewport = value
        self._aim()

    @property
    def scissor(self) -> Rect | None:
        return self._scissor

    @scissor.setter
    def scissor(self, value: Rect | None) -> None:
        self._scissor = value
        self._aim()

    def use(self, *, force: bool = False) -> None:
        if force or self.ctx.active_framebuffer is not self:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
            gl.glDepthMask(self._depth_mask)
            self.ctx.active_framebuffer = self
            self._aim()

    def _aim(self) -> None:
        if self.ctx.active_framebuffer is self:
            part = self.area.part(*self._viewport)
            gl.glViewport(*part.pixels)
            box = (self.area.part(*self._scissor) if self._scissor else part).clip
            # Between frames it must not clip a plain scene that draws into a framebuffer.
            gl.glScissor(*(box if box and self.is_drawing else _EVERYWHERE))

    def clear(self, **options: Any) -> None:
        if not self.is_see_through or options.get("viewport"):
            super().clear(**options)

    def read(self, *, viewport: Rect | None = None, components: int = 3, **options: Any) -> bytes:
        """As if the scene had a window of its own size."""
        x, y, *size = viewport or (0, 0, *self.size)
        part = Area(self.area.pixels, self.size).part(x, y, *size).pixels
        data = super().read(viewport=part, components=components, **options)
        if part[2:] == tuple(size):
            return data
        image = Image.frombytes(("L", "LA", "RGB", "RGBA")[components - 1], part[2:], data)
        return image.resize((size[0], size[1]), Image.Resampling.NEAREST).tobytes()


class Look(NamedTuple):
    """What arcade keeps from frame to frame, and so what each scene needs a copy of."""

    size: Size
    background: Any
    camera: Any
    default_camera: dict[str, Any]
    projection: Mat4
    view: Mat4
    viewport: Rect
    scissor: Rect | None
    blend: tuple[int, ...]
    flags: frozenset[int]  # Those that arcade takes to be on.
    enabled: tuple[int, ...]  # Those that are, since pyglet's text turns blending off.
    clock: dict[str, Any]
    fixed_clock: dict[str, Any]

    @classmethod
    def of(cls, window: Any, size: Size) -> Look:
        ctx = window.ctx
        return cls(
            *(size, window._background_color, ctx.current_camera, vars(ctx._default_camera).copy()),
            *(window.projection, window.view, ctx.screen.viewport, ctx.screen.scissor),
            *(ctx.blend_func, frozenset(ctx._flags), tuple(filter(gl.glIsEnabled, _FLAGS))),
            *(vars(GLOBAL_CLOCK).copy(), vars(GLOBAL_FIXED_CLOCK).copy()),
        )

    def put_on(self, window: Any) -> None:
        ctx = window.ctx
        window._background_color, ctx.current_camera = self.background, self.camera
        vars(ctx._default_camera).update(self.default_camera)
        vars(GLOBAL_CLOCK).update(self.clock)
        vars(GLOBAL_FIXED_CLOCK).update(self.fixed_clock)
        if window.projection != self.projection:
            window.projection = self.projection
        if window.view != self.view:
            window.view = self.view
        ctx.screen._viewport, ctx.screen._scissor = self.viewport, self.scissor
        ctx.blend_func, ctx._flags = self.blend, set(self.flags)
        gl.glDisable(gl.GL_BLEND)
        for flag in self.enabled:
            gl.glEnable(flag)

    def plain(self, window: Any, size: Size) -> Look:
        """With the default camera, on all of `size`."""
        projection = Mat4.orthogonal_projection(0, size[0], 0, size[1], -100, 100)
        return self._replace(
            size=size,
            camera=window.default_camera,
            default_camera={
                "_viewport": arcade.LBWH(0, 0, *size),
                "_projection_matrix": projection,
            },
            projection=projection,
            view=Mat4(),
            viewport=(0, 0, *size),
            scissor=None,
        )


def tidy_up(look: Look) -> None:
    """Leave OpenGL as a scene that knows nothing of arcade expects it."""
    gl.glClearColor(0, 0, 0, 1)
    for flag in look.enabled:
        gl.glDisable(flag)


def initialize_by_sprite(sprites: Any) -> Iterator[None]:
    """`SpriteList.initialize`, in as many steps as it has sprites."""
    members, sprites.sprite_list = sprites.sprite_list, []
    sprites.initialize()
    sprites.sprite_list = members
    for sprite in members:
        sprites._update_texture(sprite)
        for texture in sprite.textures:
            sprites.atlas.add(texture)
        yield


def watched_tile_map(on_tile: Callable[[Any], None], **options: Any) -> arcade.TileMap:
    """Make a map, and pass it to `on_tile` before each of its sprites."""

    class Watched(arcade.TileMap):
        def _create_sprite_from_tile(self, *args: Any, **kwargs: Any) -> Any:
            on_tile(self)
            return super()._create_sprite_from_tile(*args, **kwargs)

    tile_map: Any = Watched(**options)
    tile_map.__class__ = arcade.TileMap
    made: arcade.TileMap = tile_map
    return made
