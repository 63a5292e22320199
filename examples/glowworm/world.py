"""The rules. Nothing here draws or reads input. Distances are in tiles, with y up."""

import attrs
from pyglet.math import Vec2

SPEED, DASH_SPEED, MOTH_SPEED = 5.0, 12.0, 2.5
DASH_SECONDS, DASH_REST = 0.16, 0.7
RADIUS, REACH = 0.3, 0.6

Tile = tuple[int, int]


@attrs.frozen
class Moth:
    """Flies to and fro between two hedges."""

    start: Vec2
    way: Vec2
    length: int
    head_start: int

    def at(self, time: float) -> Vec2:
        flown = (self.head_start + time * MOTH_SPEED) % (2 * self.length)
        return self.start + self.way * (self.length - abs(self.length - flown))


class World:
    """A map is text: # hedge, @ start, * spark, D door, and - or | for a moth and its way."""

    def __init__(self, text: str) -> None:
        rows = text.split()[::-1]
        self.width, self.height = len(rows[0]), len(rows)
        self.tiles = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        self.hero, self.door = Vec2(*self._find("@")[0]), Vec2(*self._find("D")[0])
        self.sparks = self._find("*")
        self.moths = [
            *(self._moth(Vec2(*tile), Vec2(1, 0)) for tile in self._find("-")),
            *(self._moth(Vec2(*tile), Vec2(0, 1)) for tile in self._find("|")),
        ]
        self.time, self._dashed_at = 0.0, -DASH_REST

    def _find(self, mark: str) -> list[Tile]:
        return [tile for tile, found in self.tiles.items() if found == mark]

    def _moth(self, at: Vec2, way: Vec2) -> Moth:
        back, ahead = (
            next(n for n in range(99) if not self.is_free(at + way * sign * (n + 1)))
            for sign in (-1, 1)
        )
        return Moth(at - way * back, way, back + ahead, back)

    def is_free(self, at: Vec2) -> bool:
        corners = ((at.x + dx, at.y + dy) for dx in (-RADIUS, RADIUS) for dy in (-RADIUS, RADIUS))
        return all(self.tiles[round(x), round(y)] != "#" for x, y in corners)

    def dash(self) -> None:
        if self.time - self._dashed_at >= DASH_REST:
            self._dashed_at = self.time

    def advance(self, dt: float, heading: Vec2) -> None:
        self.time += dt
        move = heading * dt * (DASH_SPEED if self.time - self._dashed_at < DASH_SECONDS else SPEED)
        for step in (Vec2(move.x, 0), Vec2(0, move.y)):  # One at a time, to slide along hedges.
            if self.is_free(self.hero + step):
                self.hero += step
            elif self.is_free(centre := round(self.hero) + step.normalize() * (0.51 - RADIUS)):
                # It has clipped a corner, so it is eased into the gap.
                self.hero += (centre - self.hero).normalize() * step.length() * 0.7

    def take_spark(self) -> Tile | None:
        for tile in self.sparks:
            if self.hero.distance(tile) < REACH:
                self.sparks.remove(tile)
                return tile
        return None

    @property
    def is_caught(self) -> bool:
        return any(self.hero.distance(moth.at(self.time)) < REACH for moth in self.moths)

    @property
    def is_won(self) -> bool:
        return not self.sparks and self.hero.distance(self.door) < REACH
