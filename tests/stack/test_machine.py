"""Random overlapping operations, with slow, failing and navigating hooks."""

import asyncio
import contextlib
import logging
import sys

import anyio
from helpers import Boom, Probe
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from scenekit import AppScene, SceneError, snapshot
from scenekit.testing import Pilot
from scenekit.transitions import Crossfade

TIMEOUT = 1.0


async def failing_child():
    await asyncio.sleep(0.02)
    raise ConnectionError


async def task_group():
    with contextlib.suppress(ExceptionGroup):
        async with asyncio.TaskGroup() as group:
            group.create_task(failing_child())
            await asyncio.sleep(0.1)


async def wait_for():
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(asyncio.sleep(0), 0.1)
        await asyncio.wait_for(asyncio.sleep(1), 0.03)


async def timeout():
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(0.03):
            await asyncio.sleep(1)


async def anyio_group():
    with anyio.move_on_after(0.05):
        async with anyio.create_task_group() as group:
            group.start_soon(anyio.sleep, 1)


async def anyio_shield():
    with anyio.CancelScope(shield=True):
        await anyio.sleep(0.05)


async def swallow():
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.sleep(0.05)


async def slow():
    await asyncio.sleep(0.05)


async def one_turn():
    await asyncio.sleep(0)


WAITS = [None, one_turn, slow, task_group, wait_for, timeout, anyio_group, anyio_shield, swallow]
DEEDS = [*[None, None, "fail", "fail", "push", "replace", "dismiss"] * 4, "sys.exit"]
HOOKS = ("load", "enter", "exit", "suspend", "resume")
scripts = st.dictionaries(
    st.sampled_from([*HOOKS, "task"]),
    st.tuples(st.sampled_from(WAITS), st.sampled_from(DEEDS)),
    max_size=3,
)
sorts = st.sampled_from(["screen", "screen", "chat", "hud"])
transitions = st.sampled_from([None, None, Probe(duration=0.1), Crossfade(duration=0.1, live=True)])
policies = st.sampled_from(["cancel", "cancel", "cancel", "queue", "ignore"])


