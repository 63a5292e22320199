"""The layers other than the main one: making them, placing them, and following what they do."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, cast

from scenekit._app.collector import Collector
from scenekit._app.errors import mark_survivable
from scenekit._app.holdings import InputHolding
from scenekit._app.hosts import AppHost, panes_in
from scenekit._app.layers import Fractions, Layer, check_area
from scenekit._app.pane import Pane
from scenekit._app.parts import holding_lifetime
from scenekit._app.stack import check_policy
from scenekit._backend.viewport import Area, Viewport
from scenekit._base.errors import SceneError
from scenekit._input.context import InputContext
from scenekit._input.router import dispatcher_of
from scenekit._input.seats import Seat, check_player
from scenekit._stack.entry import ENTERED, Entry, State
from scenekit._stack.machine import Machine
from scenekit._stack.mount import Mount
from scenekit._stack.operation import Operation
from scenekit._stack.ports import Owner
from scenekit._stack.schedule import OnConflict
from scenekit._stack.scope import Readiness


class _Fit(NamedTuple):
    key: object  # What it was worked out from.
    viewport: Viewport
    place: Area | None


class MountedPane(Pane):
    """That of a layer of the scene `owner`, or with none a layer of the app."""

    is_main = False
    _fitted: _Fit | None = None
    _moved: _Fit | None = None

    def __init__(
        self,
        make_machine: Callable[..., Machine],
        parent: Pane,
        owner: Entry | None,
        area: Fractions | None,
        player: int | None,
        on_conflict: OnConflict,
    ) -> None:
        self._parent, self.owner, self.area = parent, owner, area
        super().__init__(
            parent.services, make_machine, on_conflict, parent=parent.machine, scene=owner
        )
        self._stand_in, self._undo = InputContext(modal=True), ExitStack()
        if owner is None:
            mount = parent.machine.mount(self.machine)
        else:
            mount = Mount(self.machine, owner, is_early=owner.state not in ENTERED)
            mount.lifetime = holding_lifetime(owner)
            if owner.state is State.SUSPENDED:
                self.machine.limit_state(State.SUSPENDED)
            self._undo.enter_context(owner.hold(mount))
        self._undo.callback(mount.remove)
        level = (*parent.seat.level, *mount.rank) if owner else mount.rank
        self.seat = Seat(level, parent.seat.player if player is None else player, self.place)
        taken = {
            getattr(each.machine.host, "name", "") for each in (owner or parent.machine).mounts
        }
        names = (f"{owner.name if owner else 'app'} layer {n}" for n in itertools.count(1))
        self.name = next(name for name in names if name not in taken)

    def unmount(self) -> None:
        self.drop_handover()
        self._undo.close()

    @property
    def is_prominent(self) -> bool:
        """Whether it is likely to be most of the screen, as levels under a HUD are."""
        lowest = panes_in(self.owner.mounts[:1]) if self.owner else []
        return self in lowest and self.place() is None

    def viewport(self) -> Viewport:
        return self._fit().viewport

    def place(self) -> Area | None:
        return self._fit().place

    @contextmanager
    def whole(self) -> Iterator[None]:
        area = self.viewport().scenes
        area = Area((0, 0, *area.pixels[2:]), area.size)
        self._moved = _Fit(None, Viewport(area, area), None)
        try:
            yield
        finally:
            self._moved = None

    def _fit(self) -> _Fit:
        if self._moved:
            return self._moved
        drawn, place = self._parent.viewport().scenes, self._parent.place()
        key = drawn, place, self.area
        if self._fitted is None or self._fitted.key != key:
            if self.area is not None:
                (x, y, width, height), (across, up) = self.area, drawn.size
                left, bottom = round(x * across), round(y * up)
                part = (
                    left,
                    bottom,
                    round((x + width) * across) - left,
                    round((y + height) * up) - bottom,
                )
                place = (place or Area((0, 0, across, up), drawn.size)).part(*part)
                drawn = drawn.part(*part)
            self._fitted = _Fit(key, Viewport(drawn, drawn), place)
        return self._fitted

    def keep_modal(self) -> None:
        """A modal scene has no input while it comes or goes, and nothing beneath it may either."""
        machine, dispatcher = self.machine, dispatcher_of(self.services.app.input)
        may_have_input = self.owner is None or self.owner.readiness is Readiness.HAS_INPUT
        entries = machine.in_use if machine.is_navigating and may_have_input else ()
        holdings = (h for e in entries if e.state is not State.SUSPENDED for h in e.holdings)
        if not any(isinstance(h, InputHolding) and h.context.modal for h in holdings):
            dispatcher.remove(self._stand_in)
        elif self._stand_in not in dispatcher.contexts:
            dispatcher.place(self._stand_in, self.seat.at(-1))


class Mounter(Owner):
    """Their operations make no app state. `queued` and `ended` are told of each all the same."""

    def __init__(
        self,
        make_machine: Callable[..., Machine],
        collector: Collector,
        queued: Callable[[Operation], None],
        ended: Callable[[Operation], None],
    ) -> None:
        self._make_machine, self._collector = functools.partial(make_machine, owner=self), collector
        self._queued, self._ended = queued, ended
        self._navigating: set[MountedPane] = set()

    def add(
        self,
        host: AppHost,
        owner: Entry | None,
        area: Fractions | None,
        player: int | None,
        on_conflict: OnConflict | None,
    ) -> Layer:
        parent = cast("Pane", host)
        if owner is None and parent.machine.is_closed:
            raise SceneError("The app has quit, so it cannot take a layer. Add it sooner.")
        policy = parent.on_conflict if on_conflict is None else check_policy(on_conflict)
        options = check_area(area), None if player is None else check_player(player), policy
        return MountedPane(self._make_machine, parent, owner, *options).layer

    def keep_modal(self) -> None:
        for pane in list(self._navigating):
            pane.keep_modal()
            if not pane.machine.is_navigating:
                self._navigating.discard(pane)

    def queued(self, operation: Operation) -> None:
        self._navigating.add(_pane_of(operation))
        self._queued(operation)

    def swapped(self, operation: Operation) -> None:
        if _pane_of(operation).is_prominent:
            self._collector.swapped(operation)

    def ended(self, operation: Operation) -> None:
        self._ended(operation)
        self.keep_modal()
        mark_survivable(operation.errors)  # The game is still there.

    async def close(self, shutdown: Operation) -> None:
        _pane_of(shutdown).unmount()


def _pane_of(operation: Operation) -> MountedPane:
    return cast("MountedPane", cast("Machine", operation.stack).host)
