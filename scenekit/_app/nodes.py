"""What `attach_node` keeps in step with a scene."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from scenekit._app.holdings import ClockHolding, switch_type
from scenekit._app.hosts import find_host
from scenekit._app.parts import Parts
from scenekit._backend.events import EVENTS
from scenekit._backend.pyglet import objects
from scenekit._base.deleted import is_deleted
from scenekit._stack.scope import Holding, Readiness


class NodeHolding(Holding):
    """`drawn_with` are the batches that the scene draws anyway."""

    _clock: ClockHolding | None = None
    _joined = False

    def __init__(self, parts: Parts, node: Any, drawn_with: list[object]) -> None:
        draws, listens = hasattr(node, "draw"), any(hasattr(node, name) for name in EVENTS)
        if not (draws or listens or switch_type(node)):
            raise TypeError(
                f"{parts.entry.name} cannot attach {node!r}. "
                "A node has a draw() method, or pyglet handlers such as on_mouse_press()."
            )
        self._parts, self._node, self._listens = parts, node, listens
        self._undo = ExitStack()
        batch = getattr(node, "batch", None)
        if draws and (batch is None or batch not in drawn_with):
            self._undo.enter_context(parts.nodes.add(node))
        if listens:
            self._undo.enter_context(parts.listeners.add((node, None)))

    def follow(self, readiness: Readiness) -> None:
        # Joined late, because a constructor may attach nodes before there is an app.
        parts, entry = self._parts, self._parts.entry
        if not self._joined and entry.is_in_use and (host := find_host(entry)):
            self._joined, services = True, host.services
            if self._listens:
                objects.stop_listening(services.backend.platform.window, self._node)
            if switch_type(self._node):
                self._clock = ClockHolding(self._node, entry.runner, services.gates, parts.ticked)
        if self._clock:
            self._clock.follow(readiness)

    def undo(self) -> None:
        self._undo.close()
        if self._clock:
            self._clock.undo()

    def release(self) -> object:
        self._undo.close()
        if self._clock:
            self._clock.release()
        if hasattr(self._node, "delete") and not is_deleted(self._node):
            return self._node.delete()
        return None
