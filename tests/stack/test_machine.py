"""Random overlapping operations, with slow, failing and navigating hooks."""

import asyncio
import contextlib

from helpers import Boom, Probe
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from scenekit import AppScene, SceneError
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade

HOOKS = ("load", "enter", "exit", "suspend", "resume")
scripts = st.dictionaries(
    st.sampled_from(HOOKS),
    st.sampled_from(["yield", "slow", "fail", "slow fail", "push", "replace", "dismiss"]),
    max_size=3,
)
transitions = st.sampled_from([None, None, Probe(duration=0.1), Crossfade(duration=0.1, live=True)])
policies = st.sampled_from(["cancel", "cancel", "cancel", "queue", "ignore"])


class Checked(AppScene):
    """Follows the lifecycle as a state machine of its own, and notes every broken rule."""

    preloading = False

    def __init__(self, world, script, pauses_below=True):
        self.world, self.script, self.pauses_below = world, dict(script), pauses_below
        self.phase, self.owned, self.task = "out", 0, None
        world.scenes.append(self)

    def expect(self, condition, rule):
        if not condition:
            self.world.violations.append(f"{rule} (the scene was {self.phase})")

    async def hook(self, name, allowed, then):
        world = self.world
        self.expect(self.phase in allowed, f"{name} came out of turn")
        alone, self.preloading, self.phase = not self.preloading, False, then
        if alone:
            self.expect(world.in_hook is None, f"{name} overlapped {world.in_hook}")
            world.in_hook = name
        step = self.script.pop(name, "")
        try:
            if step == "yield":
                await asyncio.sleep(0)
            if "slow" in step:
                await self.app.clock.sleep(0.05)
            if "fail" in step:
                world.raised.append(Boom(name))
                raise world.raised[-1]
            if step in ("push", "replace"):
                op = getattr(self.app, step)(Checked(world, {}))
                (world.ops if alone else world.held).append(op)
                self.expect(await op is False, "an await in a hook was not False")
            if step == "dismiss":
                self.dismiss()
        except asyncio.CancelledError:
            self.expect(name in ("load", "enter"), f"{name} was cancelled")
            raise
        finally:
            if alone:
                world.in_hook = None

    async def load(self):
        self.owned += 1
        self.defer(lambda: setattr(self, "owned", self.owned - 1))
        self.app.register_save(self.save, scene=self)
        self.task = self.start_task(asyncio.Event().wait)
        await self.hook("load", ["out"], "out")

    async def enter(self):
        await self.hook("enter", ["out"], "entering")
        self.phase = "awake"

    async def exit(self):
        self.expect(self.task.done(), "a task outlived its scene")
        await self.hook("exit", ["entering", "awake", "suspended"], "out")

    async def suspend(self):
        await self.hook("suspend", ["awake"], "suspended")

    async def resume(self):
        await self.hook("resume", ["suspended"], "awake")

    def save(self):
        self.expect(self.phase in ("awake", "suspended"), "saved while not entered")

    def update(self, dt):
        self.expect(self.phase == "awake", "updated while not awake")


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scenes, self.ops, self.violations = [], [], []
        self.raised, self.reported, self.in_hook = [], [], None
        self.suspended = False
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.pilot = self.runner.run(Pilot(on_error=self.reported.append).__aenter__())
        self.app = self.pilot.app
        self.app._host.log = lambda error, message: self.reported.append(error)
        self.app.scenes.add_observer(self.committed)
        self.pending, self.held = [], []  # A preload's redirect waits for its scene.

    def committed(self, event):
        if event.type == "commit" and event.kind in ("push", "replace", "reset"):
            top = self.app.scenes.top
            top.expect(top is event.to_scene and top.phase == "awake", "committed before entering")

    def later(self, call):
        """Calls between two `wait` rules happen in one turn of the loop, as a mashed key's do."""
        self.pending.append(call)

    @rule(
        kind=st.sampled_from(["push", "push", "replace", "reset"]),
        script=scripts,
        pauses_below=st.booleans(),
        transition=transitions,
        policy=policies,
        preload=st.sampled_from([False, False, True]),
    )
    def add(self, kind, script, pauses_below, transition, policy, preload):
        def call():
            scene = Checked(self, script, pauses_below)
            if preload:
                scene.preloading = True
                self.app.preload(scene)
            return getattr(self.app, kind)(scene, transition=transition, on_conflict=policy)

        self.later(call)

    @rule(kind=st.sampled_from(["pop", "pop", "clear"]), transition=transitions, policy=policies)
    def remove(self, kind, transition, policy):
        self.later(lambda: getattr(self.app, kind)(transition=transition, on_conflict=policy))

    @rule(index=st.integers(0, 5), swap=st.booleans(), policy=policies)
    def target(self, index, swap, policy):
        def call():
            if scenes := self.app.scenes.scenes():
                target = scenes[index % len(scenes)]
                if swap:
                    return self.app.replace(Checked(self, {}), target, on_conflict=policy)
                return self.app.pop_to(target, on_conflict=policy)

        self.later(call)

    @rule(back=st.integers(1, 3))
    def cancel(self, back):
        self.later(lambda: [op.cancel() for op in self.ops[-back:][:1]] and None)

    @rule(suspend=st.booleans())
    def switch(self, suspend):
        def call():
            self.suspended = suspend
            self.app.suspend() if suspend else self.app.resume()

        self.later(call)

    @rule(turns=st.integers(0, 3), frames=st.sampled_from([0, 0, 1, 2, 5]))
    def wait(self, turns, frames):
        async def play():
            for call in self.pending:
                with contextlib.suppress(SceneError):
                    self.ops += filter(None, [call()])
            self.pending = []
            for _ in range(turns):
                await asyncio.sleep(0)
            if frames:
                await self.pilot.step(frames)

        self.runner.run(play())

    @rule()
    def come_to_rest(self):
        self.wait(0, 1)
        self.runner.run(self.pilot.until(lambda: not self.app.scenes.queue.pending))
        stack, awake = self.app.scenes.scenes(), not self.suspended
        for scene in reversed(stack):
            assert scene.phase == ("awake" if awake else "suspended")
            assert scene.clock.paused != awake
            assert scene.is_input_enabled == (awake and scene is stack[-1])
            awake = awake and not scene.pauses_below
        assert all(op.done for op in self.ops)
        assert {id(s) for s in self.scenes if s.phase != "out"} == set(map(id, stack))

    @invariant()
    def no_rule_is_broken(self):
        assert self.violations == []

    def teardown(self):
        async def finish():
            with contextlib.suppress(Boom):
                await self.pilot.__aexit__(None, None, None)
            return asyncio.all_tasks() - {asyncio.current_task()}

        with self.runner:
            assert self.runner.run(finish()) == set()
        assert self.violations == []
        assert all(op.done for op in self.ops + self.held)
        assert [(s.phase, s.owned) for s in self.scenes] == [("out", 0)] * len(self.scenes)
        assert all(error in self.reported for error in self.raised)
        assert all(isinstance(error, Boom | SceneError) for error in self.reported)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=250, stateful_step_count=40)
