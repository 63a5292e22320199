"""What the `register_*` calls and a scene's own parts keep in step with a scene."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenekit._backend.pyglet import pausing
from scenekit._input.context import InputContext
from scenekit._input.router import InputRouter, dispatcher_of
from scenekit._input.seats import Seat
from scenekit._stack.activity import refuse_endless_wait
from scenekit._stack.runner import Runner
from scenekit._stack.scope import Holding, Readiness, Release, Scope
from scenekit._time.clock import GameClock
from scenekit._time.pausing import GameClockSwitch, Switch


def switch_type(obj: object) -> Callable[[Any], Switch] | None:
    if isinstance(obj, GameClock):
        return GameClockSwitch
    return Switch if hasattr(obj, "pause") and hasattr(obj, "resume") else pausing.switch_type(obj)


class Gate:
    """Runs one object while any scene that registered it is running.

    Two levels may share their music, and the newer registers it before the older has left.
    """

    def __init__(self, obj: object, runner: Runner) -> None:
        if (make_switch := switch_type(obj)) is None:
            raise TypeError(
                f"{obj!r} cannot be paused. Register a GameClock, a pyglet Clock, a media Player, "
                "or an object with pause() and resume()."
            )
        self.switch = make_switch(obj)
        self.owners: dict[ClockHolding, bool] = {}
        self.ticked_in = -1
        self._runner = runner
        self._open: bool | None = None

    def set(self, is_open: bool) -> None:
        if is_open is not self._open:
            self._open = is_open
            self.switch.start() if is_open else self.switch.stop(self._check_wait)

    async def _check_wait(self) -> None:
        await refuse_endless_wait(
            self._runner,
            "A wait on a scene's paused clock",
            "Wait in a start_task() task, or on app.clock.",
        )


class ClockHolding(Holding):
    """`gates` are all of the app's, and `ticked` those that the scene ticks."""

    def __init__(
        self, clock: object, runner: Runner, gates: dict[int, Gate], ticked: list[Gate]
    ) -> None:
        self._gate = gates[id(clock)] = gates.get(id(clock)) or Gate(clock, runner)
        self._gates, self._ticked = gates, ticked
        if self._gate.switch.tick:
            ticked.append(self._gate)

    def follow(self, readiness: Readiness) -> None:
        self._gate.owners[self] = readiness is not Readiness.STOPPED
        self._gate.set(any(self._gate.owners.values()))

    def undo(self) -> None:
        self._leave(is_open=True)

    def release(self) -> None:
        self._leave(is_open=False)

    def _leave(self, *, is_open: bool) -> None:
        gate = self._gate
        del gate.owners[self]
        if gate.switch.tick:
            self._ticked.remove(gate)
        gate.set(any(gate.owners.values()) if gate.owners else is_open)
        if not gate.owners:
            del self._gates[id(gate.switch.obj)]
            gate.switch.detach()


class InputHolding(Holding):
    blurred = False
    _placed = False

    def __init__(
        self, router: InputRouter, context: InputContext, owner: Scope, seat: Callable[[], Seat]
    ) -> None:
        if not isinstance(router, InputRouter) or not isinstance(context, InputContext):
            raise TypeError(
                "register_input_context() takes a scene, a router such as app.input, and an "
                f"InputContext, but got {router!r} and {context!r}."
            )
        self.context, self._owner, self._seat = context, owner, seat
        self._dispatcher = dispatcher_of(router)
        self.listener = self._dispatcher.adopt(context)

    def follow(self, readiness: Readiness) -> None:
        if readiness is not Readiness.HAS_INPUT or self.blurred:
            self.undo()
        elif not self._placed:
            self._placed = True
            self._dispatcher.place(self.context, self._seat(), self._owner)

    def undo(self) -> None:
        if self._placed:
            self._placed = False
            self._dispatcher.remove(self.context)


class AssetsHolding(Holding):
    phase = Release.ASSETS

    def __init__(self, scope: Any) -> None:
        close = getattr(scope, "aclose", None) or getattr(scope, "close", None)
        if not callable(close):
            raise TypeError(f"{scope!r} has no close() or aclose(), so it is not an asset scope.")
        self.scope = scope
        self._close: Callable[[], object] = close

    def release(self) -> object:
        return self._close()