class Checked(AppScene):
    """Follows the lifecycle as a state machine of its own, and notes every broken rule."""

    preloading = False

    def __init__(self, world, script, sort="screen"):
        self.world, self.script = world, dict(script)
        self.pauses_below, self.takes_input = sort == "screen", sort != "hud"
        self.phase, self.owned, self.task = "out", 0, None
        self.frames = self.saved_frames = 0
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
        wait, deed = self.script.pop(name, (None, None))
        try:
            if wait:
                await wait()
            if op := self.do(deed, name):
                world.ops.append(op)
                world.askers[op] = self
                self.expect(await op is False, "an await in a hook was not False")
        except asyncio.CancelledError:
            self.expect(name in ("load", "enter"), f"{name} was cancelled")
            raise
        finally:
            if alone:
                world.in_hook = None

    def do(self, deed, where):
        if deed == "fail":
            self.world.raised.append(Boom(where))
            raise self.world.raised[-1]
        if deed == "sys.exit":
            self.world.exited = True
            sys.exit(3)
        if deed == "dismiss":
            self.dismiss()
        if deed in ("push", "replace"):
            return getattr(self.app, deed)(Checked(self.world, {}))
        return None

    async def work(self):
        wait, deed = self.script.pop("task", (None, None))
        if wait:
            await wait()
        if op := self.do(deed, "task"):
            self.world.ops.append(op)
            self.world.askers[op] = self
        await asyncio.Event().wait()

    async def load(self):
        self.owned += 1
        self.defer(lambda: setattr(self, "owned", self.owned - 1))
        self.app.register_save(self.save, scene=self)
        self.task = self.start_task(self.work)
        await self.hook("load", ["out"], "out")

    async def enter(self):
        await self.hook("enter", ["out"], "entering")
        self.phase = "awake"

    async def exit(self):
        self.expect(self.task.done(), "a task outlived its scene")
        self.expect(self.saved_frames == self.frames, "the saved state is not the last state")
        await self.hook("exit", ["entering", "awake", "suspended"], "out")

    async def suspend(self):
        await self.hook("suspend", ["awake"], "suspended")

    async def resume(self):
        await self.hook("resume", ["suspended"], "awake")

    async def save(self):
        self.expect(self.phase in ("awake", "suspended"), "saved while not entered")
        self.saved_frames = self.frames
        if self.world.slow_disk:
            await asyncio.sleep(0.02)

    def update(self, dt):
        self.expect(self.phase == "awake", "updated while not awake")
        self.frames += 1

    def resize(self, width, height):
        self.expect((width, height) == self.size, "told a size that it does not have")


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scenes, self.ops, self.violations = [], [], []
        self.raised, self.reported, self.in_hook = [], [], None
        self.suspended = self.exited = self.slow_disk = False
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.pilot = Pilot(on_error=self.reported.append, shutdown_timeout=TIMEOUT)
        self.runner.run(self.pilot.__aenter__())
        self.app = self.pilot.app
        logging.getLogger("scenekit").addFilter(self.logged)
        self.app.scenes.add_observer(self.committed)
        self.pending, self.asks = [], []
        self.askers = {}

    def logged(self, record):
        self.reported += record.exc_info[1:2] if record.exc_info else ()
        return False

    def committed(self, event):
        if event.type == "commit" and event.kind in ("push", "replace", "reset"):
            top = self.app.scenes.top
            top.expect(top is event.to_scene and top.phase == "awake", "committed before entering")

    def later(self, call):
        """Calls between two `wait` rules happen in one turn of the loop, as a mashed key's do."""
        self.pending.append(call)

    @rule(
        kind=st.sampled_from(["push", "push", "replace", "reset"]),
        wanted=st.lists(st.tuples(scripts, sorts), min_size=1, max_size=3),
        transition=transitions,
        policy=policies,
        preload=st.sampled_from([False, False, True]),
    )
    def add(self, kind, wanted, transition, policy, preload):
        def call():
            scenes = [Checked(self, script, sort) for script, sort in wanted]
            if preload:
                scenes[-1].preloading = True
                self.app.preload(scenes[-1])
            return getattr(self.app, kind)(scenes, transition=transition, on_conflict=policy)

        self.later(call)

    @rule(script=scripts, discard=st.booleans())
    def preload(self, script, discard):
        def call():
            scene = Checked(self, script)
            scene.preloading = True
            registration = self.app.preload(scene)
            self.app.clock.delay(0.02 if discard else 99, registration.dispose)

        self.later(call)

    @rule(script=scripts, transition=transitions)
    def ask(self, script, transition):
        async def ask():
            with contextlib.suppress(SceneError):
                try:
                    answer = await self.app.ask(
                        dialog := Checked(self, script), 0, transition=transition
                    )
                except Boom as error:
                    self.reported.append(error)
                else:
                    dialog.expect(
                        dialog.phase == "out" and answer in (0, None, 1), "answered early"
                    )

        self.later(lambda: self.asks.append(asyncio.create_task(ask())))

    @rule(index=st.integers(1, 3), transition=transitions)
    def dismiss(self, index, transition):
        scenes = self.app.scenes.scenes
        self.later(
            lambda: [s.dismiss(1, transition=transition) for s in scenes()[-index:][:1]] and None
        )

    @rule(width=st.integers(0, 3), slow_disk=st.booleans())
    def change_the_machine(self, width, slow_disk):
        self.slow_disk = slow_disk
        self.runner.run(self.pilot.resize(width * 100, 100))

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
        self.runner.run(self.pilot.until(lambda: not snapshot(self.app).operations))
        stack, awake = self.app.scenes.scenes(), not self.suspended
        listener = next((scene for scene in reversed(stack) if scene.takes_input), None)
        assert not (self.exited and stack)
        for scene in reversed(stack):
            assert scene.phase == ("awake" if awake else "suspended")
            assert scene.clock.paused != awake
            assert scene.is_input_enabled == (awake and scene is listener)
            awake = awake and not scene.pauses_below
        for op in (op for op in self.ops if not op.done):
            # It waits for a scene that is still a preload, or that arrived covered, to be on top.
            asker = self.askers[op]
            assert asker.phase == "out" or any(
                s.takes_input for s in stack[stack.index(asker) + 1 :]
            )
        assert {id(s) for s in self.scenes if s.phase != "out"} == set(map(id, stack))

    @invariant()
    def no_rule_is_broken(self):
        assert self.violations == []

    def teardown(self):
        async def finish():
            try:
                await self.pilot.__aexit__(None, None, None)
            except (Boom, TimeoutError, SystemExit) as error:
                self.reported += [error] if isinstance(error, Boom) else []
            else:
                assert not self.exited
            return asyncio.all_tasks() - {asyncio.current_task()}

        with self.runner, contextlib.ExitStack() as undo:
            undo.callback(logging.getLogger("scenekit").removeFilter, self.logged)
            assert self.runner.run(finish()) == set()
        assert self.violations == []
        assert all(op.done for op in self.ops)
        assert [(s.phase, s.owned) for s in self.scenes] == [("out", 0)] * len(self.scenes)
        assert all(error in self.reported for error in self.raised)
        # A task that swallows its cancellation makes a shutdown time out.
        assert all(isinstance(error, Boom | SceneError | TimeoutError) for error in self.reported)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=250, stateful_step_count=40)
