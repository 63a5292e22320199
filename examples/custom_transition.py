"""An effect of your own, made of shapes. Enter plays it: python examples/custom_transition.py"""

import attrs
import pyglet

import scenekit
from scenekit import AppScene, PhasedTransition, TransitionContext, action


@attrs.frozen(kw_only=True)
class Blinds(PhasedTransition):
    slats: int = 8

    def setup(self, ctx: TransitionContext) -> None:
        ctx.state.slats = [
            pyglet.shapes.Rectangle(0, 0, 0, 0, (20, 20, 30), batch=ctx.batch)
            for _ in range(self.slats)
        ]

    def paint(self, ctx: TransitionContext, coverage: float) -> None:
        width, pitch = ctx.size[0], ctx.size[1] / self.slats
        for n, slat in enumerate(ctx.state.slats):
            slat.y, slat.width, slat.height = n * pitch, width, pitch * coverage


class Sky(AppScene):
    def __init__(self, *, day: bool = True) -> None:
        self.day, self.clear_color = day, (120, 190, 240) if day else (60, 40, 120)

    @action("accept")
    def turn(self) -> None:
        self.app.replace(Sky(day=not self.day), transition=Blinds(duration=0.8))


if __name__ == "__main__":
    scenekit.run(Sky(), size=(640, 360))
