"""Stands in for the window's dispatching, so that each handler hears only while its view does."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from arcade.experimental.controller_window import ControllerWindow
from arcade.gui import UIManager
from pyglet.event import EventDispatcher
from pyglet.window.mouse import MouseStateHandler

from scenekit._app.core import Core
from scenekit._backend.events import DEVICE_EVENTS, MOUSE_EVENTS, WINDOW_EVENTS
from scenekit._backend.pyglet import owned
from scenekit._backend.viewport import Size
from scenekit._base.patching import patch
from scenekit.arcade._belongings import Frame, Tag, belongings_of, is_windows, lend_gui
from scenekit.arcade._pace import Pace
from scenekit.arcade._stage import Stage

_UPDATES = ("on_update", "on_fixed_update")
_MAY_BE_OUTSIDE = ("on_mouse_drag", "on_mouse_release", "on_mouse_leave")


class Switchboard:
    frame_time = 1 / 60
    told_size: Size | None = None  # The last that the window's own `on_resize` was given.
    real_event: str | None = None  # The input that is being dispatched.
    has_changed_view = False  # During that.
    _updated_in = -1
    _deliver: Callable[[str, float], None] | None = None

    def __init__(self, core: Core, stage: Stage, undo: ExitStack) -> None:
        self._core, self._stage, self._window = core, stage, stage.window
        window = stage.window
        has_pads = isinstance(window, ControllerWindow)
        self._relayed = {*WINDOW_EVENTS, *(DEVICE_EVENTS if has_pads else ())}
        if window.keyboard is not None and window.mouse is None:  # A headless one has none.
            window.mouse = MouseStateHandler()
        self.on_close: Callable[[Callable[[], object]], bool] = lambda ask: True
        self._intercept(undo)
        patch(undo, UIManager, "draw", self._draw_gui)
        self._pace = Pace(window)
        undo.enter_context(core.frames.after_update.add(self._update_window))

    def _intercept(self, undo: ExitStack) -> None:
        """Beneath the window's own method, which `arcade.get_fps` counts the calls of."""
        window, real = self._window, EventDispatcher.dispatch_event

        def dispatch_event(target: Any, event: str, *args: Any) -> Any:
            # Not through `patch`, since each widget of a GUI comes here on every frame.
            return self._dispatch(event, args) if target is window else real(target, event, *args)

        def restore() -> None:
            nonlocal window
            window = None
            if EventDispatcher.dispatch_event is dispatch_event:
                EventDispatcher.dispatch_event = real  # type: ignore[method-assign]

        EventDispatcher.dispatch_event = dispatch_event  # type: ignore[method-assign,assignment]
        undo.callback(restore)

    def _dispatch(self, event: str, args: tuple[Any, ...]) -> object:
        if event in _UPDATES and self._deliver:
            self._deliver(event, *args)
        elif event == "on_draw":
            self._to_app(event, args)
        elif event in WINDOW_EVENTS:
            self._input(event, args)
        elif event in DEVICE_EVENTS and event in self._relayed:  # The scenes get it from the pad.
            if not self._is_a_scene:
                self._to_game(event, args, None)
        elif event.startswith("_on_internal"):
            self._resized(event, args)
        elif event == "on_close":
            if self.on_close(self._offer_close):
                self._to_app(event, args)
        elif event != "on_resize":  # Each scene passes on its own size.
            return self._to_game(event, args, self._current_tag())
        return None

    def _input(self, event: str, args: tuple[Any, ...]) -> None:
        window, core = self._window, self._core
        seen = core.link.in_scene_pixels(event, args)
        seen = self.in_whole_pixels(event, seen, core.main.size)
        for polled in (window.keyboard, window.mouse):
            if hasattr(type(polled), event):
                getattr(polled, event)(*seen)
        frames = None if self._is_a_scene else self.frames(None, to_window=True)
        self.has_changed_view = False
        before, self.real_event = self.real_event, event
        try:
            is_taken = self._to_app(event, args) and not self.has_changed_view
        finally:
            self.real_event = before
        if frames is not None and not is_taken and not core.machine.shutdown:
            core.scope.call(event, self.offer_to, frames, event, seen, True)

    def _offer_close(self) -> None:
        """A level that saves as the window closes must do so beneath a pause too."""
        frames = [
            frame
            for frame in owned.frames_of(self._window)
            if is_windows(frame) or getattr(getattr(frame, "owner", None), "is_on_stack", False)
        ]
        self._core.scope.call("on_close", self.offer_to, frames, "on_close", (), True)

    def _update_window(self, dt: float) -> None:
        """It goes on while no view is running, as in a transition or beneath a pause."""
        machine = self._core.machine
        is_stopped = machine.is_suspended or machine.shutdown or self._is_a_scene
        if dt and not is_stopped and self.take_windows_update():
            for step in self._pace.steps(dt, self.frame_time):
                self._to_game("on_update", (step,), None)

    def _resized(self, event: str, args: tuple[Any, ...]) -> None:
        """pyglet aims at the whole window, which is not what a scene sees."""
        window = self._window
        projection = window.projection
        getattr(window, event)(*args)
        window.projection = projection
        self._stage.measure()
        window.ctx.active_framebuffer.use(force=True)

    @property
    def _is_a_scene(self) -> bool:
        stay = belongings_of(self._window).stay
        return stay is not None and stay.is_showing

    def _current_tag(self) -> Tag | None:
        view = self._window.current_view
        return None if view is None else belongings_of(view).tag

    def _to_app(self, event: str, args: tuple[Any, ...]) -> object:
        ours = [f for f in owned.frames_of(self._window) if getattr(f, "owner", 0) is owned.APP]
        return owned.offer(ours, event, *args)

    def _to_game(self, event: str, args: tuple[Any, ...], tag: Tag | None) -> object:
        frames = self.frames(tag, to_window=True)
        return self._core.scope.call(event, self.offer_to, frames, event, args, True)

    def frames(self, tag: Tag | None, *, to_window: bool) -> list[dict[str, Any]]:
        return [
            frame
            for frame in owned.frames_of(self._window)
            if (tag and getattr(frame, "owner", None) is tag) or (to_window and is_windows(frame))
        ]

    def offer_to(
        self, frames: list[dict[str, Any]], event: str, args: tuple[Any, ...], to_window: bool
    ) -> object:
        answer = owned.offer(frames, event, *args)
        if not answer and to_window and (handler := getattr(self._window, event, None)):
            return handler(*args)
        return answer

    def _draw_gui(self, real: Any, gui: UIManager, **options: Any) -> None:
        if belongings := getattr(self._stage.actor, "belongings", None):
            for frame in owned.frames_of(self._window):
                if isinstance(frame, Frame) and frame.gui and frame.gui() is gui:
                    lend_gui(frame, belongings.tag)
        real(gui, **options)

    # For the scenes.

    def offer(
        self, tag: Tag | None, event: str, args: tuple[Any, ...], *, to_window: bool
    ) -> object:
        """To the handlers that `tag` owns, and perhaps to the window's, in arcade's order."""
        return self.offer_to(self.frames(tag, to_window=to_window), event, args, to_window)

    def relays(self, event: str, tag: Tag, to_window: bool) -> bool:
        """Whether the game has a handler for it. arcade's own pass a drag on as a motion."""
        if event not in self._relayed:
            return False
        handlers = [owned.handler_of(f, event) for f in self.frames(tag, to_window=to_window)]
        handlers += [getattr(self._window, event, None)] * to_window
        if any(h and getattr(h, "__module__", "") != "arcade.application" for h in handlers):
            return True
        return event == "on_mouse_drag" and self.relays("on_mouse_motion", tag, to_window)

    @contextlib.contextmanager
    def updating(self, deliver: Callable[[str, float], None]) -> Iterator[None]:
        self._deliver = deliver
        try:
            yield
        finally:
            self._deliver = None

    def take_windows_update(self) -> bool:
        """Two views run during a live transition, and the window must not run twice as fast."""
        before, self._updated_in = self._updated_in, self._core.frames.count
        return before != self._updated_in

    def in_whole_pixels(self, event: str, args: tuple[Any, ...], size: Size) -> tuple[Any, ...]:
        """A game that was written for a window expects no click between pixels, or on the bars."""
        if event not in MOUSE_EVENTS:
            return args
        x, y = math.floor(args[0] + 1e-6), math.floor(args[1] + 1e-6)
        if event not in _MAY_BE_OUTSIDE:
            x, y = max(0, min(x, size[0] - 1)), max(0, min(y, size[1] - 1))
        return x, y, *args[2:]
