"""Testing a game: scripted play in virtual time, an interruption explorer and a check for effects.

With no display, importing this switches pyglet to offscreen drawing. Import it before any of
pyglet's graphics modules.
"""

from scenekit._backend.pyglet.offscreen import has_display, prepare_pyglet
from scenekit.testing._effects import check_transition
from scenekit.testing._explore import ExploreFailure, explore
from scenekit.testing._leaks import Leak
from scenekit.testing._pilot import Pilot
from scenekit.testing._stepper import Hang

prepare_pyglet()

__all__ = ["ExploreFailure", "Hang", "Leak", "Pilot", "check_transition", "explore", "has_display"]
