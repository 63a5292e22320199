"""A window that nobody sees."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pyglet

from scenekit._backend.pyglet import library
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
        go_headless()


def go_headless() -> None:
    """Have windows open off the screen from now on, whatever has been imported."""
    if pyglet.options.headless:
        return
    pyglet.options.headless, pyglet.options.shadow_window = True, False
    sys.meta_path.insert(0, _XlibBeforeInput())
    for module, name, twin in (
        ("pyglet.display", "Display", "HeadlessDisplay"),
        ("pyglet.gl", "Config", "HeadlessConfig"),
        ("pyglet.window", "Window", "HeadlessWindow"),
    ):
        if module in sys.modules:
            headless = importlib.import_module(f"{module}.headless")
            setattr(sys.modules[module], name, getattr(headless, twin))


class _XlibBeforeInput:
    """`pyglet.input` needs X11's window module, which a headless pyglet does not import."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pyglet.input.linux":
            importlib.import_module("pyglet.window.xlib")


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


def _window(size: Size, opener: library.Library) -> Any:
    try:
        return opener.open_hidden_window(size)
    except Exception as error:
        raise SceneError(
            f"There is no OpenGL to draw with ({error}). On Debian or Ubuntu, install libegl1, "
            "libgl1, libgl1-mesa-dri and fontconfig. With no display, import scenekit.testing "
            "before any of pyglet's graphics modules."
        ) from error


@functools.cache
def _keeper() -> Any:
    """pyglet's cached fonts and shaders die with the last context, so one stays open."""
    window = _window((1, 1), library.Library())
    pyglet.app.windows.discard(window)
    return window


class Offscreen:
    def __init__(self, size: Size, given: Any = None) -> None:
        """`given` is the game's own window, or what opens that. It keeps its own size."""
        _keeper().switch_to()
        self._library = library.current
        self.window = window = given() if callable(given) else given or _window(size, self._library)
        if not hasattr(window, "switch_to"):
            raise TypeError(f"window= must give a window when it is called, not {window!r}.")
        if window.visible:
            window.set_visible(False)
        window._enable_event_queue = False
        self._measured = window.get_size(), window.get_framebuffer_size()
        window.get_size = lambda: self._measured[0]
        window.get_framebuffer_size = lambda: self._measured[1]
        self._set_size, window.set_size = window.set_size, self._resize_for_game
        window.switch_to()
        # Mesa misses a resize of buffers that it has never drawn to.
        pyglet.window.BaseWindow.clear()

    def resize(self, points: Size, pixels: Size) -> None:
        window, self._measured = self.window, (points, pixels)
        window.switch_to()
        surface = max(pixels[0], 1), max(pixels[1], 1)
        if hasattr(window, "_egl_surface"):  # A headless window ignores `set_size`.
            old, window._egl_surface = window._egl_surface, None
            window._width, window._height = surface
            window._create()
            window.switch_to()
            self._destroy(old)
        else:
            self._set_size(*surface)
            window.flip()  # Drivers resize the buffers at a swap.
            window.dispatch_event("_on_internal_resize", *points)

    def _resize_for_game(self, width: int, height: int) -> None:
        (points, _), (pixels, _) = self._measured
        scale = pixels / points if points else 1
        self.resize((width, height), (round(width * scale), round(height * scale)))

    def read(self) -> Image:
        from scenekit._backend.pyglet.picture import read_pixels

        self.window.switch_to()
        return read_pixels(0, 0, *self.window.get_framebuffer_size())

    def close(self) -> None:
        self._library.close_window(self.window)
        _keeper().switch_to()
        if hasattr(self.window, "_egl_surface"):
            self._destroy(self.window._egl_surface)

    def _destroy(self, surface: object) -> None:
        from pyglet.libs.egl import egl

        egl.eglDestroySurface(self.window._egl_display_connection, surface)
