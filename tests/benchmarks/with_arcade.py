"""arcade has no stack or transitions: a pair is two `show_view` calls, and a fade a rectangle."""

import measure  # isort: skip

import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import arcade


def window(size=measure.SMALL):
    return arcade.Window(*size, antialiasing=False, vsync=False)


taps = []


class Listening(arcade.View):
    def on_show_view(self): ...

    def on_hide_view(self): ...

    def on_key_press(self, symbol, modifiers):
        taps[:] = [self]

    def on_key_release(self, symbol, modifiers): ...


def nav():
    screen, views = window(), (Listening(), Listening())
    screen._enable_event_queue = False  # As under `arcade.run`.

    def show(view):
        screen.show_view(view)
        screen.dispatch_event("on_key_press", arcade.key.A, 0)
        screen.dispatch_event("on_key_release", arcade.key.A, 0)
        assert taps == [view]

    return {"pair_us": measure.repeated(lambda: (show(views[0]), show(views[1])))}


def transition(name):
    screen, crowds, began = window(measure.BIG), [], None
    for index, path in enumerate(measure.BALLS):
        texture, crowd = arcade.load_texture(path), arcade.SpriteList()
        for x, y in measure.spots(index):
            crowd.append(arcade.Sprite(texture, 1, x + 16, y + 16))
        crowds.append(crowd)

    def progress():
        return 1 if began is None else min(1, (measure.perf_counter() - began) / measure.SECONDS)

    def start():
        nonlocal began
        began = measure.perf_counter()
        crowds.reverse()

    def step():
        screen.dispatch_events()
        t = progress()
        crowd = crowds[t >= 0.5]
        crowd[0].center_x = (crowd[0].center_x + 1) % measure.BIG[0]
        screen.clear()
        crowd.draw()
        if t < 1:
            arcade.draw_rect_filled(screen.rect, (0, 0, 0, round(255 * (1 - abs(2 * t - 1)))))
        screen.flip()

    return measure.transition(step, start, lambda: progress() < 1)


def pause():
    """The usual pause view draws the level, and dims it."""
    screen, crowd = window(measure.BIG), arcade.SpriteList()
    texture = arcade.load_texture(measure.BALLS[0])
    crowd.extend([arcade.Sprite(texture, 1, x + 16, y + 16) for x, y in measure.spots(0)])

    def step():
        screen.dispatch_events()
        screen.clear()
        crowd.draw()
        arcade.draw_rect_filled(screen.rect, (0, 0, 0, 150))
        screen.flip()

    return measure.steady(step)


def pixel_art():
    screen, tiles = window(measure.FULL_HD), arcade.SpriteList()
    texture = arcade.load_texture(measure.BALLS[0])
    tiles.extend([arcade.Sprite(texture, 0.5, x + 8, y + 8) for x, y in measure.TILES])
    camera = arcade.Camera2D(position=(160, 90), zoom=6)

    def step():
        screen.dispatch_events()
        screen.clear()
        camera.use()
        tiles.draw(pixelated=True)
        screen.flip()

    return measure.steady(step)


def menu():
    """The pointer goes to another button on each frame."""
    import arcade.gui

    screen = window(measure.BIG)
    manager, buttons, turns = arcade.gui.UIManager(), [], itertools.count()

    def open_it():
        box = arcade.gui.UIBoxLayout()
        box.add(arcade.gui.UILabel("My game", font_size=30))
        for label in measure.LABELS:
            buttons.append(box.add(arcade.gui.UIFlatButton(text=label, width=670, height=55)))
        manager.add(arcade.gui.UIAnchorLayout()).add(box)

    def step():
        screen.dispatch_events()
        if buttons:
            manager.on_mouse_motion(*buttons[next(turns) % 6].center, 0, 1)
        screen.clear()
        manager.draw()
        screen.flip()

    return measure.opening(open_it, step)


def map(side):
    screen, lists = window(measure.BIG), []

    def open_it():
        box = arcade.hitbox.algo_bounding_box
        loaded = arcade.load_tilemap(f"{measure.ART}/map{side}.tmx", hit_box_algorithm=box)
        lists.extend(loaded.sprite_lists.values())

    def step():
        screen.dispatch_events()
        screen.clear()
        for sprites in lists:
            sprites.draw(pixelated=True)
        screen.flip()

    return measure.opening(open_it, step)


def load(look):
    """Tuned: a worker thread, no hit boxes, no hashing, and an atlas that never has to grow."""
    screen, atlas = window(), arcade.DefaultTextureAtlas((8192, 8192))

    def decode(path):
        box = arcade.hitbox.algo_bounding_box
        texture = arcade.load_texture(path, hit_box_algorithm=box, hash=path)
        texture.image.load()
        return texture

    screen.flip()
    meter, pool, kept = measure.Loading(), ThreadPoolExecutor(1), []
    jobs = [pool.submit(decode, path) for path in measure.PICTURES]
    while True:
        for job in [job for job in jobs if job.done()]:
            jobs.remove(job)
            kept.append(job.result())
            atlas.add(kept[-1])
        if not jobs:
            meter.done()
        screen.dispatch_events()
        screen.clear()
        screen.flip()
        time.sleep(max(0, meter.stamps[-1] + 1 / 60 - measure.perf_counter()))
        meter.frame()


def startup():
    class First(arcade.View):
        def on_draw(self):
            self.clear()
            measure.first_frame()

    window().run(First())


measure.main(globals())
