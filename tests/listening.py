"""What the tests of sound share."""

from helpers import Recorder


def heard(app):
    return {each.name: round(each.volume, 2) for each in app.audio.playing}


def times(app):
    return {each.name: round(each.time, 2) for each in app.audio.playing}


class Wants(Recorder):
    """Loads a track, or with `None` nothing, and asks for it on entering."""

    def __init__(self, path, fade=1.0, **behaviour):
        super().__init__(str(path), [], **behaviour)
        self.path, self.fade = path, fade

    async def load(self):
        self.track = self.path and await self.assets.music(self.path)
        await super().load()

    async def enter(self):
        self.audio.music(self.track, fade=self.fade)
        await super().enter()
