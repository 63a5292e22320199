"""A fault at each of the library's own steps fails at most one operation."""

import asyncio
import functools
import inspect
import itertools

import pytest
from helpers import Boom, Probe, Recorder

from scenekit import AppScene, SceneError
from scenekit._app import core, pane, saving
from scenekit._base.tasks import Worker
from scenekit._stack import change, roster, runner, schedule, scope, show
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade, _player

CLASSES = (
    *(change.Change, roster.Roster, schedule.Schedule, runner.Runner, scope.Scope),
    *(core.Core, pane.Pane, saving.Saving, _player.Player, _player.Run, show.Show),
)
GUARDS = {"Change.run", "Change._attempt", "Change._insist"}  # What catches the faults.


class Fault(Exception):
    pass


class Injector:
    """Fails the `nth` step that the stack's own task takes."""

    def __init__(self, monkeypatch):
        self.steps, self.nth = [], None
        for cls in CLASSES:
            for name, method in vars(cls).items():
                if (
                    inspect.isfunction(method)
                    and name != "__init__"
                    and method.__qualname__ not in GUARDS
                ):
                    monkeypatch.setattr(cls, name, self.wrap(method))

    def wrap(self, method):
        @functools.wraps(method)
        def step(*args, **kwargs):
            if self.nth is not None and isinstance(asyncio.current_task(), Worker):
                self.steps.append(method.__qualname__)
                if len(self.steps) == self.nth:
                    raise Fault(method.__qualname__)
            return method(*args, **kwargs)

        return step


def level(app, name, log, **script):
    def enter(scene):
        scene.start_task(scene.clock.sleep, 9)
        scene.defer(list)
        app.register_save(lambda: log.append(f"{name} saved"), scene=scene)

    return Recorder(name, log, **{"enter": enter, **script})


def superseded(app, log):
    app.clock.delay(0.06, lambda: app.push(level(app, "d", log), transition=Probe(duration=0.03)))
    slow = level(app, "c", log, enter=lambda _: asyncio.sleep(9))
    return app.reset(slow, transition=Probe(duration=0.03))


def preloaded(app, log):
    app.preload(scene := level(app, "c", log, load=lambda _: asyncio.sleep(0.02)))
    return app.replace(scene)


def with_layers(app, log):
    async def fill(game):
        await game.add_layer().push(AppScene())

    app.push(Recorder("c", log, enter=fill))
    app.push(level(app, "d", log), on_conflict="queue")
    return app.reset(AppScene(), on_conflict="queue")


OPERATIONS = {
    "push": lambda app, log: app.push([level(app, "c", log), level(app, "d", log)]),
    "pop": lambda app, log: app.pop(transition=Probe(duration=0.03)),
    "live": lambda app, log: app.replace(
        level(app, "c", log), transition=Crossfade(duration=0.03, live=True)
    ),
    "going back": lambda app, log: app.reset(level(app, "c", log, enter=Boom())),
    "superseded": superseded,
    "preloaded": preloaded,
    "layers": with_layers,
    "suspend": lambda app, log: app.suspend(),
    "quit": lambda app, log: app.quit(),
}


async def play(start, injector, nth):
    log, errors = [], []
    async with Pilot(on_error=errors.append) as pilot:
        app = pilot.app
        await app.boot([level(app, "a", log), level(app, "b", log)])
        injector.steps, injector.nth = [], nth
        op = start(app, log)
        await pilot.advance(0.2)
        injector.nth = None
        assert op.done
        assert not app.scenes.transitioning
        if op.kind == "shutdown":
            await asyncio.gather(op, return_exceptions=True)
            assert op.errors or errors or {"a saved", "b saved"} <= set(log)
            assert app.scenes.count == 0
        else:
            await app.resume()
            assert app.scenes.top is None or app.scenes.top.is_input_enabled
            assert await app.push(AppScene(), transition=Probe(duration=0.03))
            assert await app.quit()
    assert all(isinstance(error, Fault | Boom | SceneError) for error in errors)
    return errors, log


@pytest.mark.parametrize("name", OPERATIONS)
async def test_a_fault_at_each_step_is_reported_and_leaves_a_working_stack(name, monkeypatch):
    injector = Injector(monkeypatch)
    for nth in itertools.count(1):
        try:
            errors, log = await play(OPERATIONS[name], injector, nth)
            if len(injector.steps) < nth:
                break
            assert any(isinstance(error, Fault) for error in errors)
            # A fault in the step that calls a hook loses that one call, and no other.
            assert sum(abs(log.count(f"{n} exit") - log.count(f"{n} enter")) for n in "abcd") <= 1
        except BaseException as error:
            error.add_note(f"The fault was in step {nth}, after {injector.steps[:nth][-5:]}.")
            raise
    assert nth > 15
