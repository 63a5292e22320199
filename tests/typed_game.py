"""Typical user code. It is never run: `nox -s types` checks it with strict mypy."""

from typing import assert_type

import attrs
from pyglet.graphics import Batch
from pyglet.image import Texture

from scenekit import AppScene, AssetLoader, PhasedTransition, TransitionContext, transition_to
from scenekit.transitions import Fade


@attrs.define
class Progress:
    level: int = 1


class Confirm(AppScene[bool]):
    def answer(self) -> None:
        self.dismiss(True)
        self.dismiss("yes")  # type: ignore[arg-type]


@attrs.frozen(kw_only=True)
class Blinds(PhasedTransition):
    slats: int = 8

    def paint(self, ctx: TransitionContext, coverage: float) -> None:
        ctx.state.height = ctx.size[1] * coverage / self.slats


WORDS: AssetLoader[list[bytes]] = AssetLoader(bytes.split)


class Level(AppScene):
    bindings = {"move": ["left/right", "pad:leftx"], "jump": "space"}
    clear_color = (0, 0, 40)

    async def load(self) -> None:
        self.batch = Batch()
        assert_type(await self.assets.image("hero.png"), Texture)
        assert_type(await self.assets.load("words.txt", WORDS), list[bytes])
        assert_type(await self.app.saves.read("slot", Progress), Progress | None)
        assert_type(
            await self.app.saves.open("slot", Progress, summary=lambda p: p.level), Progress
        )
        await self.app.reset(await self.app.saves.place("slot") or Level())

    async def leave(self) -> None:
        assert_type(await self.app.ask(Confirm()), bool | None)
        assert_type(await self.app.ask(Confirm(), default=False), bool)
        assert_type(await transition_to(self.app, Level(), Blinds(duration=1, slats=4)), bool)
        Fade(duration="slow")  # type: ignore[arg-type]
