"""Testing a game: scripted play in virtual time, an interruption explorer and a check for effects.

With no display, importing this switches pyglet to offscreen drawing. Import it before any of
pyglet's graphics modules.
"""

from scenekit.testing._offscreen import has_display, prepare_pyglet
from scenekit.testing._pilot import Pilot

prepare_pyglet()

__all__ = ["Pilot", "has_display"]
