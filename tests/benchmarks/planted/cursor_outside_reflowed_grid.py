"""A resize reflows the level grid but not its cursor, which then points at no cell."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}
LEVELS = ["dunes", "reef", "mine", "peak", "marsh", "ruin", "forge", "moon"]
CARD_WIDTH = 160


class LevelSelect(AppScene):
    bindings = {name: name for name in ("left", "right", "up", "down")}
    row, column, chosen = 0, 0, None

    async def enter(self):
        self.resize(*self.size)

    def resize(self, width, height):
        across = max(1, int(width) // CARD_WIDTH)
        self.grid = [LEVELS[at : at + across] for at in range(0, len(LEVELS), across)]
        if FIXED:
            self.move(0, 0)

    def move(self, rows, columns):
        self.row = max(0, min(self.row + rows, len(self.grid) - 1))
        self.column = max(0, min(self.column + columns, len(self.grid[self.row]) - 1))

    @action("left")
    def left(self):
        self.move(0, -1)

    @action("right")
    def right(self):
        self.move(0, 1)

    @action("up")
    def up(self):
        self.move(-1, 0)

    @action("down")
    def down(self):
        self.move(1, 0)

    @action("accept")
    def choose(self):
        self.chosen = self.grid[self.row][self.column]


async def start(pilot):
    pilot.menu = LevelSelect()
    await pilot.app.boot(pilot.menu)


async def scenario(pilot):
    await start(pilot)
    for key in ("right", "right", "down", "enter"):
        await pilot.press(key)
    assert pilot.menu.chosen == "forge"


invariant = None


async def repro(pilot):
    await scenario(pilot)
    await pilot.resize(320, 360)
    await pilot.step(2)
    await pilot.press("enter")
