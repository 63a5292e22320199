"""What an app is doing, as data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from scenekit._stack.visit import Visit

if TYPE_CHECKING:
    from scenekit._app.coordinator import SceneCoordinator
    from scenekit._assets.cache import AssetInfo
    from scenekit._input.context import InputContext


@attrs.frozen
class SceneInfo:
    name: str
    status: str
    """`awake`, `suspended`, or `exited` while an operation is replacing it."""
    running: bool
    has_input: bool
    tasks: tuple[str, ...]
    timers: int


@attrs.frozen
class Snapshot:
    state: str
    scenes: tuple[SceneInfo, ...]
    """Bottom first."""
    operations: tuple[str, ...]
    """The one in flight, then those that are queued."""
    waiting_in: str | None
    """The hook, save or transition that the operation is waiting for."""
    timers: int
    """On `app.clock`."""
    input_contexts: tuple[str, ...]
    """Bottom first."""
    assets: tuple[AssetInfo, ...]


def snapshot(app: SceneCoordinator) -> Snapshot:
    """The facts that the `Inspector` shows."""
    stack = app.scenes
    activity = stack.stage.runner.activity
    app._give_scene_input()
    return Snapshot(
        str(app.state),
        tuple(map(_describe_scene, stack.stage.visits)),
        tuple(map(repr, stack.queue.pending)),
        str(activity) if activity else None,
        app.clock.pending,
        tuple(map(_describe_context, app.input.contexts)),
        tuple(app.assets.report()) if "assets" in vars(app) else (),
    )


def _describe_scene(visit: Visit) -> SceneInfo:
    clock = visit.kit and visit.kit.clock
    tasks = tuple(activity.what for activity in visit.tasks.values())
    timers = clock.pending if clock else 0
    return SceneInfo(visit.name, visit.status.value, visit.running, visit.has_input, tasks, timers)


def _describe_context(context: InputContext) -> str:
    owner = context._owner.name if context._owner else "app"
    return owner + " (modal)" * context.modal + " (no focus)" * (not context.is_focused)
