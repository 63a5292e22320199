"""What is to be done to a game in one run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.trial import END, Trial

# These two are not a Pilot's.
LEAVE = move("leave")  # It checks that the screen can still be left.
RESTART = move("restart")  # The game quits, and starts again with the saves that it has made.


class Plan(NamedTuple):
    moves: tuple[Move, ...] = ()
    stop_at: str = END
    seed: int = 0
    then: Callable[[Trial], Iterable[Move]] = lambda trial: ()  # Chosen once `moves` are made.
    may_hang: bool = False  # Whether a hook may be waiting for the scenario that was stopped.

    def sessions(self) -> list[Plan]:
        if RESTART not in self.moves:
            return [self]
        at = self.moves.index(RESTART)
        second = self._replace(moves=self.moves[at + 1 :], stop_at=END)
        return [Plan(self.moves[:at], self.stop_at, self.seed), second]


def plug(player: int) -> Move:
    return move("pad", "leftx", 0, player=player)


def calm_down(trial: Trial) -> Iterator[Move]:
    """Put right whatever mishaps have left, and let the game come to rest."""
    rig = trial.rig
    if not rig.controls.has_focus:
        yield move("focus", True)
    if rig.platform.measure()[0] != trial.size:
        yield move("resize", *trial.size)
    yield from map(plug, sorted(rig.players.gone))
    rig.recorder.to_fail.clear()
    if trial.made[-1:] != [CHECK]:
        yield CHECK
