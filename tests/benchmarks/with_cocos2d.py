import measure  # isort: skip

import cocos
import pyglet
from cocos.director import director
from cocos.scenes import transitions

taps = []


class Listening(cocos.layer.Layer):
    is_event_handler = True

    def on_key_press(self, symbol, modifiers):
        taps[:] = [self.parent]

    def on_key_release(self, symbol, modifiers): ...


def commit():
    """The director changes scene as it draws. This is that step without the drawing, then a key."""
    director._set_scene(director.next_scene)
    director.window.dispatch_event("on_key_press", pyglet.window.key.A, 0)
    director.window.dispatch_event("on_key_release", pyglet.window.key.A, 0)
    assert taps == [director.scene]


def nav():
    director.init(*measure.SMALL)._enable_event_queue = False  # As under `director.run`.
    director._set_scene(cocos.scene.Scene(Listening()))
    scene = cocos.scene.Scene(Listening())
    return {
        "pair_us": measure.repeated(
            lambda: (director.push(scene), commit(), director.pop(), commit())
        )
    }


def transition(name):
    window, scenes, movers = director.init(*measure.BIG, vsync=False), [], []
    for index, path in enumerate(measure.BALLS):
        image, batch = pyglet.image.load(path), cocos.batch.BatchNode()
        for x, y in measure.spots(index):
            batch.add(cocos.sprite.Sprite(image, (x + 16, y + 16)))
        scenes.append(cocos.scene.Scene(batch))
        movers.append(batch.get_children()[0])
    director._set_scene(scenes[0])
    effect = {"fade": transitions.FadeTransition, "slide": transitions.SlideInRTransition}[name]

    def start():
        scenes.reverse()
        director.replace(effect(scenes[0], duration=measure.SECONDS))

    def step():
        for mover in movers:
            mover.x = (mover.x + 1) % measure.BIG[0]
        pyglet.clock.tick()
        window.switch_to()
        window.dispatch_events()
        director.on_draw()
        window.flip()

    return measure.transition(step, start, lambda: director.scene is not scenes[0])


measure.main(globals())
