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


def startup():
    window = pyglet.window.Window(*measure.SMALL)
    window.on_draw = lambda: (window.clear(), measure.first_frame())
    pyglet.app.run()


measure.main(globals())
