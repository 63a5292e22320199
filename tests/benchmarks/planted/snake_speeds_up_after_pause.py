"""resume starts the step timer again although it was only paused, so each pause adds one."""

from scenekit import AppScene, action

FIXED = False
OPTIONS = {}
STEP = 0.25


class Snake(AppScene):
    bindings = {"turn": ["space", "pad:x"]}

    def __init__(self):
        self.head, self.heading, self.steps, self.played = (0, 0), (1, 0), 0, 0.0

    async def enter(self):
        self.get_going()

    async def resume(self):
        if not FIXED:
            self.get_going()

    def get_going(self):
        self.clock.every(STEP, self.slither)

    def update(self, dt):
        self.played += dt

    def slither(self):
        self.head = tuple((at + by) % 20 for at, by in zip(self.head, self.heading, strict=False))
        self.steps += 1

    @action("turn")
    def turn(self):
        self.heading = (-self.heading[1], self.heading[0])

    @action("back")
    def pause(self):
        self.app.push(Pause())


class Pause(AppScene):
    @action("back")
    def carry_on(self):
        self.dismiss()


async def start(pilot):
    pilot.snake = Snake()
    await pilot.app.boot(pilot.snake)


async def scenario(pilot):
    await start(pilot)
    await pilot.advance(0.55)
    await pilot.press("space")
    await pilot.advance(0.5)
    assert pilot.snake.head == (2, 2)


def invariant(pilot):
    return pilot.snake.steps <= pilot.snake.played / STEP + 1


async def repro(pilot):
    await start(pilot)
    for _ in range(2):
        await pilot.press("escape")
        await pilot.advance(2)
    assert invariant(pilot)
