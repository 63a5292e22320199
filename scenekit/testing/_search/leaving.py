"""Finds screens that no input can leave any more."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import TypeAlias

from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._inputs import Offer, spot
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.trial import Screen, Trial

Way: TypeAlias = tuple[Move, ...]

HOPS = 12  # Of a tour.
_A_MOMENT = move("advance", 1)


class Stuck(Finding):
    way: Way = ()


class Ways:
    """What tours have found out about screens, in games that nothing has disturbed."""

    def __init__(self, allowed: Allowed) -> None:
        self.clicks: dict[Move, None] = {}  # Those that are known to do something.
        self._allowed = allowed
        self._exits: dict[Screen, Way] = {}
        self._dead_ends: set[Screen] = set()

    def knows(self, screen: Screen) -> bool:
        return screen in self._exits or screen in self._dead_ends

    async def tour(self, trial: Trial) -> None:
        """Go from screen to screen. One that cannot be left then is meant as an ending."""
        rig = trial.rig
        for _ in range(HOPS):
            await rig.until(lambda: not trial.in_flight(), "A navigation", 5)
            screen, changes = trial.screen(), trial.changes
            await trial.pilot.check()
            if trial.changes != changes:
                self._exits.setdefault(screen, ())
            elif rig.has_ended or screen in self._dead_ends:
                return
            elif (way := await self._leave(trial, is_thorough=False)) is None:
                self._dead_ends.add(screen)
            else:
                self._exits.setdefault(screen, way)

    async def check(self, trial: Trial) -> None:
        screen, rig = trial.screen(), trial.rig
        if screen not in self._exits or screen in self._dead_ends or rig.has_ended:
            return
        name = screen[-1].partition("(")[0]
        if self._allowed("stuck", name) or rig.core.machine.is_suspended:
            return
        before = len(trial.made)
        if await self._leave(trial, is_thorough=True) is not None:
            await trial.do(CHECK)
            return
        del trial.made[before:]
        way = self._exits[screen]
        how = f"`{way[0]}` leaves it" if way and way[0].method != "advance" else "it ends by itself"
        stuck = Stuck(
            "stuck",
            name,
            f"No input leaves {name} any more, although {how} in an undisturbed game.",
            "Look for a flag, a blur or a modal context that only the usual course undoes, and "
            "undo it in a `finally` block, with self.defer(), or in resume().",
        )
        stuck.way = way
        raise stuck

    async def _leave(self, trial: Trial, *, is_thorough: bool) -> Way | None:
        changes = trial.changes
        for way in self._attempts(trial, is_thorough):
            for next in way:
                await trial.do(next)
                if trial.changes != changes or trial.rig.has_ended:
                    return way
        return None

    def _attempts(self, trial: Trial, is_thorough: bool) -> Iterator[Way]:
        """The cheapest come first. What the game listens for may change as they go on."""
        rig, size = trial.rig, trial.rig.platform.measure()[0]
        yield self._exits.get(trial.screen(), ())
        for times in (1, 1, 12):
            for input in Offer(rig).distinct():
                yield (*[input.press(), move("step", 10)] * (times - 1), input.press(), _A_MOMENT)
            for click in self.clicks if Offer(rig).buttons else ():
                yield (*[click] * times, _A_MOMENT)
        for button in Offer(rig).buttons:
            for number in range(1500 if is_thorough else 300):
                yield (move("click", *spot(number, size), *[button] * (button != "left")),)
        yield (move("advance", 10),)
        if is_thorough:
            rng = random.Random(0)
            for _ in range(400):
                for input in rng.sample(inputs := Offer(rig).inputs, min(1, len(inputs))):
                    yield (input.press(hold=rng.choice((0, 0, 0, 0, 0, 0.3, 2))),)
            yield (move("advance", 60),)
