"""Passes a scene's input on to the handlers that its view has on the window."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scenekit._backend.pyglet import owned
from scenekit._base.errors import log
from scenekit._stack.activity import Role, current
from scenekit.arcade._events import Switchboard

if TYPE_CHECKING:
    from scenekit.arcade._stay import Stay

_FAR_AWAY = -100_000


class Relay:
    """It has a handler for each event that the game has one for."""

    _pressing: int | None = None  # The key whose `on_key_press` is running.
    _after_press: Callable[[], object] | None = None

    def __init__(self, stay: Stay, board: Switchboard) -> None:
        self._stay, self._board = stay, board
        self._to_window = stay.owner is stay.stage.window
        # The same function each time, so that an async handler does not overlap itself.
        self._handlers: dict[str, Any] = {}

    def __getattr__(self, event: str) -> Any:
        if not self._board.relays(event, self._stay.belongings.tag, self._to_window):
            raise AttributeError(event)
        if event not in self._handlers:
            self._handlers[event] = handler = functools.partial(self._handle, event)
            vars(handler)["__name__"] = event
        return self._handlers[event]

    def _handle(self, event: str, *args: Any) -> object:
        stay, activity = self._stay, current.get()
        # arcade tells a new view nothing of where the pointer is, and a hero may follow that.
        is_new = stay.is_view and not stay.was_covered
        if not stay.is_showing or (is_new and event == "on_mouse_motion" != self._board.real_event):
            return None
        args = self._board.in_whole_pixels(event, args, stay.pane.size)
        if activity and activity.role is Role.MADE_UP_RELEASE:
            return self._let_go(event, args)
        self._pressing = args[0] if event == "on_key_press" else None
        try:
            answer = stay.send(event, *args, to_window=self._to_window)
        finally:
            release, self._pressing, self._after_press = self._after_press, None, None
        if release:
            stay.entry.call("on_key_release", release, role=Role.MADE_UP_RELEASE)
        return answer if hasattr(answer, "__await__") else bool(answer)

    def _let_go(self, event: str, args: tuple[Any, ...]) -> object:
        """The view is losing its input while a key or a button is down."""
        if self._stay.pane.machine.shutdown:
            return None
        frames = self._board.frames(self._stay.belongings.tag, to_window=self._to_window)
        if event == "on_key_release" and args[0] == self._pressing:
            copies = [dict(frame) for frame in frames]  # The view may be hidden by then.
            self._after_press = functools.partial(self._release, copies, event, args)
            return None
        if event == "on_mouse_release":  # A GUI's button must come up without being clicked.
            guis = [frame for frame in frames if getattr(frame, "gui", None)]
            owned.offer(guis, event, _FAR_AWAY, _FAR_AWAY, *args[2:])
            frames = [frame for frame in frames if not getattr(frame, "gui", None)]
        return self._release(frames, event, args)

    def _release(self, frames: list[dict[str, Any]], event: str, args: tuple[Any, ...]) -> object:
        try:
            return self._board.offer_to(frames, event, args, self._to_window)
        except Exception as error:  # arcade sends none, so its hero may be gone already.
            log.warning(
                "%s.%s failed as it lost its input: %r", self._stay.entry.name, event, error
            )
            return None
