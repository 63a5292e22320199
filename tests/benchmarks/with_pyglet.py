import measure  # isort: skip

import pyglet


def pacing():
    window, meter = pyglet.window.Window(*measure.SMALL, vsync=False), measure.Pacing()
    box = pyglet.shapes.Rectangle(0, 100, 20, 20)

    @window.event
    def on_draw():
        meter()
        box.x = (box.x + 1) % 300
        window.clear()
        box.draw()

    pyglet.app.run()


def hitch():
    window = pyglet.window.Window(*measure.SMALL, vsync=False)
    window.on_draw = measure.Churn()
    pyglet.app.run(1 / 240)


def tiles():
    window, batch = pyglet.window.Window(*measure.BIG, vsync=False), pyglet.graphics.Batch()
    files = pyglet.resource.Loader([f"{measure.ART}/tiles"])
    images = [files.image(path.rpartition("/")[2]) for path in measure.MAP_TILES]
    sprites = measure.tile_map(images, batch)
    return measure.own_work(lambda: (window.clear(), batch.draw(), sprites))


def save():
    """What a game writes by hand. All of it blocks one frame."""
    import dataclasses
    import json
    import os
    import tempfile
    from pathlib import Path

    world, times, folder = measure.world(), [], tempfile.TemporaryDirectory()
    for _ in range(5):
        began = measure.perf_counter()
        with Path(folder.name, "save.json").open("w") as file:
            json.dump(dataclasses.asdict(world), file)
            file.flush()
            os.fsync(file.fileno())
        times.append((measure.perf_counter() - began) * 1000)
    return {"total_ms": measure.percentile(times), "longest_ms": measure.percentile(times)}


def startup():
    window = pyglet.window.Window(*measure.SMALL)
    window.on_draw = lambda: (window.clear(), measure.first_frame())
    pyglet.app.run()


measure.main(globals())
