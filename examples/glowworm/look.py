"""The game's colours, and its captions."""

from pyglet.graphics import Group
from pyglet.text import Label

from scenekit import AppScene

NIGHT, SHADE = (18, 22, 43), (8, 10, 24, 225)
BRIGHT, PALE, DIM = (216, 255, 106, 255), (226, 230, 245, 255), (140, 148, 180, 255)


def caption(
    scene: AppScene, text: str, y: int, size: int = 15, color: tuple[int, int, int, int] = PALE
) -> Label:
    """A centred line of text, above any letterbox bars."""
    batch, top = scene.screen, Group(2000)
    return Label(
        text, 320, y, font_size=size, color=color, anchor_x="center", batch=batch, group=top
    )
