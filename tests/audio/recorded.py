"""Games for `test_recording.py` to listen to. The arguments are a game, and a folder of sounds."""

import asyncio
import gc
import sys

from scenekit import AppScene, LoadingScene, SceneCoordinator
from scenekit.transitions import Fade


class Wants(AppScene):
    def __init__(self, path, fade=0):
        self.path, self.fade = path, fade

    async def load(self):
        self.track = await self.assets.music(self.path)

    async def enter(self):
        self.audio.music(self.track, fade=self.fade)


class Pause(AppScene):
    async def enter(self):
        self.audio.duck(0.3)


async def carry_on(app, path):
    await app.clock.sleep(0.2)
    sys.modules["pyglet.media"].get_audio_driver().get_listener().position = 100, 80, 0
    await app.replace(Wants(path), transition=Fade(duration=0.3))
    await app.replace(LoadingScene(Wants(path), min_time=0.3))
    await app.clock.sleep(0.6)


async def story(app, path):
    town = app.scenes.top
    rain = await town.assets.sound("rain.wav")
    for step in (
        lambda: town.audio.play(rain, loop=True),
        lambda: app.push(Pause()),
        app.pop,
        app.suspend,
        app.resume,
        lambda: app.replace(Wants("battle.wav", fade=0.5)),
        int,
        int,
    ):
        await app.clock.sleep(0.5)
        step()


async def gunfire(app, path):
    from pyglet.media import Player

    def players():
        return sum(issubclass(type(each), Player) for each in gc.get_objects())

    gc.disable()
    shot = await app.assets.shared.sound("rain.wav")
    for _ in range(60):
        for _ in range(10):
            app.scenes.top.audio.play(shot, volume=0.01)
        await app.clock.sleep(0)
    busy = players()
    while len(app.audio.playing) > 1:
        await app.clock.sleep(0)
    await app.clock.sleep(1)
    print(busy, players())


async def main(game, folder, path):
    async with SceneCoordinator(asset_root=folder) as app:
        await app.assets.shared.sound("rain.wav")  # Opening the device may be slow.
        await app.boot(Wants(path))
        running = asyncio.create_task(app.run())
        await globals()[game](app, path)
        app.quit()
        await running


asyncio.run(main(*sys.argv[1:]))
