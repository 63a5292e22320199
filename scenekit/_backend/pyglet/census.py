"""Counts the OpenGL objects that exist."""

from __future__ import annotations

import gc

_KINDS = ("Texture", "Buffer", "Framebuffer", "Renderbuffer", "VertexArray", "Program")
_REUSED = 2000  # Some drivers hand out the lowest free name, and some count upwards.


class Census:
    """Made with the context current that will be counted."""

    def __init__(self) -> None:
        self._first = {kind: _next_name(kind) for kind in _KINDS}

    def count(self) -> dict[str, int]:
        from pyglet import gl

        gc.collect()
        assert gl.current_context is not None
        gl.current_context.set_current()  # pyglet deletes what was collected at this point.
        counts = {}
        for kind, first in self._first.items():
            names = {*range(1, _REUSED), *range(first, _next_name(kind))}
            counts[kind] = sum(map(getattr(gl, f"glIs{kind}"), names))
        return counts


def _next_name(kind: str) -> int:
    from pyglet import gl

    if kind == "Program":
        program: int = gl.glCreateProgram()
        gl.glDeleteProgram(program)
        return program
    name = gl.GLuint()
    getattr(gl, f"glGen{kind}s")(1, name)
    getattr(gl, f"glDelete{kind}s")(1, name)
    return name.value
