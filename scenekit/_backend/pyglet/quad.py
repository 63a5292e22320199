"""One pass of a fragment shader over the whole viewport."""

from __future__ import annotations

import re
from typing import Any

from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.graphics.shader import Shader, ShaderException, ShaderProgram

from scenekit._base.errors import ShaderError

_VERTEX = """#version 330 core
in vec2 corner;
out vec2 sk_uv;
void main() { sk_uv = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); }
"""
_MUST_BE_OFF = (gl.GL_DEPTH_TEST, gl.GL_CULL_FACE, gl.GL_STENCIL_TEST, gl.GL_MULTISAMPLE)


def compile_program(fragment: str, name: str) -> ShaderProgram:
    """A program for `Quad`. Its fragment shader reads `in vec2 sk_uv`."""
    shaders = [Shader(_VERTEX, "vertex")]
    try:
        shaders.append(Shader(fragment, "fragment"))
        return ShaderProgram(*shaders)
    except ShaderException as error:
        # pyglet lists the whole wrapped source, and then the driver's log.
        log = re.split(r"-{20,}", str(error))[-1].strip()
        # Drivers write a position as "0:12(3):", "0(12) :" or "ERROR: 0:12:".
        position = re.compile(r"^(?:ERROR: )?\d+[:(](\d+)[()\d ]*:", re.MULTILINE)
        log = position.sub(lambda match: f"{name}:{match[1]}:", log)
        first = re.search(rf"^{re.escape(name)}:(\d+):", log, re.MULTILINE)
        line = int(first[1]) if first else None
        raise ShaderError(f"The shader {name} does not compile.\n{log}", name, line) from None


class Samplers:
    """Smooth and sharp reading, clamped at the edges, without changing a game's own textures."""

    def __init__(self) -> None:
        self.ids = (gl.GLuint * 2)()
        gl.glGenSamplers(2, self.ids)
        for sampler, mode in zip(self.ids, (gl.GL_LINEAR, gl.GL_NEAREST), strict=True):
            gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_MIN_FILTER, mode)
            gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_MAG_FILTER, mode)
            gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE)
            gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE)

    def delete(self) -> None:
        gl.glDeleteSamplers(2, self.ids)


class Quad(Group):
    """Draws `program` as part of `batch`. Its output is premultiplied by alpha.

    `values` holds the uniforms, textures included. Those that the driver removed are skipped.
    """

    def __init__(self, program: ShaderProgram, batch: Batch, samplers: Samplers) -> None:
        super().__init__()
        self.program = program
        self.values: dict[str, Any] = {}
        self.sharp: tuple[str, ...] = ()  # Textures that are read pixel for pixel, which is faster.
        self.blends = True
        self._samplers = samplers
        self._units = 0
        self._uniforms = frozenset(program.uniforms)
        self._enabled: list[int] = []
        # One triangle that overshoots has no seam down the middle.
        program.vertex_list(3, gl.GL_TRIANGLES, batch, self, corner=("f", (0, 0, 2, 0, 0, 2)))

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def set_state(self) -> None:
        self.program.use()
        self._units = 0
        for name, value in self.values.items():
            if name not in self._uniforms:
                continue
            if hasattr(value, "bind"):
                value.bind(self._units)
                is_sharp = name in self.sharp or getattr(value, "mag_filter", 0) == gl.GL_NEAREST
                gl.glBindSampler(self._units, self._samplers.ids[is_sharp])
                value, self._units = self._units, self._units + 1
            self.program[name] = value
        gl.glActiveTexture(gl.GL_TEXTURE0)
        self._enabled = [flag for flag in (*_MUST_BE_OFF, gl.GL_BLEND) if gl.glIsEnabled(flag)]
        for flag in self._enabled:
            gl.glDisable(flag)
        if self.blends:
            gl.glEnable(gl.GL_BLEND)
            gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)

    def unset_state(self) -> None:
        for unit in range(self._units):
            gl.glBindSampler(unit, 0)
        gl.glDisable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        for flag in self._enabled:
            gl.glEnable(flag)
        self.program.stop()
