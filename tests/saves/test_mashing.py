"""A player who navigates at random, and closes the window at any moment, keeps every coin."""

import contextlib

import attrs
from helpers import Boom
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import Progress, on_disk

from scenekit import AppScene, LoadingScene, SaveStore, SceneError
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, Fade

EFFECTS = [None, Fade(duration=0.1), Crossfade(duration=0.1)]


def moves(kinds, effects):
    return st.lists(
        st.tuples(
            st.sampled_from([*kinds, "replace", "reset", "preload", "loading", "broken", "save"]),
            st.sampled_from(effects),
            st.sampled_from([0, 1, 4, 12]),
        ),
        max_size=8,
    )


async def play(level, steps, folder):
    """The coins that were earned, and the stack as the window closed."""
    earned = []
    async with Pilot(save_dir=folder, on_error=lambda error: None) as pilot:
        app = pilot.app
        await app.boot(upcoming := level(0))
        for number, (kind, effect, frames) in enumerate(steps, 1):
            scene = level(number)
            scene.earned, scene.is_broken = earned, kind == "broken"
            with contextlib.suppress(SceneError):
                if kind == "preload":
                    app.preload(upcoming := scene)
                elif kind == "save":
                    app.save()
                elif kind == "pop":
                    app.pop(transition=effect)
                elif kind == "loading":
                    app.replace(LoadingScene(scene, effect, min_time=0))
                else:
                    go = getattr(app, kind, app.replace)
                    go(upcoming if number % 2 else scene, transition=effect)
            await pilot.step(frames)
        stack = [each for each in app.scenes.scenes() if each.restorable]
        is_at_rest = not app.scenes.transitioning
    assert ((await on_disk(app)) or Progress()).coins == len(earned)
    return stack if is_at_rest else None


class Earner(AppScene):
    earned, is_broken = None, False

    async def enter(self):
        if self.is_broken:
            raise Boom

    def update(self, dt):
        if self.earned is not None:
            self.earned.append(1)
            self.progress.coins += 1


@attrs.define
class Opener(Earner):
    restorable = True
    number: int

    async def load(self):
        self.progress = await self.app.saves.open("slot1", Progress, place=True)


class Copier(Earner):
    def __init__(self, number): ...

    async def load(self):
        self.progress = await self.app.saves.read("slot1", Progress) or Progress()
        self.app.register_save(lambda: self.app.saves.write("slot1", self.progress), scene=self)


@settings(max_examples=60)
@given(steps=moves(["push", "pop"], [*EFFECTS, Crossfade(duration=0.1, live=True)]))
async def test_with_an_open_slot(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("saves")
    if stack := await play(Opener, steps, folder):
        assert await SaveStore(folder).place("slot1") == stack


@settings(max_examples=60)
@given(steps=moves([], EFFECTS))
async def test_with_a_copy_in_each_level(tmp_path_factory, steps):
    await play(Copier, steps, tmp_path_factory.mktemp("saves"))
