import measure  # isort: skip

import asyncio
import itertools

import pyglet

import scenekit
from scenekit import AppScene, SceneCoordinator, action

taps = []


class Listening(AppScene):
    bindings = {"jump": "space"}

    async def enter(self): ...

    async def exit(self): ...

    @action("jump")
    def jump(self): ...

    def on_key_press(self, symbol, modifiers):
        taps[:] = [self]

    def on_key_release(self, symbol, modifiers): ...


def nav():
    run = asyncio.new_event_loop().run_until_complete
    app = SceneCoordinator(window=(window := pyglet.window.Window(*measure.SMALL)))
    window._enable_event_queue = False  # As under `run`.

    def tap():
        window.dispatch_event("on_key_press", pyglet.window.key.A, 0)
        window.dispatch_event("on_key_release", pyglet.window.key.A, 0)
        assert taps[0] is app.scenes.top

    async def fill(depth):
        while app.scenes.count < depth:
            await app.push(Listening())

    async def pairs():
        for _ in range(200):
            await app.push(Listening())
            tap()
            await app.pop()
            tap()

    figures = {}
    for depth, name in ((1, "pair_us"), (1000, "deep_pair_us")):
        run(fill(depth))
        figures[name] = measure.microseconds(lambda: run(pairs()), 200)
    return figures


class Crowd(AppScene):
    """Its sprites are made beforehand, as the peers' are."""

    def __init__(self, index):
        image = pyglet.image.load(measure.BALLS[index])
        self.batch = pyglet.graphics.Batch()
        self.sprites = [
            pyglet.sprite.Sprite(image, x, y, batch=self.batch) for x, y in measure.spots(index)
        ]

    async def enter(self): ...

    def update(self, dt):
        self.sprites[0].x = (self.sprites[0].x + 1) % measure.BIG[0]


class Game:
    """An app in a real window, whose frames are unthrottled."""

    def __init__(self, size=measure.BIG, **options):
        self._run = asyncio.new_event_loop().run_until_complete
        self.window = pyglet.window.Window(*size, vsync=False)
        self.app = SceneCoordinator(window=self.window, **options)
        self._last = measure.perf_counter()

    def call(self, navigate, *args, **options):
        async def call():
            navigate(*args, **options)

        self._run(call())

    def open(self, scene):
        self.call(self.app.boot, scene)
        while self.app.scenes.top is not scene:
            self.step()

    def step(self):
        self._run(self._frame())

    async def _frame(self):
        self.window.dispatch_events()
        dt, self._last = measure.perf_counter() - self._last, measure.perf_counter()
        self.app.update(dt)
        for _ in range(2):
            await asyncio.sleep(0)
        self.app.draw()
        self.window.flip()


def transition(name, live=""):
    from scenekit import transitions

    game = Game()
    scenes, options = [Crowd(0), Crowd(1)], {"live": True} if live else {}
    effect = getattr(transitions, name.title())(duration=measure.SECONDS, **options)

    def start(effect):
        scenes.reverse()
        game.call(game.app.replace, scenes[0], transition=effect)

    start(None)
    return measure.transition(
        game.step, lambda: start(effect), lambda: game.app.scenes.transitioning
    )


def pause():
    from scenekit.filters import Blur

    class Pause(AppScene):
        is_overlay, clear_color = True, (0, 0, 0, 150)

        async def enter(self):
            self.add_filter(Blur(), beneath=True)

    game = Game()
    game.call(game.app.boot, [Crowd(0), Pause()])
    return measure.steady(game.step)


def pixel_art():
    class Level(AppScene):
        async def enter(self):
            image = pyglet.image.load(measure.BALLS[0])
            self.tiles = [
                pyglet.sprite.Sprite(image, *at, batch=self.batch) for at in measure.TILES
            ]
            for tile in self.tiles:
                tile.scale = 0.5

    game = Game(measure.FULL_HD, virtual_size=(320, 180), pixelated=True)
    game.call(game.app.boot, Level())
    return measure.steady(game.step)


