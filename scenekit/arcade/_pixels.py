"""Finds the games that go by the framebuffer's own pixels, which no viewport can scale."""

from __future__ import annotations

import weakref
from contextlib import ExitStack
from typing import Any

from arcade.gl.backends.opengl.context import OpenGLContext
from pyglet import gl

from scenekit._base.patching import patch
from scenekit.arcade._private import Screen

_counting: weakref.WeakSet[Any] = weakref.WeakSet()


def counts_pixels(ctx: object) -> bool:
    return ctx in _counting


def watch_for_pixel_counting(undo: ExitStack) -> None:
    patch(undo, OpenGLContext, "program", _make_program)
    patch(undo, OpenGLContext, "copy_framebuffer", _copy_framebuffer)


def _make_program(real: Any, ctx: Any, **options: Any) -> Any:
    if "gl_FragCoord" in (options.get("fragment_shader") or ""):
        _counting.add(ctx)
    return real(ctx, **options)


def _copy_framebuffer(
    real: Any, ctx: Any, src: Any, dst: Any, src_attachment_index: int = 0, depth: bool = True
) -> None:
    if not isinstance(dst, Screen):
        real(ctx, src, dst, src_attachment_index, depth)
    elif not counts_pixels(ctx):
        _counting.add(ctx)  # The screen may not fit it until the next frame.
    else:  # arcade's own asks for a back buffer, which a picture does not have.
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, src.glo)
        gl.glReadBuffer(gl.GL_COLOR_ATTACHMENT0 + src_attachment_index)
        box = (0, 0, src.width, src.height)
        gl.glBlitFramebuffer(*box, *box, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glReadBuffer(gl.GL_COLOR_ATTACHMENT0)
        ctx.active_framebuffer.use(force=True)
