"""The rules that every transition must keep."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import random
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING

from scenekit._app.scene import AppScene
from scenekit._backend.pyglet.census import Census
from scenekit._backend.viewport import Size
from scenekit._base.errors import EXITS
from scenekit._stack.operation import SceneOperation
from scenekit._stack.request import check_transition_type
from scenekit.testing._images import differing
from scenekit.testing._pilot import Pilot, recorder_of, rig_of
from scenekit.testing._state import attributes
from scenekit.transitions._base import Transition

if TYPE_CHECKING:
    from PIL.Image import Image

SIZE, LARGER = (64, 36), (128, 96)
OLD, NEW, NEWER = (200, 40, 40), (40, 80, 200), (40, 200, 80)


def watch(effect: object) -> Callable[[], str]:
    """Returns a function that names the attributes that `effect` has changed since this call."""
    before = _fingerprint(effect)
    return lambda: ", ".join(sorted({name for name, _ in _fingerprint(effect) - before}))


def _fingerprint(effect: object) -> set[tuple[str, object]]:
    """Enough of an effect's attributes to notice one being set, or a container being filled."""
    return {
        (name, (id(value), len(value) if isinstance(value, list | dict | set) else 0))
        for name, value in attributes(effect).items()
        if not isinstance(getattr(type(effect), name, None), functools.cached_property)
    }


class _Flat(AppScene):
    def __init__(self, color: tuple[int, int, int]) -> None:
        self.clear_color = color


class _NeverReady(AppScene):
    async def load(self) -> None:
        await asyncio.Event().wait()


async def check_transition(effect: Transition) -> None:
    """Play `effect` offscreen as games might. Raises `AssertionError`, naming a broken rule."""
    check_transition_type(effect)
    changed = watch(effect)
    with contextlib.ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        with _rule(effect, "complete"):
            async with _pilot() as pilot:
                film = await film_of(pilot, pilot.app.replace(_Flat(NEW), transition=effect))
                await _expect(pilot, NEW)
                await pilot.app.push(_Flat(OLD), transition=effect)
                await pilot.app.pop(transition=effect)
                await _expect(pilot, NEW)
        with _rule(effect, "cope with no old or no new scene"):
            async with _pilot() as pilot:
                await pilot.app.clear(transition=effect)
                await pilot.app.boot(_Flat(NEW), transition=effect)
                await _expect(pilot, NEW)
        with _rule(effect, "keep the state of a run on ctx, so that it can be reused and shared"):
            if await _repeats(effect, film):  # It may have a source of chance of its own.
                await _check_sharing(effect, film)
            assert not changed(), f"it changed its own {changed()}"
        await _check_interruptions(effect, len(film))
        with _rule(effect, "hide the whole screen while the scenes swap"):
            await _check_cover(effect, SIZE)
        with _rule(effect, "follow a resize of the window, by reading ctx.size on each frame"):
            await _check_cover(effect, LARGER)
            await _check_resized_reveal(effect)


@contextlib.contextmanager
def _rule(effect: Transition, rule: str) -> Iterator[None]:
    try:
        yield
    except (asyncio.CancelledError, *EXITS):
        raise
    except BaseException as error:
        raise AssertionError(f"{type(effect).__name__} must {rule}, but: {error!r}") from error


@contextlib.asynccontextmanager
async def _pilot(size: Size = SIZE, color: tuple[int, int, int] = OLD) -> AsyncIterator[Pilot]:
    async with Pilot(size, gl=True, timeout=30) as pilot:
        rig_of(pilot).stepper.patience = 0
        await pilot.app.boot(_Flat(color))
        await pilot.step()
        yield pilot


async def _shoot(pilot: Pilot, film: list[Image]) -> None:
    random.seed(len(film))  # An effect may be random, and its runs must still compare.
    await pilot.step()
    film.append(pilot.screenshot())


async def film_of(pilot: Pilot, operation: SceneOperation) -> list[Image]:
    film: list[Image] = []
    while not operation.done:
        assert len(film) < 30 * 60, "it was still running after 30 s"
        await _shoot(pilot, film)
    await operation
    return film


