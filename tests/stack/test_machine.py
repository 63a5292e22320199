"""Random overlapping operations, on nested layers, with slow, failing and navigating hooks."""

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
DEEDS = [
    *[None, None, "fail", "fail", "push", "replace", "dismiss", "layer", "layer", "elsewhere"] * 4,
    "sys.exit",
]
HOOKS = ("load", "enter", "exit", "suspend", "resume")
scripts = st.dictionaries(
    st.sampled_from([*HOOKS, "task"]),
    st.tuples(st.sampled_from(WAITS), st.sampled_from(DEEDS)),
    max_size=3,
)
sorts = st.sampled_from(["screen", "screen", "chat", "hud"])
transitions = st.sampled_from(
    [
        None,
        None,
        Probe(duration=0.1),
        Probe(duration=0.1, live=True),
        Crossfade(duration=0.1, live=True),
    ]
)
places = st.integers(0, 7)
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
        world, layer = self.world, self.layer
        self.expect(self.phase in allowed, f"{name} came out of turn")
        alone, self.preloading, self.phase = not self.preloading, False, then
        if alone:
            self.expect(layer not in world.in_hook, f"{name} overlapped another hook")
            world.in_hook.add(layer)
        wait, deed = self.script.pop(name, (None, None))
        try:
            if wait:
                await wait()
            if op := self.do(deed, name):
                world.ops.append(op)
                world.askers[op] = self
                is_own = deed in ("push", "replace")
                self.expect(not await op or not is_own, "an await in a hook was not False")
        except asyncio.CancelledError:
            self.expect(name in ("load", "enter"), f"{name} was cancelled")
            raise
        finally:
            if alone:
                world.in_hook.discard(layer)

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
            return getattr(self.layer, deed)(Checked(self.world, {}))
        if deed == "elsewhere":
            return self.world.layer(len(self.world.scenes)).replace(Checked(self.world, {}))
        if deed == "layer" and where != "exit":
            return self.world.watch(self.add_layer()).push(Checked(self.world, self.script))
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
        inner = [s for s in self.world.scenes if s.phase != "out" and s.layer.owner is self]
        self.expect(not inner, "a layer's scene outlived its owner")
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
        owner = self.layer.owner
        self.expect(owner is None or owner.phase == "awake", "updated while its owner was not")
        self.frames += 1

    def resize(self, width, height):
        self.expect((width, height) == self.size, "told a size that it does not have")


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scenes, self.ops, self.violations = [], [], []
        self.raised, self.reported, self.in_hook = [], [], set()
        self.suspended = self.exited = self.slow_disk = False
        self.runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.pilot = Pilot(on_error=self.reported.append, shutdown_timeout=TIMEOUT)
        self.runner.run(self.pilot.__aenter__())
        self.app = self.pilot.app
        logging.getLogger("scenekit").addFilter(self.logged)
        self.layers = []
        self.watch(self.app.scenes)
        self.pending, self.asks = [], []
        self.askers = {}

    def logged(self, record):
        self.reported += record.exc_info[1:2] if record.exc_info else ()
        return False

    def watch(self, layer):
        def committed(event):
            if event.type == "commit" and event.kind in ("push", "replace", "reset"):
                top = layer.top
                top.expect(top is event.to_scene and top.phase == "awake", "committed too soon")

        layer.add_observer(committed)
        self.layers.append(layer)
        return layer

    def layer(self, place):
        layers = [layer for layer in self.layers if not layer.closed] or [self.app.scenes]
        return layers[place % len(layers)]

    def later(self, call):
        """Calls between two `wait` rules happen in one turn of the loop, as a mashed key's do."""
        self.pending.append(call)

    @rule(place=places, script=scripts, of_app=st.sampled_from([False, False, True]))
    def add_layer(self, place, script, of_app):
        def call():
            top = None if of_app else self.layer(place).top
            layer = top.add_layer(area=(0, 0, 0.5, 1)) if top else self.app.layers.add()
            return self.watch(layer).push(Checked(self, script))

        self.later(call)

    @rule(place=places)
    def close_layer(self, place):
        self.later(lambda: (layer := self.layer(place)) is not self.app.scenes and layer.close())

    @rule(place=places, transition=transitions, seconds=st.sampled_from([0, 0.1]))
    def cover(self, place, transition, seconds):
        async def cover():
            try:
                async with self.layer(place).covered(transition):
                    await self.app.clock.sleep(seconds)
            except Boom as error:
                self.reported.append(error)

        async def teleport(scene):
            async with scene.app.covered(transition), scene.layer.covered(transition):
                await scene.clock.sleep(seconds)

        def call():
            if (top := self.layer(place).top) and top.phase in ("awake", "suspended") and place % 2:
                top.start_task(teleport, top)
            else:
                self.asks.append(asyncio.create_task(cover()))

        self.later(call)

    @rule(
        place=places,
        kind=st.sampled_from(["push", "push", "replace", "reset"]),
        wanted=st.lists(st.tuples(scripts, sorts), min_size=1, max_size=3),
        transition=transitions,
        policy=policies,
        preload=st.sampled_from([False, False, True]),
    )
    def add(self, place, kind, wanted, transition, policy, preload):
        def call():
            scenes = [Checked(self, script, sort) for script, sort in wanted]
            if preload:
                scenes[-1].preloading = True
                self.layer(place).preload(scenes[-1])
            return getattr(self.layer(place), kind)(
                scenes, transition=transition, on_conflict=policy
            )

        self.later(call)

    @rule(script=scripts, discard=st.booleans())
    def preload(self, script, discard):
        def call():
            scene = Checked(self, script)
            scene.preloading = True
            registration = self.app.preload(scene)
            self.app.clock.delay(0.02 if discard else 99, registration.dispose)

        self.later(call)

    @rule(place=places, script=scripts, transition=transitions)
    def ask(self, place, script, transition):
        async def ask():
            with contextlib.suppress(SceneError):
                try:
                    answer = await self.layer(place).ask(
                        dialog := Checked(self, script), 0, transition=transition
                    )
                except Boom as error:
                    self.reported.append(error)
                else:
                    dialog.expect(
                        dialog.phase == "out" and answer in (0, None, 1), "answered early"
                    )

        self.later(lambda: self.asks.append(asyncio.create_task(ask())))

    @rule(place=places, index=st.integers(1, 3), transition=transitions)
    def dismiss(self, place, index, transition):
        scenes = self.layer(place).scenes
        self.later(
            lambda: [s.dismiss(1, transition=transition) for s in scenes()[-index:][:1]] and None
        )

    @rule(width=st.integers(0, 3), slow_disk=st.booleans())
    def change_the_machine(self, width, slow_disk):
        self.slow_disk = slow_disk
        self.runner.run(self.pilot.resize(width * 100, 100))

    @rule(
        place=places,
        kind=st.sampled_from(["pop", "pop", "clear"]),
        transition=transitions,
        policy=policies,
    )
    def remove(self, place, kind, transition, policy):
        self.later(
            lambda: getattr(self.layer(place), kind)(transition=transition, on_conflict=policy)
        )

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
        self.runner.run(self.pilot.until(self.is_at_rest))
        assert not (self.exited and self.app.scenes.count)
        for layer in self.layers:
            owner, stack = layer.owner, layer.scenes()
            awake = owner.phase != "suspended" if owner else not self.suspended
            listener = next((scene for scene in reversed(stack) if scene.takes_input), None)
            has_input = owner is None or owner.is_input_enabled
            for scene in reversed(stack):
                assert scene.phase == ("awake" if awake else "suspended")
                assert scene.is_input_enabled == (awake and has_input and scene is listener)
                assert scene.clock.paused != (awake and self.has_arrived(scene))
                awake = awake and not scene.pauses_below
        for op in (op for op in self.ops if not op.done):
            # It waits for a scene that is still a preload, or that arrived covered, to be on top.
            assert not self.is_on_top(self.askers[op])
        on_a_stack = {id(scene) for layer in self.layers for scene in layer.scenes()}
        assert {id(s) for s in self.scenes if s.phase != "out"} == on_a_stack

    def is_at_rest(self):
        """A pause would hold a layer's cover for ever, so that one is taken over."""
        for layer in self.layers:
            is_paused = layer.owner.phase == "suspended" if layer.owner else self.suspended
            if is_paused and any(
                op == f"cover() on {repr(layer)[1:-1]}" for op in snapshot(self.app).operations
            ):
                layer.clear()
        return not snapshot(self.app).operations

    def has_arrived(self, scene):
        return scene is None or (scene.phase != "out" and self.has_arrived(scene.layer.owner))

    def is_on_top(self, scene):
        if scene is None or scene.phase == "out":
            return scene is None
        stack = scene.layer.scenes()
        is_covered = any(s.takes_input for s in stack[stack.index(scene) + 1 :])
        return not is_covered and self.is_on_top(scene.layer.owner)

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
