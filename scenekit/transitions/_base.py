"""The classes that effects are built on."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import attrs
import attrs.setters

from scenekit._base.errors import nearest
from scenekit._base.options import one_of, seconds
from scenekit.easing import Easing, resolve

if TYPE_CHECKING:
    from scenekit.transitions._context import TransitionContext

Placement: TypeAlias = Literal["above", "beneath"]


def class_default(name: str) -> Any:
    """The default of an option that a subclass changes with a plain `duration = 2.0`."""

    def find(self: object) -> object:
        values = (vars(cls)[name] for cls in type(self).__mro__ if name in vars(cls))
        return next(value for value in values if not inspect.ismemberdescriptor(value))

    return attrs.Factory(find, takes_self=True)


# Not frozen, so that a subclass may be a plain class, a dataclass or an attrs class.
@attrs.define(kw_only=True, slots=False, eq=False, init=False, on_setattr=attrs.setters.NO_OP)
class Transition:
    """A definition that any number of apps can share. All state of one run belongs on `ctx`.

    The order is `cover`, one fully covered frame, the scenes' hooks (during which `while_loading`
    runs), then `reveal`. The stack makes the swap.
    """

    duration: float = attrs.field(default=class_default("duration"), validator=seconds)
    """Seconds for the whole animation."""
    easing: Easing | str | None = attrs.field(
        default=class_default("easing"), validator=lambda _, __, value: resolve(value)
    )
    """A function of 0..1, or the name of one in `scenekit.easing`."""
    placement: Placement = attrs.field(
        default=class_default("placement"), validator=one_of("above", "beneath")
    )
    """Whether it is drawn above or beneath `app.layers.overlay`. See also `ctx.placement`."""
    cover_screen: bool = class_default("cover_screen")
    """Whether it also covers the bars that a virtual resolution leaves."""
    live: bool = class_default("live")
    """Keep the old scene playing until it is hidden. With two pictures, each frame draws both."""

    if TYPE_CHECKING:

        @property
        def needs_from(self) -> bool: ...
        @property
        def needs_to(self) -> bool: ...

    else:
        needs_from = False  # The old scene's last frame is the cover, and is `ctx.from_texture`.
        needs_to = False  # Each frame of the new scene is copied to `ctx.to_texture`.

    def __init__(self, **options: Any) -> None:
        # Options that are left out stay with the class, where a subclass may make them properties.
        # An easing function cannot stay there, because it would become a method.
        fields = attrs.fields_dict(type(self))
        for name, value in {"easing": type(self).easing, **options}.items():
            if name not in fields:
                raise TypeError(
                    f"{type(self).__name__} has no option {name!r}.{nearest(name, fields)}"
                )
            setattr(self, name, value)
        attrs.validate(self)

    async def cover(self, ctx: TransitionContext) -> None:
        """Hide the old scene."""

    async def while_loading(self, ctx: TransitionContext) -> None:
        """Animate while covered. Cancelled when the new scene is ready."""

    async def reveal(self, ctx: TransitionContext) -> None:
        """Show the new scene."""

    @property
    def _overlaps(self) -> bool:
        """Whether the old scene can still be seen during the reveal."""
        return self.needs_from

    @property
    def _mixes(self) -> bool:
        """Whether its reveal is made of both pictures, so that they may be transparent."""
        return self.needs_from and self.needs_to

    def _continues(self, older: Transition) -> bool:
        """Whether it looks like `older` at the same coverage, and so can take over from there."""
        return type(self) is type(older)


Transition.duration = 0.6
Transition.easing = None
Transition.placement = "above"
Transition.cover_screen = False
Transition.live = False


@attrs.define(kw_only=True, slots=False, eq=False, init=False, on_setattr=attrs.setters.NO_OP)
class PhasedTransition(Transition):
    """Write `setup` and `paint`. Coverage goes from 0 to 1, the scenes swap, and it goes back."""

    hold: float = attrs.field(default=class_default("hold"), validator=seconds)
    """Seconds to stay fully covered, on top of `duration`. Loading counts towards them."""

    def setup(self, ctx: TransitionContext) -> None:
        """Put shapes into `ctx.batch`, and keep them on `ctx.state`."""

    def paint(self, ctx: TransitionContext, coverage: float) -> None:
        """Show the effect at `coverage`: 0 hides nothing, and 1 hides everything."""
        raise NotImplementedError(f"{type(self).__name__} needs a paint(ctx, coverage) method.")

    async def cover(self, ctx: TransitionContext) -> None:
        start = ctx.coverage
        self.setup(ctx)
        ctx.on_resize(lambda: self.paint(ctx, ctx.coverage))
        async for t in ctx.animate(self._cover_seconds * (1 - start), self.easing):
            self._show(ctx, 1.0 if t == 1 else start + (1 - start) * t)

    async def reveal(self, ctx: TransitionContext) -> None:
        if (left := self.hold - ctx.covered_for) > 0:
            async for _ in ctx.animate(left):
                self._show(ctx, 1.0)
        async for t in ctx.animate(self.duration - self._cover_seconds, self.easing):
            self._show(ctx, 1 - t)

    @property
    def _cover_seconds(self) -> float:
        return self.duration / 2

    def _show(self, ctx: TransitionContext, coverage: float) -> None:
        ctx.coverage = min(1.0, max(0.0, coverage))
        self.paint(ctx, ctx.coverage)


PhasedTransition.hold = 0.0
