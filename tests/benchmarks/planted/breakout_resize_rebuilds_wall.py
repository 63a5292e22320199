"""The wall is laid out from scratch in resize, so resizing brings broken bricks back."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {"size": (640, 360)}
COLUMNS = 8


class Breakout(AppScene):
    bindings = {"left": "left", "right": "right", "serve": "space"}

    def __init__(self):
        self.bricks = dict.fromkeys(range(COLUMNS))  # Each standing brick's rectangle.
        self.paddle, self.score = 0, 0

    def resize(self, width, height):
        step = width / COLUMNS
        columns = list(self.bricks) if FIXED else range(COLUMNS)
        self.bricks = {column: (column * step, height - 40, step, 20) for column in columns}

    @action("left", repeat=True)
    def left(self):
        self.paddle = max(0, self.paddle - 1)

    @action("right", repeat=True)
    def right(self):
        self.paddle = min(COLUMNS - 1, self.paddle + 1)

    @action("serve")
    async def serve(self):
        column = self.paddle
        await self.clock.sleep(0.4)
        if column in self.bricks:
            del self.bricks[column]
            self.score += 10


async def start(pilot):
    pilot.game = Breakout()
    await pilot.app.boot(pilot.game)


async def scenario(pilot):
    await start(pilot)
    for key in ("space", "right", "space"):
        await pilot.press(key)
        await pilot.advance(0.5)
    assert pilot.game.score == 20


def invariant(pilot):
    return pilot.game.score == 10 * (COLUMNS - len(pilot.game.bricks))


async def repro(pilot):
    await start(pilot)
    await pilot.press("space")
    await pilot.advance(0.5)
    await pilot.resize(800, 600)
    await pilot.step(2)
    assert invariant(pilot)
