"""Makes a game's own OpenGL calls treat a picture, or a part of the window, as the whole window.

pyglet's `Framebuffer.unbind` binds the window, and its groups blend in a way that spoils alpha.
Both are put right just after the call, through ctypes' `errcheck`. That hook is on the function
itself, so it sees every caller, however it was imported.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from pyglet import gl

from scenekit._backend.viewport import Area, Rect


class Detour:
    """Within `with`, the window is `area` of `framebuffer`, which must be bound already."""

    def __init__(self, framebuffer: int, area: Area, window: Rect, *, opaque: bool) -> None:
        self._framebuffer, self._rect, self._window = framebuffer, area.pixels, window
        self._box, self._opaque = area.clip, opaque
        self._undo = ExitStack()
        self._is_home = True  # Or else the game is drawing into a framebuffer of its own.
        self._viewport: tuple[int, ...] | None = None  # The last that the game asked for.
        self._is_correcting = False

    def __enter__(self) -> None:
        self._follow(gl.glBindFramebuffer, self._bound)
        self._follow(gl.glViewport, self._viewed)
        if not self._opaque:
            self._blended(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
            self._follow(gl.glBlendFunc, self._blended)
            self._follow(gl.glBlendFuncSeparate, self._blended)
        if self._box:
            self._clip(self._box)
            self._undo.callback(gl.glDisable, gl.GL_SCISSOR_TEST)

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def _follow(self, function: Any, correct: Callable[..., None]) -> None:
        # On Windows, it is behind a proxy that finds it at the first call, which must have come.
        function = getattr(function, "func", function)
        check = function.errcheck

        def after(result: object, called: object, args: tuple[Any, ...]) -> object:
            if check:
                check(result, called, args)
            if not self._is_correcting:
                self._is_correcting = True
                try:
                    correct(*(getattr(arg, "value", arg) for arg in args))
                finally:
                    self._is_correcting = False
            return result

        function.errcheck = after
        if check:
            self._undo.callback(setattr, function, "errcheck", check)
        else:
            self._undo.callback(delattr, function, "errcheck")

    def _bound(self, target: int, framebuffer: int) -> None:
        if not framebuffer:
            gl.glBindFramebuffer(target, self._framebuffer)
        if target != gl.GL_READ_FRAMEBUFFER:
            self._is_home = framebuffer in (0, self._framebuffer)
            self._aim()
            if self._box:
                self._clip(self._box)

    def _viewed(self, *viewport: int) -> None:
        self._viewport = viewport
        self._aim()

    def _aim(self) -> None:
        asked = self._viewport
        if self._is_home and asked in (None, self._window, (0, 0, *self._rect[2:])):
            gl.glViewport(*self._rect)
        else:
            gl.glViewport(*(asked or (0, 0, *self._rect[2:])))

    def _clip(self, box: Rect) -> None:
        gl.glScissor(*box)
        (gl.glEnable if self._is_home else gl.glDisable)(gl.GL_SCISSOR_TEST)

    def _blended(self, source: int, destination: int, *for_alpha: int) -> None:
        if not self._is_home or for_alpha not in ((), (source, destination)):
            return  # The game has thought of alpha itself.
        if destination == gl.GL_ONE_MINUS_SRC_ALPHA:
            gl.glBlendFuncSeparate(source, destination, gl.GL_ONE, destination)
        elif destination == gl.GL_ONE:  # Light is added, and hides nothing.
            gl.glBlendFuncSeparate(source, destination, gl.GL_ZERO, gl.GL_ONE)
