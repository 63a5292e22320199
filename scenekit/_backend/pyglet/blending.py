"""A group for a shader of scenekit's own that draws among a game's sprites."""

from __future__ import annotations

from pyglet import gl
from pyglet.graphics import ShaderGroup


class Blended(ShaderGroup):
    def set_state(self) -> None:
        super().set_state()
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)

    def unset_state(self) -> None:
        gl.glDisable(gl.GL_BLEND)
        super().unset_state()
