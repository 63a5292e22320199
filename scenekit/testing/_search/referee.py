"""Checks that hooks and transitions keep to their order, whatever interrupts them."""

from __future__ import annotations

from scenekit._stack.entry import Entry
from scenekit._stack.scope import Cleanup, Release, Scope
from scenekit.testing._effects import watch
from scenekit.testing._recorder import Recorder


class Referee(Recorder):
    is_searching = True

    def __init__(self) -> None:
        super().__init__()
        self.entered: dict[str, None] = {}  # The name of every scene so far.
        self._in_play: dict[Entry, None] = {}
        self._covers = 0
        self._problems: list[str] = []

    def check_at_rest(self) -> None:
        assert self.in_flight() or not self._covers, "A transition still covers the screen."
        assert not self._problems, " ".join(self._problems)

    def check_at_end(self) -> None:
        self._problems += (f"{entry.name} never exited." for entry in self._in_play)
        self.check_at_rest()

    def hook_began(self, entry: Entry, hook: str, is_defined: bool) -> None:
        super().hook_began(entry, hook, is_defined)
        if hook != "load" and (entry in self._in_play) == (hook == "enter"):
            self._problems.append(f"{entry.name}.{hook} came out of turn.")
        if hook == "enter":
            self._in_play[entry] = self.entered[entry.name] = None
        elif hook == "exit":
            self._in_play.pop(entry, None)

    def transition_began(self, transition: object, scope: Scope) -> None:
        changed = watch(transition)

        def check() -> None:
            self._covers -= 1
            if names := changed():
                self._problems.append(
                    f"{type(transition).__name__} keeps {names} on itself, "
                    "where its next run will find it. Use ctx.state."
                )

        self._covers += 1
        scope.hold(Cleanup(check, Release.DEVICES))
