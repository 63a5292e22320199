"""Cinema bars."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, Protocol

from scenekit._base.color import Color, rgba
from scenekit._base.errors import check_seconds
from scenekit._stack.scene import Scene
from scenekit._time.clock import GameClock, Timer
from scenekit.easing import Easing, resolve

ORDER = 1000


class _Owner(Protocol):
    """An app, or one of its scenes."""

    @property
    def clock(self) -> GameClock: ...


class Letterbox:
    """Bars at the top and bottom, each `share` of the height.

    Made for the app, they are on the overlay layer. Made for a scene, they are in its `screen`
    batch, and pause and leave with it. Draw subtitles in a group whose order is above 1000.
    """

    def __init__(
        self,
        owner: _Owner,
        *,
        share: float = 0.12,
        duration: float = 0.5,
        color: Color = (0, 0, 0),
        easing: Easing | str | None = "in_out_quad",
    ) -> None:
        if not 0 <= share <= 0.5:
            raise ValueError(f"share is each bar's part of the height, 0 to 0.5, not {share!r}.")
        self._share, self._duration = share, check_seconds("duration", duration)
        self._ease = resolve(easing)
        self._clock = owner.clock
        self._amount = 0.0
        self._tween: Timer | None = None
        self._undo = ExitStack()
        scene: Any = owner if isinstance(owner, Scene) else None
        app: Any = owner if scene is None else scene.app
        self._app = app
        self._bars = [
            app.layers._renderer.add_box(
                lambda: app.layers.overlay if scene is None else scene.screen, ORDER, rgba(color)
            )
            for _ in range(2)
        ]
        self._undo.enter_context(app.layers.on_resize(lambda width, height: self._layout()))
        if scene is not None:
            self._undo.enter_context(scene.defer(self.close))

    @property
    def height(self) -> int:
        """The height of each bar now, in whole scene pixels."""
        full_height: int = self._app.size[1]
        return round(full_height * self._share * self._ease(self._amount))

    def show(self) -> Timer:
        """Slide in. Awaiting gives `False` if `hide` turned the bars around first."""
        return self._move_to(1.0)

    def hide(self) -> Timer:
        """Slide out, from wherever the bars are."""
        return self._move_to(0.0)

    def close(self) -> None:
        """Remove the bars for good."""
        self._undo.close()
        if self._tween:
            self._tween.cancel()
        while self._bars:
            self._bars.pop().delete()
        self._amount = 0.0

    def _move_to(self, amount: float) -> Timer:
        seconds = self._duration * abs(amount - self._amount)
        self._tween = self._clock.tween(self, seconds, _position=amount)
        return self._tween

    @property
    def _position(self) -> float:
        return self._amount

    @_position.setter
    def _position(self, amount: float) -> None:
        self._amount = amount
        self._layout()

    def _layout(self) -> None:
        (width, top), height = self._app.size, self.height
        for bar, y in zip(self._bars, (0, top - height), strict=False):
            bar.y, bar.width, bar.height = y, width, height
