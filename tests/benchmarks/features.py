"""Times scenekit's own features, at a usual size and at ten times that. Arguments pick groups."""

import asyncio
import gc
import json
import os
import pickle
import random
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
import wave
from functools import partial
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

import art
import attrs

import scenekit
from scenekit import AppScene, SaveStore, SceneCoordinator, action
from scenekit._backend.pyglet.census import Census
from scenekit._backend.pyglet.offscreen import Offscreen
from scenekit._tools.gallery import catalogue
from scenekit.filters import Blur, Crt, Grayscale, Shader
from scenekit.testing import Pilot, explore, monkey
from scenekit.transitions import Crossfade, Fade, Slide
from scenekit.ui import Button, Menu, Options, SlotPicker

os.environ["BENCH_ART"] = ""
os.environ["ALSOFT_DRIVERS"] = "null"
from measure import Churn, finish_drawing, microseconds, percentile, spots


def show(what, value, unit):
    print(f"  {what:<52} {value:9.2f} {unit}", flush=True)


class Player(AppScene):
    bindings = {"jump": "space", "move": ["left/right", "pad:leftx"]}

    @action("jump")
    def jump(self): ...


def frame_cost(app):
    return microseconds(lambda: [(app.update(1 / 60), app.draw()) for _ in range(20)], 20)


async def frames():
    for covered, timers, tweens in [
        *((0, 0, 0), (1000, 0, 0), (10_000, 0, 0), (0, 10_000, 0), (0, 100_000, 0)),
        *((0, 0, 1000), (0, 0, 10_000)),
    ]:
        async with SceneCoordinator() as app:
            for _ in range(covered + 1):
                await app.push(scene := Player())
                scene.clock.delay(1e9, print)
            for _ in range(timers):
                scene.clock.delay(1e9, print)
            for _ in range(tweens):
                scene.clock.tween(SimpleNamespace(x=0.0), 1e9, "out_cubic", x=1)
            show(
                f"frame: {covered} covered, {timers} timers, {tweens} tweens", frame_cost(app), "us"
            )
    async with Pilot((8, 8), gl=True) as pilot:
        await pilot.app.boot(Player())
        show("frame, with its GL calls, in a tiny window", frame_cost(pilot.app), "us")
        tracemalloc.start()
        await pilot.step(100)
        before = tracemalloc.get_traced_memory()[0]
        await pilot.step(10_000)
        show("memory gained over 10,000 frames", tracemalloc.get_traced_memory()[0] - before, "B")
        tracemalloc.stop()


async def events():
    for extra in (0, 20, 200):
        async with SceneCoordinator(
            bindings={f"a{n}": f"key:{n + 999}" for n in range(extra)}
        ) as app:
            await app.boot(scene := Player())

            def tap(send=app.input.dispatch):
                send("on_key_press", 32, 0)
                send("on_key_release", 32, 0)

            show(f"key event, {extra + 4} actions", microseconds(tap, 2), "us")
    show(
        "mouse motion",
        microseconds(lambda: app.input.dispatch("on_mouse_motion", 1, 1, 1, 1)),
        "us",
    )
    show("axis()", microseconds(lambda: scene.input.axis("move")), "us")
    for count in (10, 100):
        async with SceneCoordinator() as app:
            for _ in range(count):
                app.add_observer(id)
                app.scenes.add_observer(id)
            began = perf_counter()
            for _ in range(500):
                await app.push(Player())
                await app.pop()
            show(
                f"push and pop, {count} observers of each kind",
                (perf_counter() - began) * 2000,
                "us",
            )


async def gl_frames(pilot, count):
    times = []
    for _ in range(count):
        began = perf_counter()
        await pilot.step()
        finish_drawing()
        times.append((perf_counter() - began) * 1000)
    return percentile(times)


