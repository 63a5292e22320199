"""A window that nobody sees."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pyglet

from scenekit._backend.pyglet.window import close_window
from scenekit._backend.viewport import Size
from scenekit._base.errors import SceneError, add_note

if TYPE_CHECKING:
    from PIL.Image import Image


def has_display() -> bool:
    """Whether a real window can be opened."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def prepare_pyglet() -> None:
    """Let pyglet's modules be imported with no display. It reads these options only once."""
    if not has_display() and "pyglet.gl" not in sys.modules:
        pyglet.options.headless = True
        pyglet.options.shadow_window = False


@contextlib.contextmanager
def explaining_lack_of_gl(advice: str | None, error: BaseException | None) -> Iterator[None]:
    """Add `advice` to `error`, or to what the block raises, if pyglet found no context."""
    try:
        yield
    except BaseException as raised:
        error = raised
        raise
    finally:
        if advice and isinstance(error, AttributeError) and error.name == "create_program":
            add_note(error, advice)


def _window(size: Size) -> Any:
    try:
        # Left to itself, EGL picks 16-bit colour.
        config = pyglet.gl.Config(  # type: ignore[abstract]
            red_size=8, green_size=8, blue_size=8, depth_size=24, stencil_size=8
        )
        return pyglet.window.Window(*size, visible=False, vsync=False, config=config)
    except Exception as error:
        raise SceneError(
            f"There is no OpenGL to draw with ({error}). On Debian or Ubuntu, install libegl1, "
            "libgl1, libgl1-mesa-dri and fontconfig. With no display, import scenekit.testing "
            "before any of pyglet's graphics modules."
        ) from error


@functools.cache
def _keeper() -> Any:
    """pyglet's cached fonts and shaders die with the last context, so one stays open."""
    window = _window((1, 1))
    pyglet.app.windows.discard(window)
    return window


class Offscreen:
    def __init__(self, size: Size) -> None:
        _keeper().switch_to()
        self.window = _window(size)
        self.window._enable_event_queue = False
        self.window.switch_to()
        self.window.clear()  # Mesa misses a resize of buffers that it has never drawn to.

    def resize(self, points: Size, pixels: Size) -> None:
        window = self.window
        window.switch_to()
        window.get_size, window.get_framebuffer_size = lambda: points, lambda: pixels
        surface = max(pixels[0], 1), max(pixels[1], 1)
        if hasattr(window, "_egl_surface"):  # A headless window ignores `set_size`.
            old, window._egl_surface = window._egl_surface, None
            window._width, window._height = surface
            window._create()
            window.switch_to()
            self._destroy(old)
        else:
            window.set_size(*surface)
            window.flip()  # Drivers resize the buffers at a swap.
            window.dispatch_event("_on_internal_resize", *points)

    def read(self) -> Image:
        from scenekit._backend.pyglet.picture import read_pixels

        self.window.switch_to()
        return read_pixels(0, 0, *self.window.get_framebuffer_size())

    def close(self) -> None:
        close_window(self.window)
        _keeper().switch_to()
        if hasattr(self.window, "_egl_surface"):
            self._destroy(self.window._egl_surface)

    def _destroy(self, surface: object) -> None:
        from pyglet.libs.egl import egl

        egl.eglDestroySurface(self.window._egl_display_connection, surface)
