"""Gets the memory for a large texture on another thread, where OpenGL runs in software.

Mesa's software renderers clear that memory within the one call that asks for it, which takes
several frames. A GPU's driver does not.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pyglet import gl
from pyglet.image import Texture


def is_needed(window: Any) -> bool:
    context, info = window.context, window.context.get_info()
    return (
        (hasattr(context, "glx_context") or hasattr(context, "egl_context"))
        and info.get_renderer().startswith(("llvmpipe", "softpipe"))
        and info.have_extension("GL_ARB_texture_storage")
    )


class Allocator:
    """It has a thread, and a context that shares the window's textures."""

    def __init__(self, window: Any) -> None:
        self._context = window.config.create_context(window.context)
        self._thread = ThreadPoolExecutor(1, "scenekit-textures")
        # The window's thread waits, since Xlib may not be safe for two.
        self._thread.submit(self._make_current, True).result()

    def _make_current(self, is_current: bool) -> None:
        # pyglet's own way would change which context it takes to be current on every thread.
        context = self._context
        if hasattr(context, "glx_context"):
            from pyglet.gl import glx

            handle = context.glx_context if is_current else None
            glx.glXMakeContextCurrent(context.x_display, 0, 0, handle)  # type: ignore[has-type]
        else:
            from pyglet.libs.egl import egl

            egl.eglBindAPI(egl.EGL_OPENGL_API)
            handle = context.egl_context if is_current else None
            egl.eglMakeCurrent(context.display_connection, None, None, handle)

    def allocate(self, texture: Texture) -> Callable[[], object]:
        """Begin, and return a function that waits for the end."""
        return self._thread.submit(_allocate, texture).result

    def close(self) -> None:
        self._thread.submit(self._make_current, False)
        self._thread.shutdown()
        self._context.destroy()


def _allocate(texture: Texture) -> None:
    gl.glBindTexture(texture.target, texture.id)
    # Not glTexImage2D, which holds a lock that the window's drawing needs.
    gl.glTexStorage2D(texture.target, 1, gl.GL_RGBA8, texture.width, texture.height)
    gl.glBindTexture(texture.target, 0)
    gl.glFinish()
