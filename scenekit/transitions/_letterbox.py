"""Cinema bars."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Protocol, cast

from scenekit._backend.viewport import Size
from scenekit._base.color import Color, rgba
from scenekit._base.errors import check_seconds
from scenekit._stack.entry import entry_of
from scenekit._stack.scene import Scene
from scenekit._time.clock import GameClock, Timer
from scenekit.easing import Easing, resolve
from scenekit.transitions._screen import Screen

ORDER = 1000


class _Owner(Protocol):
    """An app, or one of its scenes."""

    @property
    def clock(self) -> GameClock: ...


class Letterbox:
    """Bars at the top and bottom, each `share` of the height.

    Made for the app, they are on its overlay, in a group of order 1000. Made for a scene, they are
    beneath its `screen`, and pause and leave with it.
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
        self._ease, color = resolve(easing), rgba(color)
        self._clock = owner.clock
        self._amount = 0.0
        self._tween: Timer | None = None
        self._undo = ExitStack()
        if isinstance(owner, Scene):
            entry = entry_of(owner)
            screen = cast("Screen", entry.machine and entry.machine.host)
            self._size: Callable[[], Size] = lambda: screen.size
            renderer, batch = screen.renderer, functools.partial(screen.bars_batch, entry)
            self._undo.enter_context(screen.on_resize(entry, self._layout))
            self._undo.enter_context(owner.defer(self.close))
        else:
            app: Any = owner
            self._size = lambda: app.size
            renderer, batch = (
                app.layers._renderer,
                functools.partial(getattr, app.layers, "overlay"),
            )
            self._undo.enter_context(app.layers.on_resize(lambda width, height: self._layout()))
        self._bars = [renderer.add_box(batch, ORDER, color) for _ in range(2)]

    @property
    def height(self) -> int:
        """The height of each bar now, in whole scene pixels."""
        return round(self._size()[1] * self._share * self._ease(self._amount))

    def show(self, duration: float | None = None) -> Timer:
        """Slide in. Awaiting gives `False` if `hide` turned the bars around first.

        `duration` is for the whole way, in place of the one that the bars were made with.
        """
        return self._move_to(1.0, duration)

    def hide(self, duration: float | None = None) -> Timer:
        """Slide out, from wherever the bars are."""
        return self._move_to(0.0, duration)

    def close(self) -> None:
        """Remove the bars for good."""
        self._undo.close()
        if self._tween:
            self._tween.cancel()
        while self._bars:
            self._bars.pop().delete()
        self._amount = 0.0

    def _move_to(self, amount: float, duration: float | None) -> Timer:
        whole_way = self._duration if duration is None else check_seconds("duration", duration)
        seconds = whole_way * abs(amount - self._amount)
        if not seconds:
            self._position = amount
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
        (width, top), height = self._size(), self.height
        for bar, y in zip(self._bars, (0, top - height), strict=False):
            bar.y, bar.width, bar.height = y, width, height
