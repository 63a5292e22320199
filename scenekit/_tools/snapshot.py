"""What an app is doing, as data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from scenekit._app.coordinator import SceneCoordinator, core_of
from scenekit._app.pane import Pane
from scenekit._input.context import InputContext, listener_of
from scenekit._stack.entry import Entry, State
from scenekit._stack.scope import Readiness

if TYPE_CHECKING:
    from scenekit._assets.cache import AssetInfo


@attrs.frozen
class SceneInfo:
    name: str
    status: str
    """`awake`, `suspended`, or `exited` while an operation is replacing it."""
    running: bool
    has_input: bool
    tasks: tuple[str, ...]
    timers: int
    layer: str
    """`main`, or a name such as `Game layer 1` or `app layer 2`."""


@attrs.frozen
class Snapshot:
    state: str
    scenes: tuple[SceneInfo, ...]
    """Those of every layer, bottom first. A scene's layers follow it."""
    operations: tuple[str, ...]
    """For each layer, the one in flight and then those that are queued."""
    waiting_in: str | None
    """The hook, save or transition that the operation is waiting for."""
    timers: int
    """On `app.clock`."""
    input_contexts: tuple[str, ...]
    """Bottom first."""
    assets: tuple[AssetInfo, ...]


def snapshot(app: SceneCoordinator) -> Snapshot:
    """The facts that the `Inspector` shows."""
    core = core_of(app)
    operations, job = core.main.progress()
    core.make_inputs()
    return Snapshot(
        str(app.state),
        tuple(_describe_scene(entry, pane) for entry, pane in core.main.all_scenes()),
        operations,
        str(job.activity) if job else None,
        app.clock.pending,
        tuple(map(_describe_context, app.input.contexts)),
        tuple(app.assets.report()) if "assets" in vars(app) else (),
    )


def _describe_scene(entry: Entry, pane: Pane) -> SceneInfo:
    clock = entry.parts and entry.parts.clock
    return SceneInfo(
        entry.name,
        "exited" if entry.state is State.EXITING else entry.state.value,
        running=entry.readiness is not Readiness.STOPPED,
        has_input=entry.readiness is Readiness.HAS_INPUT,
        tasks=tuple(job.activity.what for job in entry.tasks),
        timers=clock.pending if clock else 0,
        layer=pane.name,
    )


def _describe_context(context: InputContext) -> str:
    owner: str = getattr(listener_of(context).owner, "name", "app")
    return owner + " (modal)" * context.modal + " (no focus)" * (not context.is_focused)