async def effects():
    for size in ((1280, 720), (1920, 1080)):
        async with Pilot(size, gl=True) as pilot:
            for name, effect in {**catalogue(), "live Crossfade": Crossfade(live=True)}.items():
                await pilot.app.reset(AppScene())
                pilot.app.replace(AppScene(), transition=effect)
                cost = await gl_frames(pilot, int(effect.duration * 60))
                show(f"{name} between empty scenes, {size[1]}p", cost, "ms")
    async with Pilot((1280, 720), gl=True) as pilot:
        from pyglet.shapes import Rectangle

        await pilot.app.boot(heavy := AppScene())
        heavy.boxes = [Rectangle(x, y, 32, 32, batch=heavy.batch) for x, y in spots(0)]
        for overlays in (0, 1, 10):
            while pilot.app.scenes.count <= overlays:
                overlay = AppScene()
                overlay.is_overlay = True
                await pilot.app.push(overlay)
            show(f"2,000 shapes under {overlays} overlays", await gl_frames(pilot, 30), "ms")


async def layers():
    for count in (1, 10, 100):
        async with SceneCoordinator() as app:
            await app.boot(game := AppScene())
            for n in range(count):
                await (layer := game.add_layer(area=(n / count, 0, 1 / count, 1))).push(Player())
            show(f"frame: {count} layers", frame_cost(app), "us")
            for what, stack in (("on one of", layer), ("above", app)):
                began = perf_counter()
                for _ in range(200):
                    await stack.push(Player())
                    await stack.pop()
                show(f"push and pop {what} {count} layers", (perf_counter() - began) * 5000, "us")
    same = Shader("vec4 effect(vec2 uv) { return getColor(uv); }")
    for size in ((1280, 720), (1920, 1080)):
        async with Pilot(size, gl=True) as pilot:
            await pilot.app.boot(scene := AppScene())
            for effect in (Grayscale(), same, Crt(), Blur(2), Blur(8), Blur(80)):
                with scene.add_filter(effect):
                    name = (
                        f"Blur({effect.radius})"
                        if hasattr(effect, "radius")
                        else type(effect).__name__
                    )
                    show(f"{name} on an empty scene, {size[1]}p", await gl_frames(pilot, 15), "ms")
            total, _ = await timed(pilot.app.screenshot)
            show(f"screenshot, {size[1]}p", total, "ms")


async def timed(work, app=None):
    """Milliseconds that `work` takes, and the longest gap between 60 Hz frames meanwhile."""
    stamps, task = [perf_counter()], asyncio.ensure_future(work())
    while not task.done():
        await asyncio.wait([task], timeout=max(0, stamps[-1] + 1 / 60 - perf_counter()))
        stamps.append(perf_counter())
        if app:
            app.update(1 / 60)
    task.result()
    return (stamps[-1] - stamps[0]) * 1000, max(map(float.__sub__, stamps[1:], stamps)) * 1000


async def assets():
    async with Pilot((8, 8), gl=True) as host:
        for count, side in ((200, 512), (2000, 512), (2000, 16), (20_000, 16)):
            with tempfile.TemporaryDirectory() as folder:
                art.painting(random.Random(side), side).save(first := Path(folder, "0.png"))
                for n in range(1, count):
                    os.link(first, Path(folder, f"{n}.png"))
                async with SceneCoordinator(window=host.app.window, asset_root=folder) as app:
                    await app.assets.shared.image("0.png", nearest=True)
                    names = [f"{n}.png" for n in range(count)]
                    total, longest = await timed(lambda: app.assets.shared.images(names), app)  # noqa: B023
            show(f"{count} images of {side} pixels", total, f"ms, longest frame {longest:.0f} ms")