def menu():
    from scenekit.ui import Button, Menu

    class Title(Menu):
        title = "My game"

        def rows(self):
            return [Button(label, self.dismiss) for label in measure.LABELS]

        def update(self, dt):
            self.app.input.dispatch("on_mouse_motion", 640, next(heights), 0, 1)

    game, heights = Game(), itertools.cycle(range(190, 500, 55))
    return measure.opening(lambda: game.open(Title()), game.step)


def map(side):
    class Level(AppScene):
        async def load(self):
            self.map = await self.assets.tilemap(f"{measure.ART}/map{side}.tmx", nearest=True)

        async def enter(self):
            self.map.show(self.batch)

    game = Game()
    return measure.opening(lambda: game.open(Level()), game.step)


def layer(where="layer"):
    class Owner(AppScene):
        async def enter(self):
            await self.add_layer().push(level)

    game = Game()
    level = Crowd(0)
    level.clear_color = (20, 30, 60)
    game.call(game.app.boot, Owner() if where == "layer" else level)
    return measure.steady(game.step)


def hitch():
    class World(AppScene):
        async def load(self):
            self.churn = measure.Churn()

        def draw(self):
            self.churn()

    scenekit.run(World(), size=measure.SMALL, vsync=False, fps=240)


def pacing():
    class Moving(AppScene):
        async def enter(self):
            self.box = pyglet.shapes.Rectangle(0, 100, 20, 20, batch=self.batch)
            self.meter = measure.Pacing()

        def update(self, dt):
            self.meter()
            self.box.x = (self.box.x + 1) % 300

    scenekit.run(Moving(), size=measure.SMALL, vsync=False)


def load(look):
    return watch_loading(measure.PICTURES, nearest=look == "sharp")


def many():
    return watch_loading([f"{measure.ART}/many/{n}.png" for n in range(20_000)])


def huge():
    return watch_loading([f"{measure.ART}/huge/{n}.png" for n in range(4)])


def watch_loading(paths, nearest=False):
    class Loader(AppScene):
        meter = None

        async def enter(self):
            await self.assets.image(measure.BALLS[0])  # Imports the codecs, as arcade has.
            self.start_task(self.work)

        async def work(self):
            await self.clock.sleep(0.3)
            self.meter = measure.Loading()
            await self.assets.images(paths, nearest=nearest)
            self.meter.done()

        def update(self, dt):
            if self.meter:
                self.meter.frame()

    scenekit.run(Loader(), size=measure.SMALL, vsync=False)


def tiles():
    class Map(AppScene):
        tiles = None

        async def enter(self):
            self.tiles = measure.tile_map(await self.assets.images(measure.MAP_TILES), self.batch)

    game = Game()
    game.call(game.app.boot, level := Map())
    while not level.tiles:
        game.step()
    return measure.own_work(lambda: (game.app.update(1 / 60), game.app.draw()))


def save():
    """In a real window at 60 Hz. A frame's time is its own work, and any wait for the save."""
    import tempfile

    class Saver(AppScene):
        async def enter(self):
            self.box = pyglet.shapes.Rectangle(0, 100, 20, 20, batch=self.batch)
            self.frames = []
            self.start_task(self.work)

        def update(self, dt):
            self.began = measure.perf_counter()

        def draw(self):
            super().draw()
            self.frames.append(measure.perf_counter() - self.began)

        async def work(self):
            world, totals, longest = measure.world(), [], []
            for turn in range(5):
                await self.clock.sleep(0.2)
                world.things[0].hp, self.frames = turn, []
                began = measure.perf_counter()
                await self.app.saves.write("slot", world)
                totals.append((measure.perf_counter() - began) * 1000)
                longest.append(max(self.frames) * 1000)
            measure.report(
                total_ms=measure.percentile(totals), longest_ms=measure.percentile(longest)
            )

    scenekit.run(Saver(), size=measure.SMALL, vsync=False, save_dir=tempfile.mkdtemp())


def startup():
    class First(AppScene):
        async def enter(self): ...

        def draw(self):
            measure.first_frame()

    scenekit.run(First(), size=measure.SMALL)


measure.main(globals())
