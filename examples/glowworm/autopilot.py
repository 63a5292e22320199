"""Plays the game by itself: for the tests, and for the tour where there is no display."""

from collections import deque
from pathlib import Path

from level import Level
from menus import Splash
from pyglet.math import Vec2
from state import OPTIONS
from world import SPEED, World

from scenekit.testing import Pilot

MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1), None: (0, 0)}


def is_safe(world: World, at: Vec2, to: Vec2, turn: int) -> bool:
    return world.is_free(to) and all(
        at.lerp(to, t).distance(moth.at(world.time + (turn + t) / SPEED)) > 0.85
        for t in (0.33, 0.67, 1)
        for moth in world.moths
    )


def can_get_away(world: World, at: Vec2, turn: int, turns: int = 8) -> bool:
    return not turns or any(
        is_safe(world, at, at + move, turn) and can_get_away(world, at + move, turn + 1, turns - 1)
        for move in MOVES.values()
    )


def route(world: World) -> list[str | None]:
    """The keys, one for each tile, that reach the nearest goal without meeting a moth."""
    goals = {Vec2(*tile) for tile in world.sparks} or {world.door}
    paths: deque[tuple[Vec2, list[str | None]]] = deque([(round(world.hero), [])])
    seen = set()
    while True:
        at, keys = paths.popleft()
        if at in goals and can_get_away(world, at, len(keys)):
            return keys
        for key, move in MOVES.items():
            to = at + move
            if (to, len(keys)) not in seen and is_safe(world, at, to, len(keys)):
                seen.add((to, len(keys)))
                paths.append((to, [*keys, key]))


async def reach(pilot: Pilot, name: str) -> None:
    """Wait until a scene of that name has input."""
    stack = pilot.app.scenes
    await pilot.until(lambda: stack.top and stack.top.name == name and not stack.transitioning)


async def fetch_next(pilot: Pilot, level: Level) -> None:
    for key in route(level.world):
        if key:
            pilot.key_down(key)
        await pilot.advance(1 / SPEED)
        if key:
            pilot.key_up(key)


async def start_game(pilot: Pilot, *, linger: float = 0) -> Level:
    pilot.app.boot(Splash())
    for menu in ("Title", "SlotPicker"):
        await reach(pilot, menu)
        await pilot.advance(linger)
        await pilot.press("enter")
    await reach(pilot, "Intro")
    await pilot.advance(3 * linger)
    await pilot.press("enter")
    level = pilot.app.scenes.top
    assert isinstance(level, Level)
    return level


async def write_tour(path: Path) -> None:
    async with Pilot((640, 360), gl=True, **OPTIONS) as pilot:
        with pilot.record(path, every=6):
            level = await start_game(pilot, linger=0.6)
            for _ in range(3):
                await fetch_next(pilot, level)
            for key in ("escape", "up", "enter", "up", "enter"):
                await pilot.press(key)
                await pilot.advance(0.5)
            await reach(pilot, "Title")
            await pilot.advance(0.6)
