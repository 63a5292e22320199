"""Whatever order a scene's sprites, textures and batches were made in, letting go is safe."""

import itertools

import pyglet
import pytest
from helpers import BLACK, RED, Boom, Recorder, pixel
from PIL import Image
from pyglet.sprite import Sprite

from scenekit import AppScene
from scenekit.testing import Pilot


@pytest.fixture
async def game(tmp_path):
    Image.new("RGB", (32, 32), "red").save(tmp_path / "icon.png")
    async with Pilot((64, 64), gl=True, asset_root=tmp_path) as pilot:
        yield pilot


async def label(scene):
    return pyglet.text.Label("Hello", y=40, batch=scene.screen)


async def loaded(scene):
    return Sprite(await scene.assets.image("icon.png"), batch=scene.screen)


async def own_texture(scene):
    texture = pyglet.image.Texture.create(4, 4)
    scene.defer(texture.delete)
    return Sprite(texture, batch=scene.screen, group=pyglet.graphics.Group(1))


async def on_the_overlay(scene):
    sprite = Sprite(await scene.assets.image("icon.png"), batch=scene.app.layers.overlay)
    scene.defer(sprite.delete)


@pytest.mark.parametrize("early_batch", [False, True])
@pytest.mark.parametrize(
    "makers", list(itertools.permutations([label, loaded, own_texture, on_the_overlay], 3))
)
async def test_any_order_of_making_things(game, makers, early_batch):
    class Talk(AppScene):
        def __init__(self):
            if early_batch:
                self.box = pyglet.shapes.Rectangle(60, 0, 4, 4, RED, batch=self.screen)

        async def enter(self):
            self.things = [await make(self) for make in makers]

    await game.app.boot(Talk())
    await game.step()
    before = game.screenshot()
    with pytest.raises(Boom):
        await game.app.replace(Recorder("broken", [], enter=Boom()))
    await game.step()
    assert game.screenshot() == before
    await game.app.replace(AppScene())
    _badge = pyglet.shapes.Rectangle(60, 60, 4, 4, RED, batch=game.app.layers.overlay)
    await game.step()
    assert (pixel(game, 2, 2), pixel(game, 62, 62)) == (BLACK, RED)


async def test_a_shared_image_on_the_overlay(game):
    image = await game.app.assets.shared.image("icon.png")
    _icon = Sprite(image, batch=game.app.layers.overlay)
    await game.step()
    assert (pixel(game, 2, 2), await game.app.quit()) == (RED, True)


async def test_a_scene_that_supersedes_its_own_navigation_keeps_what_its_constructor_drew(game):
    scene = Recorder("a", [], load=lambda _: game.app.clock.sleep(0.1))
    _box = pyglet.shapes.Rectangle(0, 0, 64, 64, RED, batch=scene.batch)
    game.app.push(scene)
    await game.step()
    await game.app.push(scene)
    await game.step()
    assert pixel(game) == RED
