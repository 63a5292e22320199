"""Virtual time for a game's use of `time.time()` and its like."""

from __future__ import annotations

import functools
import sys
import time
import types
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import attrs

from scenekit._base.origin import games_modules
from scenekit.testing._virtual import VirtualLoop

# The same for every run, so that runs repeat, and near the real ones, which a game may mix in.
_EPOCHS = {name: int(getattr(time, name)()) for name in ("time", "monotonic", "perf_counter")}
_SWAPPED = (*_EPOCHS, *(f"{name}_ns" for name in _EPOCHS), "localtime", "ctime")
_REAL = {id(time), *(id(getattr(time, name)) for name in _SWAPPED)}
TIME_OF_DAY = "the time of day"
_Holder: TypeAlias = tuple[Callable[[], object], Callable[[Any], object]]  # Gets and sets.
_TICK = 1e-6  # Each reading takes this long, so that a loop with a time budget ends.


class Reading(NamedTuple):
    scene: str
    what: str
    place: str


class WallClock:
    """It stands in only within the game's own modules, so libraries keep real time."""

    ahead = 0.0  # Of the frames.
    was_read = False
    _modules = 0  # How many there were when it last looked.
    stops_in_pauses = False  # For a run to compare with.

    def __init__(self, loop: VirtualLoop) -> None:
        self._loop = loop
        self._swaps: dict[int, object] = {}  # By the identity of what they stand in for.
        self.readings: dict[Reading, None] = {}  # Those that scenes have made.

    def stand_in(self, undo: ExitStack) -> None:
        module = types.ModuleType("time")
        vars(module).update(vars(time))
        self._undo, self._swaps = undo, {id(time): module}
        for base in _EPOCHS:
            for name, unit in ((base, float), (f"{base}_ns", lambda now: round(now * 1e9))):
                setattr(module, name, partial(self._read, base, unit))
        for name in ("localtime", "ctime"):
            setattr(module, name, partial(self._tell_time, getattr(time, name)))
        self._swaps |= {id(vars(time)[n]): v for n, v in vars(module).items() if n in _SWAPPED}
        self.watch_what_is_imported()

    def watch_what_is_imported(self) -> None:
        if self._modules != (count := len(sys.modules)):
            self._modules = count
            self._swap(_in_games_modules(count))

    def also_in(self, names: dict[str, Any]) -> None:
        """For the globals of a module that may not have been imported in the usual way."""
        if self._swaps:
            self._swap(_holders_in(names))

    def _swap(self, holders: Iterable[_Holder]) -> None:
        for get, put in holders:
            if (fake := self._stand_in_for(real := get())) is not real:
                self._undo.callback(put, real)
                put(fake)

    def _stand_in_for(self, real: Any) -> Any:
        if type(real) is tuple and any(id(each) in self._swaps for each in real):
            return tuple(map(self._stand_in_for, real))
        return self._swaps.get(id(real), real)

    def pass_pause(self, seconds: float, in_frames: float) -> None:
        self.ahead += (0 if self.stops_in_pauses else seconds) - in_frames

    def _read(self, clock: str, unit: Callable[[float], float]) -> float:
        self.was_read = True
        self.ahead += _TICK
        self._note_reading()
        return unit(_EPOCHS[clock] + self._loop.now + self.ahead)

    def _tell_time(self, real: Callable[..., object], *args: object) -> object:
        self._note_reading(TIME_OF_DAY)
        return real(*args)

    def _note_reading(self, what: str | None = None) -> None:
        if (activity := self._loop.owner()) and activity.owner:
            caller = sys._getframe(2)
            place = f"{caller.f_code.co_filename}:{caller.f_lineno}"
            self.readings[Reading(activity.owner.name, what or activity.what, place)] = None


def are_timestamps(*values: object) -> bool:
    """Whether they look like readings of one clock, and not like anything worked out from those."""
    return any(
        all(isinstance(v, int | float) and 0 <= v / unit - epoch < 1e5 for v in values)
        for epoch in _EPOCHS.values()
        for unit in (1, 1e3, 1e9)
    )


@functools.lru_cache(1)
def _in_games_modules(count_of_modules: int) -> list[_Holder]:
    return [holder for module in games_modules() for holder in _holders_in(vars(module))]


def _holders_in(names: dict[str, Any]) -> Iterator[_Holder]:
    """Globals, and the defaults of constructors, as in `field(default_factory=time.time)`."""
    tables, own = [names], names.get("__name__")
    for cls in [v for v in names.values() if isinstance(v, type) and v.__module__ == own]:
        if isinstance(init := vars(cls).get("__init__"), types.FunctionType):
            tables += [init.__kwdefaults__ or {}, *[init.__globals__] * attrs.has(cls)]
            cells = [(cell, "cell_contents") for cell in init.__closure__ or ()]
            for owner, name in (*cells, (init, "__defaults__")):
                yield partial(getattr, owner, name), partial(setattr, owner, name)
    for table in tables:
        for name in [name for name, value in table.items() if id(value) in _REAL]:
            yield partial(table.get, name), partial(table.__setitem__, name)
