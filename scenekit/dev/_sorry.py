"""The screen that shows a traceback."""

from __future__ import annotations

import traceback
from collections.abc import Callable

from scenekit._app.actions import action
from scenekit._app.hosts import host_of
from scenekit._app.scene import AppScene
from scenekit._base.origin import is_games_file

_FONTS = ("DejaVu Sans Mono", "Consolas", "Menlo", "Courier New")
_MARGIN, _MAX_LINES, _MAX_LINE = 16, 80, 400
_HINT = "Save a file to try again. F5 starts from the first scene, with the player's own saves."


def explain(error: BaseException) -> str:
    """Its traceback, from the game's first line on and without the libraries' in between."""
    summaries = [whole := traceback.TracebackException.from_exception(error)]
    for each in summaries:
        summaries += filter(None, (each.__cause__, each.__context__, *(each.exceptions or ())))
        own = [f for f in each.stack if f.filename[:1] != "<" and is_games_file(f.filename)]
        each.stack[:] = own
    return "".join(whole.format()).rstrip()


class Sorry(AppScene):
    bindings = {"start over": "f5"}
    clear_color = (44, 14, 20)

    def __init__(self, text: str, start_over: Callable[[], None]) -> None:
        self._lines = [line[:_MAX_LINE] for line in text.expandtabs().splitlines()[-_MAX_LINES:]]
        self._start_over = start_over

    async def enter(self) -> None:
        renderer = host_of(self, "screen").services.backend.renderer
        self._trace, self._hint = (
            renderer.add_label(
                lambda: self.screen,
                0,
                text=text,
                x=_MARGIN,
                y=_MARGIN,
                width=self.size[0],
                multiline=True,
                anchor_y="bottom",
                font_name=_FONTS,
                font_size=11,
                color=color,
            )
            for text, color in (("\n".join(self._lines), (255, 235, 235)), (_HINT, (220, 160, 160)))
        )

    def resize(self, width: int, height: int) -> None:
        """If it does not fit, the beginning is what is cut off."""
        self._trace.width = self._hint.width = max(1, width - 2 * _MARGIN)
        lowest = self._hint.content_height + 2 * _MARGIN
        self._trace.y = max(lowest, height - _MARGIN - self._trace.content_height)

    @action("start over")
    def start_over(self) -> None:
        self._start_over()
