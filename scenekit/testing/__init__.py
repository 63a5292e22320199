"""Testing a game: scripted play in virtual time, two finders of bugs and a check for effects.

With no display, importing this switches pyglet to offscreen drawing. Import it before any of
pyglet's graphics modules.
"""

from scenekit._backend.pyglet.offscreen import has_display, prepare_pyglet
from scenekit.testing._checks.leaks import Leak
from scenekit.testing._effects import check_transition
from scenekit.testing._pilot import Pilot
from scenekit.testing._search.explore import explore
from scenekit.testing._search.monkey import MonkeyReport, monkey
from scenekit.testing._search.trial import ExploreFailure
from scenekit.testing._stepper import Hang

prepare_pyglet()

__all__ = [
    "ExploreFailure",
    "Hang",
    "Leak",
    "MonkeyReport",
    "Pilot",
    "check_transition",
    "explore",
    "has_display",
    "monkey",
]
