"""What is saved, what is for sale, and the options that the app is made with."""

from pathlib import Path
from typing import Any, NamedTuple

import attrs

from scenekit import AppScene
from scenekit.ui import Theme

INK, CREAM, GOLD = (38, 28, 44), (250, 238, 210), (255, 200, 87)
FONT = "Wickmoor"
SLOTS = ("Journey 1", "Journey 2", "Journey 3")
COINS_ON_THE_MOOR, GIFT = 8, 2

OPTIONS: dict[str, Any] = {
    "name": "wickmoor",
    "asset_root": Path(__file__).parent / "assets",
    "virtual_size": (320, 180),
    "pixelated": True,
    "bindings": {
        "walk": ["wasd", "pad:leftxy", "pad:dpad"],
        "talk": ["space", "pad:a"],
        "pause": ["p", "pad:start"],
    },
    "player_bindings": {1: {"walk": "arrows", "talk": "rshift"}},
    "menu_theme": Theme(
        font="wickmoor.ttf",
        text_size=8,
        roundness=0,
        background=INK,
        shade="#1a122460",
        panel=INK,
        border="#8a6a58",
        accent=GOLD,
        text=CREAM,
        dim_text="#b8a294",
        selected_text=INK,
        move_sound="tick.ogg",
        accept_sound="select.ogg",
    ),
}


class Ware(NamedTuple):
    price: int
    icon: int  # Its number in tiles.png.
    hint: str


WARES = {
    "Lamp oil": Ware(5, 24, "Enough to keep a beacon burning all night."),
    "Boots": Ware(3, 25, "The moor is half as wide in these."),
    "Tally stick": Ware(2, 26, "It counts the coins that are still out there."),
}


@attrs.define
class Progress:
    coins: int = 0
    found: set[int] = attrs.Factory(set)  # The map's numbers for the coins that have been taken.
    bag: list[str] = attrs.Factory(list)
    has_met_keeper: bool = False
    is_lit: bool = False

    @property
    def goal(self) -> str:
        if self.is_lit:
            return "The beacon is lit"
        if "Lamp oil" in self.bag:
            return "Light the beacon"
        return "Buy lamp oil in town" if self.has_met_keeper else "Talk to the keeper"


async def open_progress(scene: AppScene, slot: str) -> Progress:
    return await scene.app.saves.open(
        slot, Progress, place=True, thumbnail=True, summary=lambda now: now.goal
    )
