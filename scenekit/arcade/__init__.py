"""Games that are written with arcade. It needs the `arcade` extra.

Once this has been imported, each window that scenekit opens is an `arcade.Window`. With no
display, windows open off the screen.
"""

from scenekit.arcade import _setup  # noqa: F401  First, since it prepares arcade's import.

# isort: split
from scenekit.arcade._bridge import get_app, set_transition
from scenekit.arcade._library import install
from scenekit.arcade._run import run
from scenekit.arcade._scenes import ArcadeScene, ViewScene, scene_of

install()

__all__ = ["ArcadeScene", "ViewScene", "get_app", "run", "scene_of", "set_transition"]
