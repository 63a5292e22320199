"""The timers, sounds and handlers that each view has started, and whose code is running."""

from __future__ import annotations

import enum
import sys
import types
import weakref
from collections.abc import Callable
from typing import Any

import arcade
from arcade.gui import UIManager
from pyglet.media import Player

from scenekit._backend.pyglet import owned
from scenekit._backend.pyglet.pausing import PlayerSwitch
from scenekit._backend.viewport import Size
from scenekit._stack.activity import current
from scenekit.arcade._private import active_window

RINGS_OUT = 5.0  # Seconds. A sound with no more than this to go outlasts its scene.
_KEY = "_scenekit_belongings"

_claimed: weakref.WeakSet[Player] = weakref.WeakSet()


class Standing(enum.Enum):
    NEW = enum.auto()  # It has never been shown.
    ON_STACK = enum.auto()
    HIDDEN = enum.auto()  # By `show_view`, so what it has started goes on, as under arcade.
    ENDED = enum.auto()  # By one of the stack's own calls.


class Tag:
    """Stands for an owner on the window's handlers, which must not keep it alive."""

    standing = Standing.NEW

    @property
    def is_on_stack(self) -> bool:
        return self.standing is Standing.ON_STACK


class Frame(owned.Frame):
    maker: Tag | None = None
    borrower: Tag | None = None  # Another that has drawn its GUI.
    gui: Callable[[], UIManager | None] | None = None
    is_early = True  # Whether it is older than its maker's present scene.


class Belongings:
    """Those of a view, of a window or of an `ArcadeScene`."""

    stay: Any = None  # The latest, until that has ended.
    size: Size | None = None  # The window's, as far as it knows.
    background: Any = None  # One that it has chosen while it was not showing.

    def __init__(self, owner: object) -> None:
        self.owner_id = id(owner)
        self.tag, self.timers = Tag(), owned.Timers()
        self.players: weakref.WeakSet[Player] = weakref.WeakSet()
        self.settings: dict[str, Any] = {}  # For its scenes.
        self._early_timers: set[object] = set()
        self._paused: dict[Player, PlayerSwitch] | None = None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # A game may pickle the attributes of a view.

    def claim(self, player: Player) -> None:
        _claimed.add(player)
        self.players.add(player)

    def keep(self) -> None:
        """From now on, they run only when a scene runs them."""
        self.tag.standing = Standing.ON_STACK
        self.timers.keep(True)
        self._early_timers = self.timers.items()

    def let_go(self, window: Any) -> None:
        """They go on by themselves, as they do under arcade."""
        self.tag.standing = Standing.HIDDEN
        self.timers.keep(False)
        self.pause_sounds(False)
        for frame in self._frames(window):
            frame.is_early = True

    def end(self, window: Any) -> None:
        """What the constructor has set up waits for another scene, and the rest is over."""
        self.tag.standing = Standing.ENDED
        self.timers.drop(self.timers.items() - self._early_timers)
        for frame in self._frames(window):
            if frame.borrower and frame.borrower.is_on_stack:
                frame.owner = frame.maker = frame.borrower
            elif not frame.is_early:
                if gui := frame.gui and frame.gui():
                    gui.disable()
                owned.remove_frame(window, frame)
        for switch in (self._paused or {}).values():
            switch.detach()
        for player in list(self.players):
            if _lasts(player) or not player.playing:
                arcade.stop_sound(player)
            _claimed.discard(player)
        self.players.clear()
        self._paused = None

    def pause_sounds(self, paused: bool) -> None:
        before = self._paused
        if paused:
            self._paused = switches = before or {}
            for player in self.players:
                # A short one that begins meanwhile is meant to be heard now.
                if player not in switches and (before is None or _lasts(player)):
                    switches[player] = PlayerSwitch(player)
                    switches[player].stop()
        elif before is not None:
            self._paused = None
            for switch in before.values():
                switch.start()

    def remove_handlers_of(self, view: arcade.View) -> None:
        """pyglet's own way raises for a handler that is a plain function."""
        for frame in self._frames(view.window):
            for event in [e for e in frame if owned.handler_of(frame, e) == getattr(view, e, None)]:
                del frame[event]
            if not frame:
                owned.remove_frame(view.window, frame)

    def _frames(self, window: Any) -> list[Frame]:
        return [f for f in owned.frames_of(window) if isinstance(f, Frame) and f.maker is self.tag]


def lend_gui(frame: Frame, drawer: Tag) -> None:
    """A GUI is for the scene that draws it, unless that only has another view as its backdrop."""
    if drawer is not (maker := frame.maker) and maker and maker.standing is not Standing.NEW:
        owner = calling_owner()
        if owner is not None and belongings_of(owner).tag is maker:
            return
        frame.borrower = drawer
    frame.owner = maker if maker and maker.is_on_stack else drawer


def is_windows(frame: object) -> bool:
    """Whether its handlers hear everything, as the window's own do."""
    owner = getattr(frame, "owner", None)
    if isinstance(frame, Frame) and isinstance(owner, Tag):
        return owner.standing in (Standing.NEW, Standing.HIDDEN) and not frame.gui
    return owner is None


def _lasts(player: Player) -> bool:
    length = (player.source and player.source.duration) or 0
    return bool(player.loop or length - player.time > RINGS_OUT)


def is_claimed(player: object) -> bool:
    return player in _claimed


def belongings_of(owner: object) -> Belongings:
    found: Belongings | None = vars(owner).get(_KEY)
    if found is None or found.owner_id != id(owner):  # A copy has none.
        found = vars(owner)[_KEY] = Belongings(owner)
    return found


def forget_belongings(owner: object) -> None:
    vars(owner).pop(_KEY, None)


def calling_owner() -> Any:
    """The view, window or scene whose method is nearest to the caller, or else the running scene's.

    That is the new view for `Level()` and `level.setup()`, even when a menu calls them.
    """
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("scenekit."):
        frame = frame.f_back
    while frame and not (module := frame.f_globals.get("__name__", "")).startswith("scenekit."):
        code = frame.f_code
        is_method = code.co_argcount and code.co_qualname.split(".")[-2:-1] not in (
            [],
            ["<locals>"],
        )
        name = code.co_varnames[0] if is_method else "self" if "self" in code.co_freevars else None
        if name and not module.startswith(("pyglet.", "arcade.application")):
            found = frame.f_locals.get(name)
            if isinstance(found, arcade.View | arcade.Window) or _is_ours(found):
                return getattr(found, "_scenekit_owner", found)
        frame = frame.f_back
    scene = getattr((activity := current.get()) and activity.owner, "scene", None)
    if scene is not None:
        return getattr(scene, "_scenekit_owner", None)  # A plain scene's are not noted.
    return active_window()


def _is_ours(obj: object) -> bool:
    return hasattr(type(obj), "_scenekit_owner")
