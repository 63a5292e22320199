"""Plays the game by itself, for the tests. With no display, it is the way to see the game.

python examples/wickmoor/guide.py writes a short tour as a GIF.
"""

import asyncio
from collections import deque
from pathlib import Path

from scenekit.testing import Pilot  # isort: skip  It lets pyglet draw with no display.

from area import Area
from journey import Journey
from pyglet.math import Vec2
from story import OPTIONS
from wickmoor import Title

from scenekit import MapObject

TILE = 16
KEYS = {"a": Vec2(-1, 0), "d": Vec2(1, 0), "s": Vec2(0, -1), "w": Vec2(0, 1)}


def journey_of(pilot: Pilot) -> Journey:
    return next(scene for scene in pilot.app.scenes.scenes() if isinstance(scene, Journey))


def area_of(pilot: Pilot) -> Area:
    area = journey_of(pilot).areas.top
    assert isinstance(area, Area)
    return area


async def press(pilot: Pilot, *keys: str, linger: float = 0) -> None:
    """Each once the game has settled after the last."""
    for key in keys:
        await pilot.press(key)
        await pilot.step(3)
        await pilot.until(lambda: not pilot.app.scenes.transitioning)
        await pilot.advance(linger)


def route(area: Area, goal: MapObject) -> list[tuple[str, Vec2]]:
    """The keys that lead onto `goal`, or up to a person, each with the middle of its tile."""
    start = (area.journey.heroes[0] // TILE + 0.5) * TILE
    paths: deque[tuple[Vec2, list[tuple[str, Vec2]]]] = deque([(start, [])])
    seen = {start}
    while True:
        at, steps = paths.popleft()
        if goal.contains(*at, margin=9 * (goal.kind == "person")):
            return steps
        for key, way in KEYS.items():
            if (to := at + way * TILE) not in seen and area.is_free(to, to):
                seen.add(to)
                paths.append((to, [*steps, (key, to)]))


async def walk_to(pilot: Pilot, goal: MapObject) -> None:
    area, journey = area_of(pilot), journey_of(pilot)
    for key, to in route(area, goal):
        pilot.key_down(key)
        while area.is_input_enabled and (to - journey.heroes[0]).dot(KEYS[key]) > 0.5:
            await pilot.step()
        pilot.key_up(key)
    await pilot.until(lambda: not journey.areas.transitioning)


async def collect(pilot: Pilot, count: int) -> None:
    """The coins that are nearest."""
    for _ in range(count):
        here, coins = journey_of(pilot).heroes[0], area_of(pilot).map.find("coin")
        await walk_to(pilot, min(coins, key=lambda coin: coin.center.distance(here)))


async def visit(pilot: Pilot, name: str) -> None:
    """Go through a gate, or talk to a person."""
    await walk_to(pilot, goal := area_of(pilot).map[name])
    if goal.kind == "person":
        await press(pilot, "space")


async def start_game(pilot: Pilot, *, linger: float = 0) -> None:
    await pilot.app.boot(Title())
    await pilot.advance(linger)
    await press(pilot, "enter", "enter", linger=linger / 2)


async def write_tour(path: Path) -> None:
    async with Pilot((640, 360), gl=True, **OPTIONS) as pilot:
        await pilot.app.boot(Title())
        with pilot.record(path, every=6):
            await pilot.advance(1.2)
            await press(pilot, "enter", "enter", linger=0.6)
            await visit(pilot, "Keeper")
            await pilot.advance(1.8)
            await press(pilot, "escape")
            await collect(pilot, 1)
            journey_of(pilot).heroes[0] = area_of(pilot).map["town"].center - (48, 0)  # A long way.
            await visit(pilot, "town")
            await press(pilot, "rshift")
            await visit(pilot, "Odile")
            await press(pilot, "down", "enter", "escape", linger=0.7)
            await press(pilot, "escape", "down", "down", "enter", "down", "left", linger=0.5)


if __name__ == "__main__":
    asyncio.run(write_tour(path := Path("wickmoor.gif")))
    print(f"Wrote {path.absolute()}")
