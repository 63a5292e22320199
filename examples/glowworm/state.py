"""What is saved, and the options that the app is made with."""

from pathlib import Path
from typing import Any

import attrs
from look import BRIGHT, DIM, NIGHT, PALE

from scenekit import AppScene
from scenekit.ui import Theme

LEVELS = ("The Herb Bed", "The Hedge Maze", "The Long Way Home")
SLOTS = ("Garden 1", "Garden 2", "Garden 3")

OPTIONS: dict[str, Any] = {
    "name": "glowworm",
    "asset_root": Path(__file__).parent / "assets",
    "virtual_size": (640, 360),
    "bindings": {
        "up": ["up", "pos:w", "pad:up", "pad:lefty+"],
        "down": ["down", "pos:s", "pad:down", "pad:lefty-"],
        "left": ["left", "pos:a", "pad:left", "pad:leftx-"],
        "right": ["right", "pos:d", "pad:right", "pad:leftx+"],
        "dash": ["space", "pad:x"],
        "pause": ["p", "pad:start"],
    },
    "menu_theme": Theme(background=NIGHT, accent=BRIGHT, text=PALE, dim_text=DIM),
}


@attrs.define
class Progress:
    level: int = 0
    seconds: float = 0.0
    catches: int = 0


async def open_progress(scene: AppScene[Any], slot: str) -> Progress:
    """Every scene gets the same object, and the app saves it."""
    return await scene.app.saves.open(
        slot, Progress, summary=lambda now: LEVELS[now.level], thumbnail=True
    )
