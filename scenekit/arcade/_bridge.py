"""Joins one app to its `arcade.Window`, until the app quits."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, cast

import arcade

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.hosts import host_of
from scenekit._app.pane import Pane
from scenekit._base.errors import SceneError
from scenekit._base.patching import patch
from scenekit._base.turns import handed_to
from scenekit._stack.entry import entry_of
from scenekit._stack.request import check_transition_option
from scenekit._stack.scene import Scene
from scenekit._stack.scope import Cleanup, Lifetime, Release
from scenekit.arcade import _private
from scenekit.arcade._director import Director
from scenekit.arcade._drawing import ArcadeRenderer
from scenekit.arcade._events import Switchboard
from scenekit.arcade._pointer import follow_pointer
from scenekit.arcade._stage import Stage
from scenekit.arcade._stay import Stay
from scenekit.transitions._base import Transition

_bridges: list[Bridge] = []


class Bridge:
    stays_open = False  # The game has ended with `arcade.exit`, which leaves the window open.
    _is_asking = False

    def __init__(self, app: SceneCoordinator, make_scene: Callable[[Any], Scene]) -> None:
        self.app, self.window, core, undo = app, app.window, core_of(app), ExitStack()
        core.defer(undo.close, Release.DEVICES)
        core.backend.renderer.activate()
        _private.stop_frames(self.window)
        self.stage = stage = Stage(self.window, core.main, undo)
        self.board = Switchboard(core, stage, undo)
        self.director = director = Director(core, stage, self.board, make_scene, undo)
        self.board.on_close = self._ask_to_close
        stage.usual = lambda: director.current
        core.scope.before_code = lambda: stage.before_code(stage.usual())
        undo.callback(setattr, core.scope, "before_code", None)
        if isinstance(renderer := core.backend.renderer, ArcadeRenderer):
            renderer.stage = stage
            undo.callback(setattr, renderer, "stage", None)
        patch(undo, arcade.Window, "close", self._close)
        patch(undo, arcade.Window, "set_update_rate", self._set_update_rate)
        patch(undo, importlib.import_module("pyglet.app").event_loop, "exit", self._exit)
        follow_pointer(self.window, core.services.surface, undo)
        _bridges.append(self)
        undo.callback(_bridges.remove, self)

    def admit(self, scene: Scene, owner: object) -> Stay:
        entry, pane = entry_of(scene), cast("Pane", host_of(scene, "window"))
        stay = Stay(self.stage, self.board, entry, pane, owner)
        entry.hold(Cleanup(lambda: self.director.leave(stay), lifetime=Lifetime.LOAD))
        if owner is scene:
            stay.begin()
        return stay

    # Ending. The window stays open until every scene has left.

    def _ask_to_close(self, ask: Callable[[], object]) -> bool:
        """The game's `on_close` comes first, and may refuse by not closing the window."""
        self._is_asking, self.window.has_exit = True, False
        try:
            ask()
        finally:
            self._is_asking = False
        return bool(self.window.has_exit)

    def _close(self, real: Any, window: Any) -> None:
        if window is not self.window:
            real(window)
        elif self._is_asking:
            window.has_exit = True
        elif not handed_to(core_of(self.app).machine.loop, self.app.quit):
            self.app.quit()

    def _exit(self, real: Any) -> None:
        self.stays_open = True
        real() if core_of(self.app).is_running else self.app.quit()

    def _set_update_rate(self, real: Any, window: Any, rate: float) -> None:
        real(window, rate)
        if window is self.window:
            _private.stop_frames(window)


def bridge_of(app: SceneCoordinator) -> Bridge | None:
    return next((bridge for bridge in _bridges if bridge.app is app), None)


def running_bridge(call: str) -> Bridge:
    window = _private.active_window()
    found = (bridge for bridge in reversed(_bridges) if window in (None, bridge.window))
    if (bridge := next(found, None)) is None:
        raise SceneError(
            f"{call}() needs a game that is running. Call it from a handler or from on_update, "
            "and start the game with scenekit.arcade.run()."
        )
    return bridge


def get_app() -> SceneCoordinator:
    """The coordinator that is running in arcade's window."""
    return running_bridge("get_app").app


def set_transition(transition: Transition | None) -> None:
    """Have `window.show_view` play `transition` from now on, or none."""
    check_transition_option(transition)
    running_bridge("set_transition").director.transition = transition
