"""Shows effects between two sample scenes."""

from __future__ import annotations

import math
from pathlib import Path

import scenekit.transitions as transitions
from scenekit._app.actions import action
from scenekit._app.coordinator import core_of
from scenekit._app.scene import AppScene
from scenekit.testing import Pilot
from scenekit.testing._effects import film_of
from scenekit.transitions._base import Transition
from scenekit.transitions._listing import effect_classes

Effects = dict[str, Transition]

SIZE = (640, 360)
# Sky, sun and hills.
_DAY = (120, 190, 240), (255, 226, 110), (70, 160, 90)
_NIGHT = (34, 28, 78), (236, 236, 250), (104, 62, 140)

_RIPPLE = """
uniform float waves; // = 28.0
vec4 transition(vec2 uv) {
    vec2 away = (uv - 0.5) * vec2(ratio, 1.0);
    float swell = 0.08 * sin(progress * 3.14159) * sin(length(away) * waves - progress * 18.0);
    return mix(getFromColor(uv + away * swell), getToColor(uv + away * swell), progress);
}
"""


def catalogue() -> Effects:
    from PIL import Image

    angles = (math.atan2(x - 160, 90 - y) % math.tau for y in range(180) for x in range(320))
    dial = Image.frombytes("L", (320, 180), bytes(255 - int(a / math.tau * 255) for a in angles))
    special: Effects = {
        "DitherWipe": transitions.DitherWipe(cell=4),
        "Mask": transitions.Mask(dial),
        "ShaderTransition": transitions.ShaderTransition(_RIPPLE),
    }
    return {name: special.get(name) or cls() for name, cls in effect_classes().items()}


class Card(AppScene):
    bindings = {"previous": ["left", "pad:left"], "next": ["right", "pad:right"]}

    def __init__(self, effects: Effects, index: int = 0, *, night: bool = False) -> None:
        self._effects, self._index, self._night = effects, index % len(effects), night

    async def enter(self) -> None:
        renderer = core_of(self.app).backend.renderer
        self.clear_color, sun, hills = _NIGHT if self._night else _DAY
        discs = [(140 if self._night else 500, 270, 44, sun)]
        discs += [(x, -70, 170, hills) for x in (60, 330, 600)]
        self._shapes = [renderer.add_disc(lambda: self.batch, *disc) for disc in discs]
        name = list(self._effects)[self._index]
        self._labels = [
            renderer.add_label(
                lambda: self.screen, 0, text=text, x=320, y=y, font_size=size, anchor_x="center"
            )
            for text, y, size in ((name, 170, 34), ("Left, Right: choose    Enter: play", 24, 13))
        ]

    @action("accept")
    def play(self, step: int = 0) -> None:
        card = Card(self._effects, self._index + step, night=not self._night)
        self.app.replace(card, transition=list(self._effects.values())[card._index])

    @action("next")
    def play_next(self) -> None:
        self.play(1)

    @action("previous")
    def play_previous(self) -> None:
        self.play(-1)

    @action("back")
    def leave(self) -> None:
        self.app.quit()


async def write_tour(effects: Effects, path: Path) -> None:
    async with Pilot((480, 270), gl=True, virtual_size=SIZE) as pilot:
        await pilot.app.boot(Card(effects))
        with pilot.record(path):
            for index, effect in enumerate(effects.values()):
                await pilot.app.replace(Card(effects, index, night=bool(index % 2)))
                await pilot.advance(0.3)
                await pilot.app.replace(
                    Card(effects, index, night=not index % 2), transition=effect
                )
                await pilot.advance(0.2)


async def write_strips(effects: Effects, folder: Path) -> None:
    """For each effect, five of its frames side by side."""
    from PIL import Image

    folder.mkdir(parents=True, exist_ok=True)
    async with Pilot(SIZE, gl=True) as pilot:
        for index, (name, effect) in enumerate(effects.items()):
            await pilot.app.reset(Card(effects, index))
            night = Card(effects, index, night=True)
            film = await film_of(pilot, pilot.app.replace(night, transition=effect))
            strip = Image.new("RGB", (5 * 164 - 4, 90), "white")
            for place, share in enumerate((0.12, 0.3, 0.46, 0.68, 0.88)):
                strip.paste(film[int(share * len(film))].reduce(4), (place * 164, 0))
            strip.quantize(128).save(folder / f"{name.lower()}.png", optimize=True)
