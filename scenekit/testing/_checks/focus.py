"""Finds a game that has come to rest and hears no input."""

from __future__ import annotations

from scenekit._app.parts import parts_of
from scenekit._input.context import listener_of
from scenekit._stack.entry import Entry
from scenekit._stack.scope import Readiness
from scenekit.testing._checks.allowing import Allowed, Finding
from scenekit.testing._inputs import Offer
from scenekit.testing._rig import Rig

PATIENCE = 60.0  # For a long cut scene.


async def check_focus(rig: Rig, allowed: Allowed) -> None:
    machine = rig.core.machine
    if rig.has_ended or machine.is_suspended or rig.recorder.in_flight():
        return
    if machine.entries[-1].scene.takes_input:
        has_input = any(entry.readiness is Readiness.HAS_INPUT for entry in machine.entries)
        assert has_input, "No scene has input."
    if not rig.controls.has_focus or rig.players.gone:
        return  # It may be waiting for those to come back.
    for entry in rig.entries():
        if _is_deaf(rig, entry) and not allowed("blur", entry.name):
            await _wake(rig, entry)
            if _is_deaf(rig, entry):
                raise Finding(
                    "blur",
                    entry.name,
                    f"{entry.name} has input, but is left blurred, so it hears nothing.",
                    "Call activate_focus() on every way out, as in a `finally` block.",
                )


def _is_deaf(rig: Rig, entry: Entry) -> bool:
    """A scene may blur itself for a context of its own, or for a scene on a layer."""
    holding = parts_of(entry).input
    if entry.readiness is not Readiness.HAS_INPUT or not (holding and holding.blurred):
        return False
    rig.core.make_inputs()
    owners = (listener_of(context).owner for context in rig.app.input.contexts)
    return not any(isinstance(o, Entry) and o.machine and _serves(o, entry) for o in owners)


def _serves(other: Entry, entry: Entry) -> bool:
    return entry in other.lineage() or other.runner.base is not entry.runner.base


async def _wake(rig: Rig, entry: Entry) -> None:
    """Give it time, and try the app-wide inputs, one of which may close a console."""
    patience, rig.stepper.patience = rig.stepper.patience, 0
    with rig.hurried():
        await rig.stepper.until(lambda: not _is_deaf(rig, entry), PATIENCE)
        for input in Offer(rig).distinct():
            for down in (True, False) if _is_deaf(rig, entry) else ():
                rig.controls.set(input.control, down=down, player=input.player)
                await rig.stepper.step(30)
    rig.stepper.patience = patience
