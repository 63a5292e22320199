"""The monkey's choices: what to do next, and where to start a run from."""

from __future__ import annotations

import collections
import random
from collections.abc import Iterator, Sequence
from typing import TypeAlias, TypeVar

from scenekit.testing._faults import Intruder
from scenekit.testing._inputs import Input, Offer, drag, spot
from scenekit.testing._moves import CHECK, Move, move
from scenekit.testing._search.judge import Judge
from scenekit.testing._search.mishaps import A_LONG_PAUSE, KINDS, TROUBLE, other_sizes
from scenekit.testing._search.plan import LEAVE, RESTART, Plan, plug
from scenekit.testing._search.trial import END, Screen, Trial
from scenekit.testing._state import State, changes, outline_of

T = TypeVar("T")
Stack: TypeAlias = tuple[str, ...]

MAX_ROUTE = 200  # Moves.
MAX_TOURS = 30
CALM_RUNS = 3  # The first ones have no mishaps, so that the routes which they find are plain.
_MISHAPS = ("push", "back", "close", "unfocus", "pause", "resize", "unplug", "fail")
_MEANWHILE = ((), (move("advance", 0.5),), (CHECK,))


class Player:
    """It remembers the way to whatever was new: a stack of scenes, or a value that changed."""

    def __init__(self, judge: Judge, seed: int, skipped: set[str]) -> None:
        self.scenes: dict[str, None] = {}
        self.actions: set[str] = set()
        self.seconds = 0.0
        self.judge, self.rng = judge, random.Random(seed)
        self.kinds = set(KINDS) - skipped
        self.routes: dict[Stack | str, Plan] = {}
        self.untoured: dict[Screen, Plan] = {}
        self.tries: collections.Counter[object] = collections.Counter()
        self.clicks: dict[Stack, list[Move]] = collections.defaultdict(list)  # That did something.
        self.plainest: dict[Input, Input] = {}
        self._toured: set[Screen] = set()
        self._runs = 0

    async def play(self) -> tuple[Trial, Plan]:
        rng, judge = self.rng, self.judge
        self._runs += 1
        route = Plan(seed=rng.randrange(1000))
        if self.routes and rng.random() < 0.6:
            goals = [g for g in self.routes if isinstance(g, tuple) or rng.random() < 0.3]
            route = self.routes[self.least_tried(goals or list(self.routes), "start")]
        # A run with few kinds of mishap goes deeper into each.
        is_calm = self._runs <= CALM_RUNS
        mishaps = [k for k in _MISHAPS if k in self.kinds and not is_calm and rng.random() < 0.4]
        with judge.with_saves(judge.game) as game:
            trial, moves = await self._session(Trial(game, seed=route.seed), route.moves, mishaps)
            can_restart = trial.has_saved and not trial.error and "restart" in self.kinds
            if can_restart and not is_calm and rng.random() < (0.2 if LEAVE in moves else 0.6):
                # A player who comes back often does what they were doing before.
                again = [m for m in moves if m.method not in TROUBLE] * (rng.random() < 0.5)
                trial, more = await self._session(Trial(game, END, route.seed, trial), again, [])
                moves += (RESTART, *more)
        whole = Plan(moves, seed=route.seed)
        await judge.reviewer.review(trial, whole)
        for screen, plan in self.untoured.items():
            if screen not in self._toured and len(self._toured) < MAX_TOURS:
                self._toured.add(screen)
                await judge.tour_from(plan)
        self.untoured.clear()
        return trial, whole

    async def _session(
        self, trial: Trial, route: Sequence[Move], mishaps: list[str]
    ) -> tuple[Trial, tuple[Move, ...]]:
        run = _Run(self, trial, mishaps)
        await trial.run(lambda: run.play(route))
        if trial.has_stopped:
            self.scenes |= {name: None for name in trial.entered if name != Intruder.__name__}
        return trial, run.plan.moves

    def least_tried(self, choices: Sequence[T], where: object) -> T:
        weights = [(1 + self.tries[where, choice]) ** -2 for choice in choices]
        (choice,) = self.rng.choices(choices, weights)
        self.tries[where, choice] += 1
        return choice