async def _expect(pilot: Pilot, color: tuple[int, int, int]) -> None:
    await pilot.step()
    shown = pilot.screenshot().getcolors()
    assert shown == [(SIZE[0] * SIZE[1], color)], "something of it was drawn after its end"


async def _check_cover(effect: Transition, size: Size) -> None:
    """What hides a scene looks the same, whichever scene that is."""
    if effect.needs_from or type(effect).cover is Transition.cover:
        return  # The old picture is the cover, or it is a cut.
    shots = []
    for color in (OLD, NEWER):
        async with _pilot(color=color) as pilot:
            pilot.app.replace(_NeverReady(), transition=effect)
            film: list[Image] = []
            await pilot.step(0)
            await pilot.resize(*size)
            while "_NeverReady load" not in pilot.timeline:
                await _shoot(pilot, film)
            for _ in range(2):
                await _shoot(pilot, film)
            shots.append(film[-1])
    seen = differing(shots[0], shots[1], 24)[1]
    assert seen < 0.02, f"{seen:.0%} of the old scene could still be seen"


async def _check_resized_reveal(effect: Transition) -> None:
    """It must go on about as if it had begun at the new size."""
    shares = []
    for size in (SIZE, LARGER):
        async with _pilot(size) as pilot:
            operation, film = pilot.app.replace(_Flat(NEW), transition=effect), list["Image"]()
            while not operation.committed:
                await _shoot(pilot, film)
            await pilot.resize(*LARGER)
            rest = await film_of(pilot, operation)
            await pilot.step()
            shares.append([differing(shot, pilot.screenshot(), 8)[1] for shot in rest])
    for resized, usual in zip(*shares, strict=False):
        assert abs(resized - usual) < 0.3, (
            f"it then hid {resized:.0%} of the screen, not {usual:.0%}"
        )


async def _repeats(effect: Transition, expected: list[Image]) -> bool:
    async with _pilot() as pilot:
        film = await film_of(pilot, pilot.app.replace(_Flat(NEW), transition=effect))
    return _first_difference(expected, film) is None


def _first_difference(expected: list[Image], film: list[Image]) -> int | None:
    pairs = enumerate(zip(expected, film, strict=False))
    return next((frame for frame, pair in pairs if differing(*pair, 8)[1] >= 0.02), None)


async def _check_sharing(effect: Transition, expected: list[Image]) -> None:
    async with _pilot() as first, _pilot() as second:
        films: dict[Pilot, list[Image]] = {first: [], second: []}
        lag = len(expected) // 4 + 1
        for frame in range(len(expected) + lag):
            for pilot, start in ((first, 0), (second, lag)):
                if frame == start:
                    pilot.app.replace(_Flat(NEW), transition=effect)
                if frame >= start:
                    await _shoot(pilot, films[pilot])
    for film in films.values():
        differs = _first_difference(expected, film)
        assert differs is None, f"frame {differs} differs from one run to the next"


async def _check_interruptions(effect: Transition, frames: int) -> None:
    async with _pilot() as pilot:
        app, census, counts = pilot.app, Census(), {}
        for frame in (frames - 1, frames // 4, *range(frames)):
            with _rule(effect, f"stop and clean up when it is interrupted (at frame {frame})"):
                for follower in (None, effect):
                    app.replace(_Flat(NEW), transition=effect)
                    await pilot.step(frame)
                    app.replace(_Flat(OLD), transition=follower)
                    await pilot.step(2 if follower else 0)
                    newer = app.replace(_Flat(NEWER))
                    await pilot.step()
                    assert newer.done, "it went on after it was cancelled"
                await _expect(pilot, NEWER)
                recorder_of(pilot).raise_errors()
            if frame == 0:  # The runs before this one have filled every cache.
                counts = census.count()
        with _rule(effect, "free its GL objects"):
            grown = {k: n - counts[k] for k, n in census.count().items() if n > counts[k]}
            assert not grown, f"{frames} interrupted runs left {grown}"
    for frame in range(frames):
        with _rule(effect, f"let the app quit (at frame {frame})"):
            async with _pilot() as pilot:
                pilot.app.replace(_Flat(NEW), transition=effect)
                await pilot.step(frame)
