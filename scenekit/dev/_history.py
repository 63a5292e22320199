"""How each scene of a running game came to be on its stack."""

from __future__ import annotations

import weakref
from contextlib import ExitStack
from typing import Any

from scenekit._app.core import AppInstrument
from scenekit._base.patching import patch
from scenekit._saves.codec import kinds
from scenekit._stack.activity import current
from scenekit._stack.entry import Entry, entry_of
from scenekit._stack.operation import Operation
from scenekit._stack.scene import Scene, is_hud


class History:
    """Tells the scenes that the player has opened from those that come by themselves."""

    def __init__(self, undo: ExitStack) -> None:
        self.from_script: weakref.WeakSet[Entry] = weakref.WeakSet()  # Or from one that was.
        self.makers: weakref.WeakKeyDictionary[Entry, weakref.ref[Entry]]
        self.makers = weakref.WeakKeyDictionary()  # Whose `enter` or `load` asked for it.
        self.dialogs: weakref.WeakSet[Entry] = weakref.WeakSet()
        self.outgrown: set[str] = set()  # The classes that have come by themselves, and left.
        patch(undo, AppInstrument, "accepted", self._accepted)
        patch(undo, AppInstrument, "hook_began", self._hook_began)

    def _accepted(self, real: Any, instrument: object, operation: Operation) -> None:
        activity = current.get()
        maker = activity.owner if activity and activity.what in ("load", "enter") else None
        for entry in map(entry_of, operation.request.scenes):
            is_timed_hud = activity and activity.what == "clock" and is_hud(entry.scene)
            if activity and isinstance(activity.owner, Entry) and (maker or is_timed_hud):
                self.makers[entry] = weakref.ref(activity.owner)
            if activity is None or maker in self.from_script:
                self.from_script.add(entry)

    def _hook_began(self, real: Any, instrument: object, entry: Entry, hook: str, _: bool) -> None:
        running = entry.machine and entry.machine.running
        if hook == "enter" and running and running.on_commit:
            self.dialogs.add(entry)
        is_leaving = hook == "exit" and running and running.request.kind != "shutdown"
        if is_leaving and (entry in self.makers or entry in self.from_script):
            self.outgrown.add(kind_of(entry.scene))


def kind_of(scene: Scene) -> str:
    """It is the same in each version of the game, which the class is not."""
    return kinds.name_of(type(scene))