async def sheets():
    async with Pilot((8, 8), gl=True) as host:
        for count in (400, 4000):
            with tempfile.TemporaryDirectory() as folder:
                art.painting(random.Random(0), 640).resize((640, count * 32 // 20)).save(
                    Path(folder, "a.png")
                )
                boxes = (
                    {"x": n % 20 * 32, "y": n // 20 * 32, "w": 32, "h": 32} for n in range(count)
                )
                frames = {f"walk {n}": {"frame": box} for n, box in enumerate(boxes)}
                Path(folder, "a.json").write_text(json.dumps({"frames": frames}))
                async with SceneCoordinator(window=host.app.window, asset_root=folder) as app:
                    scope = app.assets.shared
                    await scope.sheet("a.json", nearest=True)
                    for what, work in (
                        ("a sheet", partial(scope.sheet, "a.json")),
                        ("a tileset", partial(scope.tiles, "a.png", (32, 32))),
                    ):
                        total, longest = await timed(work, app)
                        show(
                            f"{what} of {count} pictures",
                            total,
                            f"ms, longest frame {longest:.0f} ms",
                        )


async def maps():
    class Level(AppScene):
        async def load(self):
            self.map = await self.assets.tilemap("a.tmx", nearest=True)

        async def enter(self):
            self.map.show(self.batch)

    async with Pilot((320, 180), gl=True) as host:
        for side in (100, 316, 1000):
            with tempfile.TemporaryDirectory() as folder:
                art.tiled_map(Path(folder, "a.tmx"), side)
                async with SceneCoordinator(window=host.app.window, asset_root=folder) as app:
                    level = Level()
                    total, longest = await timed(partial(app.boot, level), app)
                    show(f"a map of {side**2} tiles", total, f"ms, longest frame {longest:.0f} ms")
                    frame = microseconds(lambda: (app.draw(), finish_drawing()))
                    show("  a frame of it at 320 by 180", frame / 1000, "ms")
                    walls = partial(level.map.properties_at, 100, 100, 20, 20)
                    show("  properties_at", microseconds(walls), "us")


async def menus():
    from pyglet import gl

    class Listed(Menu):
        title = "Wares"

        def rows(self):
            return kept or [Button(f"Ware {n}", self.dismiss, value=n) for n in range(count)]

    for count, is_kept in ((10, False), (100, False), (1000, False), (1000, True), (10_000, True)):
        kept = []
        kept = Listed().rows() * is_kept
        async with Pilot((640, 360), gl=True) as pilot:
            await pilot.app.boot(Listed())
            gl.glEnable(
                gl.GL_RASTERIZER_DISCARD
            )  # So that it is the game's own thread that counts.
            name = f"a menu of {count} rows{', in a kept list' * is_kept}"
            show(f"{name}: a frame", frame_cost(pilot.app), "us")

            def down(app=pilot.app):
                app.input.dispatch("on_key_press", 0xFF54, 0)
                app.input.dispatch("on_key_release", 0xFF54, 0)
                app.update(1 / 60)
                app.draw()

            show("  with a key", microseconds(down), "us")
    for count in (3, 30):
        async with Pilot((1280, 720), gl=True) as pilot:
            await pilot.app.boot([AppScene(), Options()])
            await pilot.app.pop()
            for n in range(count):
                await pilot.app.saves.write(f"slot{n}", {}, summary="The cave", thumbnail=True)
            for menu in (SlotPicker(), Options())[: 1 + (count == 3)]:
                began = perf_counter()
                await pilot.app.push(menu)
                await gl_frames(pilot, 1)
                show(
                    f"opening {menu.name} at 720p, {count} slots",
                    (perf_counter() - began) * 1000,
                    "ms",
                )


async def sound():
    """With real players. An OGG file is timed too, if `oggenc` is there to make one."""
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in (("shot", 1), ("60", 60), ("600", 600)):
            with wave.open(f"{folder}/{name}.wav", "wb") as file:
                file.setparams((2, 2, 44100, 0, "NONE", ""))
                file.writeframes(random.Random(0).randbytes(4 * 44100) * seconds)
            if shutil.which("oggenc"):
                subprocess.run(["oggenc", "-Q", f"{folder}/{name}.wav"], check=True)
        async with SceneCoordinator(asset_root=folder) as app:
            await app.boot(scene := AppScene())
            shot = await scene.assets.sound("shot.wav")
            for path in sorted(Path(folder).glob("6*")):
                memory, began = resident(), perf_counter()
                scene.audio.music(await scene.assets.music(path), fade=0)
                app.update(1 / 60)
                total = (perf_counter() - began) * 1000
                show(f"load and start {path.name}", total, f"ms, {resident() - memory:.1f} MB")
            show("a frame with music", frame_cost(app), "us")
            for rate in (10, 100):
                costs = []
                for frame in range(180):
                    began = perf_counter()
                    for _ in range((frame + 1) * rate // 60 - frame * rate // 60):
                        scene.audio.play(shot)
                    app.update(1 / 60)
                    costs.append((perf_counter() - began) * 1000)
                    await asyncio.sleep(1 / 60)
                show(
                    f"a frame, {rate} effects a second",
                    sum(costs) / 180,
                    f"ms, longest {max(costs):.1f} ms",
                )


@attrs.define
class Thing:
    name: str
    position: tuple[float, float]
    health: int


@attrs.define
class Save:
    things: list[Thing]


async def saves():
    with tempfile.TemporaryDirectory() as folder:
        store = SaveStore(folder)
        await store.write("warm", Save([Thing("", (0, 0), 0)]))
        for count in (100, 10_000, 100_000):
            save = Save([Thing(f"thing {n}", (n / 7, n * 2.0), n) for n in range(count)])
            await store.write("slot", save)
            save.things[0].health = -1
            size = Path(folder, "slot.json").stat().st_size / 1000
            for verb, work in (
                ("write", lambda save=save: store.write("slot", save)),
                ("read", lambda: store.read("slot", Save)),
            ):
                total, longest = await timed(work)
                show(f"{verb} {size:.0f} kB", total, f"ms, longest frame {longest:.0f} ms")
            show("pickle.dumps of it", microseconds(partial(pickle.dumps, save)) / 1000, "ms")
        for count in (1500, 15_000):
            async with SceneCoordinator(save_dir=folder) as app:
                things = [Thing(f"thing {n}", (n / 7, n * 2.0), n) for n in range(count)]
                await app.saves.write("slot", Save(things))
                await app.saves.open("slot", Save)
                times = []
                for _ in range(20):
                    began = perf_counter()
                    app.update(10)
                    times.append((perf_counter() - began) * 1000)
                    await app.saves.flush()
                size = Path(folder, "slot.json").stat().st_size / 1000
                show(f"frame that autosaves {size:.0f} kB, unchanged", percentile(times), "ms")
    for side in (300, 1000):
        with tempfile.TemporaryDirectory() as folder:
            store, rng = SaveStore(folder), random.Random(0)
            grid = [[rng.randrange(40) for _ in range(side)] for _ in range(side)]
            total, longest = await timed(partial(store.write, "map", grid))
            show(f"write a grid of {side} x {side}", total, f"ms, longest frame {longest:.0f} ms")


async def kit():
    async with Pilot() as pilot:
        await pilot.app.boot(AppScene())
        for minutes in (1, 10):
            began = perf_counter()
            await pilot.advance(60 * minutes)
            show(f"Pilot, {minutes} min of game time", perf_counter() - began, "s")

    async def five_scenes(pilot):
        await pilot.app.boot(Player())
        for _ in range(4):
            await pilot.app.replace(Player(), transition=Fade())

    began = perf_counter()
    cases = await explore(five_scenes)
    show(f"explore, five scenes with fades, {cases} cases", perf_counter() - began, "s")

    for seconds in (6, 60):

        async def idle(pilot, seconds=seconds):
            await pilot.app.boot(Player())
            await pilot.advance(seconds)

        began = perf_counter()
        cases = await explore(idle)
        show(f"explore, idle for {seconds} s, {cases} cases", perf_counter() - began, "s")

    class Menu(AppScene):
        @action("accept")
        def deeper(self):
            self.app.push(Menu() if self.app.scenes.count < 3 else Player(), transition=Fade())

        @action("back")
        def back(self):
            self.dismiss()

    for runs in (200, 2000):
        began = perf_counter()
        await monkey(lambda pilot: pilot.app.boot(Menu()), runs=runs)
        show(f"monkey, menus with fades, {runs} runs", perf_counter() - began, "s")


@attrs.define
class Visits:
    count: int = 0


async def soak():
    class Level(AppScene):
        async def load(self):
            self.image = await self.assets.image(f"{rng.randrange(8)}.png")
            self.tune = await self.assets.music(f"{rng.randrange(3)}.wav")
            self.map = rng.random() < 0.05 and await self.assets.tilemap("a.tmx")
            self.progress = await self.app.saves.open(f"slot{rng.randrange(3)}", Visits)

        async def enter(self):
            self.sprite = pyglet.sprite.Sprite(self.image, batch=self.batch)
            self.audio.music(self.tune, 0.05)
            self.audio.play(self.tune)
            self.progress.count += rng.random() < 0.05
            if self.map:
                self.map.show(self.batch)
            self.clock.every(0.01, int)
            self.start_task(self.clock.sleep, 9)
            if self.layer.owner is None and rng.random() < 0.2:
                self.add_filter(Blur(2))
                await self.add_layer(area=(0, 0, 0.5, 1)).push(Level())

    import pyglet

    rng = random.Random(0)
    quick = [None, None, *(effect(duration=0.03) for effect in (Fade, Crossfade, Slide))]
    with tempfile.TemporaryDirectory() as folder:
        for n in range(8):
            art.painting(rng, 16).save(Path(folder, f"{n}.png"))
        for n in range(3):
            with wave.open(str(Path(folder, f"{n}.wav")), "wb") as file:
                file.setparams((1, 2, 8000, 0, "NONE", ""))
                file.writeframes(bytes(16_000))
        art.tiled_map(Path(folder, "a.tmx"), 10)
        async with Pilot((32, 18), gl=True, asset_root=folder) as pilot:
            app, census = pilot.app, Census()
            for done in range(1, 100_001):
                kind = rng.choice(["push", "push", "pop", "replace", "reset"])
                if kind == "pop" and app.scenes.count > 3:
                    app.pop(transition=rng.choice(quick))
                else:
                    scene = rng.choices([Level, Options, SlotPicker], [18, 1, 1])[0]()
                    getattr(app, kind.replace("pop", "push"))(scene, transition=rng.choice(quick))
                await pilot.step(rng.choice([0, 1, 4]))
                if done % 20_000 == 0:
                    await app.reset(AppScene())
                    pilot.timeline.clear()
                    objects = sum(census.count().values())
                    print(
                        f"  {done} navigations: {resident():.0f} MB, "
                        f"{len(gc.get_objects())} Python objects, {objects} GL objects, "
                        f"{len(asyncio.all_tasks())} tasks",
                        flush=True,
                    )


def collector():
    """Under `scenekit.run`, which needs a loop of its own."""

    class Level(AppScene):
        async def load(self):
            self.world = [Churn.Thing() for _ in range(count)]

    class Director(AppScene):
        async def enter(self):
            self.start_task(self.play)

        async def play(self):
            for done in range(1, 61):
                await self.app.reset(Level(), transition=Fade(duration=0.02) if done % 3 else None)
                if done % 20 == 0:
                    await self.clock.sleep(0.1)
                    print(f"  {done} levels of {count} things: {resident():.0f} MB", flush=True)
            self.app.quit()

    class Boot(AppScene):
        async def enter(self):
            await self.app.layers.add().push(Director())

    for count in (20_000, 200_000):  # noqa: B007
        scenekit.run(Boot(), window=Offscreen((32, 18)).window)


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


for group in (
    frames,
    events,
    effects,
    layers,
    assets,
    sheets,
    maps,
    menus,
    sound,
    saves,
    kit,
    soak,
    collector,
):
    if group.__name__ in sys.argv or not sys.argv[1:]:
        print(group.__name__)
        if work := group():
            asyncio.run(work)
