"""Ready-made transitions for the usual moments of a game."""

from scenekit.transitions._catalogue import Diamond, Fade, Iris, Pixelate, Wipe
from scenekit.transitions._masks import Dissolve

LEVEL_CHANGE = Fade(duration=0.7)
DEATH = Fade(color=(40, 0, 0), duration=1.6)
MENU_OPEN = Fade(color=(0, 0, 0, 200), duration=0.4)
BOSS_INTRO = Iris(duration=2.0)
RETRO_DIAMOND = Diamond(duration=1.2)
DREAM = Dissolve(edge_color=(255, 255, 255), edge_width=0.08, duration=2.4)
GLITCH = Pixelate(max_block=48, duration=0.6)
CURTAIN = Wipe(direction="left", duration=1.0)
