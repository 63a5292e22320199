"""What arcade adds to one stay of a scene: its look, its timers, its sounds and its handlers."""

from __future__ import annotations

import functools

from scenekit._app.pane import Pane
from scenekit._app.parts import parts_of
from scenekit._backend.ports import Picture
from scenekit._stack.entry import Entry, State
from scenekit._stack.scene import is_overlay
from scenekit._stack.scope import Cleanup, Holding, Lifetime, Readiness
from scenekit.arcade import _private
from scenekit.arcade._belongings import belongings_of
from scenekit.arcade._events import Switchboard
from scenekit.arcade._pace import Pace
from scenekit.arcade._relay import Relay
from scenekit.arcade._stage import Actor, Stage


class Stay(Actor, Holding):
    """`owner` is a view, the window of a game that has none, or else the scene itself."""

    still: Picture | None = None  # Once it is hidden: its last picture,
    heir: Stay | None = None  # or else what is drawn in its place.
    wants_still = was_covered = False

    def __init__(
        self, stage: Stage, board: Switchboard, entry: Entry, pane: Pane, owner: object
    ) -> None:
        super().__init__(pane, stage.look().plain(stage.window, pane.size))
        self.stage, self.entry, self.owner, self._board = stage, entry, owner, board
        self.belongings = belongings_of(owner)
        self.is_view = owner is not entry.scene
        self._pace = Pace(stage.window)
        parts = parts_of(entry)
        parts.guest, entry.before_code = self, functools.partial(stage.before_code, self)
        registrations = (
            parts.listeners.add((Relay(self, board), None)),
            parts.resizers.add(lambda: entry.call("on_resize", self._resize)),
            pane.frames.observers.add(self._mind_sounds),
            entry.hold(self),
        )
        for registration in registrations:
            entry.hold(Cleanup(registration.dispose, lifetime=Lifetime.LOAD))

    @property
    def is_showing(self) -> bool:
        return self.belongings.stay is self and not self.is_hidden

    @property
    def speaks_for_window(self) -> bool:
        """Whether the window's own `on_update` and `on_draw` follow this view's."""
        is_screen = self.pane.is_main and not is_overlay(self.entry.scene)
        return self.owner is self.stage.window or (self.is_view and is_screen)

    def begin(self) -> None:
        belongings = self.belongings
        belongings.stay, self.is_hidden, self.heir = self, False, None
        self.drop_still()
        belongings.keep()
        self.stage.turn_to(self)
        if belongings.background:
            _private.set_background(self.stage.window, belongings.background)
            belongings.background = None

    def end(self) -> None:
        if self.belongings.stay is self:
            self.belongings.stay = None
            if not self.is_hidden:
                self.belongings.end(self.stage.window)
        self.drop_still()
        self.heir = self.entry.before_code = parts_of(self.entry).guest = None
        if self.stage.actor is self:
            self.stage.turn_to(None)

    def drop_still(self) -> None:
        still, self.still, self.wants_still = self.still, None, False
        self.pane.renderer.give_back(still)

    def follow(self, readiness: Readiness) -> None:
        self._mind_sounds()

    def _mind_sounds(self) -> None:
        """They play on through a navigation, so that a click rings out and music has no gap."""
        if self.is_showing:
            self.belongings.pause_sounds(is_covered := self.entry.state is State.SUSPENDED)
            self.was_covered |= is_covered

    # Events.

    def send(self, event: str, *args: object, to_window: bool = False) -> object:
        return self._board.offer(self.belongings.tag, event, args, to_window=to_window)

    def update(self, dt: float) -> None:
        if not (self.is_showing and dt):  # Games divide by it.
            return
        self.belongings.timers.tick(dt)
        steps = self._pace.steps(dt, self._board.frame_time) if self.is_view else [dt]
        to_window = self.speaks_for_window and self._board.take_windows_update()

        def deliver(event: str, dt: float) -> None:
            if self._is_running:
                self.send(event, dt, to_window=to_window)

        with self._board.updating(deliver):
            for step in steps:
                if self._is_running:
                    _private.dispatch_updates(self.stage.window, step)

    @property
    def _is_running(self) -> bool:
        return self.is_showing and self.entry.readiness is not Readiness.STOPPED

    def _resize(self) -> None:
        size, belongings = self.pane.size, self.belongings
        is_news = self.pane.is_main and size != self._board.told_size
        if size != (belongings.size or self._board.told_size) or self._board.told_size is None:
            self.send("on_resize", *size)
        belongings.size = size
        if is_news:
            self._board.told_size = size
            self._board.offer(None, "on_resize", size, to_window=True)


def stay_of(entry: Entry) -> Stay | None:
    guest = parts_of(entry).guest
    return guest if isinstance(guest, Stay) else None
