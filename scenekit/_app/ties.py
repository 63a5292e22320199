"""What the `register_*` calls attach to a scene."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenekit._input.context import InputContext
from scenekit._input.router import InputRouter
from scenekit._stack.visit import Tie, Visit
from scenekit._time.pausing import Switch, switch_for


class Gate:
    """Runs one object while any scene that registered it is running.

    Two levels may share their music, and the newer registers it before the older has left.
    """

    def __init__(self, switch: Switch, stack: object) -> None:
        self.switch = switch
        self.owners: dict[ClockTie, bool] = {}
        self.ticked_in = -1
        self._stack = stack
        self._open: bool | None = None

    def set(self, is_open: bool) -> None:
        if is_open is not self._open:
            self._open = is_open
            self.switch.start() if is_open else self.switch.stop(self._stack)


class ClockTie(Tie):
    def __init__(self, clock: object, gates: dict[int, Gate], visit: Visit, stack: object) -> None:
        self.gate = gates.get(id(clock)) or Gate(switch_for(clock), stack)
        gates[id(clock)] = self.gate
        self._gates, self._clocks = gates, visit.kit.clocks
        if self.gate.switch.tick:
            self._clocks.append(self.gate)

    def follow(self, visit: Visit) -> None:
        self.gate.owners[self] = visit.running
        self.gate.set(any(self.gate.owners.values()))

    def undo(self) -> None:
        self._leave(is_open=True)

    def release(self) -> None:
        self._leave(is_open=False)

    def _leave(self, *, is_open: bool) -> None:
        gate = self.gate
        del gate.owners[self]
        if gate.switch.tick:
            self._clocks.remove(gate)
        gate.set(any(gate.owners.values()) if gate.owners else is_open)
        if not gate.owners:
            del self._gates[id(gate.switch.obj)]
            gate.switch.detach()


class InputTie(Tie):
    def __init__(self, router: InputRouter, context: InputContext, level: int) -> None:
        if not isinstance(router, InputRouter) or not isinstance(context, InputContext):
            raise TypeError(
                "register_input_context() takes a scene, a router such as app.input, and an "
                f"InputContext, but got {router!r} and {context!r}."
            )
        router._adopt(context)
        self.router, self.context, self._level = router, context, level
        self.blurred = False
        self._placed = False

    def follow(self, visit: Visit) -> None:
        if not visit.has_input or self.blurred:
            self.undo()
        elif not self._placed:
            self._placed = True
            self.router._place(self.context, self._level, visit)

    def undo(self) -> None:
        if self._placed:
            self._placed = False
            self.router.remove(self.context)


class ScopeTie(Tie):
    def __init__(self, scope: Any) -> None:
        close = getattr(scope, "aclose", None) or getattr(scope, "close", None)
        if not callable(close):
            raise TypeError(f"{scope!r} has no close() or aclose(), so it is not an asset scope.")
        self.scope = scope
        self._close: Callable[[], object] = close

    def release(self) -> object:
        return self._close()


class Undo(Tie):
    """Runs one function whether the scene leaves or the registration is disposed."""

    def __init__(self, undo: Callable[[], object], *, lasting: bool | None = None) -> None:
        self._undo, self.lasting = undo, lasting

    def undo(self) -> None:
        self._undo()
