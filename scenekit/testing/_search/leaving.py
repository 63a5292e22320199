"""Finds screens that no input can leave any more."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._inputs import Offer, drag, spot
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.trial import Screen, Trial
from scenekit.testing._state import State, changes, state_of

Way: TypeAlias = tuple[Move, ...]

HOPS = 12  # Of a tour.
_ROOMY = 8  # If input gives a value more states than this, no search can try them all.
_A_MOMENT = move("advance", 1)


class Stuck(Finding):
    way: Way = ()


class Ways:
    """What tours have found out about screens, in games that nothing has disturbed."""

    def __init__(self, allowed: Allowed) -> None:
        self.clicks: dict[Move, None] = {}  # Those that are known to do something.
        self._allowed = allowed
        self._exits: dict[Screen, Way] = {}
        self._states: dict[Screen, State] = {}  # In which that way worked.
        self._dead_ends: set[Screen] = set()

    def knows(self, screen: Screen) -> bool:
        return screen in self._exits or screen in self._dead_ends

    async def tour(self, trial: Trial) -> None:
        """Go from screen to screen. One that cannot be left then is meant as an ending."""
        rig = trial.rig
        for _ in range(HOPS):
            await rig.until(lambda: not trial.in_flight(), "A navigation", 5)
            screen, known = trial.screen(), trial.changes
            await trial.pilot.check()
            if trial.changes != known:
                self._exits.setdefault(screen, ())
            elif rig.has_ended or screen in self._dead_ends:
                return
            else:
                state = state_of(rig)
                attempts = itertools.chain(self._presses(trial), _search(trial, 300))
                if (way := await _leave(trial, attempts)) is None:
                    self._dead_ends.add(screen)
                elif screen not in self._exits:
                    self._exits[screen], self._states[screen] = way, state

    async def check(self, trial: Trial) -> None:
        screen, rig = trial.screen(), trial.rig
        if screen not in self._exits or screen in self._dead_ends or rig.has_ended:
            return
        name = screen[-1].partition("(")[0]
        if self._allowed("stuck", name) or rig.core.machine.is_suspended:
            return
        before = len(trial.made)
        if await self._can_be_left(trial, screen):
            await trial.do(CHECK)
            return
        del trial.made[before:]
        way = self._exits[screen]
        how = (
            f"`{way[0]}` leads on from it"
            if way and way[0].method != "advance"
            else "it ends by itself"
        )
        stuck = Stuck(
            "stuck",
            name,
            f"No input leaves {name} any more, although {how} in an undisturbed game.",
            "Look for a flag, a blur or a modal context that only the usual course undoes, and "
            "undo it in a `finally` block, with self.defer(), or in resume().",
        )
        stuck.way = way
        raise stuck

    async def _can_be_left(self, trial: Trial, screen: Screen) -> bool:
        """A hero who has walked away from the door could walk back, and so is not stuck."""
        rig, start = trial.rig, state_of(trial.rig)
        if await _leave(trial, [(*self._exits[screen], _A_MOMENT)]) is not None:
            return True
        before = state_of(rig)
        if await _leave(trial, [(_A_MOMENT,)]) is not None:
            return True
        restless, usual = changes(before, state_of(rig)), self._states.get(screen, start)
        seen: dict[str, set[object]] = {
            p: set() for p in changes(usual, start) if p not in restless
        }

        def look() -> None:
            state = state_of(rig) if seen else {}
            for path, values in seen.items():
                values.add(state.get(path))

        return (
            await _leave(trial, self._presses(trial), look) is not None
            or any(len(values) > _ROOMY for values in seen.values())
            or await _leave(trial, itertools.chain(_search(trial, 1500), _mash(trial))) is not None
        )

    def _presses(self, trial: Trial) -> Iterator[Way]:
        """What the game listens for may change as they go on."""
        yield self._exits.get(trial.screen(), ())
        for times in (1, 1, 12):
            for input in Offer(trial.rig).distinct():
                yield (*[input.press(), move("step", 10)] * (times - 1), input.press(), _A_MOMENT)
            for click in self.clicks if Offer(trial.rig).buttons else ():
                yield (*[click] * times, _A_MOMENT)


def _search(trial: Trial, clicks: int) -> Iterator[Way]:
    size = trial.rig.platform.measure()[0]
    for button in Offer(trial.rig).buttons:
        for number in range(clicks):
            yield (move("click", *spot(number, size), *[button] * (button != "left")),)
    for number in range(clicks // 3 * ("motion" in Offer(trial.rig).handled)):
        yield drag(spot(number, size), spot(7 * number + 3, size))
    yield (move("advance", 10),)


def _mash(trial: Trial) -> Iterator[Way]:
    rng = random.Random(0)
    for _ in range(400):
        for input in rng.sample(inputs := Offer(trial.rig).inputs, min(1, len(inputs))):
            yield (input.press(hold=rng.choice((0, 0, 0, 0, 0, 0.3, 2))),)
    yield (move("advance", 60),)


async def _leave(
    trial: Trial, attempts: Iterable[Way], after_move: Callable[[], None] = lambda: None
) -> Way | None:
    """The first of them that changes the screen."""
    known = trial.changes
    for way in attempts:
        for next in way:
            await trial.do(next)
            if trial.changes != known or trial.rig.has_ended:
                return way
            after_move()
    return None