class _Run:
    def __init__(self, player: Player, trial: Trial, mishaps: list[str]) -> None:
        self._player, self._rng, self._trial, self._mishaps = player, player.rng, trial, mishaps
        self._moves: list[Move] = []
        self._state: State = {}
        self._last: Move | None = None  # The latest input.
        self._held: list[Input] = []

    @property
    def plan(self) -> Plan:
        return Plan(tuple(self._moves), seed=self._trial.seed)

    async def _do(self, *moves: Move) -> None:
        for each in moves:
            if each.method in ("press", "key_down"):
                self._player.actions.update(Offer(self._trial.rig).actions.get(Input.of(each), ()))
            self._moves.append(each)
            await self._player.judge.do(self._trial, each)

    async def play(self, route: Sequence[Move]) -> None:
        trial, rng = self._trial, self._rng
        if not route and "unplug" in self._mishaps:
            route = [plug(player) for player in range(rng.randint(1, 2))]
        await self._do(*route)
        self._look()
        is_lively = True
        for _ in range(turns := rng.choice((0, 2, 4, 8, 16, 24, 40))):
            if trial.rig.has_ended:
                break
            await self._turn(is_lively or bool(trial.in_flight()))
            is_lively = self._look()
        await self._end(is_sudden=not turns)
        self._player.seconds += trial.rig.loop.now

    def _look(self) -> bool:
        """Note what is new, and say whether the last turn has set anything off."""
        trial, player = self._trial, self._player
        entries, stack = trial.rig.entries(), self._stack()
        state = outline_of(trial.rig)
        changed, self._state = changes(self._state, state), state
        is_plain = len(self._moves) <= MAX_ROUTE and not any(
            isinstance(e.scene, Intruder) for e in entries
        )
        if is_plain and not (trial.rig.has_ended or trial.earlier):
            goals: list[Stack | str] = [stack, *changed[:3]]
            for news in goals:
                known = player.routes.get(news)
                if known is None or len(self._moves) < len(known.moves):
                    player.routes[news] = self.plan
            if not trial.in_flight() and not player.judge.ways.knows(trial.screen()):
                player.untoured.setdefault(trial.screen(), self.plan)
        return bool(changed)

    def _stack(self) -> Stack:
        rig = self._trial.rig
        has_guest = 1 in rig.players.pads.values()  # A game for two is a new one.
        return (*(entry.name for entry in rig.entries()[-4:]), *["for two"] * has_guest)

    async def _turn(self, is_lively: bool) -> None:
        """Bugs gather just after something has begun, so that is when it mashes and meddles."""
        rng, offer = self._rng, Offer(self._trial.rig)
        is_heard = bool(offer.inputs or offer.buttons or "motion" in offer.handled)
        odds = {
            "input": 10 * is_heard,
            "strike": 4 * is_heard * bool(self._mishaps),
            "again": (3 if is_lively else 1) * bool(self._last),
            "mishap": (5 if is_lively else 1.5) * bool(self._mishaps),
            "blink": 3 if is_lively else 0.5,
            "wait": 2 if is_heard else 4,
            "check": 1.5,
        }
        match rng.choices(list(odds), list(odds.values()))[0]:
            case "input":
                await self._send_input(offer)
            case "strike":
                await self._strike(offer)
            case "again" if self._last:
                await self._do(*[self._last] * rng.choice((1, 1, 1, 2, 4, 10)))
            case "mishap":
                await self._do(
                    *self._mishap(self._player.least_tried(self._mishaps, self._stack()))
                )
            case "blink":
                await self._do(move("step", rng.randint(1, 12)))
            case "wait":
                await self._do(move("advance", rng.choice((0.25, 0.5, 0.75, 1, 2))))
            case "check":
                await self._do(CHECK)

    async def _send_input(self, offer: Offer) -> None:
        rng, player, kinds = self._rng, self._player, self._player.kinds
        if "motion" in offer.handled and "click" in kinds and rng.random() < 0.3:
            await self._drag()
        elif offer.buttons and "click" in kinds and (not offer.inputs or rng.random() < 0.5):
            await self._click(rng.choice(offer.buttons))
        elif "text" in offer.handled and rng.random() < 0.2:
            await self._do(move("type", rng.choice(("Zoë 1", "a/../b", "{x}", "w" * 40))))
        elif offer.inputs and "press" in kinds:
            choices = offer.distinct() if rng.random() < 0.7 else offer.inputs
            input = player.least_tried(choices, self._stack())
            player.plainest[input] = offer.plainest()[input]
            await self._do(*self._press(input))

    async def _strike(self, offer: Offer) -> None:
        """An input, and hard on its heels whatever has followed that input least often."""
        rng, player, stack = self._rng, self._player, self._stack()
        inputs = offer.distinct() if "press" in player.kinds else []
        if not (starts := [*(input.press() for input in inputs), *player.clicks[stack]]):
            return
        first = player.least_tried(starts, ("strike", stack))
        kinds = [kind for kind in _MISHAPS if kind in player.kinds]
        seconds: list[str | Move | Input] = [*kinds, *starts, *inputs]
        second = player.least_tried(seconds, (stack, first))
        gap = [move("step", frames) for frames in rng.choice(([], [3], [10], [20]))]
        if isinstance(second, Input):  # Held from before it until just after.
            await self._do(second.set(down=True), first, *gap, second.set(down=False))
        elif second == "fail":
            await self._do(move("fail_next", "load"), move("fail_next", "save"), first)
        else:
            await self._do(first, *gap)
            await self._do(*self._mishap(second) if isinstance(second, str) else [second])
        await self._do(*[CHECK] * (rng.random() < 0.6))

    def _press(self, input: Input) -> Iterator[Move]:
        how = self._rng.random()
        self._last = input.press(hold=self._rng.choice((0.25, 0.5, 1.5)) * (how < 0.15))
        if self._held and self._rng.random() < 0.4:
            yield self._held.pop(0).set(down=False)
        if how > 0.85:  # So that the next comes in the same frame, or while this one is down.
            self._held.append(input)
            yield input.set(down=True)
        else:
            yield self._last

    async def _drag(self) -> None:
        """From a spot that is known to do something, or any other. It may not let go."""
        rng = self._rng
        spots = [spot(rng.randrange(1000), self._trial.size) for _ in range(2)]
        spots += (click.args[:2] for click in self._player.clicks[self._stack()])
        await self._do(*drag(*rng.choices(spots, k=2))[: rng.choice((1, 3, 4, 4))])

    async def _click(self, button: str) -> None:
        """On a spot that is known to do something, or else on new ones until one does."""
        player, trial, stack = self._player, self._trial, self._stack()
        if (known := player.clicks[stack]) and self._rng.random() < 0.7:
            self._last = player.least_tried(known, stack)
            await self._do(self._last)
            return
        await self._do(move("step", 2))
        before = outline_of(trial.rig)
        restless = set(changes(self._state, before))
        for _ in range(40):
            player.tries["sweep", stack] += 1
            at = spot(player.tries["sweep", stack], trial.rig.platform.measure()[0])
            self._last, hooks = (
                move("click", *at, *[button] * (button != "left")),
                len(trial.timeline),
            )
            await self._do(self._last)
            changed = set(changes(before, outline_of(trial.rig))) - restless
            if changed or trial.in_flight() or hooks != len(trial.timeline):
                known.append(self._last)
                if len(player.judge.ways.clicks) < 20:
                    player.judge.ways.clicks[self._last] = None
                return

    def _mishap(self, kind: str) -> Iterator[Move]:
        rng, rig = self._rng, self._trial.rig
        meanwhile = self._player.least_tried(_MEANWHILE, (self._stack(), kind))
        if kind in ("push", "back"):
            yield move("interrupt", kind)
        elif kind == "close" and rig.app.on_close_request:
            yield move("close_window")
        elif kind == "unfocus":
            yield from (move("focus", False), *meanwhile, move("focus", True))
        elif kind == "pause":
            yield A_LONG_PAUSE
        elif kind == "resize":
            size = rng.choice(((0, 0), *other_sizes(self._trial.size)))
            yield from (move("resize", *size), *meanwhile)
            if not all(size) or rng.random() < 0.4:
                yield move("resize", *self._trial.size)
        elif kind == "unplug":
            player = rng.choice([*rig.players.pads.values(), *rig.players.gone, 0, 1])
            if player in rig.players.pads.values():
                yield from (move("unplug", player=player), *meanwhile)
            if player not in rig.players.pads.values() or rng.random() < 0.5:
                yield plug(player)
        elif kind == "fail":
            yield move("fail_next", rng.choice(("load", "save")))

    async def _end(self, *, is_sudden: bool) -> None:
        """A run of no turns is there to cut short whatever its route has just begun."""
        rng, kinds = self._rng, self._player.kinds
        ending = rng.choice(
            ("quit", "replace", *("quit", "rest", "rest", "rest") * (not is_sudden))
        )
        if ending == "rest" or ending not in kinds:
            await self._do(LEAVE)
            return
        if rng.random() < (0.3 if is_sudden else 0.7):
            await self._send_input(Offer(self._trial.rig))
            await self._do(move("step", rng.choice((1, 3, 10, 20))))
        if ending == "replace":
            await self._do(move("interrupt", "replace"), CHECK)
