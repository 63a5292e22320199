"""Notes which view has started each timer and sound, and pushed each handler.

A view is usually made before it has a scene, and the first one even before there is an app. So the
noting begins at import, and changes nothing until a scene keeps what has been noted.
"""

from __future__ import annotations

import functools
import weakref
from contextlib import ExitStack
from typing import Any

import arcade
import pyglet.clock
from arcade.gui import UIManager
from pyglet.media import Player

from scenekit._backend.pyglet import owned
from scenekit._base.patching import patch
from scenekit.arcade._belongings import Frame, belongings_of, calling_owner, is_claimed

_SCHEDULERS = ("schedule", "schedule_once", "schedule_interval", "schedule_interval_soft")

_used: weakref.WeakSet[owned.Timers] = weakref.WeakSet()  # Each that has ever had a timer.


def start_noting(undo: ExitStack) -> None:
    for method in _SCHEDULERS:
        patch(undo, pyglet.clock, method, functools.partial(_schedule, method))
    patch(undo, pyglet.clock, "unschedule", _unschedule)
    patch(undo, arcade.Window, "push_handlers", _push_handlers)
    patch(undo, arcade.View, "__init__", _make_view)
    patch(undo, Player, "play", _play)


def _owner_of(fn: object) -> Any:
    bound_to = getattr(fn, "__self__", None)
    return bound_to if isinstance(bound_to, arcade.View | arcade.Window) else calling_owner()


def _schedule(method: str, real: Any, func: Any, *args: Any, **kwargs: Any) -> None:
    module = getattr(func, "__module__", None) or ""
    is_the_games = not module.startswith(("pyglet.", "arcade.application"))
    if is_the_games and (owner := _owner_of(func)) is not None:
        _used.add(timers := belongings_of(owner).timers)
        timers.schedule(method, func, *args, **kwargs)
    else:
        real(func, *args, **kwargs)


def _unschedule(real: Any, func: Any) -> None:
    real(func)
    for timers in list(_used):
        timers.unschedule(func)


def _push_handlers(real: Any, window: arcade.Window, *args: Any, **kwargs: Any) -> None:
    real(window, *args, **kwargs)
    frame: Frame = owned.claim_top_frame(window, Frame)
    first = next((owned.handler_of(frame, event) for event in frame), None)
    if isinstance(gui := getattr(first, "__self__", None), UIManager):
        frame.gui = weakref.ref(gui)
    view = window.current_view if "on_draw" in kwargs else None
    is_shown = view is not None and kwargs["on_draw"] == view.on_draw
    if (owner := view if is_shown else _owner_of(first)) is not None and owner is not window:
        frame.owner = frame.maker = tag = belongings_of(owner).tag
        frame.is_early = not tag.is_on_stack


def _make_view(real: Any, view: arcade.View, *args: Any, **kwargs: Any) -> None:
    real(view, *args, **kwargs)
    belongings_of(view).size = view.window.get_size()


def _play(real: Any, player: Player) -> None:
    real(player)
    is_new = not is_claimed(player) and not type(player).__module__.startswith("scenekit.")
    if is_new and (owner := calling_owner()) is not None:
        belongings_of(owner).claim(player)
